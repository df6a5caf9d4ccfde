import json
import re
import statistics
from pathlib import Path
from random import Random

import openpyxl
import pytest

import splitgain
from tests.by_hand import habits, read_rows, sheet, versions, write_rows
from tests.grader.test_rosters import CANVAS


def class_of(count, problems=10, **options):
    splitgain.worksheet("a", versions=count, count=problems, seed=3, formats=["html"], **options)
    return versions("a")


def row(number, version, answers):
    return {"student": f"S{number}", "version": version["id"], **answers}


@pytest.mark.parametrize("ask", ["key", "final"])
def test_each_student_who_averaged_is_flagged_and_no_other(cli, ask):
    rows = [
        row(n, v, sheet(v, "averages" if n % 3 == 0 else None))
        for n, v in enumerate(class_of(12, ask=ask))
    ]
    printed = cli("grade", "a", write_rows("s.csv", rows), "--json").json()
    assert printed == json.loads(Path("a/graded/results.json").read_bytes())
    assert printed == splitgain.grade("a", "s.csv").to_dict()
    for number, (student, line) in enumerate(
        zip(printed["students"], read_rows("a/graded/gradebook.csv"), strict=True)
    ):
        assert line["mistakes"] == ("" if number % 3 else "unweighted-average")
        assert student["out_of"] - student["score"] == (0 if number % 3 else 20)
        assert float(line["score"]) == student["score"]
    assert "unweighted-average: 4 students" in cli("grade", "a", "s.csv").out


def test_an_honest_class_raises_no_copying_flag_and_a_copier_is_found():
    rng, issued = Random(1), class_of(300)
    rows = []
    for number, version in enumerate(issued):
        _, habit, criterion = rng.choice([*habits(2, 2), *[(None, None, "gini")] * 5])
        answers, careless = sheet(version, habit, criterion), rng.random() ** 2
        for step in answers:
            if "best" not in step and rng.random() < careless:
                answers[step] = f"{rng.uniform(0, 0.5):.{rng.choice((2, 4))}f}"
        rows.append(row(number, version, answers))
    assert splitgain.grade("a", write_rows("s.csv", rows)).copying == []

    rows = [*rows[:10], row(10, issued[10], sheet(issued[200]))]
    results = splitgain.grade("a", write_rows("s.csv", rows), force=True)
    assert [(case.student, case.version) for case in results.copying] == [
        ("S10", issued[200]["id"])
    ]
    assert "No mark was changed" in Path("a/graded/report.html").read_text()


@pytest.fixture
def doubtful():
    """Two students. The first's A.after can't be read, and their gain follows from 0.2."""
    fixed = [{"splits": ["(3,1) (1,5)"]}, {"splits": ["(2,2) (1,3)"], "points": 6}]
    splitgain.worksheet("a", questions=fixed, formats=["html"])
    right = {"student": "Bo", **sheet(versions("a")[0])}
    return write_rows(
        "s.csv", [right | {"student": "Ann", "Q1.A.after": "0.2?!x", "Q1.A.gain": "0.28"}, right]
    )


@pytest.mark.parametrize(
    ("override", "score", "out_of", "waiting"),
    [
        ({}, 7, 9, 1),
        ({"student": "Ann", "step": "Q1.A.after", "read_as": "0.2"}, 8, 9, 0),
        ({"student": "ann", "step": "q1.a.after", "verdict": "Correct"}, 8, 9, 0),
        ({"student": "Ann", "step": "Q1.A.after", "read_as": "0.2", "credit": "0,5"}, 8.5, 9, 0),
        ({"student": "Ann", "step": "Q1.A.after", "verdict": "seen"}, 7, 9, 0),
        ({"student": "", "step": "Q1", "verdict": "void"}, 6, 6, 0),
    ],
)
def test_overrides_give_one_total_everywhere(doubtful, override, score, out_of, waiting):
    if override:
        before = Path(write_rows("a/overrides.csv", [override])).read_bytes()
    results = splitgain.grade("a", doubtful)
    assert (results.papers[0].score, results.papers[0].out_of) == (score, out_of)
    assert len(read_rows("a/graded/review.csv")) == waiting
    assert float(read_rows("a/graded/gradebook.csv")[0]["score"]) == score
    assert openpyxl.load_workbook("a/graded/gradebook.xlsx").active["D2"].value == score
    assert f"{score} out of {out_of}" in next(Path("a/graded/feedback").glob("*Ann*")).read_text()
    assert not override or Path("a/overrides.csv").read_bytes() == before


