"""A table of records, and the ways to divide its rows."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from msgspec import Struct

from generator.engine.precision import short_decimal
from generator.errors import InputError
from generator.figures.blocks import Block, Gallery, Table
from generator.trees.splits import Counts

Rows = Sequence[int]
_ACROSS = 56  # the most letters of cells that fit across a card or a phone
_DOWN = 9  # past this a table is set in two halves


class Column(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    name: str
    cells: tuple[str, ...]
    # A text column's values, in the order of its children or classes. Empty for numbers.
    values: tuple[str, ...] = ()
    # For a target: how many records each row stands for. Empty if each is one.
    weights: tuple[int, ...] = ()

    @cached_property
    def numbers(self) -> list[Fraction]:
        return list(map(_number, self.cells))

    @cached_property
    def floats(self) -> list[float]:
        return list(map(float, self.cells))

    def by_value(self, rows: Rows, values: Iterable[str] | None = None) -> list[list[int]]:
        groups: dict[str, list[int]] = {value: [] for value in values or self.values}
        for row in rows:
            groups[self.cells[row]].append(row)
        return list(groups.values())

    def by_side(self, rows: Rows, side: frozenset[str]) -> list[list[int]]:
        """The side that holds the first value comes first."""
        first = self.values[0] in side
        return [[row for row in rows if (self.cells[row] in side) == s] for s in (first, not first)]

    def by_cut(self, rows: Rows, cut: float) -> list[list[int]]:
        floats = self.floats
        return [[r for r in rows if floats[r] < cut], [r for r in rows if floats[r] >= cut]]

    def levels(self, rows: Rows) -> list[Fraction]:
        """The distinct numbers in these rows, ascending."""
        distinct = {self.floats[row]: row for row in rows}
        return [self.numbers[distinct[value]] for value in sorted(distinct)]

    def weighing(self, rows: Rows) -> list[int]:
        return [self.weights[row] for row in rows] if self.weights else [1] * len(rows)

    def size(self, rows: Rows) -> int:
        return sum(self.weighing(rows)) if self.weights else len(rows)

    def counts(self, rows: Rows) -> Counts:
        if self.weights:
            return tuple(map(self.size, self.by_value(rows)))
        return tuple(map([self.cells[row] for row in rows].count, self.values))


@lru_cache(maxsize=4096)
def _number(text: str) -> Fraction:
    return Fraction(text)


def numeric_column(name: str, values: Iterable[int | Fraction]) -> Column:
    return Column(name, tuple(short_decimal(Fraction(value)) for value in values))


class Records(Struct, frozen=True, forbid_unknown_fields=True):
    attributes: tuple[Column, ...]
    target: Column
    opening: str = ""
    unit: str = "records"

    @property
    def rows(self) -> range:
        return range(len(self.target.cells))

    @property
    def size(self) -> int:
        return self.target.size(self.rows)

    def validate(self, *, numeric: bool) -> None:
        if not self.attributes or not self.rows or numeric == bool(self.target.values):
            raise InputError("The records don't suit the criterion.")
        weights = self.target.weights
        if weights and (len(weights) != len(self.rows) or min(weights) < 1):
            raise InputError("The counts don't fit the rows.")
        for column in (*self.attributes, self.target):
            if len(column.cells) != len(self.rows):
                raise InputError(f"The column {column.name} has the wrong number of cells.")
            try:
                sound = set(column.cells) <= set(column.values) if column.values else column.numbers
            except (ValueError, ZeroDivisionError):
                sound = False
            if not sound:
                raise InputError(f"The column {column.name} has a cell that doesn't belong.")

    def twin(self) -> Hashable:
        """The same for any order of rows, and any names."""
        columns = [
            [column.values.index(cell) for cell in column.cells] if column.values else column.floats
            for column in (*self.attributes, self.target)
        ]
        return tuple(sorted(zip(*columns, strict=True)))

    def figure(self) -> Block:
        columns = (*self.attributes, self.target)
        if weights := self.target.weights:
            columns += (numeric_column("Count", weights),)
        longest = max(len(cell) for column in columns for cell in column.cells)
        if len(columns) <= 3 and len(self.rows) * (longest + 2) <= _ACROSS:
            numbers = tuple(str(row + 1) for row in self.rows)
            return Table(
                ("Row" if weights else "Record", *numbers),
                tuple((c.name, *c.cells) for c in columns),
            )
        header = ("#", *(column.name for column in columns))
        body = tuple((str(row + 1), *(c.cells[row] for c in columns)) for row in self.rows)
        width = sum(max(map(len, cells)) + 2 for cells in zip(header, *body, strict=True))
        if len(body) <= _DOWN or width > 44:
            return Table(header, body)
        half = -(-len(body) // 2)
        return Gallery((Table(header, body[:half]), Table(header, body[half:])))
