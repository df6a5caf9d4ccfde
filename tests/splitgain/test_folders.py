"""No command loses a file of the user's, whatever the flag and however the run ends."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import splitgain
from tests.by_hand import sheet, versions, write_rows
from tests.conftest import ROOT
from tests.splitgain.test_worksheets import snapshot

QUICK = {"count": 1, "formats": ["html"]}


@pytest.fixture
def answers():
    splitgain.worksheet("a", roster=write_rows("r.csv", [["Name"], ["Ann Lee"]]), **QUICK)
    return write_rows("s.csv", [{"student": "Ann Lee", **sheet(versions("a")[0])}])


def hidden(folder="a"):
    return list(Path(folder).glob(".*"))


def test_the_users_files_stay_where_they_are(answers):
    splitgain.grade("a", answers)
    mine = ["a/graded/responses.csv", "a/graded/feedback/note.html", "a/handouts/formulas.pdf"]
    for path in mine:
        shutil.copy(answers, path)
    assert splitgain.grade("a", mine[0]).warnings == []
    splitgain.add_students("a", ["Bo Li"])
    assert not Path("a/replaced-1").exists()
    splitgain.worksheet("a", force=True, **QUICK)
    assert {Path(path).read_bytes() for path in mine} == {Path(answers).read_bytes()}
    assert len(list(Path("a/handouts").iterdir())) == 2


def test_a_file_that_the_user_changed_is_set_aside(answers):
    splitgain.grade("a", answers)
    Path("a/graded/gradebook.csv").write_text("my own marks")
    assert "replaced-1" in splitgain.grade("a", answers).warnings[0]
    assert snapshot("a/replaced-1") == {Path("a/replaced-1/graded/gradebook.csv"): b"my own marks"}


def test_a_filled_in_handout_is_kept_with_its_problems(answers):
    handout, record = next(Path("a/handouts").iterdir()), Path("a/assignment.json").read_bytes()
    handout.write_text("filled in")
    splitgain.worksheet("a", force=True, **QUICK)
    assert Path("a/replaced-1/handouts", handout.name).read_text() == "filled in"
    assert Path("a/replaced-1/assignment.json").read_bytes() == record
    splitgain.worksheet("a", force=True, **QUICK)
    assert not Path("a/replaced-2").exists()


def test_typed_answers_stay_the_users_after_a_student_is_added(answers):
    book = openpyxl.load_workbook("a/answers.xlsx")
    book.active["C2"] = "1/8"
    book.save("a/answers.xlsx")
    splitgain.add_students("a", ["Bo Li"])
    latest = Path("a/answers.xlsx").read_bytes()
    splitgain.worksheet("a", force=True, **QUICK)
    assert latest in snapshot("a").values()


def test_a_folder_with_no_checksums_loses_nothing_and_keeps_no_old_handout(answers):
    splitgain.grade("a", answers)
    Path("a/checksums.json").unlink()
    Path("a/handouts/all-versions.pdf").write_text("every name")
    before = snapshot("a")
    splitgain.worksheet("a", force=True, **QUICK)
    assert set(before.values()) == set(snapshot("a/replaced-1").values())
    assert [path.stem for path in Path("a/handouts").iterdir()] == [versions("a")[0]["id"]]


def test_the_file_with_every_name_is_not_among_the_handouts():
    splitgain.worksheet("a", versions=2, count=1)
    assert {path.stem for path in Path("a/handouts").iterdir()} == {v["id"] for v in versions("a")}
    assert Path("a/all-versions.pdf").exists()


def test_the_demo_replaces_only_a_demo(answers, refused, cli):
    splitgain.grade("a", answers)
    before = snapshot("a")
    assert "real assignment" in refused("demo", "a", "--force")
    assert snapshot("a") == before
    cli("demo", "d")
    Path("d/simulated-answers.xlsx").write_text("mine")
    assert cli("demo", "d", "--force").status == 0
    assert Path("d/replaced-1/simulated-answers.xlsx").read_text() == "mine"


def test_force_replaces_our_own_file_and_sets_anothers_aside():
    Path("d.tsv").write_text("mine")
    assert "replaced-1" in splitgain.deck("d.tsv", count=4, force=True).warnings[0]
    assert splitgain.deck("d.tsv", count=4, force=True).warnings == []
    assert sorted(map(str, snapshot("."))) == ["d.tsv", "replaced-1/d.tsv"]
    assert Path("replaced-1/d.tsv").read_text() == "mine"


def test_runs_at_once_take_turns(answers, spawn):
    names = [f"Student {letter}" for letter in "ABCDE"]
    assert [run.wait() for run in [spawn("add", "a", name) for name in names]] == [0] * 5
    assert sorted(version["student"] for version in versions("a")) == ["Ann Lee", *names]
    assert hidden() == []


def ended_at_move(number, end, job):
    """Whether a process that does the job came to that many renames, and was ended there."""
    if not (child := os.fork()):
        moves, rename = iter(range(1000)), os.rename
        os.rename = lambda *paths: end() if next(moves) == number else rename(*paths)
        try:
            job()
            os._exit(0)
        finally:
            os._exit(1)
    return bool(os.waitpid(child, 0)[1])


def fail():
    raise PermissionError(13, "Permission denied")


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("end", [lambda: os._exit(9), fail], ids=["killed", "failed"])
def test_a_run_that_ends_at_any_move_is_made_whole_or_undone(answers, end):
    splitgain.grade("a", answers)
    Path("a/overrides.csv").write_text("student,step,credit\n")
    shutil.copytree("a", "start")
    before, number = snapshot("a"), 0
    while ended_at_move(
        number, end, lambda: splitgain.worksheet("a", roster="r.csv", force=True, **QUICK)
    ):
        if end is fail:
            assert snapshot("a") == before
        splitgain.add_students("a", ["Bo Li"])
        handouts = sorted(path.name[:5] for path in Path("a/handouts").iterdir())
        assert (handouts, hidden()) == ([version["id"] for version in versions("a")], [])
        for name in ("a/overrides.csv", "a/graded/results.json"):
            assert before[Path(name)] in snapshot("a").values()
        shutil.rmtree("a")
        shutil.copytree("start", "a")
        number += 1
    assert number > 20


def test_a_scratch_folder_with_no_journal_loses_nothing(answers):
    scratch = Path("a/.splitgain-x1")
    (scratch / "old").mkdir(parents=True)
    (scratch / "new").mkdir()
    shutil.copy("a/assignment.json", scratch / "new")
    for name in ("assignment.json", "answers.xlsx"):
        Path("a", name).rename(scratch / "old" / name)
    assert splitgain.grade("a", answers).papers[0].score == 6
    assert (hidden(), Path("a/replaced-1/answers.xlsx").exists()) == ([], True)


@pytest.mark.parametrize(
    ("arguments", "room"),
    [
        (["worksheet", "a", "--versions", "12", "--count", "1"], 150_000),
        (["worksheet", "a", "--format", "html"], 3000),
        (["deck", "d.apkg", "--count", "8"], 3000),
        (["deck", "d.apkg", "--count", "40"], 100_000),
        (["export", "canvas", "c.zip"], 3000),
    ],
)
def test_a_full_disk_gets_one_message_and_leaves_nothing(arguments, room):
    run = subprocess.run(
        [sys.executable, "-B", "-m", "splitgain", *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr.count("\n"), list(Path().iterdir())) == (2, 1, []), run


def two_attempts():
    splitgain.worksheet("a", **QUICK)
    for name, hour, habit in (("first.csv", 9, "averages"), ("second.csv", 10, None)):
        time = {"student": "Ann", "Timestamp": f"2027-01-05 {hour}:00"}
        write_rows(name, [time | sheet(versions("a")[0], habit)])
    assert splitgain.grade("a", ["first.csv", "second.csv"]).papers[0].score == 6


def test_leaving_out_the_file_with_a_later_attempt_is_refused(refused):
    two_attempts()
    assert "Without second.csv, this run would mark Ann" in refused("grade", "a", "first.csv")
    assert splitgain.grade("a", "second.csv").papers[0].score == 6


def test_the_last_copy_of_a_file_of_answers_is_set_aside():
    two_attempts()
    only = Path("first.csv").read_bytes()
    Path("first.csv").unlink()
    Path("second.csv").rename("renamed.csv")
    splitgain.grade("a", "renamed.csv")
    assert list(snapshot("a/replaced-1").values()) == [only]


def test_a_run_that_would_drop_students_names_the_file_that_it_could_not_read(refused):
    two_attempts()
    other = write_rows("other.csv", [{"student": "Bo", **sheet(versions("a")[0])}])
    Path("cut.xlsx").write_bytes(b"PK")
    assert "cut.xlsx: It is damaged" in refused("grade", "a", other, "cut.xlsx")
