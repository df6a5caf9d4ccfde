"""A tree of two-valued attributes, as it grows by someone's choices. A node is its turns: "LR"."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from statistics import median_high, mode

from generator.engine.precision import short_decimal
from generator.engine.steps import Work
from generator.trees.records import Column, Rows


def prefix_of(node: str) -> str:
    return f"{node}." if node else ""


def chosen_at(w: Work, node: str) -> str:
    return str(min(w[f"{prefix_of(node)}best"]))


class Growth:
    """Which rows and attributes reach a node, given the choices in a pass of work."""

    def __init__(self, columns: Mapping[str, Column], rows: Rows) -> None:
        self._columns = columns

        @cache
        def reaching(letters: tuple[str, ...], node: str) -> Rows:
            if not node:
                return rows
            sides = columns[letters[-1]].by_value(reaching(letters[:-1], node[:-1]))
            return sides["LR".index(node[-1])]

        self._reaching = reaching

    def _used(self, w: Work, node: str) -> tuple[str, ...]:
        used = tuple([chosen_at(w, node[:depth]) for depth in range(len(node))])
        if len(set(used)) < len(used):
            raise ValueError("an attribute is used twice on one branch")
        return used

    def rows(self, w: Work, node: str) -> Rows:
        return self._reaching(self._used(w, node), node)

    def remaining(self, w: Work, node: str) -> list[str]:
        used = self._used(w, node)
        return [letter for letter in self._columns if letter not in used]

    def groups_of(self, node: str, index: int) -> Callable[[Work], Sequence[Rows]]:
        @cache
        def below(used: tuple[str, ...]) -> Sequence[Rows]:
            letter = [letter for letter in self._columns if letter not in used][index]
            return [self._reaching((*used, letter), node + side) for side in "LR"]

        return lambda w: below(self._used(w, node))

    def conditions(self, w: Work, node: str) -> str:
        columns = [self._columns[letter] for letter in self._used(w, node)]
        turns = zip(columns, node, strict=True)
        return ", ".join(f"{c.name} = {c.values['LR'.index(turn)]}" for c, turn in turns)


def in_two(column: Column, rows: Rows) -> Column:
    """Numbers about their median; of several values, the commonest against the rest."""
    if len(column.values) == 2:
        return column
    if column.values:
        commonest = mode(column.cells)
        values, first = (commonest, f"not {commonest}"), [c == commonest for c in column.cells]
    elif len(levels := column.levels(rows)) == 2:
        values = short_decimal(levels[0], 12), short_decimal(levels[1], 12)
        first = [n == levels[0] for n in column.numbers]
    else:
        cut = max(median_high(column.numbers), levels[1])
        shown = short_decimal(cut, 12)
        values, first = (f"under {shown}", f"{shown} or more"), [n < cut for n in column.numbers]
    return Column(column.name, tuple(values[not is_first] for is_first in first), values)
