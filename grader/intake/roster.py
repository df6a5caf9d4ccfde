"""Reads a class list: plain names, an instructor's own sheet, or a Canvas or Moodle export."""

import re
from collections.abc import Sequence
from pathlib import Path

from generator.assignment import MOST_STUDENTS, CanvasUser, Person
from generator.errors import InputError, at_place
from grader.intake.columns import (
    described,
    is_email,
    mostly,
    numbers_the_rows,
    person_in,
    plain,
    role_of,
)
from grader.intake.tables import Row, cell, decoded, is_text, read_bytes, read_sheets

_IDENTITY = {"first", "last", "email", "login", "id", "name", "student"}
_NOT_STUDENTS = {"points possible", "manual posting", "student test", "test student"}
_CODE = re.compile(r"^(?=.*\d)[\w-]{3,}$")
_NUMBERED = re.compile(r"^\S*\d\S*$")
_NAME = re.compile(r"^\D+ \D+$")
_FOOTER = re.compile(r"total\b", re.I)
_HEADER_WITHIN = 20


def read_roster(path: Path) -> tuple[list[Person], list[str]]:
    """The students, and warnings about rows that were passed over."""
    with at_place(path):
        data = read_bytes(path)
        sheets = {title: rows for title, rows in read_sheets(path.name, data).items() if rows}
        if sum(map(len, sheets.values())) > MOST_STUDENTS + _HEADER_WITHIN:
            raise InputError(f"It lists more than the limit of {MOST_STUDENTS:,} students.")
        if path.suffix.lower() == ".txt" and sheets and _is_plain_list(sheets[""], data):
            lines = enumerate(decoded(data).splitlines(), 1)
            sheets = {"": [(number, [line.strip()]) for number, line in lines if line.strip()]}
        # A workbook may have a sheet for each section.
        titled = [title for title, rows in sheets.items() if _header(rows) is not None]
        people, warnings = [], []
        for title in titled or list(sheets)[:1]:
            rows = sheets.pop(title)
            header = _header(rows)
            listed = (
                _untitled(rows) if header is None else _titled(rows[header:], is_text(path.name))
            )
            if header is None and listed[0][0] != rows[0][0]:
                warnings.append(f"{path}: All above row {listed[0][0]} was taken as a heading.")
            where = f" of sheet {title}" if len(titled) > 1 else ""
            people += [(f"{number}{where}", person) for number, person in listed]
        warnings += [
            f"{path}: The sheet {title} has no header, so it was not read." for title in sheets
        ]
        return _checked(people), warnings


def _is_plain_list(rows: Sequence[Row], data: bytes) -> bool:
    """In a list of names, a comma belongs to the name."""
    header = _header(rows)
    return b"\t" not in data.strip() and (header is None or len(rows[header][1]) == 1)


def _header(rows: Sequence[Row]) -> int | None:
    counts = [len({role_of(t) for t in row} & _IDENTITY) for _, row in rows[:_HEADER_WITHIN]]
    return counts.index(max(counts)) if any(counts) else None


def _titled(rows: Sequence[Row], shiftable: bool) -> list[tuple[int, Person]]:
    titles = rows[0][1]
    body = [(n, row) for n, row in rows[1:] if row != titles and not _FOOTER.match(row[0])]
    named = {plain(title): index for index, title in reversed(list(enumerate(titles)))}
    points_row = any("points possible" in map(plain, row) for _, row in body[:2])
    if {"student", "id"} <= set(named) and (points_row or any("sis " in t for t in named)):
        return [
            (number, _canvas_person(row, named))
            for number, row in body
            if plain(cell(row, named["student"])) not in {"", *_NOT_STUDENTS}
        ]
    if shiftable and len(titles) == 1:
        body = [(number, [", ".join(row)]) for number, row in body]
    for number, row in body:
        if shiftable and len(row) > len(titles):
            raise InputError(f"Row {number} has more cells than the header. Is a comma unquoted?")

    columns: dict[str, int] = {}
    guesses: dict[str, int] = {}
    for index, title in enumerate(titles):
        values, role = [cell(row, index) for _, row in body], role_of(title)
        if role is None:
            guesses.setdefault(_content(values), index)
        elif role == "id" and plain(title) == "id" and numbers_the_rows(values):
            guesses["row number"] = index
        else:
            columns.setdefault(role, index)
    if {"first", "last", "student"} & set(columns):
        guesses.pop("name", None)
    if "row number" in guesses:
        guesses.setdefault("id", guesses["row number"])
    return [(number, person_in(row, guesses | columns)) for number, row in body]


def _content(values: Sequence[str]) -> str:
    """What a column with no title that we know seems to hold."""
    given = [value for value in values if value]
    if mostly(values):
        return "email"
    if 2 * len(given) <= len(values) or len(set(given)) < len(given) or numbers_the_rows(given):
        return ""
    return "id" if mostly(values, _CODE) else "name" if mostly(values, _NAME) else ""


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
    codes = [i for i in range(width) if i != email and mostly(values[i], _NUMBERED)]
    code = max(codes, key=lambda i: len(values[i][-1]), default=None)  # not the row numbers
    people = []
    for number, row in rows:
        words = [text for i, text in enumerate(row) if text and i not in (email, *codes)]
        person = Person(id=cell(row, code), email=cell(row, email), name=", ".join(words[:2]))
        people.append((number, person))
    # Rows above the first real ID are a title, or a header in another language.
    while code is not None and not _NUMBERED.search(people[0][1].id):
        del people[0]
    if people[0][1].email and not is_email(people[0][1].email):
        del people[0]
    return people


def _checked(people: Sequence[tuple[str, Person]]) -> list[Person]:
    seen: dict[str, str] = {}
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
