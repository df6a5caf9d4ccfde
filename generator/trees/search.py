"""Tries every cut of a numeric column, or every two-way grouping of a text one."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, groupby, pairwise
from operator import add, sub
from typing import Any, NamedTuple

from generator.engine.precision import DUST
from generator.engine.steps import Number, Work
from generator.trees.criterion import Criterion, Node, rough_impurity
from generator.trees.nodes import totals
from generator.trees.records import Column, Rows, Sums
from generator.trees.roles import Children, proportions

MOST_GROUPED_VALUES = 12


def impurity_after(criterion: Criterion, nodes: Sequence[Node], w: Work | None = None) -> Number:
    """By the criterion's own rules, but with no steps built. In floats, unless `w` is given."""
    sizes = [node.size for node in nodes]
    if w is None:
        w, impurities = Work({}), [rough_impurity(criterion, node) for node in nodes]
    else:
        impurities = [criterion.impurity(w, node) for node in nodes]
    return criterion.combine(w, Children(sizes, proportions(w, sizes), impurities))


class Division(NamedTuple):
    """One way to divide the rows in two."""

    by: Any  # the values on one side, or a row on either side of a cut
    parts: tuple[Sums, Sums]
    after: float


class Search:
    """Scores divisions of some rows by the impurity after them."""

    def __init__(self, criterion: Criterion, target: Column, rows: Rows) -> None:
        self._criterion, self._target, self._rows = criterion, target, rows
        self._whole = target.sums(rows)

    def after(self, parts: Sequence[Sums], w: Work | None = None) -> Number:
        real = float if w is None else Fraction
        return impurity_after(self._criterion, [self._target.summed(p, real) for p in parts], w)

    def left_by(self, groups: Iterable[Rows]) -> float:
        """The impurity after parting some rows into these groups."""
        return float(self.after(list(map(self._target.sums, groups))))

    def _against_the_rest(self, by: Any, part: Sums) -> Division:
        parts = part, tuple(map(sub, self._whole, part, strict=True))
        return Division(by, parts, self.after(parts))

    def cuts(self, column: Column) -> Iterator[Division]:
        """One for each gap between neighbouring values, ascending."""
        value = column.floats.__getitem__
        runs = [list(run) for _, run in groupby(sorted(self._rows, key=value), value)]
        left: Sums = (0,) * len(self._whole)
        for run, following in pairwise(runs):
            left = tuple(map(add, left, self._target.sums(run), strict=True))
            yield self._against_the_rest((run[0], following[0]), left)

    def sides(self, column: Column) -> Iterator[Division]:
        """Each grouping of the values, by its smaller side."""
        groups = zip(column.values, column.by_value(self._rows), strict=True)
        sums = {value: self._target.sums(rows) for value, rows in groups if rows}
        for size in range(1, len(sums) // 2 + 1):
            for side in combinations(sums, size):
                if 2 * size < len(sums) or next(iter(sums)) in side:
                    yield self._against_the_rest(frozenset(side), totals([sums[v] for v in side]))

    def lowest(self, tried: Sequence[Division]) -> Any:
        """The first of those that leave the least impurity. Floats only screen."""
        whole = self._target.summed(self._whole, float)
        bound = min(each.after for each in tried)
        bound += DUST * max(whole.size, whole.squares if self._criterion.numeric else 0)
        near = [each for each in tried if each.after <= bound]
        if len(near) == 1:
            return near[0].by
        from generator.engine.exact import Exact, leaders

        return leaders({each.by: self.after(each.parts, Exact({})) for each in near}, True)[0]


def midpoint(column: Column, gap: tuple[int, int]) -> Fraction:
    return (column.numbers[gap[0]] + column.numbers[gap[1]]) / 2
