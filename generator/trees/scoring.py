"""The steps that score a split of records, whether their outcomes are classes or numbers."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from generator.engine.answers import Count, Quantity
from generator.engine.arithmetic import Work
from generator.engine.precision import short_decimal
from generator.engine.steps import Ask, Number, Step
from generator.text.wording import bracketed, capital
from generator.trees.criteria import Criterion
from generator.trees.records import Column, Rows
from generator.trees.roles import COMBINE, Children
from generator.trees.rss import MEAN, Outcomes, Spread, mean
from generator.trees.splits import SplitOf, candidate_steps, closing_steps, parent_step

# Rows are read through the work, so they may follow an earlier choice.
RowsOf = Callable[[Work], Rows]
GroupsOf = Callable[[Work], Sequence[Rows]]


class Place(Struct, frozen=True, kw_only=True):
    """How one candidate's steps are named."""

    prefix: str
    name: str
    children: Sequence[str]  # a description of each, such as "North"
    section: str = ""
    parent: str = "parent"


class Scorer:
    def __init__(self, criterion: Criterion, target: Column, means: Ask = "all") -> None:
        self.criterion, self.target, self._means = criterion, target, means
        self._summaries: dict[tuple[int, ...], Any] = {}

    def summary(self, rows: Rows) -> Any:
        """Class counts, or the numeric `Outcomes`."""
        key = tuple(rows)
        if key not in self._summaries:
            target = self.target
            self._summaries[key] = (
                target.counts(rows)
                if target.values
                else Outcomes.of([target.numbers[r] for r in rows], target.weighing(rows))
            )
        return self._summaries[key]

    def note(self, rows: Rows) -> str:
        summary = self.summary(rows)
        return f"n = {summary.size}" if self.criterion.numeric else bracketed(summary)

    def leaf(self, rows: Rows) -> str:
        """What a leaf of these rows predicts. Of tied classes, the first."""
        summary = self.summary(rows)
        if self.criterion.numeric:
            return short_decimal(summary.total / summary.size, 4)
        return self.target.values[int(summary.index(max(summary)))]

    def node_steps(self, rows: RowsOf, key: Rows, prefix: str = "") -> list[Step]:
        """`parent`. `key` is the rows that the right answer has there."""
        parent = f"{prefix}parent"
        if not self.criterion.numeric:
            classes, note = len(self.target.values), self.note(key)
            return [
                parent_step(
                    self.criterion,
                    classes,
                    lambda w: self.summary(rows(w)),
                    step=parent,
                    note=note,
                    key=self.summary(key),
                )
            ]
        names = f"{prefix}mean", parent, "the parent", "", self.note(key)
        return self._spread_steps(names, rows, None, ("all", "key"))

    def split_steps(
        self, groups: GroupsOf, key: Sequence[Rows], place: Place, *, tallied: bool = False
    ) -> list[Step]:
        """One candidate's steps. With `tallied`, each class count is a step of its own."""
        notes = [
            f"{name} {self.note(rows)}" for name, rows in zip(place.children, key, strict=True)
        ]
        if self.criterion.numeric:
            return self._numeric_split(groups, place, [n.replace(" n =", ", n =") for n in notes])
        tallies = self._tallies(groups, place) if tallied else []

        def counted(w: Work) -> list[Any]:
            return [self.summary(rows) for rows in groups(w)]

        def as_tallied(w: Work) -> list[Any]:
            return [[w[step.id] for step in child] for child in tallies]

        split: SplitOf = as_tallied if tallied else counted
        return [step for child in tallies for step in child] + candidate_steps(
            self.criterion,
            len(self.target.values),
            split,
            prefix=place.prefix,
            name=place.name,
            notes=notes,
            section=place.section,
            parent=place.parent,
            key=tuple(map(self.summary, key)),
        )

    def _tallies(self, groups: GroupsOf, place: Place) -> list[list[Step]]:
        a_count = Count(0, self._size)

        def tally(child: int, kind: int) -> Step:
            return Step(
                f"{place.prefix}.n{child + 1}_{kind + 1}",
                f"Count for {place.name}, child {child + 1}, class {kind + 1}",
                a_count,
                lambda w: self.summary(groups(w)[child])[kind],
                "key",
                place.section,
                wording=f"{place.name}, {place.children[child]}: {self.target.values[kind]}",
            )

        kinds = range(len(self.target.values))
        return [[tally(child, kind) for kind in kinds] for child in range(len(place.children))]

    @property
    def _size(self) -> int:
        return self.target.size(range(len(self.target.cells)))

    @property
    def _most(self) -> float:
        floats = self.target.floats
        return self._size * (max(floats) - min(floats)) ** 2 / 4

    def _spread_steps(
        self, names: Sequence[str], rows: RowsOf, parent: RowsOf | None, asks: tuple[Ask, Ask]
    ) -> list[Step]:
        middle, spread, name, section, note = names
        criterion, floats = self.criterion, self.target.floats

        def squares(w: Work) -> Number:
            around = self.summary(parent(w)) if parent else None
            at = Spread(self.summary(rows(w)), w[middle], around)
            return w.noted(w.apply(criterion.role, criterion.impurity, at))

        return [
            Step(
                middle,
                f"Mean of {name}",
                Quantity(min(floats), max(floats), as_fraction=False),
                lambda w: w.noted(w.apply(MEAN, mean, self.summary(rows(w)))),
                asks[0],
                section,
                note,
            ),
            Step(
                spread,
                f"{capital(criterion.noun)} of {name}",
                Quantity(0, self._most, as_fraction=False),
                squares,
                asks[1],
                section,
            ),
        ]

    def _numeric_split(self, groups: GroupsOf, place: Place, notes: Sequence[str]) -> list[Step]:
        children = [f"{place.prefix}.child{i + 1}" for i in range(len(notes))]

        def child_steps(i: int) -> list[Step]:
            name = f"{place.name}, child {i + 1}"
            names = f"{place.prefix}.mean{i + 1}", children[i], name, place.section, notes[i]
            return self._spread_steps(names, lambda w: groups(w)[i], together, (self._means, "all"))

        def together(w: Work) -> Rows:
            return [row for rows in groups(w) for row in rows]

        def combine(w: Work) -> Number:
            at = Children(
                list(map(self.target.size, groups(w))), (), [w[step] for step in children]
            )
            return w.apply(COMBINE, self.criterion.combine, at)

        closing = closing_steps(
            self.criterion,
            self._most,
            combine,
            place.prefix,
            place.name,
            place.section,
            place.parent,
        )
        return [*(step for i in range(len(notes)) for step in child_steps(i)), *closing]
