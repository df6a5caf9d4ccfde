"""Mistakes in reading the counts themselves, before any formula is worked."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from msgspec import Struct

from generator.engine.steps import Mistake, Role, Variant, Work, one_way
from generator.text.wording import bracketed, listed
from generator.trees.nodes import Counts, Split, Tally, tallies, totals
from generator.trees.records import Column, Rows

_MOST_COUNTS = 12


class Counted(Struct, frozen=True):
    """A candidate's children or, alone, a parent."""

    place: str
    nodes: tuple[Tally, ...]
    sizes: Sequence[Counts] = ()  # for a parent: those of each candidate's children


COUNT: Role[Counted] = Role("count", regroups=True)


class Listed(Struct, frozen=True):
    """Groups of the rows of a table of frequencies."""

    target: Column
    groups: Sequence[Rows]

    def by_rows(self) -> Sequence[Tally]:
        split = [tuple(map(len, self.target.by_value(rows))) for rows in self.groups]
        return tallies(split) if split[1:] else [Tally(split[0])]


FREQUENCY: Role[Listed] = Role("frequency")
COUNTED_ROWS = one_way(
    "counted-rows",
    "Counted rows, not records",
    "Counted each row of a table of frequencies once, whatever its count.",
    FREQUENCY,
    lambda w, at: at.by_rows(),
    "You counted the rows of the table",
    "Did you count the rows of the table",
    "Each row stands for as many records as its count",
)


def as_counted(
    w: Work, place: str, nodes: Sequence[Tally], sizes: Sequence[Counts] = ()
) -> Sequence[Tally]:
    """The nodes as this pass reads them."""
    read: Sequence[Tally] = w.apply(COUNT, lambda w, at: nodes, Counted(place, tuple(nodes), sizes))
    return read


def _one_record_out(split: Split) -> Iterator[Split]:
    """A record in the wrong child or the wrong class, missed, or counted twice."""
    cells = list(product(range(len(split)), range(len(split[0]))))
    pairs = [(a, b) for a, b in combinations(cells, 2) if a[0] == b[0] or a[1] == b[1]]
    changes = [{a: by, b: -by} for a, b in pairs for by in (1, -1)]
    for change in (*changes, *({cell: by} for cell in cells for by in (1, -1))):
        moved = tuple(
            tuple(n + change.get((child, kind), 0) for kind, n in enumerate(counts))
            for child, counts in enumerate(split)
        )
        if all(min(counts) >= 0 and any(counts) for counts in moved):
            yield moved


def _misread(at: Counted, split: Split, *, parent_too: bool) -> Variant:
    nodes = tallies(split) if split[1:] else [Tally(split[0])]

    def rule(w: Work, other: Counted) -> Sequence[Tally] | None:
        if parent_too and [node.counts for node in other.nodes] == [at.nodes[0].parent]:
            return [Tally(totals(split))]
        return nodes if other == at else None

    asked = f"Did you work from {listed(map(bracketed, split))}, which is one record out"
    return Variant(COUNT, rule, asked=asked, fix="Check the counts", rare=True)


def _miscounts(records: Sequence[object]) -> Iterator[Variant]:
    read = {each.place: each for each in records if isinstance(each, Counted)}.values()
    with_parent = any(len(at.nodes) == 1 for at in read)
    for at in read:
        split = tuple(tuple(map(int, node.counts)) for node in at.nodes)
        # Among more counts than hand work has, some miscount would fit almost any number.
        if not at.nodes[0].given and sum(map(len, split)) <= _MOST_COUNTS:
            for moved in _one_record_out(split):
                yield _misread(at, moved, parent_too=False)
                if with_parent and moved[1:] and totals(moved) != totals(split):
                    yield _misread(at, moved, parent_too=True)


def _sizes_as_counts(index: int, id: str) -> Variant:
    return Variant(
        COUNT,
        lambda w, at: [Tally(at.sizes[index])] if at.sizes[index:] else None,
        "You took the children's sizes for the parent's class counts",
        "Did you take the children's sizes for the parent's class counts",
        "Add up each class over the children",
        id,
        rare=True,
    )


COUNTING_MISTAKES = (
    Mistake(
        "sizes-as-counts",
        "Took sizes for class counts",
        "Gave the impurity of the children's sizes as the parent's.",
        (_sizes_as_counts(0, "first"), _sizes_as_counts(1, "second")),
    ),
    Mistake(
        "miscount",
        "Miscounted a record",
        "Worked rightly from counts that are one record out.",
        nearby=_miscounts,
    ),
)
