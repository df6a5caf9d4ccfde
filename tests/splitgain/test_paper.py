"""From `worksheet --scan` to the gradebook, through simulated scans."""

import base64
import io
import json
import re
import zipfile
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import splitgain
from generator.kinds import KINDS
from splitgain.commands.folder import load_assignment
from splitgain.outputs.simulated.scans import filled_in, pdf_of, printed, scanned
from tests.by_hand import read_rows, sheet, versions, write_rows
from tests.splitgain.test_desk import opened
from tests.splitgain.test_desk import settle as accept

ROSTER = [["ID", "Name"], *([f"10{n}", f"Student {'ABCD'[n]}"] for n in range(4))]


def issued(folder="a", **settings):
    roster = {} if "versions" in settings else {"roster": write_rows("r.csv", ROSTER)}
    splitgain.worksheet(folder, **{"scan": True, "count": 2, "seed": 3} | roster | settings)
    return versions(folder)


def pages(number, answers, folder="a"):
    """One version's answer sheet, written on and scanned."""
    assignment, rng = load_assignment(Path(folder)), Random(number)
    written = filled_in(
        assignment, assignment.scanned_sheet, assignment.versions[number], answers, rng
    )
    return [scanned(page, rng) for page in written]


def pile(*sheets, name="scan.pdf"):
    Path(name).write_bytes(pdf_of(page for each in sheets for page in each))
    return name


def settle(results, meant):
    """Say what each box that is asked about really holds."""
    rows = [
        [item.student, item.step, meant[item.student][item.step]]
        for item in results.review
        if item.step[0] == "Q"
    ]
    write_rows("a/overrides.csv", [["student", "step", "read_as"], *rows])
    return splitgain.grade("a")


def test_paper_gets_the_marks_and_the_diagnosis_that_typing_gets():
    first, second, third, fourth = issued()
    meant = {"100": sheet(first), "101": sheet(second, "averages"), "102": sheet(third)}
    meant["102"]["Q2.B.gain"] = "0.4567"
    questions = [
        scanned(page, Random(1)) for page in printed(min(Path("a/handouts").iterdir()).read_bytes())
    ][1:]
    pile(pages(1, meant["101"]), questions, pages(0, meant["100"]))
    with zipfile.ZipFile("phone.zip", "w") as archive:
        Image.fromarray(pages(2, meant["102"])[0]).rotate(180).save(photo := io.BytesIO(), "JPEG")
        archive.writestr("IMG_1.JPG", photo.getvalue())
    typed = write_rows("typed.csv", [{"student": "103", **sheet(fourth)}])

    results = splitgain.grade("a", ["scan.pdf", "phone.zip", typed])
    asked = {(item.student, item.step): item for item in results.review}
    assert len(asked) <= 6
    assert Image.open(io.BytesIO(asked["102", "Q2.B.gain"].picture)).width > 200
    assert "102" in results.pending
    assert results.papers[2].to_dict()["steps"]["Q2.B.gain"]["verdict"] == "unmarked"
    assert "Passed over" in results.notes[0].reason

    Path("scan.pdf").unlink()
    results = settle(results, meant)
    assert not results.review
    issued("b")
    rows = [{"student": student, **answers} for student, answers in meant.items()]
    expected = splitgain.grade("b", [write_rows("all.csv", rows), typed]).papers
    assert [(p.score, p.mistakes) for p in results.papers] == [
        (p.score, p.mistakes) for p in expected
    ]
    assert results.papers[0].score == 12
    assert "unweighted-average" in results.papers[1].mistakes

    pictures = [
        set(re.findall(r'base64,([^"]+)', page.read_text()))
        for page in sorted(Path("a/graded/feedback").iterdir())
    ]
    assert list(map(len, pictures)) == [12, 12, 12, 0]
    assert len(set().union(*pictures)) == 36
    assert base64.b64decode(min(pictures[0]))[:2] == b"\xff\xd8"


