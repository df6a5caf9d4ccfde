"""`accuracy`: the share of records that a tree's leaves classify rightly."""

from collections.abc import Hashable, Mapping
from random import Random
from typing import Any, ClassVar, Self

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Step
from generator.figures.blocks import Block
from generator.kinds.accuracy_confusion import ConfusionProblem
from generator.kinds.accuracy_output import OutputProblem
from generator.kinds.parts.hits import ACCURACY_MISTAKES, Hits, accuracy_steps
from generator.kinds.shared.counts import check_counts, draw_leaves, sole_split
from generator.kinds.shared.presenting import leaf_table
from generator.trees.nodes import Split, majority

_SIZES = ((3, 2), (4, 2), (5, 3))  # leaves and classes


class AccuracyProblem(Drawable, frozen=True, kw_only=True, tag="accuracy"):
    leaves: Split
    classes: tuple[str, ...] = ()
    opening: str = ""

    topic: ClassVar[str] = "A tree's accuracy"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = ACCURACY_MISTAKES
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {
        "confusion": ConfusionProblem,
        "output": OutputProblem,
    }
    forms: ClassVar[tuple[str, ...]] = tuple(other_forms)
    sizes: ClassVar[tuple[str, ...]] = ("classes",)
    given_keys: ClassVar[tuple[str, ...]] = ("splits",)

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        return super().given(sole_split(keys, "leaves"))

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        many, classes = _SIZES[recipe.difficulty]
        story = recipe.setting(rng).tell(rng, recipe.class_count(classes))
        leaves = draw_leaves(rng, many, len(story.classes), 15 + 20 * recipe.difficulty)
        problem = cls(leaves=leaves, classes=story.classes, opening=story.opening)
        varied = len(set(map(majority, leaves))) > 1
        return problem if varied and lies_apart(Solution(problem), precision) else None

    def validate(self) -> None:
        check_counts([self.leaves])

    def twin(self) -> Hashable:
        return tuple(sorted(tuple(sorted(counts)) for counts in self.leaves))

    def sole_step(self) -> str:
        return "accuracy"

    def steps(self) -> list[Step]:
        at = Hits(list(map(max, self.leaves)), list(map(sum, self.leaves)))
        return accuracy_steps(at, "each leaf's largest count")

    def statement(self) -> list[Block]:
        lead = f"{self.opening} The tree's leaves hold these training records."
        return [lead.strip(), leaf_table(self.leaves, self.classes)]

    def task(self) -> str:
        return "Find the tree's accuracy on these records."

    def formulas(self) -> list[str]:
        return ["A leaf predicts its majority class, and the accuracy is the share that are right."]
