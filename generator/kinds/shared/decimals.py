"""Numbers as a question prints them. They are stored as floats, and mean their decimal digits."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from generator.engine.answers import Choice, Quantity
from generator.engine.precision import short_decimal
from generator.engine.steps import Number, Work

Signed = Annotated[float, Meta(ge=-1e9, le=1e9)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Size = Annotated[int, Meta(ge=1, le=10**9)]
Name = Annotated[str, Meta(min_length=1, max_length=40)]


def exact(number: float) -> Fraction:
    return Fraction(repr(number))


def printed(value: float | str) -> str:
    return value if isinstance(value, str) else short_decimal(exact(value))


def worked(w: Work, number: float) -> Number:
    return w.number(exact(number))


def mean_of(w: Work, numbers: Iterable[float]) -> Number:
    values = [worked(w, number) for number in numbers]
    return sum(values) / len(values) if values[1:] else values[0]


def among_outcomes(outcomes: Sequence[float | str]) -> Quantity | Choice:
    """What a prediction from these can be. They are all numbers, or all classes."""
    if numbers := [each for each in outcomes if not isinstance(each, str)]:
        return Quantity(min(numbers), max(numbers), as_fraction=False)
    return Choice(tuple(dict.fromkeys(map(str, outcomes))))
