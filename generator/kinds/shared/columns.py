"""The steps that try each column of a table at one node."""

from collections.abc import Callable, Sequence
from functools import cache

from msgspec import Struct, structs

from generator.engine.answers import Cut, Side
from generator.engine.arithmetic import Work
from generator.engine.precision import decimal, short_decimal
from generator.engine.steps import Step
from generator.figures.blocks import Table
from generator.text.wording import capital, listed
from generator.trees.records import Column, Rows
from generator.trees.scoring import Place, Scorer
from generator.trees.search import Search, lowest, midpoint

_MOST_LISTED = 15


class Trial(Struct, frozen=True):
    """One column's best division of a node."""

    column: Column
    steps: list[Step]
    groups: Sequence[Rows]
    branches: Sequence[str]
    tried: Sequence[tuple[str, float]]  # the divisions compared, with the impurity after each

    def comparison(self, noun: str, places: int) -> list[Table]:
        if not 1 < len(self.tried) <= _MOST_LISTED:
            return []
        rows = tuple((division, decimal(after, places)) for division, after in self.tried)
        return [Table((self.column.name, f"{capital(noun)} after"), rows)]


def try_column(
    scorer: Scorer, column: Column, rows: Rows, place: Place, *, binary: bool, tallied: bool
) -> Trial:
    """`place` needs no children. The column must take two values or more in these rows."""
    search = Search(scorer.criterion, scorer.target, rows)
    by_value = zip(column.values, column.by_value(rows) if column.values else (), strict=True)
    present = tuple(value for value, group in by_value if group)
    column = Column(column.name, column.cells, present) if present else column
    first: list[Step] = []
    tried: list[tuple[str, float]] = []
    groups: Callable[[Work], Sequence[Rows]]

    if not column.values:
        cuts = list(search.cuts(column))
        cut, step = midpoint(column, lowest(cuts)), f"{place.prefix}.threshold"
        levels = Cut(tuple(sorted({column.floats[row] for row in rows})))
        label = f"Best threshold for {place.name}"
        first = [Step(step, label, levels, lambda w: w.number(cut), "final", place.section)]
        divide = cache(lambda at: column.by_cut(rows, at))
        groups, key = (lambda w: divide(w.size_of(step))), divide(float(cut))
        branches = [f"< {short_decimal(cut)}", f"≥ {short_decimal(cut)}"]
        asked = ["below", "above"]
        tried = [
            (f"< {short_decimal(midpoint(column, gap))}", a) for gap, a in cuts[: _MOST_LISTED + 1]
        ]
    elif binary and len(present) > 2:
        sides = list(search.sides(column))
        side, step = lowest(sides), f"{place.prefix}.subset"
        label = f"Values of {place.name} on one side"
        first = [Step(step, label, Side(present), lambda w: side, "final", place.section)]
        group = cache(lambda at: column.by_side(rows, at))
        groups, key = (lambda w: group(w[step])), group(side)
        branches = [", ".join(v for v in present if v in {column.cells[r] for r in g}) for g in key]
        asked = [f"side with {present[0]}", "other side"]
        tried = [(listed(Side(present).ordered(each)) + " apart", after) for each, after in sides]
    else:
        key = column.by_value(rows)
        groups, branches = (lambda w: key), list(present)
        asked = branches

    # A box for a tally must not give the best division away.
    named = structs.replace(place, children=asked if tallied else branches)
    return Trial(
        column,
        first + scorer.split_steps(groups, key, named, tallied=tallied),
        key,
        branches,
        tried,
    )
