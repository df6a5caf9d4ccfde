"""`adaboost`: one round's weighted error, the tree's coefficient, and the records' new weights."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, Struct, convert

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.functions import EXP, LOGS
from generator.engine.precision import Precision, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Variant, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block, across
from generator.kinds.shared.counts import partition
from generator.kinds.shared.decimals import Size, exact
from generator.text.wording import listed

_RECORDS = (5, 6, 8)
_MOST_RECORDS = 30
_Weight = Annotated[float, Meta(gt=0, le=1e9)]


class Round(Struct, frozen=True):
    weights: Sequence[Fraction]  # they add up to 1
    wrong: Sequence[bool]
    halved: bool  # α has a half, and right records are lowered as wrong ones are raised

    def weight(self, w: Work, share: Fraction) -> Number:
        if 10_000 % share.denominator:
            return w.ratio(*share.as_integer_ratio(), "weight")
        return w.number(share)

    def share(self, wrong: bool) -> Fraction:
        pairs = zip(self.weights, self.wrong, strict=True)
        return Fraction(sum(weight for weight, missed in pairs if missed == wrong))


ERROR: Role[Round] = Role("error")
COEFFICIENT: Role[Round] = Role("coefficient")
SIGN: Role[int] = Role("sign")  # of α in a record's exponent
NORMALISE: Role[tuple[Number, Number]] = Role("normalise")


def _error(w: Work, at: Round) -> Number:
    missed = [weight for weight, wrong in zip(at.weights, at.wrong, strict=True) if wrong]
    return sum([at.weight(w, weight) for weight in missed])


def _alpha(w: Work, halved: bool, *, upside_down: bool = False) -> Number:
    odds = [1 - w["error"], w["error"]][:: -1 if upside_down else 1]
    log = w.call(LOGS["e"], w.noted(odds[0] / odds[1], "ratio", minor=True))
    return w.noted(log / 2 if halved else log, "α")


_RAISE_THE_WRONG = "The records that the tree gets wrong gain weight"
_MISTAKES = (
    one_way(
        "unweighted-error",
        "Counted the wrong records",
        "Gave the share of records that are wrong as ε, where their weights differ.",
        ERROR,
        lambda w, at: w.ratio(sum(at.wrong), len(at.wrong)) if len(set(at.weights)) > 1 else None,
        "You gave the share of the records that are wrong",
        "Did you give the share of the records that are wrong",
        "Add up the weights of the wrong records",
        headline=True,
    ),
    Mistake(
        "flipped-sign",
        "Flipped the sign of α",
        "Turned the odds in α upside down, or lowered the weights of the wrong records.",
        (
            Variant(
                COEFFICIENT,
                lambda w, at: _alpha(w, at.halved, upside_down=True),
                "You turned the odds upside down",
                "Did you turn the odds upside down",
                "A tree that beats chance has a positive α",
                "alpha",
            ),
            Variant(
                SIGN,
                lambda w, sign: -sign,
                "You lowered the weights of the wrong records",
                "Did you lower the weights of the wrong records",
                _RAISE_THE_WRONG,
                "weights",
            ),
        ),
    ),
    one_way(
        "other-alpha",
        "Used the other book's α",
        "Put in or left out the half in α, against the question's convention.",
        COEFFICIENT,
        lambda w, at: _alpha(w, not at.halved),
        "You used the other convention for the half in α",
        "Did you use the other convention for the half in α",
        "Follow the formula that the question gives",
    ),
    one_way(
        "not-normalised",
        "Didn't normalise the weights",
        "Left the new weights as they came, without dividing by their total.",
        NORMALISE,
        lambda w, at: at[0],
        "You didn't divide by the total of the new weights",
        "Did you forget to divide by the total of the new weights",
        "The weights must add up to 1",
    ),
)


class AdaBoostProblem(Drawable, frozen=True, kw_only=True, tag="adaboost"):
    # In proportion: they are divided by their total.
    weights: Annotated[tuple[_Weight, ...], Meta(min_length=2, max_length=_MOST_RECORDS)]
    wrong: tuple[Size, ...]  # the records that the tree misclassifies
    form: str | None = None
    opening: str = ""

    topic: ClassVar[str] = "A round of AdaBoost"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = _MISTAKES
    forms: ClassVar[tuple[str, ...]] = ("esl",)
    given_keys: ClassVar[tuple[str, ...]] = ("weights", "records", "wrong", "form")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        keys = dict(keys)
        if "records" in keys:  # of equal weight
            many = convert(keys.pop("records"), Annotated[int, Meta(ge=2, le=_MOST_RECORDS)])
            if len(convert(keys.setdefault("weights", [1] * many), list)) != many:
                raise InputError("Give a weight for each of the records.")
        return super().given(keys)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        records = _RECORDS[recipe.difficulty]
        total, least = (100, 4) if recipe.difficulty else (20, 1)
        parts = partition(rng, total, records, least)
        # One of the first two records is wrong and one right, so only their weights are asked.
        wrong = (
            rng.randint(1, 2),
            *sorted(rng.sample(range(3, records + 1), 1 + recipe.difficulty // 2)),
        )
        problem = cls(
            weights=parts,
            wrong=wrong,
            form=recipe.form,
            opening=recipe.setting(rng).tell(rng, 2, alone=False).opening,
        )
        useful = 0.1 <= problem._round.share(True) <= 0.45
        return problem if useful and lies_apart(Solution(problem), precision) else None

    def validate(self) -> None:
        wrong, records = set(self.wrong), set(range(1, len(self.weights) + 1))
        if not wrong or not wrong < records or len(wrong) < len(self.wrong):
            raise InputError("wrong must number some of the records, but not all, each once.")
        if self.form not in (None, *self.forms):
            raise InputError(f"An adaboost problem has no form {self.form!r}.")

    @property
    def _round(self) -> Round:
        weights = list(map(exact, self.weights))
        wrong = [number in self.wrong for number in range(1, len(weights) + 1)]
        return Round([weight / sum(weights) for weight in weights], wrong, self.form is None)

    def twin(self) -> Hashable:
        at = self._round
        return at.share(True), *sorted(zip(at.wrong[:2], at.weights[:2], strict=True))

    def sole_step(self) -> str:
        return "w1"

    def steps(self) -> list[Step]:
        at = self._round

        def raised(w: Work, share: Fraction, wrong: bool) -> Number:
            if not (wrong or at.halved):
                return at.weight(w, share)
            sign = w.apply(SIGN, lambda w, sign: sign, 1 if wrong else -1)
            factor = w.call(EXP, w["alpha"] if sign > 0 else -w["alpha"])
            return w.noted(at.weight(w, share) * factor, "weight")

        def total(w: Work) -> Number:
            return w.noted(
                raised(w, at.share(True), True) + raised(w, at.share(False), False), "total"
            )

        def weight(number: int) -> Step:
            share, wrong = at.weights[number - 1], at.wrong[number - 1]
            first = at.wrong.index(wrong) == number - 1
            return Step(
                f"w{number}",
                f"New weight of record {number}",
                Quantity(0, 1),
                lambda w: w.apply(
                    NORMALISE, lambda w, at: at[0] / at[1], (raised(w, share, wrong), w["total"])
                ),
                "final" if first else "all",
                "The new weights",
                "wrong" if wrong else "right",
                apart=first,
            )

        def error(w: Work) -> Number:
            return w.apply(ERROR, _error, at)

        def alpha(w: Work) -> Number:
            return w.apply(COEFFICIENT, lambda w, at: _alpha(w, at.halved), at)

        a_total, an_alpha = Quantity(0, 2, as_fraction=False), Quantity(-10, 10)
        return [
            Step("error", "Weighted error ε", Quantity(0, 1), error, "key", apart=True),
            Step("alpha", "Coefficient α of the tree", an_alpha, alpha, "final", apart=True),
            Step("total", "Total before normalising", a_total, total, "all", "The new weights"),
            *map(weight, range(1, len(self.weights) + 1)),
        ]

    def statement(self) -> list[Block]:
        at = self._round
        weights = (short_decimal(w) if 10_000 % w.denominator == 0 else str(w) for w in at.weights)
        missed = f"record{'s' * (len(self.wrong) > 1)} {listed(sorted(self.wrong))}"
        return [
            f"{self.opening} In a round of AdaBoost the records have these weights, and the new "
            f"tree misclassifies {missed}.".strip(),
            across("Record", ("Weight", *weights)),
        ]

    def task(self) -> str:
        return "Find the tree's coefficient α, and the records' new weights."

    def conventions(self) -> list[str]:
        half, which = (
            ("½ ", "every weight is") if self.form is None else ("", "only wrong records are")
        )
        return [
            f"With ε the tree's error, α = {half}ln((1 − ε)/ε), and {which} updated. The new "
            "weights are scaled to add up to 1."
        ]

    def formulas(self) -> list[str]:
        right = ", and a right record's by exp(−α)" if self.form is None else ""
        return [
            "ε is the total weight of the wrong records. A wrong record's weight is multiplied by "
            f"exp(α){right}. Then all are divided by their total."
        ]
