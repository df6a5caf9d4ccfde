"""The user's own table, worked to its best split or to a whole tree. It is solved, never drawn."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from msgspec import Struct, structs

from generator.engine.key import Key
from generator.engine.steps import Step
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.shared.columns import (
    Trial,
    choice_among,
    comparisons,
    division_conventions,
    try_column,
)
from generator.kinds.shared.recorded import RecordsProblem
from generator.trees.criterion import Place
from generator.trees.records import Column, Rows
from generator.trees.scoring import RowScorer

MOST_SPLITS = 300
MOST_DEPTH = 50
_MOST_ROWS_SHOWN = 40
_MOST_LEAVES_DRAWN = 14


class Grown(Struct, frozen=True):
    rows: Rows
    steps: list[Step] = []
    trials: list[Trial] = []
    winner: Trial | None = None
    branches: list[tuple[str, Grown]] = []

    @property
    def depth(self) -> int:
        return max((child.depth + 1 for _, child in self.branches), default=0)

    def nodes(self) -> Iterator[Grown]:
        yield self
        for _, child in self.branches:
            yield from child.nodes()


class OwnTableProblem(RecordsProblem, frozen=True, kw_only=True, dict=True):
    binary: bool = False
    depth: int = 1
    root: str = ""  # the attribute that must be split on first

    topic: ClassVar[str] = "Worked solution"

    @cached_property
    def tree(self) -> Grown:
        return self._grow(self.scorer, self.records.rows, (), iter(range(MOST_SPLITS)))

    def _grow(
        self, scorer: RowScorer, rows: Rows, path: tuple[str, ...], budget: Iterator[int]
    ) -> Grown:
        def varies(column: Column) -> bool:
            cells = column.cells if column.values else column.floats
            return len({cells[row] for row in rows}) > 1

        columns = list(filter(varies, self.records.attributes))
        forced = bool(self.root) and not path
        columns = [column for column in columns if not forced or column.name == self.root]
        if len(path) == self.depth or not columns or (path and not varies(self.records.target)):
            return Grown(rows)
        if next(budget, None) is None:
            raise InputError(f"The tree has more than {MOST_SPLITS} splits. Limit it with `depth`.")

        where = ", ".join(path)
        top = Place(prefix="".join(f"{part}." for part in path), section=where)
        at, trials = f"{where}: " if path else "", {}
        for column in columns:
            name = column.name
            place = Place(prefix=f"{top.prefix}{name}.", name=name, section=at + name)
            trials[name] = try_column(
                scorer, column, rows, place, top, binary=self.binary, tallied=False
            )
        steps = [
            *scorer.node_steps(lambda w: rows, rows, top),
            *(step for trial in trials.values() for step in trial.steps),
        ]
        if not forced:
            steps += choice_among(scorer, trials, structs.replace(top, section=f"{at}The choice"))
        best = {self.root} if forced else Key(steps).key(f"{top.prefix}best")
        winner = next(trial for name, trial in trials.items() if name in best)
        branches = [
            (branch, self._grow(scorer, group, (*path, _condition(winner, branch)), budget))
            for branch, group in winner.branches
        ]
        return Grown(rows, steps, list(trials.values()), winner, branches)

    def steps(self) -> list[Step]:
        return [step for node in self.tree.nodes() for step in node.steps]

    def outline(self, node: Grown | None = None) -> dict[str, object]:
        """The tree as plain data."""
        node, scorer = node or self.tree, self.scorer
        size = self.records.target.size(node.rows)
        if node.winner is None:
            return {"predict": scorer.leaf(node.rows), "records": size}
        branches = {name: self.outline(child) for name, child in node.branches}
        return {"split": node.winner.column.name, "records": size, "branches": branches}

    def _node(self, node: Grown, scorer: RowScorer) -> Node:
        if node.winner is None:
            return Node((scorer.leaf(node.rows), scorer.node(node.rows).note()))
        branches = tuple((name, self._node(child, scorer)) for name, child in node.branches)
        return Node((node.winner.column.name, scorer.node(node.rows).note()), branches, shaded=True)

    def statement(self) -> list[Block]:
        return self.recap()

    def task(self) -> str:
        wanted = "grow the tree" if self.depth > 1 else "find the best split"
        return f"Using {self.criterion.title}, {wanted}."

    def conventions(self) -> list[str]:
        rules = [*super().conventions(), *division_conventions(self.records, self.binary)]
        return [*rules, "Of tied attributes, or tied classes in a leaf, the first is taken."]

    def recap(self) -> list[Block]:
        return super().recap()[len(self.records.rows) > _MOST_ROWS_SHOWN :]

    def remarks(self, key: Key) -> list[Block]:
        drawing = draw_tree(self._node(self.tree, self.scorer), "The tree")
        leaves = sum(node.winner is None for node in self.tree.nodes())
        # Too wide to draw legibly, a tree is listed.
        lines = tuple((line.replace("  ", "·  "),) for line in drawing.description.splitlines())
        tree = drawing if leaves <= _MOST_LEAVES_DRAWN else Table(("The tree",), lines)
        return [
            *comparisons(self.tree.trials, self.criterion.noun, key.places),
            tree,
            *self._errors(),
        ]

    def _errors(self) -> list[Block]:
        target = self.records.target
        if not target.values:
            return []
        leaves = [target.counts(node.rows) for node in self.tree.nodes() if node.winner is None]
        wrong = sum(sum(counts) - max(counts) for counts in leaves)
        return [f"This tree misclassifies {wrong:,} of the {self.records.size:,} records."]


def _condition(trial: Trial, branch: str) -> str:
    sign = "" if re.fullmatch(r"[<>≤≥] -?[\d.]+", branch) else "="
    return trial.column.name + sign + (branch if sign else branch.replace(" ", ""))