def test_the_review_list_filled_in_serves_as_overrides(doubtful):
    splitgain.grade("a", doubtful)
    write_rows(
        "a/overrides.csv",
        [line | {"read_as": "19/60"} for line in read_rows("a/graded/review.csv")],
    )
    assert (
        splitgain.grade("a", doubtful).papers[0].to_dict()["steps"]["Q1.A.after"]["verdict"]
        == "correct"
    )


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ({"student": "Cy", "step": "Q1.parent", "credit": "1"}, "'Cy' is not one student"),
        ({"student": "Ann", "step": "Q1.parnet", "credit": "1"}, "Did you mean 'Q1.parent'"),
        ({"student": "Ann", "step": "Q1.parent", "credit": "2"}, "from 0 to 1"),
        ({"student": "Ann", "step": "Q1", "verdict": "void"}, "leave the student empty"),
    ],
)
def test_a_bad_override_stops_the_run_and_harms_nothing(doubtful, refused, override, message):
    splitgain.grade("a", doubtful)
    before = Path("a/graded/results.json").read_bytes()
    write_rows("a/overrides.csv", [override])
    assert re.search(f"overrides.csv: row 2: .*{message}", refused("grade", "a", doubtful))
    assert Path("a/graded/results.json").read_bytes() == before


def test_a_run_that_would_drop_a_student_is_refused(doubtful, refused, cli):
    splitgain.grade("a", doubtful)
    write_rows("late.csv", read_rows(doubtful)[1:])
    assert "drop Ann" in refused("grade", "a", "late.csv")
    assert cli("grade", "a", "late.csv", "--force").status == 0
    assert len(list(Path("a/graded/feedback").iterdir())) == 1


def test_the_report_and_the_feedback_pages():
    issued = class_of(6, 3)
    rows = [row(n, v, sheet(v, "averages" if n < 3 else None)) for n, v in enumerate(issued)]
    rows[5]["Q1.parent"] = rows[0]["Q2.best"] = ""
    splitgain.grade("a", write_rows("s.csv", rows))
    book, report = read_rows("a/graded/gradebook.csv"), Path("a/graded/report.html").read_text()
    first = [float(line["Q1"]) for line in book]
    rest = [float(line["score"]) - float(line["Q1"]) for line in book]
    assert f"{statistics.correlation(first, rest):.2f}" in report
    assert "1. Averaged without weights</strong> (3 of 6 students)" in report
    page = next(Path("a/graded/feedback").glob("*S1.html")).read_text()
    assert "You averaged the two impurities" in page
    assert [version["id"] in page for version in issued] == [
        False,
        True,
        False,
        False,
        False,
        False,
    ]


def test_canvas_and_moodle_get_back_what_they_can_import(cli):
    Path("roster.csv").write_text(CANVAS)
    splitgain.worksheet("a", roster="roster.csv", count=1, title="Week 3", formats=["html"])
    result = cli(
        "grade", "a", write_rows("s.csv", [{"student": "Ann Lee", **sheet(versions("a")[0])}])
    )
    assert "1 item to review" in result.err
    assert Path("a/graded/canvas.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 3",
        "    Points Possible,,,,,6",
        '"Lee, Ann",901,007123,ann@example.org,Stats 1,6',
        '"Nowak, Łukasz",902,008,lnowak,Stats 1,',
    ]
    assert Path("a/graded/moodle.csv").read_text().splitlines() == [
        "ID number,Week 3 (out of 100),Week 3 (points out of 6)",
        "007123,100,6",
        "008,,",
    ]
    ann, absent = read_rows("a/graded/mail-merge.csv")
    assert all(
        "Lee, Ann" in Path("a", ann[column]).read_text() for column in ("handout", "feedback")
    )
    assert absent["feedback"] == ""


