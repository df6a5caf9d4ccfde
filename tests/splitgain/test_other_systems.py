"""Windows' and macOS's rules, as far as Linux can simulate them."""

import errno
import ntpath
import unicodedata
from pathlib import Path

import pytest

import splitgain
from tests.by_hand import sheet, versions, write_rows
from tests.splitgain.test_worksheets import snapshot

NAMES = ["Con", "NUL", "aux.", 'A<b>:"c|d?*\\', "ann", "ANN", "Wolfe" * 60, "Zoë Ñúñez"]


@pytest.fixture
def answers():
    roster = write_rows("r.csv", [["ID", "Name"], *enumerate(NAMES, 101)])
    splitgain.worksheet("a", roster=roster, count=1, formats=["html"])
    return [
        write_rows(f"in[{n}].csv", [{"student": version["student"], **sheet(version)}])
        for n, version in enumerate(versions("a"))
    ]


def test_wildcards_are_expanded_where_the_shell_leaves_them(cli, refused, answers):
    assert len(cli("grade", "a", answers[0], "--json").json()["students"]) == 1
    assert len(cli("grade", "a", "in*.csv", "--json").json()["students"]) == len(NAMES)
    assert "out*.csv" in refused("grade", "a", "out*.csv")


def test_signs_survive_a_pipe_with_a_code_page(spawn):
    write_rows("t.csv", [["Age", "Claim"], [20, "yes"], [30, "yes"], [40, "no"], [50, "no"]])
    run = spawn("solve", "--table", "t.csv", "--target", "Claim", PYTHONIOENCODING="cp1252")
    assert "≥ 35" in run.communicate(timeout=60)[0]


def test_a_gradebook_that_is_open_in_excel_is_named_and_nothing_changes(
    refused, answers, monkeypatch
):
    splitgain.grade("a", answers[0])
    before, rename = snapshot("a"), Path.rename

    def unless_open(source, target):
        if source == Path("a/graded/gradebook.csv"):
            raise PermissionError(errno.EACCES, "It is being used by another process")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", unless_open)
    assert "gradebook.csv can't be moved" in refused("grade", "a", *answers)
    assert snapshot("a") == before


def test_file_names_suit_both_systems(answers):
    splitgain.grade("a", answers)
    paths = [path.relative_to("a") for path in Path("a").rglob("*")]
    assert len({unicodedata.normalize("NFD", str(path)).casefold() for path in paths}) == len(paths)
    for path in paths:
        assert not ntpath.isreserved(path)
        assert not set(path.name) & set('<>:"|?*\\')


def test_paths_leave_room_within_windows_limit_even_while_they_are_staged(answers, monkeypatch):
    moved, rename = [], Path.rename

    def noted(source, target):
        moved.extend((source, target))
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", noted)
    for _ in range(2):
        splitgain.grade("a", answers)
    assert 100 < max(len(str(path.relative_to("a"))) for path in moved) <= 150  # of 260
