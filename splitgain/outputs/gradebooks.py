"""Grades out: a plain gradebook, what Canvas and Moodle import, and the review list."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from generator.assignment import UNTITLED, Assignment, CanvasUser, Person, Version
from generator.engine.precision import tidy
from grader.classwork.overrides import DECISIONS
from grader.classwork.papers import Paper
from grader.classwork.results import Results
from grader.intake.submissions import Item
from splitgain.outputs.tables import Cell, write_csv, write_xlsx
from templates import CONTROLS

_NUMBER_OR_DATE = re.compile(r"[\d/.,:% -]+|\d+[- ]\w{3}|\w{3}[- ]\d+", re.I)
_MOODLE_TITLES = {"email": "Email address", "id": "ID number", "username": "Username"}

_Grades = Sequence[tuple[Person, Paper | None]]


def _moodle_column(people: Sequence[Person]) -> str | None:
    """One student that Moodle doesn't know aborts its import, so use what most of them have."""
    having = {field: sum(bool(getattr(p, field)) for p in people) for field in _MOODLE_TITLES}
    return max(having, key=having.__getitem__) if any(having.values()) else None


def left_out_of_moodle(papers: Sequence[Paper], absent: Sequence[Version]) -> list[Item]:
    people = [paper.person for paper in papers]
    column = _moodle_column(people + [version.owner for version in absent if version.owner])
    reason = "An LMS can't match this student by name, so enter their grade by hand."
    return [Item(p.key, "grade", reason) for p in people if column and not getattr(p, column)]


def write_gradebooks(assignment: Assignment, results: Results, folder: Path, label: str) -> None:
    """`label` is what the instructor calls the assignment, if it has no title."""
    plain = _gradebook(assignment, results)
    write_csv(folder / "gradebook.csv", plain, for_excel=True)
    write_xlsx(folder / "gradebook.xlsx", plain)

    # To an LMS, 0 is a grade, and so is one that review may yet change: those are left empty.
    pending = set(results.pending)
    grades = [(p.person, None if p.student in pending else p) for p in results.papers]
    grades += [(version.owner, None) for version in results.absent if version.owner]
    out_of = results.papers[0].out_of if results.papers else None
    # Canvas finds an assignment by its title, so two with one title would overwrite each other.
    title = assignment.title
    title = f"{title} {label} {assignment.versions[0].id}" if title == UNTITLED else title
    title = " ".join(CONTROLS.sub(" ", title).split())
    if any(p.canvas or p.id or p.email or p.username for p, _ in grades):
        write_csv(folder / "canvas.csv", _canvas(title, out_of, grades))
    if column := _moodle_column([person for person, _ in grades]):
        write_csv(folder / "moodle.csv", _moodle(title, out_of, grades, column))

    header = ["student", "step", "answer", "reason", "source", *DECISIONS]
    blank = [""] * len(DECISIONS)
    items = [
        [i.student, i.step, _as_typed(i.answer), i.reason, i.source, *blank] for i in results.review
    ]
    write_csv(folder / "review.csv", [header, *items], for_excel=True)


def _as_typed(answer: str) -> str:
    """An override is checked against this, so a spreadsheet must leave it as it is."""
    return f"'{answer}" if _NUMBER_OR_DATE.fullmatch(answer) else answer


def write_results(results: Results, path: Path) -> None:
    """`results.to_dict()`, a student at a time, since a large class's would fill the memory."""
    with path.open("wb") as file:
        file.write(b'{"students":[')
        for index, paper in enumerate(results.papers):
            file.write(b",\n"[not index :] + paper.to_json())
        file.write(b"\n]," + msgspec.json.encode(results.remainder())[1:] + b"\n")


def _gradebook(assignment: Assignment, results: Results) -> list[list[Cell]]:
    count = len(assignment.versions[0].problems)
    numbers = [number for number in range(1, count + 1) if number not in results.voided]
    pending = set(results.pending)
    lead = ["student", "name", "version", "score", "out_of", "percent"]
    rows: list[list[Cell]] = [[*lead, *(f"Q{n}" for n in numbers), "mistakes", "status"]]
    for paper in results.papers:
        rows.append(
            [
                *(paper.student, paper.person.name, paper.version),
                *(paper.score, paper.out_of, paper.percent),
                *(tidy(paper.questions[number][0]) for number in numbers),
                " ".join(paper.mistakes),
                "to review" if paper.student in pending else "",
            ]
        )
    for version in results.absent:
        name = version.owner.name if version.owner else ""
        rows.append([version.student, name, version.id, *[None] * (len(numbers) + 4), "absent"])
    return rows


def _moodle(title: str, out_of: Cell, grades: _Grades, column: str) -> list[list[Cell]]:
    """A grade item that an import makes is out of 100, whatever the paper is out of."""
    points = f"{title} (points out of {out_of})" if out_of else f"{title} (points)"
    rows: list[list[Cell]] = [[_MOODLE_TITLES[column], f"{title} (out of 100)", points]]
    for person, paper in grades:
        if known := getattr(person, column):
            rows.append([known, paper.percent, paper.score] if paper else [known, None, None])
    return rows


def _canvas(title: str, out_of: Cell, grades: _Grades) -> list[list[Cell]]:
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["    Points Possible", "", "", "", "", out_of],
    ]
    for person, paper in grades:
        grade = paper.score if paper else None
        user = person.canvas or CanvasUser(login=person.username or person.email)
        rows.append(
            [person.name or person.key, user.id, person.id, user.login, user.section, grade]
        )
    return rows
