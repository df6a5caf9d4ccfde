"""Reads a class list: plain names, an instructor's own sheet, or a Canvas or Moodle export."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from generator.assignment import MOST_STUDENTS, CanvasUser, Person
from generator.errors import InputError, at_place
from grader.intake.columns import described, is_email, mostly, person_in, plain, role_of
from grader.intake.tables import Row, cell, decoded, read_bytes, read_sheets

_IDENTITY = {"first", "last", "email", "login", "id", "name", "student"}
_NOT_STUDENTS = {"points possible", "manual posting", "student test", "test student"}
_CODE = re.compile(r"^\S*\d\S*$")
_HEADER_WITHIN = 20


def read_roster(path: Path) -> list[Person]:
    with at_place(path):
        data = read_bytes(path)
        sheets = [rows for rows in read_sheets(path.name, data).values() if rows]
        if not sheets:
            raise InputError("It lists no students.")
        rows = next((rows for rows in sheets if _header(rows) is not None), sheets[0])
        header = _header(rows)
        if path.suffix.lower() == ".txt" and (header is None or len(rows[header][1]) == 1):
            # A plain list, in which a comma belongs to the name.
            lines = enumerate(decoded(data).splitlines(), 1)
            rows = [(number, [line.strip()]) for number, line in lines if line.strip()]
            header = _header(rows[:1])
        if len(rows) > MOST_STUDENTS + _HEADER_WITHIN:
            raise InputError(f"It lists more than the limit of {MOST_STUDENTS:,} students.")
        return _checked(_untitled(rows) if header is None else _titled(rows[header:]))


def _header(rows: Sequence[Row]) -> int | None:
    counts = [len({role_of(t) for t in row} & _IDENTITY) for _, row in rows[:_HEADER_WITHIN]]
    return counts.index(max(counts)) if any(counts) else None


def _titled(rows: Sequence[Row]) -> list[tuple[int, Person]]:
    titles = rows[0][1]
    columns: dict[str, int] = {}
    for index, title in enumerate(titles):
        values = [cell(row, index) for _, row in rows[1:]]
        columns.setdefault(role_of(title) or ("email" if mostly(values) else ""), index)
    named = {plain(title): index for index, title in reversed(list(enumerate(titles)))}
    points_row = any("points possible" in map(plain, row) for _, row in rows[1:3])
    if {"student", "id"} <= set(named) and (points_row or any("sis " in t for t in named)):
        return [
            (number, _canvas_person(row, named))
            for number, row in rows[1:]
            if plain(cell(row, named["student"])) not in {"", *_NOT_STUDENTS}
        ]
    if len(titles) == 1:
        rows = [(number, [", ".join(row)]) for number, row in rows]
    for number, row in rows:
        if len(row) > len(titles):
            raise InputError(f"Row {number} has more cells than the header. Is a comma unquoted?")
    return [(number, person_in(row, columns)) for number, row in rows[1:] if row != titles]


def _canvas_person(row: Sequence[str], named: dict[str, int]) -> Person:
    name, number, canvas, login, section = (
        cell(row, named.get(title))
        for title in ("student", "sis user id", "id", "sis login id", "section")
    )
    email = login if is_email(login) else ""
    return Person(id=number, name=name, email=email, canvas=CanvasUser(canvas, login, section))


def _untitled(rows: Sequence[Row]) -> list[tuple[int, Person]]:
    """With no title that we know, a column is told by its cells; all other text is the name."""
    if all(len(row) == 1 for _, row in rows):
        return [(number, described(row[0])) for number, row in rows]
    width = max(len(row) for _, row in rows)
    values = [[cell(row, index) for _, row in rows] for index in range(width)]
    email = next((i for i in range(width) if mostly(values[i])), None)
    code = next((i for i in range(width) if i != email and mostly(values[i], _CODE)), None)
    people = []
    for number, row in rows:
        words = [text for i, text in enumerate(row) if text and i not in (email, code)]
        person = Person(id=cell(row, code), email=cell(row, email))
        people.append((number, structs.replace(person, name=", ".join(words[:2]))))
    # Rows above the first real ID or address are a title, or a header in another language.
    if email is not None or code is not None:
        while not (is_email(people[0][1].email) or _CODE.search(people[0][1].id)):
            del people[0]
    return people


def _checked(people: Sequence[tuple[int, Person]]) -> list[Person]:
    seen: dict[str, int] = {}
    for number, person in people:
        if not person.key:
            raise InputError(f"Row {number} has no name, ID or e-mail address.")
        first = seen.setdefault(person.key.casefold(), number)
        if first != number:
            raise InputError(
                f"Rows {first} and {number} are both {person.key!r}. Remove one, or give each "
                "student an ID or an e-mail address."
            )
    if not people:
        raise InputError("It lists no students.")
    return [person for _, person in people]
