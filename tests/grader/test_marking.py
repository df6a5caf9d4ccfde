import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import splitgain
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.kinds import KINDS
from tests.by_hand import habits, half_up, typed, work

ROWS = [
    row
    for name in ("marking", "errors")
    for row in json.loads((Path(__file__).parents[1] / f"cases/{name}.json").read_bytes())
]
SLIPS = {"miscount", "digit-slip", "decimal-slip"}
SPLIT = [[(3, 1), (1, 5)]]
PAIR = [[(5, 0), (4, 6)], [(6, 1), (3, 5)]]


def drawn(count, **recipe):
    return [
        problem.candidates for problem in Dealer(KINDS, 5).version(1, [Recipe(**recipe)] * count)
    ]


def verdicts(candidates, answers, **options):
    return [mark.verdict for mark in splitgain.check(candidates, answers, **options).steps.values()]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['why']}: {row['answers']}")
def test_the_table_of_cases(row):
    steps = splitgain.check(row["candidates"], row["answers"], **row.get("options", {})).to_dict()[
        "steps"
    ]
    for step, expected in row["expect"].items():
        verdict, _, mistake = expected.partition(":")
        mark = steps[step]
        holds = {
            "no-credit": mark["credit"] == 0,
            "full-credit": mark["credit"] == 1,
            "not-certain": mark["credit"] == 0 and not mark["certain"],
            "first": mark["mistakes"][:1] == [mistake],
            "never": mark["credit"] == 0,
            "wrong": mark["credit"] == 0 and set(mark["mistakes"]) <= SLIPS and not mark["certain"],
        }
        assert holds.get(verdict, mark["verdict"] == verdict), mark
        assert not mistake or (mistake in mark["mistakes"]) == (verdict != "never"), mark
        assert mark["answer"] == row["answers"][step]


SHAPES = [
    {"classes": k, "children": c, "criterion": criterion}
    for k, c in ((2, 2), (3, 2), (2, 3), (5, 4))
    for criterion in ("gini", "entropy", "error")
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_planted_mistake_is_named_from_the_gain_alone(shape):
    for candidates in drawn(10, kind="split", **shape):
        for name, habit, measure in habits(*shape.values()):
            gain = typed(work(candidates, habit, measure))["A.gain"]
            mark = splitgain.check(
                candidates, {"A.gain": gain}, criterion=shape["criterion"]
            ).steps["A.gain"]
            assert (mark.verdict, name in mark.mistakes) == ("mistake", True), (candidates, name)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_working_rounded_to_four_places_is_always_correct(shape):
    for candidates in drawn(30, **shape):
        answers = typed(work(candidates, None, shape["criterion"], half_up))
        assert set(verdicts(candidates, answers, criterion=shape["criterion"])) == {"correct"}


def test_few_random_numbers_get_a_name():
    rng = Random(1)
    marks = [
        splitgain.check(candidates, {step: f"{rng.uniform(0, 0.5):.4f}"}).steps[step]
        for candidates in drawn(100)
        for step in ("parent", "A.after", "A.gain")
        for _ in range(8)
    ]
    assert sum(mark.certain for mark in marks) <= 0.01 * len(marks)
    assert sum(bool(mark.mistakes) and not mark.certain for mark in marks) <= 0.03 * len(marks)


def test_inventing_numbers_or_copying_another_version_earns_little():
    rng, problems = Random(2), drawn(300)

    def invented():
        values = {"parent": Fraction(rng.randrange(3000, 5000), 10_000)}
        for name in "AB":
            after = Fraction(rng.randrange(1000, 3000), 10_000)
            values |= {f"{name}.after": after, f"{name}.gain": values["parent"] - after}
        return values

    for values in (
        [invented() for _ in problems],
        [work(each) for each in problems[1:] + problems[:1]],
    ):
        scores = [splitgain.check(c, typed(v)).score for c, v in zip(problems, values, strict=True)]
        assert sum(scores) / (6 * len(scores)) < 0.05


def test_feedback_is_in_the_students_numbers():
    assert splitgain.check(SPLIT, {"A.after": "0.3264"}).steps["A.after"].feedback == (
        "You averaged the two impurities: (3/8 + 5/18)/2 = 0.3264. The children hold 4 and 6 of "
        "the 10 records, so weight them: 4/10 × 3/8 + 6/10 × 5/18 = 19/60 = 0.3167."
    )
    assert (
        splitgain.check(SPLIT, {"A.gain": "0.154"})
        .steps["A.gain"]
        .feedback.startswith("Did you average")
    )


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"A.gain": "", "B.gain": "", "best": "A"}, "unsupported"),
        ({"A.gain": "0", "B.gain": "0", "best": "A"}, "unsupported"),
        ({"A.gain": "0", "B.gain": "0", "best": "tie"}, "wrong"),
        ({"A.gain": "0.091", "B.gain": "0.1157", "best": "A"}, "unsupported"),
        ({"A.gain": "7", "B.gain": "0.1157", "best": "A"}, "unsupported"),
        (
            {"A.after": "0.32", "A.gain": "", "B.after": "51/140", "B.gain": "", "best": "A"},
            "correct",
        ),
        ({"best": "B"}, "wrong"),
        ({"best": "A or B"}, "unreadable"),
        ({"best": "not B"}, "unreadable"),
        ({"best": "A is better than B"}, "correct"),
        ({"best": "B has the lower gain"}, "unreadable"),
        ({"best": "A (0.16 > 0.1157)"}, "correct"),
        ({"best": "A (or B)"}, "unreadable"),
        ({"A.gain": "0.16", "B.gain": "0", "best": "A"}, "correct"),
        ({"A.gain": "0.3", "B.gain": "0", "best": "A"}, "unsupported"),
        ({"best": "Split A, because B has a lower gain"}, "correct"),
        ({"best": "B is a better split"}, "wrong"),
    ],
)
def test_choices(answers, expected):
    assert verdicts(PAIR, answers)[-1] == expected


@pytest.mark.parametrize(
    ("text", "expected"), [("tie", "correct"), ("B & A", "correct"), ("B", "imprecise")]
)
def test_ties(text, expected):
    assert verdicts([[(2, 0), (3, 3)], [(3, 3), (2, 0)]], {"best": text}) == [expected]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("0.1635", {}, "correct"),
        ("0.1636", {}, "imprecise"),
        ("0.1600", {}, "imprecise"),
        ("1633/10000", {}, "correct"),
        ("49000000000001/300000000000000", {}, "wrong"),
        ("0.16", {"places": 2}, "correct"),
        ("0.1633", {"places": 6}, "imprecise"),
        ("0.163333", {"places": 6}, "correct"),
        ("0.1642", {"tolerance": 0.001}, "correct"),
        ("0.48 - 19/60", {"accept": "number"}, "unreadable"),
        ("0,1633", {"accept": "number"}, "correct"),
        ("98/600", {"accept": "fraction"}, "unreadable"),
        ("0.1633", {"accept": "fraction"}, "unreadable"),
        ("\\frac{49}{300}", {"accept": "fraction"}, "correct"),
    ],
)
def test_settings(text, options, expected):
    assert verdicts(SPLIT, {"A.gain": text}, **options) == [expected]


def test_points_and_credit_are_settings():
    answers = {"parent": "12/25", "A.after": "0.3264", "A.gain": "0.1536"}
    checked = splitgain.check(
        SPLIT, answers, points={"gain": 4}, credit={"carried": 0.5, "mistake": 0.25}
    )
    assert (checked.score, checked.out_of) == (1 + 0.25 + 2, 6)
