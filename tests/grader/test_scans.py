"""Answer sheets that are really rendered, written on in simulated strokes, and read back."""

import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pypdfium2
import pytest
from msgspec import structs
from PIL import Image

import splitgain
from benchmarks.paper import WAYS
from generator.answer_sheet import AnswerBox, Code, code_place, marks, new_answer_sheet
from generator.engine.solution import Solution
from generator.errors import InputError
from grader.marking.marker import mark_problem
from grader.scans import pages, readings
from grader.scans.likeness import in_this_hand
from grader.scans.network import CLASSES, WEIGHTS
from grader.scans.numbers import Range, likeliest
from grader.scans.pages import ScannedPage, decoded, page_count, pages_of
from grader.scans.pile import sorted_pile
from grader.scans.reader import form_of, read_page
from grader.scans.readings import BoxReading, OtherPage, ReadPage, stands_alone
from splitgain.commands.folder import load_assignment
from splitgain.outputs.simulated.pen import FINENESS, FORMS, Style, add, draw, drawn
from splitgain.outputs.simulated.scans import (
    blank_sheet,
    fill,
    inked,
    printed,
    scanned,
    simulated_scan,
    write,
)

ANSWERS = {
    "Q1.parent": "0.4861",
    "Q1.A.after": "1234/11025",
    "Q1.A.gain": "-0.0793",
    "Q1.B.after": "",
    "Q1.B.gain": ".5",
    "Q1.best": "B",
}
NEAT = Style({character: forms[0] for character, forms in FORMS.items()}, 14, 8, 0.05, 1.1, 0.02)


def issue(folder, **settings):
    splitgain.worksheet(folder, **{"seed": 3, "formats": ["html"]} | settings)
    assignment = load_assignment(folder)
    versions = assignment.versions
    problems, paper = [version.problems for version in versions], assignment.sheets.paper
    sheet = new_answer_sheet(assignment.title, problems, paper, assignment.marking)
    pdf = blank_sheet(assignment, versions[0], sheet)
    return SimpleNamespace(
        folder=folder,
        assignment=assignment,
        version=versions[0],
        sheet=sheet,
        boxes={box.step: box for box in sheet.boxes},
        form=form_of(sheet, versions),
        pdf=pdf,
        page=next(printed(pdf)),
    )


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scans")
    (folder / "roster.csv").write_text('ID,Name\n17,Ann #panic("x") $y$\n18,Bo\n')
    return issue(folder / "quiz", roster=folder / "roster.csv", count=1, formats=["pdf"])


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """On Letter, over two pages, with no roster."""
    folder = tmp_path_factory.mktemp("scans") / "exam"
    return issue(folder, kinds=["table"], count=2, versions=2, paper="letter")


def ink_for(issued, answers):
    ink, rng = np.zeros_like(issued.page), Random(1)
    for step, text in answers.items():
        write(ink, issued.boxes[step], "ABC", text, lambda c: drawn(c, NEAT, rng), rng)
    return ink


@pytest.fixture(scope="module")
def written(quiz):
    return inked(quiz.page, ink_for(quiz, ANSWERS), 0.8)


def encoded(pixels, ending=".jpg"):
    return cv2.imencode(ending, pixels)[1].tobytes()


def read(issued, pixels):
    return read_page(issued.form, ScannedPage("scan", encoded(pixels)))


def read_ink(issued, ink, strength=0.8):
    return read(issued, scanned(inked(issued.page, ink, strength), Random(1), 150)).boxes


def sure_texts(page):
    return {step: box.text if box.sure else box.doubt for step, box in page.boxes.items()}


def wiped(page, x, y, w, h):
    page = page.copy()
    page[
        int(y * FINENESS) : int((y + h) * FINENESS), int(x * FINENESS) : int((x + w) * FINENESS)
    ] = 255
    return page


