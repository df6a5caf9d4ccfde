"""Rounding, and how near a decimal must be."""

import math
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from generator.errors import InputError

# Covers float error, and is far below any gap between values worked by hand.
DUST = 1e-12
WORKING_PLACES = 4
MOST_PLACES = 10


def same(a: float, b: float) -> bool:
    """Equal, but for float error."""
    return math.isclose(a, b, rel_tol=DUST / 10, abs_tol=DUST / 10)


@lru_cache(maxsize=4096)
def is_fraction(value: float, denominator: int) -> bool:
    """Whether a float is, but for float error, a fraction with at most this denominator."""
    return same(value, float(Fraction(value).limit_denominator(denominator)))


def _units(value: float | Fraction, places: int, *, cut: bool = False) -> int:
    """The value in units of the last place, rounded half away from zero, or cut."""
    if isinstance(value, float):
        size = math.floor(
            abs(value) * (1 + DUST / 100) * 10.0**places + (1e-9 if cut else 0.5 + 1e-9)
        )
        return -size if value < 0 else size
    top, bottom = value.numerator, value.denominator
    size = int((2 * abs(top) * 10**places + (0 if cut else bottom)) // (2 * bottom))
    return -size if top < 0 else size


def rounded(value: float, places: int, *, cut: bool = False) -> float:
    return _units(value, places, cut=cut) / 10.0**places


def decimal(value: float | Fraction, places: int) -> str:
    """Print half up, as people round: 1/32 is 0.0313, where Python's format gives 0.0312."""
    units = _units(value, places)
    digits = str(abs(units)).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"-{text}" if units < 0 else text


def short_decimal(value: float | Fraction, places: int = MOST_PLACES) -> str:
    """A decimal without trailing zeros."""
    return decimal(value, places).rstrip("0").rstrip(".")


def tidy(points: float) -> float:
    """Points as people write them: to two places at most, and whole where they are whole."""
    points = rounded(float(points), 2)
    return int(points) if points == int(points) else points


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
    def margin(self) -> float:
        """How far a matching decimal may lie from its value."""
        margin = 2 / 10.0**self.working_places if self.tolerance is None else self.tolerance
        return margin + 0.5 / 10.0**self.places if self.places < WORKING_PLACES else margin
