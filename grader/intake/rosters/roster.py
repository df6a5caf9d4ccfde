"""Reads a class list: by a platform's layout, else by titles that we know, else by asking."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from generator.assignment import MOST_STUDENTS, Person
from generator.errors import InputError, at_place
from generator.text.wording import counted
from grader.intake.columns import described, person_in, plain
from grader.intake.rosters.layouts import layout_of
from grader.intake.rosters.roles import header_of, roles_of, stated_roles
from grader.intake.tables import (
    Row,
    cell,
    check_width,
    encoding_of,
    is_text,
    read_bytes,
    read_sheets,
)

# The whole of a row's name, where the row sums the class up.
_SUMMARY = re.compile(
    r"((grand|class|total|max|maximum) )?(totals?|points|score|average|mean|median|count|sum)"
    r"( possible| students)?|(due )?date|out of|(total|number of) students"
)


def read_roster(
    path: Path, columns: Mapping[str, str], encoding: str | None
) -> tuple[list[Person], list[str]]:
    """The students, and notes on how they were read. `columns` gives titles by role."""
    stated = stated_roles(columns)
    with at_place(path):
        data = read_bytes(path)
        text = is_text(path.name, data)
        encoding = encoding or (encoding_of(data) if text else None)
        sheets = read_sheets(path.name, data, encoding)
        if sum(map(len, sheets.values())) > MOST_STUDENTS + 20:
            raise InputError(f"It lists more than the limit of {MOST_STUDENTS:,} students.")
        # A workbook may have a sheet for each section.
        titled = [name for name, rows in sheets.items() if header_of(rows, stated) is not None]
        people, notes = [], []
        for name in titled or list(sheets)[:1]:
            rows, where = sheets.pop(name), f" of sheet {name}" if titled[1:] else ""
            if text and not stated and _is_one_column(rows, path.suffix, data):
                rows = [(number, [", ".join(filter(None, row))]) for number, row in rows]
            found, how = _students(rows, stated, shiftable=text)
            people += [(f"{number}{where}", person) for number, person in found]
            notes.append(f"Read {counted(len(found), 'student')}{where} from {path}{how}")
        notes += [f"The sheet {name} has no header, so it was not read." for name in sheets]
        if encoding and not encoding.lower().startswith(("utf", "ascii")):
            notes.append(f"Its text was read as {encoding}. If a name is garbled, use `encoding`.")
        return _checked(people), notes


def _is_one_column(rows: Sequence[Row], suffix: str, data: bytes) -> bool:
    """In a list of names, a comma belongs to the name."""
    if (header := header_of(rows, {})) is not None:
        return len(rows[header][1]) == 1
    names = all(described(text).name == text for _, row in rows if row[1:] for text in row)
    return suffix.lower() == ".txt" and names and b"\t" not in data.strip()


def _students(
    rows: Sequence[Row], stated: Mapping[str, str], *, shiftable: bool
) -> tuple[list[tuple[int, Person]], str]:
    header = header_of(rows, stated)
    titles = [] if header is None else rows[header][1]
    body = rows if header is None else [each for each in rows[header:] if each[1] != titles]
    layout = layout_of(titles, [row for _, row in body])
    roles = roles_of(titles, [row for _, row in body], layout, stated)
    found, passed = [], []
    for number, row in body:
        if shiftable and titles:
            check_width(number, row, titles)
        person = person_in([text.removeprefix(layout.prefix) for text in row], roles)
        who = [plain(cell(row, index)) for index in sorted(roles.values())]
        words = " ".join(re.sub(r"\d", "", " ".join(who)).split())
        summary = _SUMMARY.fullmatch(words) and not next(filter(None, who))[0].isdigit()
        if summary or any(re.fullmatch(layout.others, plain(text)) for text in (*row, words)):
            passed.append(f"{number} ({next(filter(None, row))})")
        else:
            found.append((number, person))
    how = f", an export from {layout.name}" if layout.name else ""
    sources = (f"{role} = {cell(titles, i) or f'column {i + 1}'}" for role, i in roles.items())
    how += f" ({'; '.join(sources)})." if titles or stated else ", one to a line."
    how += f" The first is {found[0][1].name or found[0][1].key}." if found else ""
    return found, how + (f" Rows that are no student's: {', '.join(passed)}." if passed else "")


def _checked(people: Sequence[tuple[str, Person]]) -> list[Person]:
    seen: dict[str, str] = {}
    for number, person in people:
        if not person.key:
            raise InputError(f"Row {number} has no name, ID or e-mail address.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.id, re.I):
            raise InputError(f"Row {number} has the ID {person.id}, which a spreadsheet rounded.")
        for known in {person.key, person.email or person.key}:
            if (first := seen.setdefault(known.casefold(), number)) != number:
                raise InputError(
                    f"Rows {first} and {number} are both {known!r}. Remove one, or give each "
                    "student an ID or an e-mail address of their own, in a column that is read "
                    "(see `columns`)."
                )
    if not people:
        raise InputError("It lists no students.")
    return [person for _, person in people]
