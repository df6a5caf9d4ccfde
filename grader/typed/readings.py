"""What a typed answer can turn out to be."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal

from msgspec import Struct

LONGEST_ANSWER = 400


class Unreadable(Exception):
    """Not one number or choice. The message tells the student why."""


class Figure(Struct, frozen=True, gc=False):
    """A number that a student gave."""

    value: Fraction | float  # a float only where a logarithm or a root was typed
    shape: Literal["decimal", "fraction", "working"] = "decimal"
    exact: bool = False  # a fraction of whole numbers claims to be exact
    lowest: bool = False  # a whole number, or a fraction in lowest terms
    restated: Fraction | float | None = None  # where a chain ends, if rounder than `value`
    parts: tuple[float, ...] = ()  # the value of each piece of its working

    @property
    def places(self) -> int | None:
        """Decimal places without trailing zeros, or None if the decimal runs on."""
        if isinstance(self.value, float):
            return None
        return _places(self.value.denominator)


@lru_cache(maxsize=4096)
def _places(denominator: int) -> int | None:
    return next((n for n in range(13) if 10**n % denominator == 0), None)
