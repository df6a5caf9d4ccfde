"""Exact arithmetic, by sympy. Import this late: sympy is most of the start-up time."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

import sympy

from generator.engine.functions import Function
from generator.engine.steps import Number, Step, Variant, Work

# sympy's ground type for rationals is several times faster than `sympy.Rational`.
_Rational = sympy.QQ.dtype
_DIGITS = 50


class Exact(Work):
    """Irrational values are slow to compare, so a `screen` settles all that isn't `near`."""

    abridges = True

    def __init__(
        self, steps: Mapping[str, Step], screen: Work | None = None, near: float = 0
    ) -> None:
        super().__init__(steps)
        self._screen, self._near = screen, near

    @classmethod
    def blank(cls, variant: Variant | None, real: type) -> Work:
        return Exact({})

    def rational(self, step: str) -> Fraction | None:
        return _rational(self[step])

    def approximated(self, step: str) -> Fraction:
        return _approximated(self[step])

    def amount(self, step: str) -> Number:
        return self.rational(step) if self._screen is None else self._screen[step]

    def ratio(self, top: Number, bottom: Number, what: str = "") -> Number:
        if isinstance(top, int) and isinstance(bottom, int):
            return _Rational(top, bottom)
        return top / bottom

    def number(self, value: int | Fraction) -> Number:
        return _Rational(value.numerator, value.denominator)

    def call(self, function: Function, value: Number) -> Number:
        return _called(function, value)

    def best(self, scores: Mapping[str, str], *, smallest: bool = False) -> Number:
        if self._screen is not None:
            rough = {name: self._screen[step] for name, step in scores.items()}
            lead = (min if smallest else max)(rough.values())
            scores = {name: scores[name] for name in rough if abs(rough[name] - lead) < self._near}
            if len(scores) == 1:
                return frozenset(scores)
        return frozenset(leaders({name: self[step] for name, step in scores.items()}, smallest))


@lru_cache(maxsize=8192)
def _called(function: Function, value: Number) -> Number:
    return function.exact(sympy, sympy.sympify(value, strict=True))


def leaders[At](values: Mapping[At, Number], smallest: bool) -> list[At]:
    """Those whose exact value is the largest, or the smallest, in the order given."""
    irrational = any(isinstance(value, sympy.Expr) for value in values.values())
    top = (min if smallest else max)(values.values(), key=_approximated if irrational else None)
    return [name for name, value in values.items() if value == top or _rational(value - top) == 0]


def _approximated(value: Number) -> Fraction:
    """To more digits than any answer has."""
    return Fraction(str(sympy.N(value, _DIGITS)))


def _rational(value: Number) -> Fraction | None:
    """The value as a fraction, or None if it is irrational."""
    if isinstance(value, sympy.Expr):
        if any(factor.is_Add for part in value.args for factor in (part, *part.args)):
            value = sympy.cancel(value)  # a ratio of logarithms may be a plain number
        if not value.is_Rational:
            return None
    return Fraction(int(value.numerator), int(value.denominator))
