"""Tries every cut of a numeric column, or every two-way grouping of a text one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, groupby, pairwise
from operator import add, mul, sub
from typing import Any, TypeVar

from generator.engine.arithmetic import Work
from generator.engine.precision import DUST
from generator.trees.criteria import Criterion
from generator.trees.records import Column, Rows
from generator.trees.roles import Children, proportions
from generator.trees.rss import Outcomes, Spread
from generator.trees.splits import totals

MOST_GROUPED_VALUES = 12
T = TypeVar("T")

# What adds up over rows: class counts, or size, sum and sum of squares.
_Sums = tuple[Any, ...]
_W = Work({})


@lru_cache(maxsize=4096)
def _quick_impurity(criterion: Criterion, sums: _Sums) -> tuple[int, float]:
    if criterion.numeric:
        return sums[0], criterion.impurity(_W, Spread(Outcomes(*sums), None))
    return sum(sums), criterion.impurity(_W, proportions(_W, sums))


def quick_after(criterion: Criterion, parts: Sequence[_Sums]) -> float:
    """The impurity after a split, by the criterion's own rules but with no steps built."""
    sizes, impurities = zip(*[_quick_impurity(criterion, part) for part in parts], strict=True)
    return float(criterion.combine(_W, Children(sizes, proportions(_W, sizes), impurities)))


class Search:
    """Scores divisions of some rows by the impurity after them, in floats."""

    def __init__(self, criterion: Criterion, target: Column, rows: Rows) -> None:
        self._criterion, self._target, self._rows = criterion, target, rows
        # Measured from one of them, large outcomes keep their precision when squared.
        self._origin = 0.0 if target.values else target.floats[rows[0]]
        self._whole = self._sums(rows)

    def _sums(self, rows: Rows) -> _Sums:
        if self._target.values:
            return self._target.counts(rows)
        ys = [self._target.floats[row] - self._origin for row in rows]
        parts = list(map(mul, ys, self._target.weighing(rows)))
        return self._target.size(rows), sum(parts), sum(map(mul, parts, ys))

    def _against_the_rest(self, part: _Sums) -> float:
        return quick_after(self._criterion, [part, tuple(map(sub, self._whole, part))])

    def after(self, groups: Sequence[Rows]) -> float:
        return quick_after(self._criterion, [self._sums(rows) for rows in groups if rows])

    def cuts(self, column: Column) -> Iterator[tuple[tuple[int, int], float]]:
        """For each gap between neighbouring values, ascending: a row on either side of it."""
        value = column.floats.__getitem__
        runs = [list(run) for _, run in groupby(sorted(self._rows, key=value), value)]
        left: _Sums = (0,) * len(self._whole)
        for run, following in pairwise(runs):
            left = tuple(map(add, left, self._sums(run)))
            yield (run[0], following[0]), self._against_the_rest(left)

    def sides(self, column: Column) -> Iterator[tuple[frozenset[str], float]]:
        """Each grouping of the values, by its smaller side."""
        groups = zip(column.values, column.by_value(self._rows), strict=True)
        sums = {value: self._sums(rows) for value, rows in groups if rows}
        for size in range(1, len(sums) // 2 + 1):
            for side in combinations(sums, size):
                if 2 * size < len(sums) or next(iter(sums)) in side:
                    part = totals([sums[value] for value in side])
                    yield frozenset(side), self._against_the_rest(part)


def lowest(tried: Sequence[tuple[T, float]]) -> T:
    """The first of those that leave the least impurity."""
    least = min(after for _, after in tried)
    return next(division for division, after in tried if after <= least + DUST * max(1, least))


def midpoint(column: Column, gap: tuple[int, int]) -> Fraction:
    return (column.numbers[gap[0]] + column.numbers[gap[1]]) / 2
