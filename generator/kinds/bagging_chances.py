"""`bagging`, form `chances`: how often a record is out of bag, and a predictor is passed over."""

from collections.abc import Hashable
from random import Random
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.functions import EXP
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Variant, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.kinds.shared.decimals import Size
from generator.text.wording import listed, lowered

_RECORDS = ((3, 6), (4, 20), (12, 40))
_PREDICTORS = ((4, 10), (7, 40), (20, 90))

LEFT_OUT: Role[int] = Role("left-out")  # of so many records
PASSED_OVER: Role[tuple[int, int]] = Role("passed-over")  # so many tried, of so many


def _left_out(w: Work, records: int) -> Number:
    return w.noted((1 - w.ratio(1, records)) ** records, "probability")


_MISS_EVERY_DRAW = "A record is left out if each of the n draws misses it"
_MISTAKES = (
    Mistake(
        "in-for-out",
        "Gave the opposite chance",
        "Gave the chance of being included for that of being left out, as 0.632 for 0.368.",
        (
            Variant(
                LEFT_OUT,
                lambda w, records: 1 - _left_out(w, records),
                "You gave the chance that the record is in the sample",
                "Did you give the chance that the record is in the sample",
                _MISS_EVERY_DRAW,
                "record",
            ),
            Variant(
                PASSED_OVER,
                lambda w, at: w.ratio(*at),
                "You gave the chance that the predictor is considered",
                "Did you give the chance that the predictor is considered",
                "Count the predictors that are not chosen",
                "predictor",
            ),
        ),
        headline=True,
    ),
    one_way(
        "limit-for-exact",
        "Used the limit 1/e",
        "Gave the limit for many records, 0.368, where the exact chance was asked.",
        LEFT_OUT,
        lambda w, records: w.call(EXP, w.number(-1)),
        "You used the limit for many records",
        "Did you use the limit for many records",
        _MISS_EVERY_DRAW,
    ),
    one_way(
        "one-draw-only",
        "Made only one draw",
        "Gave the chance that one draw misses a record, not that all of them do.",
        LEFT_OUT,
        lambda w, records: 1 - w.ratio(1, records),
        "You gave the chance that a single draw misses the record",
        "Did you give the chance that a single draw misses the record",
        _MISS_EVERY_DRAW,
    ),
)


class ChancesProblem(Drawable, frozen=True, kw_only=True, tag="bagging/chances"):
    # A larger sample's exact chance has more digits than Python will print.
    records: Annotated[int, Meta(ge=2, le=1000)] | None = None
    trees: Size | None = None
    predictors: Size | None = None
    tried: Size | None = None  # at each split
    opening: str = ""

    topic: ClassVar[str] = "Chances in a random forest"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = _MISTAKES
    given_keys: ClassVar[tuple[str, ...]] = ("records", "trees", "predictors", "tried")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        predictors = rng.randint(*_PREDICTORS[recipe.difficulty])
        problem = cls(
            records=rng.randint(*_RECORDS[recipe.difficulty]),
            trees=10 * rng.randint(2, 30),
            predictors=predictors,
            tried=rng.randint(2, predictors - 2),
            opening=recipe.setting(rng).tell(rng, 0, alone=False).opening,
        )
        return problem if lies_apart(Solution(problem), precision) else None

    def validate(self) -> None:
        paired = bool(self.predictors) == bool(self.tried) and (self.records or not self.trees)
        if not paired or not (self.records or self.tried):
            raise InputError("Give records (and trees), or predictors and tried, or all four.")
        if (self.tried or 0) > (self.predictors or 0):
            raise InputError("A split can't try more predictors than there are.")

    def twin(self) -> Hashable:
        return self.records, self.trees, self.predictors, self.tried

    def sole_step(self) -> str:
        return "trees" if self.trees else "left_out" if self.records else "passed_over"

    def steps(self) -> list[Step]:
        records, trees = self.records or 0, self.trees or 0
        pair = self.tried or 0, self.predictors or 0
        left_out = Step(
            "left_out",
            "Chance that a given record is not in a tree's sample",
            Quantity(0, 1, as_fraction=False),
            lambda w: w.apply(LEFT_OUT, _left_out, records),
            "final",
            apart=True,
        )
        expected = Step(
            "trees",
            "Expected number of trees for which it is out of bag",
            Quantity(0, trees, as_fraction=False),
            lambda w: w.number(trees) * w["left_out"],
            "final",
        )
        passed_over = Step(
            "passed_over",
            "Chance that a split doesn't consider a given predictor",
            Quantity(0, 1),
            lambda w: w.apply(PASSED_OVER, lambda w, at: 1 - w.ratio(*at), pair),
            "final",
            apart=True,
        )
        return [left_out] * bool(records) + [expected] * bool(trees) + [passed_over] * all(pair)

    def statement(self) -> list[Block]:
        sentences = [
            self.opening,
            f"A random forest has {self.trees} trees." if self.trees else "",
            f"Each tree is grown on a bootstrap sample of the {self.records} records."
            * bool(self.records),
            f"Each split considers {self.tried} of the {self.predictors} predictors, chosen at "
            "random." * bool(self.tried),
        ]
        return [" ".join(filter(None, sentences))]

    def task(self) -> str:
        wanted = listed(f"the {lowered(step.label)}" for step in self.steps())
        return f"Find {wanted}." + " Don't use the limit for many records." * bool(self.records)

    def task_for(self, step: Step) -> str:
        if step.id == "trees":
            return "Find the exact expected number of trees for which a given record is out of bag."
        return super().task_for(step)

    def formulas(self) -> list[str]:
        return ["A bootstrap sample of n records is n draws, with replacement."]
