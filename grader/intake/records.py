"""Reads a table of records to solve."""

import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from generator.errors import InputError, at_place, unknown
from generator.kinds.counts import MOST_CHILDREN, MOST_CLASSES
from generator.records import Column, Records
from generator.search import MOST_GROUPED_VALUES
from grader.intake.tables import Row, cell, read_bytes, read_sheets

MOST_ROWS = 100_000
MOST_COLUMNS = 100
_HEADER_WITHIN = 30
_NUMBER = re.compile(r"[-+]?(\d{1,18}([.,]\d{0,18})?|[.,]\d{1,18})([eE][-+]?\d\d?)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,})", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SIGNS = re.compile(r"^[$£€] ?| ?[€%]$")
_BAND = re.compile(r"[\d.]+ ?\+|[<>≤≥]=? ?[\d.]+|[\d.]+ ?[-–] ?[\d.]+")  # as 3+ or 31-40
_MEND = "Mend it, remove the row, or leave the column out with --ignore."
_MISSING = {"", "?", "n/a", "#n/a", "nan", "null"}


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def read_records(
    path: Path, target: str, *, numeric: bool, binary: bool, ignore: Sequence[str] = ()
) -> tuple[Records, list[str]]:
    """The records, and warnings. `numeric` says whether the target is to be a number."""
    with at_place(path):
        header, body = _table(list(read_sheets(path.name, read_bytes(path)).values()), target)
        named = {_folded(title): index for index, title in enumerate(header)}
        for name in (target, *ignore):
            if _folded(name) not in named:
                raise unknown("column", name, filter(None, header))
        wanted = [i for i, title in enumerate(header) if _folded(title) not in map(_folded, ignore)]
        outcome = named[_folded(target)]
        warnings: list[str] = []
        attributes = []
        for index in wanted:
            if index != outcome and (header[index] or any(cell(row, index) for _, row in body)):
                column = _column(header[index] or f"Column {index + 1}", index, body)
                warning, kept = _doubt(column, binary)
                warnings += [warning] * bool(warning)
                attributes += [column] * kept
        if not attributes:
            raise InputError(" ".join(("It has no column to split on.", *warnings)))
        goal = _target(header[outcome], outcome, body, numeric, warnings)
        return Records(tuple(attributes), goal), warnings


def _table(sheets: Sequence[Sequence[Row]], target: str) -> tuple[list[str], Sequence[Row]]:
    """The header is the row that names the target; failing that, the widest, for the message."""
    tops = [(rows, i) for rows in sheets for i in range(min(len(rows), _HEADER_WITHIN))]
    if not tops:
        raise InputError("It is empty.")

    def fitness(top: tuple[Sequence[Row], int]) -> tuple[bool, int]:
        row = top[0][top[1]][1]
        return len(row) > 1 and _folded(target) in map(_folded, row), len(row)

    rows, start = next((top for top in tops if fitness(top)[0]), max(tops, key=fitness))
    header, body = rows[start][1], [row for row in rows[start + 1 :] if row[1] != rows[start][1]]
    if len(body) > MOST_ROWS or len(header) > MOST_COLUMNS:
        raise InputError(f"It is past the limit of {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.")
    if len(body) < 2:
        raise InputError("It needs a header and at least two records.")
    titles = [_folded(title) for title in header if title]
    for title in titles:
        if titles.count(title) > 1:
            raise InputError(f"Two columns are named {title!r}.")
    for number, row in body:
        if len(row) > len(header):
            raise InputError(f"Row {number} has more cells than the header. Is a comma unquoted?")
    return [" ".join(title.split()) for title in header], body


def _figure(text: str) -> str:
    """A cell without its currency or percent sign, and without separators that surely group."""
    bare = _SIGNS.sub("", text.replace("−", "-"))
    grouped = _GROUPED.fullmatch(bare) or (text[:1] in "$£" and _EITHER_WAY.fullmatch(bare))
    return bare.replace(",", "") if grouped else bare


def _column(name: str, index: int, body: Sequence[Row], *, as_text: bool = False) -> Column:
    cells = [" ".join(normalize("NFC", cell(row, index)).split()) for _, row in body]
    figures = list(map(_figure, cells))
    is_number = [bool(_NUMBER.fullmatch(text)) for text in figures]
    numeric = sum(is_number) >= 0.75 * len(cells) and not any(map(_BAND.fullmatch, cells))
    for (number, _), text, sound in zip(body, cells, is_number, strict=True):
        if text.casefold() in _MISSING or (numeric and text in ("NA", "-")):
            raise InputError(f"Row {number} has no value for {name}. {_MEND}")
        if numeric and not sound and not as_text:
            raise InputError(f"Row {number} has {text!r} among the numbers of {name}. {_MEND}")
    if numeric and not as_text:
        marked = [text for text in figures if not text.lstrip("+-").isdigit()]
        either_way = [text for text in marked if _EITHER_WAY.fullmatch(text.replace(".", ","))]
        # 1.200 is in doubt only in a table whose decimal sign is the comma.
        commas = (text for _, row in body for text in row if "," in text)
        if either_way == marked != [] and any(map(_NUMBER.fullmatch, commas)):
            raise InputError(f"In {name}, {marked[0]} could be thousands or a decimal. Retype it.")
        return Column(name, tuple(text.replace(",", ".") for text in figures))
    spellings: dict[str, str] = {}
    cells = [spellings.setdefault(text.casefold(), text) for text in cells]
    return Column(name, tuple(cells), tuple(spellings.values()))


def _doubt(column: Column, binary: bool) -> tuple[str, bool]:
    """A warning about a column, if one is due, and whether it can be split on."""
    if len(set(column.cells if column.values else column.floats)) < 2:
        return f"{column.name} is the same in every record, so it is left out.", False
    most = MOST_GROUPED_VALUES if binary else MOST_CHILDREN
    fits = len(column.values) <= most
    if len(column.values) == len(column.cells) > 2:
        fate = "Leave it out with --ignore." if fits else "It is left out."
        return f"{column.name} looks like an ID: all its values differ. {fate}", fits
    return (
        ("", True) if fits else (f"{column.name} has over {most} values, so it is left out.", False)
    )


def _target(
    name: str, index: int, body: Sequence[Row], numeric: bool, warnings: list[str]
) -> Column:
    column = _column(name, index, body, as_text=not numeric)
    if numeric and column.values:
        raise InputError(f"RSS needs numbers, but {name} holds text such as {column.values[0]!r}.")
    figures = list(map(_figure, column.values))
    many = len(figures) > 5 or not all(map(str.isdigit, figures))
    amounts = many and len(figures) > 2 and all(map(_NUMBER.fullmatch, figures))
    hint = " For a regression tree, use --criterion rss." if amounts else ""
    if len(column.values) > MOST_CLASSES:
        raise InputError(f"{name} has more than the limit of {MOST_CLASSES} classes.{hint}")
    if amounts:
        warnings.append(f"Each number in {name} is taken as a class.{hint}")
    return column