@pytest.mark.parametrize("way", WAYS)
def test_a_page_is_read_however_it_was_scanned(quiz, written, way):
    quarter_turns = list(WAYS).index(way) % 4
    page = read(quiz, np.rot90(WAYS[way][0](written, Random(2)), quarter_turns))
    assert page.code == Code(quiz.sheet.tag, quiz.version.id, 1)
    assert sure_texts(page) == ANSWERS
    assert [step for step, box in page.boxes.items() if box.empty] == ["Q1.B.after"]


@pytest.mark.parametrize("corner", [0, 2, 3, 5])
def test_any_corner_mark_may_be_lost(quiz, written, corner):
    x, y = marks("a4")[corner]
    page = scanned(wiped(written, x - 9, y - 9, 18, 18), Random(corner), 150, 4)
    assert sure_texts(read(quiz, page)) == ANSWERS


def test_a_name_is_printed_as_text(quiz):
    text = pypdfium2.PdfDocument(quiz.pdf)[0].get_textpage().get_text_range()
    assert 'Ann #panic("x") $y$' in text
    assert quiz.version.id in text


@pytest.mark.parametrize(
    ("form", "mode", "options"),
    [
        ("TIFF", "1", {"compression": "group4"}),
        ("TIFF", "RGB", {}),
        ("PDF", "1", {}),
        ("PDF", "RGB", {}),
    ],
)
def test_a_file_of_several_pages(quiz, written, form, mode, options):
    front = Image.fromarray(scanned(written, Random(1), 200)).convert(
        mode, dither=Image.Dither.NONE
    )
    back = Image.new(mode, front.size, "white")
    back.save(data := io.BytesIO(), form, save_all=True, append_images=[front], **options)
    blank, page = (read_page(quiz.form, each) for each in pages_of("pile", data.getvalue(), 2))
    assert (blank.sort, blank.source, page.source) == (
        "passed-over",
        "pile, page 1",
        "pile, page 2",
    )
    assert sure_texts(page) == ANSWERS


def test_heic_and_unusual_pngs_are_decoded():
    halves = np.repeat([[0] * 64 + [255] * 64], 64, axis=0).astype(np.uint8)
    ink_on_nothing = np.dstack([0 * halves] * 3 + [255 - halves])
    heic = Path(__file__).parents[1] / "cases/scans/left-half-black.heic"
    for file in (
        heic,
        encoded(halves.astype(np.uint16) * 257, ".png"),
        encoded(ink_on_nothing, ".png"),
    ):
        (page,) = pages_of("photo", file, 1)
        assert np.abs(decoded(page).astype(int) - halves).mean() < 3


@pytest.mark.parametrize(
    "data", [b"", b"ID,Name\n", b"%PDF-1.7 and no more", b"II*\0" + b"\xff" * 9]
)
def test_a_file_that_is_no_scan_is_refused(data):
    with pytest.raises(InputError, match=r"^notes: It can't be opened"):
        page_count("notes", data)


def test_limits_are_kept_before_a_page_is_decoded(monkeypatch):
    Image.new("1", (9000, 9000)).save(huge := io.BytesIO(), "PNG")
    with pytest.raises(InputError, match="limit of 70,000,000 pixels"):
        page_count("huge", huge.getvalue())
    monkeypatch.setattr(pages, "MOST_PAGES", 2)
    small = Image.new("L", (8, 8))
    for form in ("PDF", "TIFF"):
        small.save(data := io.BytesIO(), form, save_all=True, append_images=[small] * 2)
        with pytest.raises(InputError, match="limit of 2 pages"):
            page_count("long", data.getvalue())


def test_question_pages_and_oddities_are_passed_over(quiz):
    questions = next(printed(next((quiz.folder / "handouts").glob("*.pdf")).read_bytes()))[::2, ::2]
    flat = [
        np.full(shape, shade, np.uint8)
        for shape, shade in [((1, 1), 9), ((2, 5000), 255), ((900, 700), 0)]
    ]
    assert [read(quiz, page).sort for page in (questions, *flat)] == ["passed-over"] * 4


