"""Answer types. Each owns what counts as the same answer, and what is impossible."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import ClassVar

from msgspec import Struct

from generator.engine.precision import DUST, same, short_decimal
from generator.text.wording import listed

Names = frozenset[str]
type Value = float | Names


class Quantity(Struct, frozen=True, gc=False):
    """A real number in a range, compared within the tolerance."""

    low: float = -math.inf
    high: float = math.inf
    # Two equal numbers subtract to 0 whatever they are, so a gain of 0 shows no working.
    carries_zero: bool = True
    # Values that come from decimal data read better as decimals than as fractions.
    as_fraction: bool = True

    decides: ClassVar[bool] = False

    @property
    def scale(self) -> float:
        """How large a value can be, as far as the range tells, and at least 1."""
        return max(1, self.high, -self.low) if self.high - self.low < math.inf else 1

    def possible(self, value: float) -> bool:
        return self.low - DUST <= value <= self.high + DUST


class _Discrete(Struct, frozen=True, gc=False):
    """An answer that is right or not, with no tolerance. Its `alternatives` can be listed."""

    decides: ClassVar[bool] = True  # it is a choice, which later steps follow
    scale: ClassVar[float] = 1


class Count(_Discrete, frozen=True, gc=False):
    """A whole number."""

    low: int = 0
    high: float = math.inf

    decides: ClassVar[bool] = False

    def possible(self, value: float) -> bool:
        return value == int(value) and self.low <= value <= self.high

    def agree(self, said: float, value: float) -> bool:
        return same(said, value)

    def alternatives(self, key: float) -> list[float]:
        return list(filter(self.possible, range(int(key) - 6, int(key) + 7)))

    def show(self, value: float) -> str:
        return short_decimal(value)


class Cut(_Discrete, frozen=True, gc=False):
    """A threshold t for "x < t". Any cut between the same two neighbours is the same answer."""

    values: tuple[float, ...]  # distinct, ascending
    names: tuple[str, ...] = ()  # what the question calls the cuts, if anything

    def _left_of(self, cut: float) -> int:
        return bisect_left(self.values, float(cut))

    def possible(self, value: float) -> bool:
        return 0 < self._left_of(value) < len(self.values)

    def agree(self, said: float, value: float) -> bool:
        return self._left_of(said) == self._left_of(value)

    def alternatives(self, key: float) -> list[float]:
        return [(below + above) / 2 for below, above in pairwise(self.values)]

    def show(self, value: float) -> str:
        return short_decimal(value)


class Members(_Discrete, frozen=True, gc=False):
    """An answer made of some of these names."""

    names: tuple[str, ...]
    # Other words that a student may use, as (words, name): "Region" for split A.
    aliases: tuple[tuple[str, str], ...] = ()

    def possible(self, value: Names) -> bool:
        return bool(value) and value <= set(self.names)

    def agree(self, said: Names, value: Names) -> bool:
        return said == value

    def _groups(self, sizes: Iterable[int]) -> list[Names]:
        return [frozenset(group) for size in sizes for group in combinations(self.names, size)]

    def alternatives(self, key: Names) -> list[Names]:
        raise NotImplementedError

    def ordered(self, value: Names) -> list[str]:
        return [name for name in self.names if name in value]

    def show(self, value: Names) -> str:
        return listed(self.ordered(value) or ["none"])


class Choice(Members, frozen=True, gc=False):
    """One of the names. Its value holds every tied winner."""

    may_tie: bool = False  # then every pair is an alternative, so that a tie doesn't stand out

    def alternatives(self, key: Names) -> list[Names]:
        return list(dict.fromkeys([*self._groups((1, 2) if self.may_tie else (1,)), key]))


class Side(Members, frozen=True, gc=False):
    """A set of values that parts from the rest. Either side names the same split."""

    def possible(self, value: Names) -> bool:
        return bool(value) and value < set(self.names)

    def agree(self, said: Names, value: Names) -> bool:
        return value in (said, set(self.names) - said)

    def alternatives(self, key: Names) -> list[Names]:
        return [side for side in self._groups(range(len(self.names))) if self.names[0] in side]


class Subset(Members, frozen=True, gc=False):
    """Any of the names, or none of them: "I and III"."""

    def possible(self, value: Names) -> bool:
        return value <= set(self.names)

    def alternatives(self, key: Names) -> list[Names]:
        return self._groups(range(len(self.names) + 1))

    def show(self, value: Names) -> str:
        return super().show(value) + " only" * (0 < len(value) < len(self.names))


class Prose(Members, frozen=True, gc=False):
    """An answer in words. It has no key to choose, so a person marks it."""

    names: tuple[str, ...] = ()
    lines: int = 1

    def show(self, value: Names) -> str:
        return "marked by hand"


type Answer = Quantity | Count | Cut | Members
