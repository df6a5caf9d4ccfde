"""Means and residual sums of squares: what a regression tree has for proportions and impurity."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, repeat
from math import lcm
from operator import mul

from msgspec import Struct

from generator.engine.arithmetic import Work
from generator.engine.steps import Mistake, Number, Role, Variant
from generator.trees.mistakes import GAIN_MISTAKES
from generator.trees.roles import COMBINE, IMPURITY, Children, plain_average

# More outcomes than this are worked from their sums, as a person would.
_LISTED = 12
_ADD_THEM = "An RSS is a sum over records, so just add the children's"


class Outcomes(Struct, frozen=True):
    size: int
    total: Fraction
    squares: Fraction
    values: Sequence[Fraction] = ()  # left out where there are many

    @staticmethod
    def of(values: Sequence[Fraction], weights: Sequence[int]) -> "Outcomes":
        # Over a common denominator, since whole numbers add far faster than fractions do.
        scale = lcm(*{value.denominator for value in values})
        whole = [value.numerator * (scale // value.denominator) for value in values]
        size, parts = sum(weights), list(map(mul, whole, weights))
        total, squares = (
            Fraction(sum(parts), scale),
            Fraction(sum(map(mul, parts, whole)), scale**2),
        )
        listed = chain(*map(repeat, values, weights)) if size <= _LISTED else ()
        return Outcomes(size, total, squares, list(listed))


class Spread(Struct, frozen=True):
    outcomes: Outcomes
    mean: Number
    parent: Outcomes | None = None


MEAN: Role[Outcomes] = Role("mean")


def mean(w: Work, at: Outcomes) -> Number:
    if len(at.values) == 1 or not at.size:
        return w.number(at.total)
    return sum(map(w.number, at.values or [at.total])) / at.size


def residual_squares(w: Work, at: Spread) -> Number:
    outcomes = at.outcomes
    if outcomes.values:
        return sum([(w.number(y) - at.mean) ** 2 for y in outcomes.values])
    if not outcomes.size:
        return w.number(0)
    return w.number(outcomes.squares) - w.number(outcomes.total) ** 2 / outcomes.size


def _median(w: Work, at: Outcomes) -> Number | None:
    middle = sorted(at.values)[(at.size - 1) // 2 : at.size // 2 + 1]
    return mean(w, Outcomes.of(middle, [1] * len(middle))) if middle else None


def _about_parent(w: Work, at: Spread) -> Number | None:
    if at.parent is None or not at.outcomes.values:
        return None
    return residual_squares(w, Spread(at.outcomes, w.number(at.parent.total / at.parent.size)))


def _weighted(w: Work, at: Children) -> Number:
    total = sum(at.sizes)
    return sum([w.ratio(n, total) * rss for n, rss in zip(at.sizes, at.impurities, strict=True)])


MEDIAN_FOR_MEAN = Mistake(
    "median-for-mean",
    "Took the median",
    "Predicted a leaf's median in place of its mean.",
    (Variant(MEAN, _median, "took|take the median", "A leaf predicts its mean"),),
)

RSS_MISTAKES = (
    Mistake(
        "mse-for-rss",
        "Divided the RSS by the size",
        "Gave each node's mean squared error as its RSS, and added those without weights.",
        (
            Variant(
                IMPURITY,
                lambda w, at: residual_squares(w, at) / at.outcomes.size,
                "divided|divide the squared residuals by their number",
                "The RSS is their plain sum",
            ),
        ),
        headline=True,
    ),
    Mistake(
        "averaged-rss",
        "Averaged the children's RSS",
        "Averaged the children's RSS, with or without weights, where it should be added.",
        (
            Variant(COMBINE, plain_average, "averaged|average the children's RSS", _ADD_THEM),
            Variant(COMBINE, _weighted, "weighted|weight the children's RSS by size", _ADD_THEM),
        ),
    ),
    Mistake(
        "parent-mean",
        "Used the parent's mean",
        "Measured a child's residuals from the parent's mean, so the RSS doesn't fall.",
        (
            Variant(
                IMPURITY,
                _about_parent,
                "measured|measure a child's residuals from the parent's mean",
                "Each child has a mean of its own",
            ),
        ),
    ),
    MEDIAN_FOR_MEAN,
    *GAIN_MISTAKES,
)