def test_each_troubled_page_is_one_item_with_its_picture_and_stops_nothing():
    first, second, *_ = issued(count=7)
    other = issued("b", seed=4, count=1)
    whole, twice = pages(0, sheet(first)), pages(1, sheet(second))
    assert len(whole) == 2
    torn = pages(2, {})[0].copy()
    torn[:400, -500:] = 240  # the code is gone
    pile(whole[:1], twice, twice[1:], pages(0, sheet(other[0]), "b"), [torn])
    Path("cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    results = splitgain.grade("a", ["scan.pdf", "cut.png"])
    troubles = [item for item in results.review if item.step.startswith("page")]
    assert sorted(item.student for item in troubles) == ["", "", "100", "101"]
    for words in "not in the pile", "more than once", "another assignment", "QR code":
        assert sum(words in item.reason and bool(item.picture) for item in troubles) == 1
    assert any(item.step == "file cut.png" for item in results.review)
    assert results.pending == ["100", "101"]

    results = splitgain.grade("a", ["scan.pdf", pile(whole[1:], name="more.pdf")])
    assert not any("not in the pile" in item.reason for item in results.review)


def test_a_spare_sheet_is_marked_on_its_own_version_once_a_person_confirms_the_id():
    *_, spare = issued(spares=1, count=1)
    assert spare["student"] is None
    meant = sheet(spare)
    results = splitgain.grade("a", pile(pages(4, meant | {"student": "102"})))
    (item,) = (item for item in results.review if item.step == "student")
    assert ("Student C" in item.reason, bool(item.picture), results.pending) == (
        True,
        True,
        ["102"],
    )
    assert "base64" not in next(Path("a/graded/feedback").iterdir()).read_text()
    rows = [
        [item.student, "student", "103"],
        *(["103", step, text] for step, text in meant.items()),
    ]
    write_rows("a/overrides.csv", [["student", "step", "read_as"], *rows])
    (paper,) = splitgain.grade("a").papers
    assert (paper.student, paper.version, paper.score) == ("103", spare["id"], 6)


def test_an_unused_sheet_gives_no_grade():
    issued(count=1)
    results = splitgain.grade("a", pile(pages(0, {})))
    assert not results.papers
    assert any("is empty" in item.reason for item in results.review)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_every_kind_has_a_sheet_whose_geometry_is_stored_and_suits_a_late_student(paper, pdf_text):
    written = {"kind": "written", "text": "Why?"}
    issued(
        count=None,
        questions=[*({"kind": kind} for kind in KINDS), written],
        paper=paper,
        versions=1,
    )
    splitgain.add_students("a", versions=1)
    stored = json.loads(Path("a/assignment.json").read_bytes())
    problems = stored["versions"][0]["problems"]
    steps = [f"Q{n}.{step}" for n, each in enumerate(problems, 1) for step in each["asked"]]
    assert [box["step"] for box in stored["answer_sheet"]] == steps
    text = pdf_text(max(Path("a/handouts").iterdir()))
    assert sum("Answer sheet" in page for page in text) == stored["answer_sheet"][-1]["page"]
    assert "Q1.parent" not in "".join(text)


def test_what_cant_be_scanned_is_refused(refused):
    assert "--fillable" in refused("worksheet", "a", "--scan", "--fillable")
    splitgain.worksheet("a", count=1, formats=["html"])
    Image.new("L", (9, 9)).save("page.png")
    assert "not issued for scanning" in refused("grade", "a", "page.png")


def test_at_the_desk_enter_accepts_a_reading_and_typing_replaces_it(spawn, page):
    first, *_ = issued(count=1)
    meant = sheet(first) | {"Q1.parent": "0.4567", "Q1.B.after": "0.1234"}
    splitgain.grade("a", pile(pages(0, meant)))
    server = spawn("review", "a", "--port", 0, "--no-browser")
    page.goto(address := re.search(r"http://\S+", server.stdout.readline())[0])
    while page.locator("[data-sort=handwritten]").count():
        step = page.inner_text("#step")
        assert page.locator("img.scan").evaluate("image => image.naturalWidth") > 100
        if step != "Q1.B.after":
            page.keyboard.type(sheet(first)[step])
        page.keyboard.press("Enter")
        page.wait_for_selector("body:not([aria-busy=true])")
    rows = {row["step"]: row["read_as"].lstrip("'") for row in read_rows("a/overrides.csv")}
    assert (rows["Q1.parent"], rows["Q1.B.after"]) == (sheet(first)["Q1.parent"], "0.1234")
    assert splitgain.grade("a").papers[0].score == 5
    page.goto(f"{address.rstrip('/')}/audit")
    assert page.locator(".audit img").count() == 6 - len(rows)


def accept_all(client, sort):
    for _ in range(30):
        if f'data-sort="{sort}"' in client.get("/").text:
            accept(client, text="0")


def test_a_decision_on_whose_page_it_is_does_not_pass_to_another_page():
    *_, one, other = issued(spares=2, count=1)
    sheets = pages(4, sheet(one) | {"student": "102"}), pages(5, sheet(other) | {"student": "103"})
    splitgain.grade("a", pile(*sheets))
    accept_all(opened(), "student")
    owned = {"102": one["id"], "103": other["id"]}
    results = splitgain.grade("a")
    assert {paper.student: paper.version for paper in results.papers} == owned
    assert not any(item.step == "student" for item in results.review)

    results = splitgain.grade("a", pile(*reversed(sheets)))
    assert {paper.student: paper.version for paper in results.papers} == owned
    assert results.pending == ["102", "103"]


def test_a_spare_sheet_signed_on_one_page_is_one_paper():
    *_, spare = issued(spares=1, count=7)
    signed, unsigned = pages(4, sheet(spare) | {"student": "102"}), pages(4, sheet(spare))
    results = splitgain.grade("a", pile(unsigned[1:], signed[:1]))
    assert [paper.student for paper in results.papers] == ["102"]
    assert [item.step for item in results.review if item.topic == "page"] == []


def test_a_mark_for_a_missing_written_answer_lapses_when_its_page_turns_up():
    first, *_ = issued(count=None, questions=[{"count": 4}, {"kind": "written", "text": "Why?"}])
    whole = pages(0, sheet(first | {"problems": first["problems"][:4]}))
    splitgain.grade("a", pile(whole[:1]))
    client = opened()
    for sort in ("page", "handwritten"):
        accept_all(client, sort)
    accept(client, text="0")
    assert not splitgain.grade("a").pending
    results = splitgain.grade("a", ["scan.pdf", pile(whole[1:], name="found.pdf")])
    assert [item.topic for item in results.review if item.step == "Q5.text"] == ["lapsed", ""]


def test_a_doubtful_box_takes_no_question_out_of_the_classs_mean(cli):
    first, second = issued()[:2]
    pile(pages(0, sheet(first) | {"Q2.best": "", "Q2.B.gain": "0.4567"}), pages(1, sheet(second)))
    assert "Mean score: 11 out of 12." in cli("grade", "a", "scan.pdf").out
