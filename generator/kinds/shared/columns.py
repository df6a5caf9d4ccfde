"""The steps that try each column of a table at one node."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial

from msgspec import Struct

from generator.engine.answers import Choice, Cut, Side
from generator.engine.precision import decimal, short_decimal
from generator.engine.steps import Step, Work
from generator.figures.blocks import Block, Gallery, Table
from generator.text.wording import capital, listed
from generator.trees.criterion import Place
from generator.trees.records import Column, Records, Rows
from generator.trees.scoring import GroupsOf, RowScorer
from generator.trees.search import Division, Search, midpoint
from generator.trees.splits import PARENT

CUT_CONVENTION = "A record goes left if its value is less than the threshold, and otherwise right."
_MOST_LISTED = 15


class Trial(Struct, frozen=True):
    """One column's best division of a node."""

    column: Column
    place: Place
    steps: list[Step]
    branches: Sequence[tuple[str, Rows]]
    search: Search
    tried: Sequence[Division]

    def _described(self, division: Division) -> str:
        if self.column.values:
            return f"{listed(Side(self.column.values).ordered(division.by))} apart"
        return f"< {short_decimal(midpoint(self.column, division.by))}"

    def comparison(self, noun: str, places: int) -> Table:
        w = Work({}, real=Fraction)
        rows = tuple(
            (self._described(each), decimal(self.search.after(each.parts, w), places))
            for each in self.tried
        )
        return Table((self.column.name, f"{capital(noun)} after"), rows)


def comparisons(trials: Sequence[Trial], noun: str, places: int) -> list[Block]:
    """The impurity after each division that was tried, where there were a few."""
    tables = tuple(t.comparison(noun, places) for t in trials if 1 < len(t.tried) <= _MOST_LISTED)
    return [Gallery(tables)] if tables else []


def try_column(
    scorer: RowScorer,
    column: Column,
    rows: Rows,
    place: Place,
    parent: Place = PARENT,
    *,
    binary: bool,
    tallied: bool,
) -> Trial:
    """The column must take two values or more in these rows."""
    search = Search(scorer.criterion, scorer.target, rows)
    by_value = zip(column.values, column.by_value(rows) if column.values else (), strict=True)
    present = tuple(value for value, group in by_value if group)
    column = Column(column.name, column.cells, present) if present else column
    final = partial(place.step, ask="final")
    groups: GroupsOf

    if not column.values:
        tried = list(search.cuts(column))
        cut = midpoint(column, search.lowest(tried))
        levels = Cut(tuple(sorted({column.floats[row] for row in rows})))
        label = "Best threshold for {name}"
        first = [final("threshold", label, levels, lambda w: w.number(cut), column="Threshold")]
        divide = cache(lambda at: column.by_cut(rows, at))
        groups, key = (lambda w: divide(float(w.amount(first[0].id)))), divide(float(cut))
        branches = [f"< {short_decimal(cut)}", f"≥ {short_decimal(cut)}"]
        asked = ["below", "above"]
    elif binary and len(present) > 2:
        tried = list(search.sides(column))
        side, label = search.lowest(tried), "Values of {name} on one side"
        first = [final("subset", label, Side(present), lambda w: side, column="One side")]
        group = cache(lambda at: column.by_side(rows, at))
        groups, key = (lambda w: group(w[first[0].id])), group(side)
        branches = [", ".join(v for v in present if v in {column.cells[r] for r in g}) for g in key]
        asked = [f"side with {present[0]}", "other side"]
    else:
        tried, first, key = [], [], column.by_value(rows)
        groups, branches, asked = (lambda w: key), list(present), list(present)

    # A box for a tally must not give the best division away.
    names = asked if tallied else branches
    steps = first + scorer.split_steps(groups, key, names, place, parent, tallied=tallied)
    return Trial(column, place, steps, list(zip(branches, key, strict=True)), search, tried)


def among_cuts(column: Column, cuts: Mapping[str, float | Fraction]) -> Choice:
    """Lettered cuts, which may also be named by their rule or their value."""
    shown = {name: short_decimal(cut) for name, cut in cuts.items()}
    forms = "{column} < {cut}", "< {cut}", "{cut}"
    aliases = tuple(
        (form.format(column=column.name, cut=cut), name)
        for name, cut in shown.items()
        for form in forms
    )
    return Choice(tuple(cuts), aliases)


def choice_among(scorer: RowScorer, trials: Mapping[str, Trial], place: Place) -> list[Step]:
    ranked = scorer.ranking({n: (t.place, len(t.branches)) for n, t in trials.items()})
    among = Choice(tuple(trials), tuple((t.column.name, name) for name, t in trials.items()))
    return scorer.choice_steps(among, lambda w: ranked, place)


def division_conventions(records: Records, binary: bool) -> list[str]:
    rules = []
    if any(column.values for column in records.attributes):
        rules.append(
            "An attribute's values are put in two groups, in the way that leaves the least "
            "impurity (CART)."
            if binary
            else "An attribute makes one child for each of its values (ID3)."
        )
    if not all(column.values for column in records.attributes):
        rules += [
            "A numeric attribute is cut at the midpoint that leaves the least impurity; of equals, "
            "the lowest.",
            CUT_CONVENTION,
        ]
    return rules