def test_students_text_stays_text():
    (version,) = class_of(1, 1)
    names = ["=HYPERLINK(1)", "../../<script>x</script>", "a/b", "a\\b"]
    rows = [sheet(version) | {"student": name, "Q1.parent": "@<img src=x>"} for name in names]
    splitgain.grade("a", write_rows("s.csv", rows))
    pages = list(Path("a/graded").rglob("*.html"))
    assert len(pages) == 5
    assert not any(re.search("<script|<img", page.read_text()) for page in pages)
    assert read_rows("a/graded/gradebook.csv")[0]["student"] == "'=HYPERLINK(1)"
    assert read_rows("a/graded/review.csv")[0]["answer"] == "'@<img src=x>"
    assert openpyxl.load_workbook("a/graded/gradebook.xlsx").active["A2"].data_type == "s"


def canvas_class(folder, **options):
    Path("roster.csv").write_text(CANVAS)
    splitgain.worksheet(folder, roster="roster.csv", formats=["html"], seed=1, **options)
    return [{"student": each["student"], **sheet(each)} for each in versions(folder)]


def lms_grades(folder="a"):
    canvas, moodle = (read_rows(f"{folder}/graded/{name}.csv") for name in ("canvas", "moodle"))
    return [list(line.values())[-1] for line in canvas[1:]], [list(r.values())[1:] for r in moodle]


def test_a_score_reads_the_same_everywhere_and_never_passes_100_in_moodle(cli):
    rows = canvas_class("a", questions=[{"splits": ["(3,1) (1,5)"], "points": 137}])
    rows[0]["Q1.A.gain"] = ""
    out = cli("grade", "a", write_rows("s.csv", rows)).out
    assert lms_grades() == (["91.33", "137"], [["66.67", "91.33"], ["100", "137"]])
    line = read_rows("a/graded/gradebook.csv")[0]
    assert (line["score"], line["Q1"], line["percent"]) == ("91.33", "91.33", "66.67")
    assert json.loads(Path("a/graded/results.json").read_bytes())["students"][0]["score"] == 91.33
    assert "91.33 out of 137" in next(Path("a/graded/feedback").glob("*Ann*")).read_text()
    assert "114.17 out of 137" in out
    assert "mean 114.17" in Path("a/graded/report.html").read_text()


def test_two_untitled_weeks_have_columns_of_their_own_in_canvas():
    titles = []
    for week in ("week1", "week2", "week1"):
        splitgain.grade(week, write_rows("s.csv", canvas_class(week, count=1, force=True)))
        titles.append(list(read_rows(f"{week}/graded/canvas.csv")[0])[-1])
    assert titles[0] == titles[2] != titles[1]


@pytest.mark.parametrize(
    ("change", "held"),
    [
        (lambda rows: rows[0].update({"Q1.parent": "0.3 or 0.4"}), ["007123"]),
        (lambda rows: rows.append(rows[1] | {"student": "Lukas Nowak"}), []),
        (lambda rows: rows.append(rows[1] | {"student": "Nowak, Łukas"}), ["008"]),
        (lambda rows: [row.pop("Q1.best") for row in rows], ["007123", "008"]),
        (lambda rows: [row.update(Comments="hello") for row in rows], []),
    ],
)
def test_a_mark_that_may_still_change_is_kept_from_the_lms(cli, change, held):
    change(rows := canvas_class("a", count=1))
    out = cli("grade", "a", write_rows("s.csv", rows)).out
    waiting = [student in held for student in ("007123", "008")]
    canvas, moodle = lms_grades()
    assert [grade == "" for grade in canvas] == [grade == ["", ""] for grade in moodle] == waiting
    book = read_rows("a/graded/gradebook.csv")
    assert [line["status"] == "to review" for line in book] == waiting
    assert all(line["score"] for line in book)
    assert (f"until settled: {len(held)} student" in out) == bool(held)
    seen = [line | {"verdict": "seen"} for line in read_rows("a/graded/review.csv")]
    write_rows("a/overrides.csv", seen)
    splitgain.grade("a", "s.csv")
    assert all(lms_grades()[0])
