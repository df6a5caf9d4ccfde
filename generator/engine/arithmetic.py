"""The arithmetics in which a formula runs.

A formula is plain Python over a `Work`, so one definition gives its exact value (`exact.py`), a
quick float, what rounding by hand makes of it, and its printed working.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any, Self

from generator.engine.answers import Names
from generator.engine.precision import decimal, rounded, short_decimal
from generator.engine.steps import At, Number, Role, Step, Variant
from generator.engine.terms import Term, term, word

Steps = Mapping[str, Step]
_LOGS: dict[str, Callable[[float], float]] = {"2": math.log2, "e": math.log, "10": math.log10}
_RANKED = 4  # more would not fit on a line
# What a formula may raise on a student's own numbers, such as a child of no records.
UNWORKABLE = (ArithmeticError, ValueError)


def _ties(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-13)


class Work(dict[str, Any]):
    """One pass through the steps, in floats. `work[id]` is a step's value, worked when needed."""

    def __init__(
        self, steps: Steps, variant: Variant | None = None, known: Mapping[str, Any] | None = None
    ) -> None:
        if known:
            self.update(known)
        self.steps = steps
        self.variant = variant
        self.erred_at: object = None  # the record on which the variant first took effect

    def __missing__(self, step: str) -> Any:
        value = self[step] = self.steps[step].formula(self)
        return value

    def apply(self, role: Role[At], rule: Callable[[Work, At], Number], at: At) -> Number:
        """Play a role by its right rule, unless this pass makes a mistake in it."""
        variant = self.variant
        if variant is not None and variant.role is role:
            value = variant.rule(self, at)
            if value is not None:
                if self.erred_at is None:
                    self.erred_at = at
                return value
        return rule(self, at)

    def size_of(self, step: str) -> float:
        """A step's value as a float in any arithmetic, for a formula that must branch on it."""
        return float(self[step])

    def ratio(self, top: Number, bottom: Number) -> Number:
        """One count over another."""
        return top / bottom

    def number(self, value: int | Fraction) -> Number:
        """A figure from the problem's data; it prints as a decimal."""
        return float(value)

    def log(self, value: Number, base: str) -> Number:
        return _LOGS[base](value)

    def largest(self, values: Iterable[Number]) -> Number:
        return max(values)

    def noted(self, value: Number) -> Number:
        """Marks an intermediate that a person writes down, and so may round."""
        return value

    def best(self, scores: Mapping[str, str], *, smallest: bool = False) -> Names | Term:
        """The names with the largest, or smallest, score. `scores` gives each name's step."""
        values = {name: self[step] for name, step in scores.items()}
        top = (min if smallest else max)(values.values())
        return frozenset(name for name, value in values.items() if _ties(value, top))


class Traced(Work):
    """A pass that records, for each step worked, the steps that it read and its roles."""

    def __init__(self, steps: Steps, known: Mapping[str, Any] | None = None) -> None:
        super().__init__(steps, None, known)
        self.inputs: dict[str, list[str]] = {}
        self.roles: dict[str, list[Role[Any]]] = {}
        self._reading: list[str] = []
        self._playing: list[Role[Any]] = []

    def __getitem__(self, step: str) -> Any:
        self._reading.append(step)
        if step not in self:
            outer = self._reading, self._playing
            self._reading = self.inputs[step] = []
            self._playing = self.roles[step] = []
            try:
                self[step] = self.steps[step].formula(self)
            finally:
                self._reading, self._playing = outer
        return self.get(step)

    def apply(self, role: Role[At], rule: Callable[[Work, At], Number], at: At) -> Number:
        self._playing.append(role)
        return rule(self, at)


class Noting(Work):
    """Hand work that rounds, or cuts, each value that it writes down."""

    places = 4
    cut = False

    def to(self, places: int, *, cut: bool = False) -> Self:
        self.places, self.cut = places, cut
        return self

    def noted(self, value: Number) -> Number:
        return rounded(float(value), self.places, cut=self.cut)


class _Rounded(float):
    """A float that rounds after each operation."""

    __slots__ = ("places",)
    places: int

    @staticmethod
    def of(value: float, places: int) -> _Rounded:
        result = _Rounded(rounded(value, places))
        result.places = places
        return result


def _rounding(operation: Callable[..., float]) -> Callable[..., _Rounded]:
    return lambda self, *other: _Rounded.of(operation(self, *other), self.places)


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow", "neg"):
    setattr(_Rounded, f"__{_name}__", _rounding(getattr(float, f"__{_name}__")))


class Rounding(Noting):
    """Hand work that rounds after every operation."""

    def ratio(self, top: Number, bottom: Number) -> Number:
        return _Rounded.of(top / bottom, self.places)

    def number(self, value: int | Fraction) -> Number:
        return self.ratio(value.numerator, value.denominator)

    def log(self, value: Number, base: str) -> Number:
        return _Rounded.of(_LOGS[base](value), self.places)

    def noted(self, value: Number) -> Number:
        return _Rounded.of(float(value), self.places)


class Written(Work):
    """A pass that writes one formula out. Earlier steps appear as `shown` gives them."""

    def __init__(self, values: Work, shown: Callable[[str], Any], places: int) -> None:
        super().__init__(values.steps, values.variant)
        self._values = values
        self._shown = shown
        self._places = places

    def __missing__(self, step: str) -> Any:
        return self._shown(step)

    def size_of(self, step: str) -> float:
        return float(self._values[step])

    def ratio(self, top: Number, bottom: Number) -> Number:
        return Term("/", (term(top), term(bottom)))

    def number(self, value: int | Fraction) -> Number:
        return term(short_decimal(Fraction(value)))

    def log(self, value: Number, base: str) -> Number:
        return Term("log", (value,), base)

    def largest(self, values: Iterable[Number]) -> Number:
        return Term("max", tuple(map(term, values)))

    def best(self, scores: Mapping[str, str], *, smallest: bool = False) -> Names | Term:
        """The leading scores in order, as in 0.1600 (A) > 0.1157 (B)."""
        values = {name: self.size_of(step) for name, step in scores.items()}
        order = sorted(values, key=values.__getitem__, reverse=not smallest)[:_RANKED]
        entries = [
            Term("tagged", (term(decimal(values[name], self._places)), word(name)))
            for name in order
        ]
        chain = entries[0]
        for (ahead, name), entry in zip(pairwise(order), entries[1:], strict=True):
            sign = "=" if _ties(values[ahead], values[name]) else "<" if smallest else ">"
            chain = Term(sign, (chain, entry))
        return chain
