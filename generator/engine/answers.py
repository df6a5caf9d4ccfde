"""Answer types. Each owns what counts as the same answer, and what is impossible."""

import math
from bisect import bisect_left
from typing import ClassVar

from msgspec import Struct

from generator.engine.precision import DUST, same, short_decimal
from generator.text.wording import listed

Names = frozenset[str]
Value = float | Names


class Quantity(Struct, frozen=True, gc=False):
    """A real number in a range, compared within the tolerance."""

    low: float = -math.inf
    high: float = math.inf
    # Two equal numbers subtract to 0 whatever they are, so a gain of 0 shows no working.
    carries_zero: bool = True
    # Values that come from decimal data read better as decimals than as fractions.
    as_fraction: bool = True

    decides: ClassVar[bool] = False

    def possible(self, value: float) -> bool:
        return self.low - DUST <= value <= self.high + DUST


class Count(Struct, frozen=True, gc=False):
    """A whole number, right only when equal."""

    low: int = 0
    high: float = math.inf

    decides: ClassVar[bool] = False

    def possible(self, value: float) -> bool:
        return value == int(value) and self.low <= value <= self.high

    def agree(self, said: float, value: float) -> bool:
        return same(said, value)

    def show(self, value: float) -> str:
        return short_decimal(float(value))


class Cut(Struct, frozen=True, gc=False):
    """A threshold t for "x < t". Any cut between the same two neighbours is the same answer."""

    values: tuple[float, ...]  # distinct, ascending
    names: tuple[str, ...] = ()  # what the question calls the cuts, if anything

    decides: ClassVar[bool] = True

    def _left_of(self, cut: float) -> int:
        return bisect_left(self.values, cut)

    def possible(self, value: float) -> bool:
        return 0 < self._left_of(value) < len(self.values)

    def agree(self, said: float, value: float) -> bool:
        return self._left_of(said) == self._left_of(value)

    def show(self, value: float) -> str:
        return short_decimal(float(value))


class Members(Struct, frozen=True, gc=False):
    """An answer made of named options."""

    options: tuple[str, ...]
    # Other names that a student may use, as (name, option): "Region" for split A.
    aliases: tuple[tuple[str, str], ...] = ()

    decides: ClassVar[bool] = True

    def possible(self, value: Names) -> bool:
        return bool(value) and value <= set(self.options)

    def agree(self, said: Names, value: Names) -> bool:
        return said == value

    def ordered(self, value: Names) -> list[str]:
        return [option for option in self.options if option in value]

    def show(self, value: Names) -> str:
        return listed(self.ordered(value))


class Choice(Members, frozen=True, gc=False):
    """One of the options. Its value holds every tied winner."""


class Side(Members, frozen=True, gc=False):
    """A set of values that parts from the rest. Either side names the same split."""

    def possible(self, value: Names) -> bool:
        return bool(value) and value < set(self.options)

    def agree(self, said: Names, value: Names) -> bool:
        return value in (said, set(self.options) - said)


Answer = Quantity | Count | Cut | Members