def test_a_sheet_that_cannot_be_read_is_an_outcome_with_a_picture(quiz, exam, written):
    no_foot = wiped(written, 0, 780, 595, 60)
    found = [read(quiz, page) for page in (wiped(written, *code_place("a4")), no_foot, exam.page)]
    assert [page.sort for page in found] == ["unplaced", "unplaced", "foreign"]
    assert found[1].code.version == quiz.version.id
    assert all(max(Image.open(io.BytesIO(page.picture)).size) <= 600 for page in found)
    assert read_page(quiz.form, ScannedPage("cut", encoded(written)[:9000])).sort == "damaged"


def test_corrections_and_stray_ink_go_to_a_person(quiz):
    ink, rng = ink_for(quiz, ANSWERS), Random(1)
    x, y, *_ = quiz.boxes["Q1.parent"].cells[0]
    draw(ink, np.array([(x, y + 12), (x + 96, y + 10)]), 1.1)
    x, y, *_ = quiz.boxes["Q1.A.after"].cells[3]
    add(ink, drawn("5", structs.replace(NEAT, nib=1.5), rng), x + 8, y + 11)
    x, y, *_ = quiz.boxes["Q1.B.after"].cells[0]
    add(ink, drawn("1", structs.replace(NEAT, height=9), rng), x + 8, y + 30)
    x, y, *_ = quiz.boxes["Q1.B.gain"].cells[0]
    draw(ink, np.array([(x - 7, y + 11), (x - 1, y + 11)]), 1.1)  # a minus sign, added later
    fill(ink, bubble := quiz.boxes["Q1.best"].bubbles["A"], rng)
    draw(ink, np.array([(-3, -3), (16, 16)]) + bubble[:2], 1.1)
    assert {step: box.doubt for step, box in read_ink(quiz, ink).items()} == {
        "Q1.parent": readings.CROSSED_OUT,
        "Q1.A.after": readings.OVERWRITTEN,
        "Q1.A.gain": "",
        "Q1.B.after": readings.OUTSIDE,
        "Q1.B.gain": readings.OUTSIDE,
        "Q1.best": readings.AROUND,
    }


def test_two_bubbles_are_a_tie_only_where_one_may_be(quiz, exam):
    tie = read_ink(quiz, ink_for(quiz, {"Q1.best": "A and B"}))["Q1.best"]
    two = read_ink(exam, ink_for(exam, {"Q1.best": "A and B"}))["Q1.best"]
    assert (tie.text, tie.sure, two.doubt) == ("A and B", True, readings.TWO_BUBBLES)


def test_a_circled_letter_is_not_taken_for_no_answer(quiz):
    ink, (x, y, *_) = np.zeros_like(quiz.page), quiz.boxes["Q1.best"].bubbles["A"]
    cv2.circle(ink, (int((x + 22) * FINENESS), int((y + 6.5) * FINENESS)), 8 * FINENESS, 255, 3)
    assert read_ink(quiz, ink)["Q1.best"].doubt == readings.AROUND


def test_faint_or_covered_writing_is_never_taken_for_an_empty_box(quiz, written):
    assert not any(box.sure for box in read_ink(quiz, ink_for(quiz, ANSWERS), 0.15).values())
    covered = read(quiz, wiped(written, *quiz.boxes["Q1.parent"].surround))
    assert sure_texts(covered) == ANSWERS | {"Q1.parent": readings.ASTRAY}


def test_a_picture_shows_only_its_own_box(quiz):
    others = {step: "8888888888" for step in ANSWERS if step not in ("Q1.B.gain", "Q1.best")}
    pictures = [read_ink(quiz, ink_for(quiz, each))["Q1.B.gain"].picture for each in ({}, others)]
    alone, among = (np.asarray(Image.open(io.BytesIO(each)), int) for each in pictures)
    assert np.abs(alone - among).max() < 40
    assert len(pictures[0]) < 5000


