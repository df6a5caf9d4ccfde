"""The geometry of an answer sheet."""

from itertools import combinations

import msgspec
import pytest

from generator.answer_sheet import (
    AnswerBox,
    Asked,
    Code,
    asked_on_paper,
    id_box,
    lay_out,
    marks,
    new_answer_sheet,
    parse_code,
)
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.answers import Choice, Count, Cut, Prose, Quantity, Subset
from generator.engine.steps import StepId
from generator.errors import InputError
from generator.kinds import KINDS
from generator.settings import Marking

MARKING = Marking()
SIZES = {"a4": (595, 842), "letter": (612, 792)}


def box_for(*answers, marking=MARKING):
    """One step, as several versions ask it."""
    return lay_out([[Asked(StepId(1, "x"), answer)] for answer in answers], "a4", marking)[0]


def dealt(recipes, seed=1):
    dealer = Dealer(KINDS, seed, MARKING.precision, [])
    return [dealer.version(number, recipes, {}) for number in (1, 2, 3)]


def overlap(one, other):
    return all(
        one[axis] < other[axis] + other[axis + 2] and other[axis] < one[axis] + one[axis + 2]
        for axis in (0, 1)
    )


@pytest.mark.parametrize("paper", SIZES)
def test_every_kind_has_a_box_of_its_own_for_each_step(paper):
    kinds = "node split compare missing spot-error table threshold tree predict prune"
    recipes = [Recipe(kind=kind, ask="all") for kind in kinds.split()]
    versions = dealt([*recipes, Recipe(kind="regression", criterion="rss"), Recipe(choices=True)])
    sheet = new_answer_sheet("Quiz", versions, paper, MARKING)
    steps = [f"Q{n}.{step}" for n, problem in enumerate(versions[0], 1) for step in problem.asked]
    assert [box.step for box in sheet.boxes] == steps
    assert {box.page for box in sheet.boxes} == set(sheet.pages) > {1}
    width, height = SIZES[paper]
    for page in sheet.pages:
        places = [box.surround for box in (*sheet.boxes, id_box(page)) if box.page == page]
        places += [(x - 7, y - 7, 14, 14) for x, y in marks(paper)]
        assert not any(overlap(*pair) for pair in combinations(places, 2))
        # Half an inch, which any printer reaches.
        assert all(
            36 <= x <= width - 36 - w + 1 and 36 <= y <= height - 35 - h for x, y, w, h in places
        )
    assert list(sheet.boxes[-1].bubbles) == list("ABCDE")


def test_it_is_stored_in_the_documented_shape():
    boxes = [box_for(Count(0, 16)), box_for(Choice(("A", "B"))), box_for(Prose())]
    cells, bubbles, area = stored = msgspec.json.decode(msgspec.json.encode(boxes))
    assert [set(each) - {"step", "page"} for each in stored] == [{"cells"}, {"bubbles"}, {"area"}]
    assert (cells["step"], cells["page"], len(cells["cells"][0])) == ("Q1.x", 1, 4)
    assert (list(bubbles["bubbles"]), len(area["area"])) == (["A", "B"], 4)
    assert msgspec.convert(stored, list[AnswerBox]) == boxes


@pytest.mark.parametrize("rest", [{}, {"cells": [[1, 1, 1e9, 1]]}, {"area": [1, 1, -5, 5]}])
def test_a_damaged_box_is_refused(rest):
    with pytest.raises(msgspec.ValidationError, match="The box for Q1"):
        msgspec.convert({"step": "Q1.x", "page": 1, **rest}, AnswerBox)


def test_what_printed_paper_relies_on_stays_put():
    assert marks("letter") == [(x, y) for y in (43, 749) for x in (43, 306, 569)]
    assert id_box(1).cells[0] == (104, 104, 16, 22)
    assert AnswerBox("Q1.x", 1, ((43, 200, 16, 22),)).surround == (37, 197, 87, 40)
    assert parse_code("SG1 00C0FFEE V07KT 2") == Code("00C0FFEE", "V07KT", 2)
    assert parse_code("https://example.org") is None


@pytest.mark.parametrize(
    ("answer", "longest"),
    [
        (Quantity(0, 0.5), "1234/11025"),
        (Quantity(0, 250_000, as_fraction=False), "-249999.1234"),
        (Cut((-1000.25, 3.5)), "-498.375"),
        (Count(0, 120), "120"),
    ],
)
def test_cells_hold_any_likely_answer(answer, longest):
    assert len(longest) <= len(box_for(answer).cells) <= len(longest) + 2


def test_cells_tell_nothing_of_the_key():
    assert len(box_for(Count(0, 6)).cells) == len(box_for(Count(0, 16)).cells) == 2
    one, other = (new_answer_sheet("", dealt([Recipe()], seed), "a4", MARKING) for seed in (1, 2))
    assert one.boxes == other.boxes
    assert one.tag != other.tag


def test_bubbles_go_by_position_where_versions_name_them_differently():
    assert list(box_for(Choice(("yes", "no")), Choice(("a", "b", "c"))).bubbles) == [
        "#1",
        "#2",
        "#3",
    ]
    assert list(box_for(Subset(("I", "II"))).bubbles) == ["I", "II", "none"]


def test_what_no_sheet_can_hold_is_refused():
    with pytest.raises(InputError, match="too many choices"):
        box_for(Choice(tuple(f"a rather long name {n}" for n in range(400))))
    with pytest.raises(InputError, match="a number in some versions"):
        box_for(Count(), Choice(("A", "B")))


def test_a_tie_may_be_marked_only_where_the_step_allows_one():
    compare, table = (asked_on_paper(dealt([Recipe(kind=k)])[0])[-1] for k in ("compare", "table"))
    assert (compare.takes_several, table.takes_several) == (True, False)
