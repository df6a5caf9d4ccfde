"""Runs the manual's commands and examples as they are written."""

import doctest
import pydoc
import re
import runpy
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random

import openpyxl
import pytest

import splitgain
from splitgain.commands.folder import load_assignment
from splitgain.outputs.simulated.scans import simulated_scan
from tests.by_hand import sheet, versions, write_loans, write_rows
from tests.conftest import ROOT
from tests.generator.test_published import CASES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.fixture(autouse=True)
def the_readers_files(in_scratch):
    golf = CASES["weather-id3"]["data"]
    write_rows("golf.csv", [golf["columns"], *golf["rows"]])
    write_rows("roster.csv", [["ID", "Name"], ["007123", "Student A"], ["008", "Student B"]])
    write_loans()


def hand_in(folder):
    """What the class does between `worksheet` and `grade`."""
    first, second, *_ = versions(folder)
    book = openpyxl.load_workbook(f"{folder}/answers.xlsx")
    answers = sheet(first, "averages") if folder != "midterm" else {"Q1.best": "A"}
    for title, cell in zip(book.active[1], book.active[2], strict=True):
        cell.value = answers.get(title.value, cell.value)
    book.save(f"{folder}/answers.xlsx")
    if folder != "midterm":
        write_rows("responses.csv", [{"student": "008", **sheet(second)}])
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.write(f"{folder}/answers.xlsx")


def scan(folder):
    assignment = load_assignment(Path(folder))
    scripts = [(assignment.versions[0], sheet(versions(folder)[0], "averages"))]
    pdf = simulated_scan(assignment, assignment.scanned_sheet, scripts, Random(1))
    Path("scans.pdf").write_bytes(pdf)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if "\nsplitgain " in "\n".join(["", *blocks(p, "sh")])],
    ids=lambda p: p.name,
)
def test_commands(page, cli, monkeypatch):
    # Its own tests run the server for real; here it would never return.
    monkeypatch.setattr("splitgain.web.server.serve", lambda *_, **__: None)
    monkeypatch.setattr("splitgain.web.server.serve_desk", lambda *_, **__: None)
    if page.name == "review.md":  # it goes on from the instructors' page
        for week in ("week3", "week4"):
            cli("worksheet", week, "--roster", "roster.csv", "--count", 3, "--format", "html")
            hand_in(week)
            cli("grade", week, f"{week}/answers.xlsx")
    for config in blocks(page, "toml"):
        Path(config.split()[1]).write_text(config)
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "splitgain":
            if arguments[0] == "grade" and arguments[2:]:
                (scan if "scans.pdf" in arguments else hand_in)(arguments[1])
            result = cli(*arguments)
            assert result.status == 0, (line, result.err)


SCRIPTS = [
    command
    for page in PAGES
    for command in re.findall(r"`python ((?!-c)[^`]+)`", page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("command", SCRIPTS)
def test_the_scripts_load_and_take_their_arguments(command):
    """In full they take minutes, or need handwriting that is not in the repository."""
    arguments = [sys.executable, *shlex.split(command), "--help"]
    run = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.stdout.startswith("usage:"), run.stderr


def test_the_readmes_transcript(cli):
    (transcript,) = blocks(PAGES[0], "console")
    command, _, output = transcript.partition("\n")
    assert cli(*shlex.split(command)[2:]).out == output


@pytest.mark.parametrize("page", [PAGES[0], ROOT / "docs/reference.md"], ids=lambda p: p.name)
def test_python_examples(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("name", ["marking.md", "mistakes.md"])
def test_the_tables_are_current(name):
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert "<!-- end -->" in text
    assert runpy.run_path(str(ROOT / "docs/refresh.py"))["with_tables"](text) == text


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        text = page.read_text(encoding="utf-8")
        for target in re.findall(r'(?:\]\(|src=")([^)"]+)', text):
            path, _, anchor = target.partition("#")
            linked = page.parent / path if path else page
            assert linked.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]


def test_help_describes_the_whole_api():
    text = pydoc.render_doc(splitgain, renderer=pydoc.plaintext)
    assert all(f"{name}(" in text for name in splitgain.__all__)