def test_words_are_cut_out_and_not_read(quiz):
    sheet = structs.replace(quiz.sheet, boxes=(AnswerBox("Q1.why", 1, area=(43, 400, 508, 170)),))
    page = next(printed(quiz.pdf))
    cv2.rectangle(page, (43 * FINENESS, 400 * FINENESS), (551 * FINENESS, 570 * FINENESS), 60, 2)
    box = read(SimpleNamespace(form=form_of(sheet, [quiz.version])), page).boxes["Q1.why"]
    assert (box.text, box.sure, box.empty) == ("", False, False)
    assert Image.open(io.BytesIO(box.picture)).width > 1000


def seen(*cells):
    """Each cell is a character, or the chances of several."""
    cells = [cell if isinstance(cell, dict) else {cell: 1} for cell in cells]
    return np.array([[cell.get(name, 0) for name in CLASSES] for cell in cells], float)


STROKE = {"1": 0.6, "/": 0.4}


@pytest.mark.parametrize(
    ("cells", "allowed", "text", "doubt"),
    [
        (("3", STROKE, "8"), Range(0, 1), "3/8", ""),
        (("3", STROKE, "8"), Range(0, 500, whole=True), "318", ""),
        (("3", STROKE, "8"), Range(0, 500), "318", readings.AMBIGUOUS),
        (("0", ".", STROKE, "2"), Range(0, 1), "0.12", ""),
        (("0", ".", *"////"), Range(0, 1), "0.1111", ""),
        (({"8": 0.05, "overwritten": 0.6, "crossed": 0.35},), Range(), "8", readings.AMBIGUOUS),
        (("-", "2"), Range(0, 1), "-2", ""),
        (("0", ".", {"4": 0.52, "9": 0.48}), Range(0, 1), "0.4", readings.AMBIGUOUS),
        (({"7": 0.95, "0": 0.05}, ".", "5"), Range(0, 1), "0.5", readings.AMBIGUOUS),
        (("", "2", "5"), Range(), "25", readings.GAP),
        (("1", "/", "0"), Range(), "1/0", readings.MALFORMED),
        (("-",), Range(), "-", readings.MALFORMED),
    ],
)
def test_grammar_and_range_settle_only_what_the_ink_leaves_open(cells, allowed, text, doubt):
    characters, why = likeliest(seen(*cells), allowed)
    assert ("".join(characters), why) == (text, doubt)


@pytest.mark.parametrize(
    ("text", "doubt", "stands"),
    [
        ("20/49", "", True),  # 1 - (2/7)² - (5/7)²
        ("20/49", readings.FAINT, False),
        ("0.5918", "", True),  # the sum of the squares, a known mistake
        ("0.4982", "", False),  # one digit out, which is only ever a question
        ("0.9137", "", False),
        ("", "", True),
        ("", readings.OUTSIDE, False),
    ],
)
def test_a_reading_stands_alone_only_if_sure_and_accounted_for(quiz, text, doubt, stands):
    splits = (((2, 1), (0, 4)), ((1, 2), (1, 3)))
    problem = structs.replace(quiz.version.problems[0], candidates=splits)
    mark = mark_problem(Solution(problem), {"parent": text}, quiz.assignment.marking)["parent"]
    assert stands_alone(BoxReading(text, doubt, b""), mark) is stands


