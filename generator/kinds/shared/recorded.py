"""What the kinds that are given as a table of records share."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import ClassVar

from generator.dealing.recipe import Recipe
from generator.engine.precision import Precision
from generator.engine.problem import Problem
from generator.engine.solution import Solution
from generator.figures.blocks import Block
from generator.kinds.node import is_fair_node
from generator.kinds.shared.counts import partition
from generator.kinds.shared.remarks import averaging_remark, gain_convention
from generator.text.stories import Setting, Story
from generator.trees.criteria import criterion_named
from generator.trees.records import Column, Records, numeric_column
from generator.trees.scoring import Scorer


class RecordsProblem(Problem, frozen=True, kw_only=True):
    records: Records

    outcomes: ClassVar[tuple[str, ...]] = ("classes", "numbers")
    fits_a_card: ClassVar[bool] = False
    quick_to_draw: ClassVar[bool] = False

    @property
    def scorer(self) -> Scorer:
        return Scorer(self.measure, self.records.target)

    def validate(self) -> None:
        self.records.validate(numeric=self.measure.numeric)

    def twin(self) -> Hashable:
        return self.records.twin()

    def conventions(self) -> list[str]:
        return [self.measure.definition, gain_convention(self.measure)]

    def introduction(self) -> list[Block]:
        records = self.records
        lead = f"{records.opening} The data are {records.size} {records.unit}."
        return [lead.strip(), records.figure()]

    def recap(self) -> list[Block]:
        classes = self.records.target.values
        order = [f"Counts are ({', '.join(classes)})."] if classes else []
        return [self.records.figure(), *order]

    def averaging(self, solution: Solution, names: Sequence[str]) -> list[Block]:
        return [] if self.measure.numeric else [averaging_remark(solution, names)]


def class_count(recipe: Recipe, usual: int = 2) -> int:
    """0 where the outcome is a number."""
    return 0 if criterion_named(recipe.criterion, recipe.log).numeric else recipe.classes or usual


def draw_target(
    rng: Random, size: int, story: Story, setting: Setting, recipe: Recipe, precision: Precision
) -> Column | None:
    """Outcomes in no order, whose impurity is a fair question."""
    if not story.classes:
        return numeric_column(setting.amount, [rng.randint(1, 12) for _ in range(size)])
    if size < 2 * len(story.classes):
        return None
    counts = partition(rng, size, len(story.classes), least=2)
    if not is_fair_node(counts, recipe.criterion, recipe.log, precision):
        return None
    cells = [name for name, n in zip(story.classes, counts, strict=True) for _ in range(n)]
    return Column("Class", tuple(rng.sample(cells, size)), story.classes)
