"""The steps that score a split of a table's rows, whether their outcomes are classes or numbers."""

from collections.abc import Callable, Sequence
from functools import cache

from msgspec import structs

from generator.engine.answers import Count
from generator.engine.precision import short_decimal
from generator.engine.steps import Step, Work
from generator.trees.counting import FREQUENCY, Listed, as_counted
from generator.trees.criterion import Criterion, Node, NodesOf, Place
from generator.trees.nodes import Counts, majority, tallies
from generator.trees.records import Column, Rows
from generator.trees.splits import PARENT, Scorer

# Rows are read through the work, so they may follow an earlier choice.
type GroupsOf = Callable[[Work], Sequence[Rows]]


class RowScorer(Scorer):
    def __init__(self, criterion: Criterion, target: Column) -> None:
        self.target, self._node = target, cache(target.node)
        super().__init__(criterion, self.node(range(len(target.cells))))

    def node(self, rows: Rows) -> Node:
        return self._node(tuple(rows))

    def children(self, groups: Sequence[Rows]) -> Sequence[Node]:
        nodes = list(map(self.node, groups))
        if self.target.values:
            return tallies([node.counts for node in nodes])
        parent = self.node(sorted(row for rows in groups for row in rows))
        return [structs.replace(node, parent=parent) for node in nodes]

    def _read(self, w: Work, groups: Sequence[Rows], nodes: Sequence[Node]) -> Sequence[Node]:
        """In a table of frequencies, a student may count the rows and not their records."""
        if not (self.target.weights and self.target.values):
            return nodes
        read: Sequence[Node] = w.apply(FREQUENCY, lambda w, at: nodes, Listed(self.target, groups))
        return read

    def leaf(self, rows: Rows) -> str:
        """What a leaf of these rows predicts. Of tied classes, the first."""
        node = self.node(rows)
        if self.criterion.numeric:
            return short_decimal(node.total / node.size, 4)
        return self.target.values[majority(node.counts)]

    def node_steps(
        self,
        rows: Callable[[Work], Rows],
        key: Rows,
        place: Place = PARENT,
        sizes: Sequence[Counts] = (),
    ) -> list[Step]:
        """`key` is the rows that the right answer has there."""

        def node(w: Work) -> Node:
            return self._read(w, [found := rows(w)], [self.node(found)])[0]

        return self.parent_steps(node, place, self.node(key).note(), sizes)

    def split_steps(
        self,
        groups: GroupsOf,
        key: Sequence[Rows],
        names: Sequence[str],
        place: Place,
        parent: Place = PARENT,
        *,
        tallied: bool = False,
    ) -> list[Step]:
        """One candidate's steps. `key` has the right answer's rows, and `names` names each child.

        With `tallied`, each class count is a step of its own.
        """
        rows = list(key)
        right = self.children(rows)

        def read(w: Work) -> Sequence[Node]:
            found = groups(w)
            return self._read(w, found, right if found == rows else self.children(found))

        def from_counts(w: Work) -> Sequence[Node]:
            return tallies([[w[step.id] for step in child] for child in counts])

        counts = self._counts(read, names, place) if tallied and self.target.values else []
        children = from_counts if counts else read
        notes = [node.note(name) for node, name in zip(right, names, strict=True)]
        steps = self.candidate_steps(children, place, notes, parent, tallied=bool(counts))
        return [step for child in counts for step in child] + steps

    def fixed_steps(self, groups: Sequence[Rows], names: Sequence[str], place: Place) -> list[Step]:
        """Those of a candidate whose children follow no choice."""
        return self.split_steps(lambda w: groups, groups, names, place)

    def _counts(self, nodes: NodesOf, names: Sequence[str], place: Place) -> list[list[Step]]:
        a_count = Count(0, self.whole.size)

        def count(child: int, kind: int) -> Step:
            return place.step(
                f"n{child + 1}_{kind + 1}",
                f"Count for {{name}}, child {child + 1}, class {kind + 1}",
                a_count,
                lambda w: as_counted(w, place.prefix, nodes(w))[child].counts[kind],
                ask="key",
                column=f"Child {child + 1}, class {kind + 1}",
                cell=f"{names[child]}:\n{self.target.values[kind]}",
                wording=f"{place.name}, {names[child]}: {self.target.values[kind]}",
            )

        kinds = range(len(self.target.values))
        return [[count(child, kind) for kind in kinds] for child in range(len(names))]
