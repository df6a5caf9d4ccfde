"""Grades out: a plain gradebook, what Canvas and Moodle import, and the review list."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from generator.assignment import UNTITLED, Assignment, CanvasUser, Person, Version
from generator.engine.precision import tidy
from grader.classwork.decisions import DECISIONS
from grader.classwork.papers import Paper
from grader.classwork.summary.results import Results
from grader.intake.submissions import Item
from splitgain.outputs.tables import Cell, as_typed, write_csv, write_xlsx
from templates import CONTROLS

_MOODLE_TITLES = {"email": "Email address", "id": "ID number", "username": "Username"}

# Each student's percentage and points, which are None for no grade.
type _Grades = Sequence[tuple[Person, tuple[float | None, float | None]]]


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
    out_of, zeroed = results.out_of, set(results.zeroed)
    grades = [
        (p.person, (None, None) if p.student in pending else (p.percent, p.scaled_to(out_of)))
        for p in results.papers
    ]
    for version in results.absent:
        grade = (0, 0) if version.student in zeroed else (None, None)
        grades += [(version.owner, grade)] if version.owner else []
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
        [i.student, i.step, as_typed(i.answer), i.reason, i.source, *blank] for i in results.review
    ]
    write_csv(folder / "review.csv", [header, *items], for_excel=True)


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
    last = ["mistakes", "status", "adjustments"]
    rows: list[list[Cell]] = [[*lead, *(f"Q{n}" for n in numbers), *last]]
    for paper in results.papers:
        rows.append(
            [
                *(paper.student, paper.person.name, paper.version),
                *(paper.score, paper.out_of, paper.percent),
                *(tidy(paper.questions[n][0]) if n in paper.questions else None for n in numbers),
                " ".join(paper.mistakes),
                "to review" if paper.student in pending else "",
                " ".join(paper.adjustments),
            ]
        )
    for version in results.absent:
        name = version.owner.name if version.owner else ""
        total = (0, results.out_of, 0) if version.student in results.zeroed else (None,) * 3
        blank = [None] * (len(numbers) + 1)
        rows.append([version.student, name, version.id, *total, *blank, "absent", ""])
    return rows


def _moodle(title: str, out_of: Cell, grades: _Grades, column: str) -> list[list[Cell]]:
    """A grade item that an import makes is out of 100, whatever the paper is out of."""
    points = f"{title} (points out of {out_of})" if out_of else f"{title} (points)"
    rows: list[list[Cell]] = [[_MOODLE_TITLES[column], f"{title} (out of 100)", points]]
    for person, grade in grades:
        if known := getattr(person, column):
            rows.append([known, *grade])
    return rows


def _canvas(title: str, out_of: Cell, grades: _Grades) -> list[list[Cell]]:
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["    Points Possible", "", "", "", "", out_of],
    ]
    for person, (_, grade) in grades:
        user = person.canvas or CanvasUser(login=person.username or person.email)
        rows.append(
            [person.name or person.key, user.id, person.id, user.login, user.section, grade]
        )
    return rows
