"""Finds a table's header, or notices that it has none."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from msgspec import Struct

from generator.errors import InputError, unknown
from grader.intake.datasets.cells import Cells, are_numbers, is_number
from grader.intake.tables import Row, cell, check_width, numbered

MOST_ROWS = 100_000
MOST_COLUMNS = 100
_HEADER_WITHIN = 30
_SAMPLE = 1000  # rows, to tell a header by


def _tidied(text: str) -> str:
    return " ".join(normalize("NFC", text).replace("\u200b", "").split())


def _folded(text: str) -> str:
    return _tidied(text).casefold()


class Grid(Struct, frozen=True):
    titles: list[str]  # empty where a column has none
    body: Sequence[Row]

    def index(self, name: str) -> int:
        """A column, by its title or its number."""
        numbers = (str(i + 1) for i in self.indexes)
        for names in (self.titles, map(self.name, self.indexes), numbers):
            if _folded(name) in (folded := list(map(_folded, names))):
                return folded.index(_folded(name))
        raise unknown("column", name, map(self.name, self.indexes))

    @property
    def indexes(self) -> range:
        return range(len(self.titles))

    def name(self, index: int) -> str:
        return self.titles[index] or f"Column {index + 1}"

    def cells(self, index: int) -> Cells:
        cells = {number: cell(row, index) for number, row in self.body}
        tidy = {text: _tidied(text) for text in set(cells.values())}
        return {number: tidy[text] for number, text in cells.items()}


def turned(sheets: Sequence[Sequence[Row]], target: str) -> list[Row] | None:
    """If a table has a record to a column, its columns as rows.

    It has if its first column could be titles, and the target heads a row that couldn't.
    """
    for rows in sheets:
        lines = [row for _, row in rows[: MOST_COLUMNS + 1] if len(row) > 1]
        titles = [_folded(line[0]) for line in lines]
        if _folded(target) not in titles or len(set(titles)) < len(titles):
            continue
        _, *values = lines[titles.index(_folded(target))]
        given = [_folded(value) for value in values if value]
        recurring = len(set(given)) < len(given) or all(map(is_number, given))
        if recurring and values[1:] and lines[1:] and not any(map(is_number, titles)):
            if len(set(map(len, lines))) > 1:
                raise InputError(
                    "It seems to have a record to a column, but its rows differ in length. Fill "
                    "any gap, and part the cells with commas if a title has several words."
                )
            return numbered(list(zip(*lines, strict=True)))
    return None


def grid_of(sheets: Sequence[Sequence[Row]], target: str) -> Grid:
    """The header is the row that names the target; failing that, the first of the widest."""
    tops = [(rows, i) for rows in sheets for i in range(min(len(rows), _HEADER_WITHIN))]
    if not tops:
        raise InputError("It is empty.")
    place = re.fullmatch(r"(?:column )?([1-9]\d?\d?)", _folded(target))

    def names_it(rows: Sequence[Row], start: int) -> bool:
        row = rows[start][1]
        return len(row) > 1 and _folded(target) in map(_folded, row) and not (place and start)

    widest = max(tops, key=lambda top: len(top[0][top[1]][1]))
    rows, start = next((top for top in tops if names_it(*top)), widest)
    header = rows[start][1]
    if not _is_a_record(header, [row for _, row in rows[:_SAMPLE] if row is not header]):
        grid = Grid(list(map(_tidied, header)), [row for row in rows[start:] if row[1] != header])
    elif place:
        grid = Grid([""] * len(header), rows[start:])
    else:
        raise InputError(
            f"It seems to have no header: row {rows[start][0]} ({', '.join(header[:6])}) looks "
            "like a record. Add a row of titles, or give the column's number, as in "
            f"`target` {len(header)}."
        )
    _check(grid)
    return grid


def _is_a_record(top: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """A title may be one of its column's values, as Spam is, but most titles aren't."""
    rows = [row for row in others if len(row) == len(top) and row != top]
    likes = []
    for index, title in enumerate(top):
        below = [row[index] for row in rows]
        if not are_numbers(below):
            unique = len(set(below)) == len(below) > 2  # such as names, which tell nothing
            likes += [_folded(title) in map(_folded, below)] * (not unique)
        elif not is_number(title) and title != "?":
            return False
        elif not title.isdigit():
            return True
        else:  # a year, or a number for a title, lies outside its column's values
            likes.append(any(len(text) == len(title) for text in below))
    # A header may be repeated, as a record may, so that counts only with other signs.
    return any(likes) and 2 * (sum(likes) + (top in others)) > len(likes)


def _check(grid: Grid) -> None:
    if len(grid.body) > MOST_ROWS or len(grid.titles) > MOST_COLUMNS:
        raise InputError(f"It is past the limit of {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.")
    if len(grid.body) < 2:
        raise InputError("It needs a header and at least two records.")
    titles = [_folded(title) for title in grid.titles if title]
    for title in titles:
        if titles.count(title) > 1:
            raise InputError(f"Two columns are named {title!r}.")
    for number, row in grid.body:
        check_width(number, row, grid.titles)
