"""The user's own table, worked to its best split or to a whole tree. It is solved, never drawn."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from msgspec import Struct, structs

from generator.engine.answers import Choice
from generator.engine.exact import Exact
from generator.engine.solution import Solution
from generator.engine.steps import Step
from generator.errors import InputError
from generator.figures.blocks import Block, Gallery, Table
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.shared.columns import Trial, try_column
from generator.kinds.shared.recorded import RecordsProblem
from generator.kinds.table import division_conventions
from generator.trees.records import Column, Rows
from generator.trees.scoring import Place, Scorer
from generator.trees.splits import choice_steps, ranking

MOST_SPLITS = 300
MOST_DEPTH = 50
_MOST_ROWS_SHOWN = 40
_MOST_LEAVES_DRAWN = 14


class Grown(Struct, frozen=True):
    rows: Rows
    steps: list[Step] = []
    trials: list[Trial] = []
    winner: Trial | None = None
    children: list["Grown"] = []

    @property
    def depth(self) -> int:
        return max((child.depth + 1 for child in self.children), default=0)

    def nodes(self) -> Iterator["Grown"]:
        yield self
        for child in self.children:
            yield from child.nodes()


class OwnTableProblem(RecordsProblem, frozen=True, kw_only=True, dict=True):
    binary: bool = False
    depth: int = 1

    topic: ClassVar[str] = "Worked solution"

    @cached_property
    def tree(self) -> Grown:
        return self._grow(self.scorer, self.records.rows, (), iter(range(MOST_SPLITS)))

    def _grow(
        self, scorer: Scorer, rows: Rows, path: tuple[str, ...], budget: Iterator[int]
    ) -> Grown:
        def varies(column: Column) -> bool:
            cells = column.cells if column.values else column.floats
            return len({cells[row] for row in rows}) > 1

        columns = list(filter(varies, self.records.attributes))
        if len(path) == self.depth or not columns or (path and not varies(self.records.target)):
            return Grown(rows)
        if next(budget, None) is None:
            raise InputError(f"The tree has more than {MOST_SPLITS} splits. Limit it with --depth.")

        prefix, where = "".join(f"{part}." for part in path), ", ".join(path)
        at = f"{where}: " if path else ""
        steps = scorer.node_steps(lambda w: rows, rows, prefix)
        steps = [structs.replace(step, section=where or step.section) for step in steps]
        trials = {}
        for column in columns:
            name = column.name
            place = Place(
                prefix=prefix + name,
                name=name,
                children=(),
                section=at + name,
                parent=f"{prefix}parent",
            )
            trials[name] = try_column(
                scorer, column, rows, place, binary=self.binary, tallied=False
            )
            steps += trials[name].steps
        ranked = ranking(self.measure, {n: (prefix + n, len(t.groups)) for n, t in trials.items()})
        among = Choice(tuple(trials))
        steps += choice_steps(
            self.measure, among, lambda w: ranked, prefix=prefix, section=f"{at}The choice"
        )
        exact = Exact({step.id: step for step in steps}, logarithms=not self.measure.rational)
        best = exact[f"{prefix}best"]
        winner = trials[among.ordered(best)[0]]
        children = [
            self._grow(scorer, group, (*path, _condition(winner, branch)), budget)
            for branch, group in zip(winner.branches, winner.groups, strict=True)
        ]
        return Grown(rows, steps, list(trials.values()), winner, children)

    def steps(self) -> list[Step]:
        return [step for node in self.tree.nodes() for step in node.steps]

    def outline(self, node: Grown | None = None) -> dict[str, object]:
        """The tree as plain data."""
        node, scorer = node or self.tree, self.scorer
        size = self.records.target.size(node.rows)
        if node.winner is None:
            return {"predict": scorer.leaf(node.rows), "records": size}
        branches = dict(zip(node.winner.branches, map(self.outline, node.children), strict=True))
        return {"split": node.winner.column.name, "records": size, "branches": branches}

    def _node(self, node: Grown, scorer: Scorer) -> Node:
        if node.winner is None:
            return Node((scorer.leaf(node.rows), scorer.note(node.rows)))
        children = [self._node(child, scorer) for child in node.children]
        branches = tuple(zip(node.winner.branches, children, strict=True))
        return Node((node.winner.column.name, scorer.note(node.rows)), branches, shaded=True)

    def conventions(self) -> list[str]:
        rules = [*super().conventions(), *division_conventions(self.records, self.binary)]
        return [*rules, "Of tied attributes, or tied classes in a leaf, the first is taken."]

    def recap(self) -> list[Block]:
        return super().recap()[len(self.records.rows) > _MOST_ROWS_SHOWN :]

    def remarks(self, solution: Solution) -> list[Block]:
        tables = [
            table
            for trial in self.tree.trials
            for table in trial.comparison(self.measure.noun, solution.places)
        ]
        drawing = draw_tree(self._node(self.tree, self.scorer), "The tree")
        leaves = sum(node.winner is None for node in self.tree.nodes())
        # Too wide to draw legibly, a tree is listed.
        lines = tuple((line.replace("  ", "·  "),) for line in drawing.description.splitlines())
        tree = drawing if leaves <= _MOST_LEAVES_DRAWN else Table(("The tree",), lines)
        return [*[Gallery(tuple(tables))] * bool(tables), tree]


def _condition(trial: Trial, branch: str) -> str:
    sign = "=" if trial.column.values else ""
    return trial.column.name + sign + (branch if sign else branch.replace(" ", ""))