def test_a_pile_is_sorted_into_scripts(exam):
    first, second = exam.assignment.versions
    scripts = [
        (first, {"student": "4071", "Q1.A.n1_1": "3", "Q2.best": "A"}),
        (first, {"student": "2598", "Q1.A.n1_1": "12"}),
        (second, {"student": "633", "Q1.A.n1_1": "7"}),
    ]
    scan = simulated_scan(exam.assignment, exam.sheet, scripts, Random(4))
    job = pickle.loads(
        pickle.dumps((read_page, exam.form, list(pages_of("scan.pdf", scan, page_count("", scan)))))
    )
    found = pickle.loads(pickle.dumps([job[0](job[1], page) for page in job[2]]))
    assert len(found) == 6
    lost, blank = OtherPage("a", "unplaced", "", b""), OtherPage("b", "passed-over", "", b"")
    pile = sorted_pile([found[4], lost, *found[3::-1], blank, found[0]], exam.sheet)
    assert (pile.troubles, pile.passed_over) == ([lost], 1)
    assert [
        (
            s.version,
            s.signed.student_id.text,
            s.boxes["Q1.A.n1_1"].text,
            s.missing,
            s.doubled,
            s.blank,
        )
        for s in pile.scripts
    ] == [
        (first.id, "2598", "12", [], [], [2]),
        (first.id, "4071", "3", [], [1], []),
        (second.id, "633", "7", [2], [], []),
    ]
    assert "Q2.best" not in pile.scripts[2].boxes


def test_copies_that_differ_are_never_chosen_between(quiz):
    def copy(text):
        boxes = {"Q1.parent": BoxReading(text, "", b""), "Q1.best": BoxReading("A", "", b"")}
        return ReadPage(text, Code(quiz.sheet.tag, quiz.version.id, 1), boxes, None, b"")

    (script,) = sorted_pile([copy(""), copy("0.5")], quiz.sheet).scripts
    assert [box.doubt for box in script.boxes.values()] == [readings.DOUBLED, ""]


def test_the_reader_is_small_and_loads_only_when_it_is_used():
    assert WEIGHTS.stat().st_size < 2_000_000
    light = "splitgain.cli, grader.scans.pile, splitgain.outputs.sheets.answer_sheet"
    code = f"import sys, {light}; print(*{{'cv2', 'numpy', 'PIL', 'zxingcpp'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize(
    ("cell", "looks", "text", "doubt"),
    [
        ({"7": 0.55, "9": 0.45}, (0, 1, 0), "9", ""),
        ({"7": 0.45, "9": 0.55}, (1, 0, 0), "7", ""),
        ({"7": 0.52, "9": 0.48}, (0, 0, 1), "7", readings.AMBIGUOUS),
        ({"4": 1}, (0, 0.6, 0.8), "4", ""),
        ({"9": 0.25, "overwritten": 0.75}, (0, 1, 0), "9", readings.OVERWRITTEN),
        ({"9": 0.1, "crossed": 0.9}, (0, 1, 0), "9", readings.CROSSED_OUT),
    ],
)
def test_a_writers_other_digits_settle_a_doubt_but_never_a_correction(cell, looks, text, doubt):
    traits = np.array([looks, *[(1, 0, 0)] * 3, *[(0, 1, 0)] * 3], float)
    characters, why = likeliest(in_this_hand(seen(cell, *"777999"), traits)[:1], Range())
    assert ("".join(characters), why) == (text, doubt)


@pytest.mark.parametrize("below", [38, 46, 70, 200])
def test_an_empty_box_goes_to_a_person_if_its_answer_may_be_written_elsewhere(quiz, below):
    box, rng = quiz.boxes["Q1.B.after"], Random(1)
    astray = structs.replace(box, cells=tuple((x, y + below, w, h) for x, y, w, h in box.cells))
    ink = ink_for(quiz, ANSWERS)
    write(ink, astray, "", "0.25", lambda c: drawn(c, NEAT, rng), rng)
    boxes = read_ink(quiz, ink)
    assert (boxes["Q1.B.after"].empty, boxes["Q1.parent"].sure) == (False, True)


def test_pages_are_read_alike_from_several_threads(quiz, written):
    page = scanned(written, Random(1), 150)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda _: sure_texts(read(quiz, page)), range(12)))
    assert found == [ANSWERS] * 12
