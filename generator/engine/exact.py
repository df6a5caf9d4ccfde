"""Exact arithmetic, by sympy. Import this late: sympy is most of the start-up time."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

import sympy

from generator.engine.answers import Names
from generator.engine.arithmetic import Steps, Work
from generator.engine.steps import Number

# sympy's ground type for rationals is several times faster than `sympy.Rational`.
_Rational = sympy.QQ.dtype
_NEAR = 1e-9


@lru_cache(maxsize=8192)
def _log(value: Number, base: str) -> Number:
    """A logarithm as a sum over primes, so that equal values come out in the same form."""
    unit = 1 if base == "e" else sympy.log(int(base))
    powers = sympy.factorrat(sympy.sympify(value, strict=True))
    return sympy.Add(*(power * sympy.log(prime) / unit for prime, power in powers.items()))


class Exact(Work):
    def __init__(self, steps: Steps, *, logarithms: bool) -> None:
        super().__init__(steps)
        # Sums of logarithms are slow to compare, so floats rule out all but a near tie.
        self.floats = Work(steps) if logarithms else None

    def ratio(self, top: Number, bottom: Number) -> Number:
        if isinstance(top, int) and isinstance(bottom, int):
            return _Rational(top, bottom)
        return top / bottom

    def number(self, value: int | Fraction) -> Number:
        return _Rational(value.numerator, value.denominator)

    def log(self, value: Number, base: str) -> Number:
        return _log(value, base)

    def best(self, scores: Mapping[str, str], *, smallest: bool = False) -> Names:
        pick = min if smallest else max
        if self.floats is not None:
            sizes = {name: self.floats[step] for name, step in scores.items()}
            lead = pick(sizes.values())
            scores = {name: scores[name] for name in sizes if abs(sizes[name] - lead) < _NEAR}
            if len(scores) == 1:
                return frozenset(scores)
        values = {name: self[step] for name, step in scores.items()}
        top = pick(values.values(), key=_size)
        return frozenset(name for name, value in values.items() if _equal(value, top))


def _size(value: Number) -> Number:
    return value.evalf(50) if isinstance(value, sympy.Expr) else value


def _equal(a: Number, b: Number) -> bool:
    return bool(a == b) or rational(a - b) == 0


def rational(value: Number) -> Fraction | None:
    """The value as a fraction, or None if it is irrational."""
    if isinstance(value, sympy.Expr):
        if any(factor.is_Add for part in value.args for factor in (part, *part.args)):
            value = sympy.cancel(value)  # a ratio of logarithms may be a plain number
        if not value.is_Rational:
            return None
    return Fraction(int(value.numerator), int(value.denominator))
