"""`accuracy`, form `confusion`: rates from a confusion matrix."""

from collections.abc import Hashable
from random import Random
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta, Struct

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Work, one_way
from generator.errors import InputError, unknown
from generator.figures.blocks import Block, Table
from generator.kinds.parts.hits import ACCURACY_MISTAKES, Hits, accuracy_steps
from generator.kinds.shared.decimals import Name
from generator.kinds.shared.presenting import plain_classes

_LARGEST = (20, 60, 200)
_POSITIVE = ("yes", "true", "positive", "1", "+")
type _Row = tuple[Annotated[int, Meta(ge=0, le=10**9)], ...]


class Rate(Struct, frozen=True):
    right: int
    missed: int  # the other cell of its total
    across: int  # the other cell of the total that runs the other way


RATE: Role[Rate] = Role("rate")


def _rate(w: Work, right: int, wrong: int) -> Number:
    return w.ratio(right, w.number(right) + wrong)


_OTHER_MARGIN = one_way(
    "other-margin",
    "Divided by the other total",
    "Mixed up the actual and the predicted totals of a confusion matrix.",
    RATE,
    lambda w, at: _rate(w, at.right, at.across),
    "You divided by the total that runs the other way",
    "Did you divide by the total that runs the other way",
    "Sensitivity and specificity are shares of an actual class, and precision of a predicted one",
)


class ConfusionProblem(Drawable, frozen=True, kw_only=True, tag="accuracy/confusion"):
    matrix: Annotated[tuple[_Row, ...], Meta(min_length=2, max_length=10)]
    down: Literal["actual", "predicted"]  # what its rows are; books differ
    classes: tuple[Name, ...] = ()
    positive: Name | None = None  # unless it is named, a class such as "Yes", or else the first
    opening: str = ""

    topic: ClassVar[str] = "A confusion matrix"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (*ACCURACY_MISTAKES, _OTHER_MARGIN)
    given_keys: ClassVar[tuple[str, ...]] = ("matrix", "down", "classes", "positive")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        story, most = recipe.setting(rng).tell(rng, 2), _LARGEST[recipe.difficulty]
        a, d = rng.sample(range(most // 3, most), 2)
        b, c = rng.sample(range(1, most // 3), 2)
        problem = cls(
            matrix=((a, b), (c, d)), down="predicted", classes=story.classes, opening=story.opening
        )
        return problem if lies_apart(Solution(problem), precision) else None

    def validate(self) -> None:
        size = len(self.matrix)
        if {len(row) for row in self.matrix} != {size} or len(self.classes) not in (0, size):
            raise InputError("The matrix needs a row and a column for each class.")
        if not any(map(any, self.matrix)):
            raise InputError("The matrix holds no records.")
        if self.positive is not None and self.positive not in self._classes:
            raise unknown("class", self.positive, self._classes)

    def twin(self) -> Hashable:
        return self.matrix

    def sole_step(self) -> str:
        return "accuracy"

    @property
    def _classes(self) -> tuple[str, ...]:
        return self.classes or plain_classes(len(self.matrix))

    @property
    def _positive(self) -> str:
        usual = (name for name in self._classes if name.casefold() in _POSITIVE)
        return self.positive or next(usual, self._classes[0])

    def steps(self) -> list[Step]:
        actual = self.matrix if self.down == "actual" else tuple(zip(*self.matrix, strict=True))
        hits = Hits([row[n] for n, row in enumerate(actual)], list(map(sum, actual)))

        def rate(name: str, at: Rate) -> Step:
            def formula(w: Work) -> Number:
                return w.apply(RATE, lambda w, at: _rate(w, at.right, at.missed), at)

            return Step(name, name.title(), Quantity(0, 1), formula, "final", apart=True)

        steps = accuracy_steps(hits)
        if len(actual) > 2:
            return steps
        way = 1 if self._positive == self._classes[0] else -1
        (found, missed), (alarms, cleared) = (row[::way] for row in actual[::way])
        rates = {
            "sensitivity": Rate(found, missed, alarms),
            "specificity": Rate(cleared, alarms, missed),
            "precision": Rate(found, alarms, missed),
        }
        return steps + [rate(name, at) for name, at in rates.items() if at.right + at.missed]

    def statement(self) -> list[Block]:
        across = "Predicted" if self.down == "actual" else "Actual"
        rows = tuple(
            (f"{self.down.title()} “{name}”", *map(str, row))
            for name, row in zip(self._classes, self.matrix, strict=True)
        )
        positive = f" “{self._positive}” is the positive class." * (len(rows) == 2)
        lead = f"{self.opening} The tree has this confusion matrix.{positive}"
        return [lead.strip(), Table(("", *(f"{across} “{name}”" for name in self._classes)), rows)]

    def task(self) -> str:
        rest = ", sensitivity (recall), specificity and precision" * (len(self.matrix) == 2)
        return f"Find its accuracy{rest}."

    def formulas(self) -> list[str]:
        return [
            "Sensitivity is the share of actual positives that are found, and specificity that of "
            "actual negatives. Precision is the share of predicted positives that are right."
        ]
