"""`boosting`, form `leaves`: a prediction from the leaf that a record reaches in each tree."""

from collections.abc import Hashable
from random import Random
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Step, Work
from generator.figures.blocks import Block, across
from generator.kinds.parts.shrinkage import PREDICT, SHRINKAGE_MISTAKES, Boosted, boosted
from generator.kinds.shared.decimals import Signed, printed, worked

Rate = Annotated[float, Meta(gt=0, le=1)]
SUM_OF_TREES = "A prediction is the starting value plus λ times the sum of the leaves reached."
_TREES = (3, 4, 6)


class LeavesProblem(Drawable, frozen=True, kw_only=True, tag="boosting/leaves"):
    leaves: Annotated[tuple[Signed, ...], Meta(min_length=1, max_length=30)]
    rate: Rate
    start: Signed = 0
    opening: str = ""

    topic: ClassVar[str] = "A boosted prediction"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = SHRINKAGE_MISTAKES
    given_keys: ClassVar[tuple[str, ...]] = ("leaves", "rate", "start")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        problem = cls(
            leaves=tuple(rng.randint(-200, 900) / 100 for _ in range(_TREES[recipe.difficulty])),
            rate=rng.choice((0.1, 0.15, 0.2, 0.3, 0.4, 0.6)),
            start=rng.randint(2, 20) if recipe.difficulty else 0,
            opening=recipe.setting(rng).tell(rng, 0, alone=False).opening,
        )
        fair = sum(problem.leaves) > 1 and lies_apart(Solution(problem), precision)
        return problem if fair else None

    def validate(self) -> None:
        """Its types say it all."""

    def twin(self) -> Hashable:
        return tuple(sorted(self.leaves)), self.rate, self.start

    def sole_step(self) -> str:
        return "prediction"

    def steps(self) -> list[Step]:
        def prediction(w: Work) -> Number:
            start = worked(w, self.start) if self.start else None
            at = Boosted(start, worked(w, self.rate), [worked(w, leaf) for leaf in self.leaves])
            return w.apply(PREDICT, boosted, at)

        reach = 2 * (abs(self.start) + sum(map(abs, self.leaves)))
        answer = Quantity(
            0 if min(self.start, sum(self.leaves)) >= 0 else -reach, reach, as_fraction=False
        )
        return [Step("prediction", "Prediction", answer, prediction, "final", apart=True)]

    def statement(self) -> list[Block]:
        lead = (
            f"{self.opening} A boosted model starts from {printed(self.start)}, and has the "
            f"shrinkage λ = {printed(self.rate)}. A new record reaches these leaves."
        )
        return [lead.strip(), across("Tree", ("Leaf", *map(printed, self.leaves)))]

    def task(self) -> str:
        return "Find the prediction."

    def conventions(self) -> list[str]:
        return ["The leaves are shown before shrinkage."]

    def formulas(self) -> list[str]:
        return [SUM_OF_TREES]
