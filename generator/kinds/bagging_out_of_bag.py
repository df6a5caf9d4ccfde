"""`bagging`, form `out-of-bag`: each record's prediction by the trees that never saw it."""

from collections.abc import Hashable, Sequence
from random import Random
from statistics import multimode
from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.shared.decimals import (
    Name,
    Signed,
    Size,
    among_outcomes,
    mean_of,
    printed,
    worked,
)
from generator.text.wording import listed

_SIZES = ((3, 5), (4, 6), (5, 7))  # records and trees
_Outcomes = Annotated[tuple[Signed | Name, ...], Meta(min_length=1, max_length=12)]


class Panel(Struct, frozen=True):
    """What the trees predict for one record, parted by whether they were grown on it."""

    unseen: Sequence[float | str]
    seen: Sequence[float | str]


COMBINE: Role[Panel] = Role("combine")


def _combined(w: Work, predictions: Sequence[float | str]) -> Number | None:
    numbers = [each for each in predictions if not isinstance(each, str)]
    if numbers:
        return w.noted(mean_of(w, numbers), "mean")
    return frozenset(multimode(predictions)) or None


_ONLY_UNSEEN = "Use only the trees whose sample leaves the record out"
_MISTAKES = (
    one_way(
        "all-trees-out-of-bag",
        "Used every tree",
        "Took a record's out-of-bag prediction from all the trees.",
        COMBINE,
        lambda w, at: _combined(w, [*at.unseen, *at.seen]),
        "You used all the trees",
        "Did you use all the trees",
        _ONLY_UNSEEN,
        headline=True,
    ),
    one_way(
        "in-bag-trees",
        "Used the trees that saw the record",
        "Took a record's out-of-bag prediction from the trees that were grown on it.",
        COMBINE,
        lambda w, at: _combined(w, at.seen),
        "You used the trees that were grown on the record",
        "Did you use the trees that were grown on the record",
        _ONLY_UNSEEN,
    ),
)


class OutOfBagProblem(Drawable, frozen=True, kw_only=True, tag="bagging/out-of-bag"):
    # For each tree, the records in its sample, and its prediction for each record.
    samples: Annotated[tuple[tuple[Size, ...], ...], Meta(min_length=1, max_length=30)]
    predictions: tuple[_Outcomes, ...]
    actual: _Outcomes | None = None
    opening: str = ""

    topic: ClassVar[str] = "Out-of-bag error"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = _MISTAKES
    given_keys: ClassVar[tuple[str, ...]] = ("samples", "predictions", "actual")
    fits_a_card: ClassVar[bool] = False
    card_steps: ClassVar[tuple[str, ...]] = ("r1.prediction",)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        records, trees = _SIZES[recipe.difficulty]
        numbers = range(1, records + 1)
        for _ in range(200):
            samples = tuple(tuple(sorted(rng.choices(numbers, k=records))) for _ in range(trees))
            if all(2 <= sum(n not in each for each in samples) < trees - 1 for n in numbers):
                break
        else:
            return None
        actual = tuple(rng.sample(range(20, 60), records))
        # A tree is nearer the mark on the records that it was grown on.
        predictions = tuple(
            tuple(
                y + rng.randint(-2, 2) + (n not in each) * rng.randint(-9, 9)
                for n, y in enumerate(actual, 1)
            )
            for each in samples
        )
        opening = recipe.setting(rng).tell(rng, 0, alone=False).opening
        problem = cls(samples=samples, predictions=predictions, actual=actual, opening=opening)
        return problem if lies_apart(Solution(problem), precision) else None

    @property
    def _records(self) -> range:
        return range(1, len(self.predictions[0]) + 1)

    @property
    def _outcomes(self) -> list[float | str]:
        return [each for row in (*self.predictions, self.actual or ()) for each in row]

    @property
    def _classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for each in self._outcomes if isinstance(each, str)))

    def _panel(self, record: int) -> Panel:
        trees = list(zip(self.samples, self.predictions, strict=True))
        unseen = [row[record - 1] for sample, row in trees if record not in sample]
        return Panel(unseen, [row[record - 1] for sample, row in trees if record in sample])

    def validate(self) -> None:
        rows = (*self.predictions, *filter(None, [self.actual]))
        if len(self.samples) != len(self.predictions) or len(set(map(len, rows))) != 1:
            raise InputError("Give each tree's sample, and its prediction for every record.")
        if self._classes and not all(isinstance(each, str) for each in self._outcomes):
            raise InputError("The predictions must be all numbers, or all classes.")
        if not any(self._panel(record).unseen for record in self._records):
            raise InputError("Every record is in every sample, so none is out of bag.")

    def twin(self) -> Hashable:
        return self.samples, self.predictions

    def sole_step(self) -> str:
        return self.steps()[-1].id

    def steps(self) -> list[Step]:
        answer = among_outcomes(self._outcomes)

        def prediction(record: int) -> Step:
            at = self._panel(record)
            trees = [n for n, sample in enumerate(self.samples, 1) if record not in sample]
            return Step(
                f"r{record}.prediction",
                f"Out-of-bag prediction for record {record}",
                answer,
                lambda w: w.apply(COMBINE, lambda w, at: _combined(w, at.unseen), at),
                "key" if self.actual else "final",
                note=f"tree{'s' * (len(trees) > 1)} {', '.join(map(str, trees))}",
                apart=True,
                group="trees",
            )

        steps = {n: prediction(n) for n in self._records if self._panel(n).unseen}
        if not self.actual:
            return list(steps.values())
        pairs = [(self.actual[record - 1], step.id) for record, step in steps.items()]

        def error(w: Work) -> Number:
            if self._classes:
                return w.ratio(sum(w[step] != {y} for y, step in pairs), len(pairs))
            squares = [w.noted((worked(w, float(y)) - w[step]) ** 2, "square") for y, step in pairs]
            return sum(squares) / len(pairs)

        label, rate = "Out-of-bag error rate", Quantity(0, 1)
        if isinstance(answer, Quantity):
            label = "Out-of-bag mean squared error"
            rate = Quantity(0, (answer.high - answer.low) ** 2, as_fraction=False)
        last = Step("error", label, rate, error, "final", apart=True, group="trees")
        return [*steps.values(), last]

    def statement(self) -> list[Block]:
        trees = enumerate(zip(self.samples, self.predictions, strict=True), 1)
        rows = [(str(n), ", ".join(map(str, own)), *map(printed, row)) for n, (own, row) in trees]
        blocks: list[Block] = [
            f"{self.opening} The table gives each bagged tree's bootstrap sample, and its "
            "prediction for each record.".strip(),
            Table(("Tree", "Sample", *(f"Record {n}" for n in self._records)), tuple(rows)),
        ]
        if self.actual:
            blocks.append(f"The records' true outcomes are {listed(map(printed, self.actual))}.")
        return blocks

    def task(self) -> str:
        error = "error rate" if self._classes else "mean squared error"
        then = f", and then the out-of-bag {error}" if self.actual else ""
        return f"Find each record's out-of-bag prediction{then}."

    def conventions(self) -> list[str]:
        return ["A tied vote counts as an error."] * bool(self._classes and self.actual)

    def formulas(self) -> list[str]:
        rule = "majority vote" if self._classes else "mean"
        return [
            f"An out-of-bag prediction is the {rule} of the trees whose sample lacks the record."
        ]
