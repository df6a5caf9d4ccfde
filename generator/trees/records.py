"""A table of records, and the ways to divide its rows."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, repeat
from math import lcm
from operator import mul
from typing import Any

from msgspec import Struct, structs

from generator.engine.precision import short_decimal
from generator.errors import InputError
from generator.figures.blocks import Block, Gallery, Table, across
from generator.trees.nodes import Counts, Outcomes, Tally

type Rows = Sequence[int]
# What adds up over rows: class counts or, in whole units, the size, sum and sum of squares.
type Sums = tuple[int, ...]
_LISTED = 30  # nobody works through more outcomes than this one by one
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

    @cached_property
    def _units(self) -> tuple[int, list[int]]:
        """A common denominator, and the numbers over it: whole numbers add exactly and fast."""
        scale = lcm(*{number.denominator for number in self.numbers})
        return scale, [each.numerator * (scale // each.denominator) for each in self.numbers]

    def taken(self, rows: Rows) -> Column:
        """These rows in this order, each as one record."""
        return Column(self.name, tuple(self.cells[row] for row in rows), self.values)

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

    def sums(self, rows: Rows) -> Sums:
        if self.values:
            return self.counts(rows)
        units = [self._units[1][row] for row in rows]
        parts = list(map(mul, units, self.weighing(rows), strict=True))
        return self.size(rows), sum(parts), sum(map(mul, parts, units, strict=True))

    def summed(self, sums: Sums, real: type) -> Any:
        """The node that has these sums, in floats or in fractions."""
        if self.values:
            return Tally(sums)
        scale = self._units[0]
        return Outcomes(sums[0], real(sums[1]) / scale, real(sums[2]) / scale**2)

    def node(self, rows: Rows) -> Any:
        """The `Tally` or the `Outcomes` of these rows."""
        node = self.summed(self.sums(rows), Fraction)
        if self.values or not rows:
            return node
        each = map(repeat, [self.numbers[row] for row in rows], self.weighing(rows), strict=True)
        floats = [self.floats[row] for row in rows]
        values = tuple(chain(*each)) if node.size <= _LISTED else ()
        return structs.replace(node, values=values, bounds=(min(floats), max(floats)))


@lru_cache(maxsize=4096)
def _number(text: str) -> Fraction:
    return Fraction(text)


def numeric_column(name: str, values: Iterable[int | Fraction]) -> Column:
    return Column(name, tuple(map(short_decimal, values)))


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
            except ValueError, ZeroDivisionError:
                sound = False
            if not sound:
                raise InputError(f"The column {column.name} has a cell that doesn't belong.")

    def twin(self) -> Hashable:
        """The same for any order of rows, and any names."""
        columns = [
            [column.values.index(cell) for cell in column.cells] if column.values else column.floats
            for column in (*self.attributes, self.target)
        ]
        return tuple(sorted(zip(*columns, self.target.weighing(self.rows), strict=True)))

    def figure(self) -> Block:
        columns = (*self.attributes, self.target)
        if weights := self.target.weights:
            columns += (numeric_column("Count", weights),)
        longest = max(len(cell) for column in columns for cell in column.cells)
        if len(columns) <= 3 and len(self.rows) * (longest + 2) <= _ACROSS:
            return across("Row" if weights else "Record", *((c.name, *c.cells) for c in columns))
        header = ("#", *(column.name for column in columns))
        body = tuple((str(row + 1), *(c.cells[row] for c in columns)) for row in self.rows)
        width = sum(max(map(len, cells)) + 2 for cells in zip(header, *body, strict=True))
        if len(body) <= _DOWN or width > _ACROSS:
            return Table(header, body)
        half = -(-len(body) // 2)
        return Gallery((Table(header, body[:half]), Table(header, body[half:])))
