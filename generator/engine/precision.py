"""Rounding, and how near a decimal must be."""

import math
from fractions import Fraction
from typing import Any

from msgspec import Struct

from generator.errors import InputError

# Covers float error, and is far below any gap between values worked by hand.
DUST = 1e-12
WORKING_PLACES = 4
MOST_PLACES = 10

type Real = float | Fraction


def same(a: Real, b: Real, within: float = DUST / 10) -> bool:
    """Equal, but for the error of a float."""
    if isinstance(a, float) or isinstance(b, float):
        return math.isclose(a, b, rel_tol=within, abs_tol=DUST / 10)
    return a == b


def ties(a: Real, b: Real) -> bool:
    return same(a, b, 10 * DUST)


def differs(a: Any, b: Any) -> bool:
    """For two values of a step, of any type."""
    return bool(a != b) if isinstance(a, frozenset) else not same(a, b)


def is_fraction(value: float, denominator: int) -> bool:
    """Whether a float is, but for float error, a fraction with at most this denominator."""
    rest, before, bottom = value, 0, 1
    while bottom <= denominator:  # the denominators of its continued fraction
        if same(value, round(value * bottom) / bottom):
            return True
        rest = 1 / (rest % 1 or DUST)
        before, bottom = bottom, int(rest) * bottom + before
    return False


def is_plain(value: float, denominator: int = 30) -> bool:
    """Whether it is so simple a number that many sums by hand come to it."""
    size = abs(value)
    return size < 1000 and is_fraction(size, denominator if size < 10 else 4 if size < 100 else 1)


def _units(value: Real, places: int, *, cut: bool = False) -> int:
    """The value in units of the last place, rounded half away from zero, or cut."""
    if isinstance(value, float):
        size = math.floor(
            abs(value) * (1 + DUST / 100) * 10.0**places + (1e-9 if cut else 0.5 + 1e-9)
        )
        return -size if value < 0 else size
    top, bottom = value.numerator, value.denominator
    size = int((2 * abs(top) * 10**places + (0 if cut else bottom)) // (2 * bottom))
    return -size if top < 0 else size


def rounded(value: Real, places: int, *, cut: bool = False) -> Any:
    """A fraction stays a fraction."""
    units = _units(value, places, cut=cut)
    return units / 10.0**places if isinstance(value, float) else Fraction(units, 10**places)


def decimal(value: Real, places: int) -> str:
    """Print half up, as people round: 1/32 is 0.0313, where Python's format gives 0.0312."""
    units = _units(value, places)
    digits = str(abs(units)).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"-{text}" if units < 0 else text


def short_decimal(value: Real, places: int = MOST_PLACES) -> str:
    """A decimal without trailing zeros."""
    if isinstance(value, float):  # only so many of its digits mean anything
        value = Fraction(f"{value:.15g}")
    return decimal(value, places).rstrip("0").rstrip(".")


def tidy(points: float) -> float:
    """Points as people write them: to two places at most, and whole where they are whole."""
    kept: float = rounded(float(points), 2)
    return int(kept) if kept == int(kept) else kept


class Precision(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The places asked for and the tolerance that marks them."""

    places: int = WORKING_PLACES
    tolerance: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.places, int) or not 2 <= self.places <= MOST_PLACES:
            raise InputError(f"places must be from 2 to {MOST_PLACES}, not {self.places!r}.")
        if self.tolerance is not None and not 0 <= self.tolerance <= 0.01:
            raise InputError(f"tolerance must be from 0 to 0.01, not {self.tolerance}.")

    @property
    def working_places(self) -> int:
        return max(self.places, WORKING_PLACES)

    @property
    def slack(self) -> float:
        """How far apart two honest workings of one value may come out."""
        return max(2 / 10.0**self.working_places, self.tolerance or 0)

    @property
    def margin(self) -> float:
        """How far a matching decimal may lie from its value."""
        margin = 2 / 10.0**self.working_places if self.tolerance is None else self.tolerance
        return margin + 0.5 / 10.0**self.places if self.places < WORKING_PLACES else margin
