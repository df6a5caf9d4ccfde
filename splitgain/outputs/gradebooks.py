"""Grades out: a plain gradebook, what Canvas and Moodle import, and the review list."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from generator.assignment import Assignment, CanvasUser, Person, Version
from grader.classwork.overrides import DECISIONS
from grader.classwork.papers import Paper
from grader.classwork.results import Results
from grader.intake.submissions import Item
from grader.marking.marker import tidy
from splitgain.outputs.tables import Cell, write_csv, write_xlsx

_NUMBER_OR_DATE = re.compile(r"[\d/.,:% -]+|\d+[- ]\w{3}|\w{3}[- ]\d+", re.I)
_MOODLE_TITLES = {"email": "Email address", "id": "ID number"}


def _moodle_column(people: Sequence[Person]) -> str | None:
    """One student that Moodle doesn't know aborts its import, so use what most of them have."""
    having = {field: sum(bool(getattr(p, field)) for p in people) for field in _MOODLE_TITLES}
    return max(having, key=having.__getitem__) if any(having.values()) else None


def left_out_of_moodle(papers: Sequence[Paper], absent: Sequence[Version]) -> list[Item]:
    people = [paper.person for paper in papers]
    column = _moodle_column(people + [version.owner for version in absent if version.owner])
    reason = "An LMS can't match this student by name, so enter their grade by hand."
    return [Item(p.key, "grade", reason) for p in people if column and not getattr(p, column)]


def write_gradebooks(assignment: Assignment, results: Results, folder: Path) -> None:
    plain = _gradebook(assignment, results)
    write_csv(folder / "gradebook.csv", plain, for_excel=True)
    write_xlsx(folder / "gradebook.xlsx", plain)

    # An absentee's grade is empty: to an LMS, 0 is a grade.
    grades: list[tuple[Person, Cell]] = [(paper.person, paper.score) for paper in results.papers]
    grades += [(version.owner, None) for version in results.absent if version.owner]
    out_of = results.papers[0].out_of if results.papers else None
    if any(person.canvas or person.id or person.email for person, _ in grades):
        write_csv(folder / "canvas.csv", _canvas(assignment.title, out_of, grades))
    if column := _moodle_column([person for person, _ in grades]):
        rows = [[known, grade] for person, grade in grades if (known := getattr(person, column))]
        write_csv(folder / "moodle.csv", [[_MOODLE_TITLES[column], assignment.title], *rows])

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
    waiting = Counter(item.student for item in results.review)
    lead = ["student", "name", "version", "score", "out_of", "percent"]
    rows: list[list[Cell]] = [[*lead, *(f"Q{n}" for n in numbers), "mistakes", "status"]]
    for paper in results.papers:
        percent = tidy(round(100 * paper.score / paper.out_of, 1)) if paper.out_of else None
        rows.append(
            [
                *(paper.student, paper.person.name, paper.version),
                *(paper.score, paper.out_of, percent),
                *(tidy(paper.questions[number][0]) for number in numbers),
                " ".join(paper.mistakes),
                "to review" if waiting[paper.student] else "",
            ]
        )
    for version in results.absent:
        name = version.owner.name if version.owner else ""
        rows.append([version.student, name, version.id, *[None] * (len(numbers) + 4), "absent"])
    return rows


def _canvas(title: str, out_of: Cell, grades: list[tuple[Person, Cell]]) -> list[list[Cell]]:
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["    Points Possible", "", "", "", "", out_of],
    ]
    for person, grade in grades:
        user = person.canvas or CanvasUser(login=person.email)
        rows.append(
            [person.name or person.key, user.id, person.id, user.login, user.section, grade]
        )
    return rows
