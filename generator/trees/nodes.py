"""What a criterion is given: a node's class counts, or its numeric outcomes."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from generator.engine.steps import Number
from generator.text.wording import bracketed

type Counts = tuple[int, ...]
type Split = tuple[Counts, ...]


class Tally(Struct, frozen=True, gc=False):
    counts: tuple[Number, ...]
    parent: tuple[Number, ...] = ()  # its counts, if this is a child
    given: tuple[Number, ...] = ()  # its proportions, if they aren't to be worked from the counts

    @property
    def size(self) -> Number:
        return sum(self.counts)

    def note(self, name: str = "") -> str:
        return f"{name} {bracketed(self.counts)}".lstrip()


class Outcomes(Struct, frozen=True):
    size: int
    total: Fraction
    squares: Fraction
    values: tuple[Fraction, ...] = ()  # left out where there are many
    bounds: tuple[float, float] = (0, 0)
    parent: Outcomes | None = None
    mean: Number = None  # as it was worked in an earlier step

    def note(self, name: str = "") -> str:
        return f"{name}, n = {self.size}" if name else f"n = {self.size}"


def totals(split: Sequence[Sequence[Number]]) -> Counts:
    """The parent's class counts."""
    return tuple(map(sum, zip(*split, strict=True)))


def tallies(split: Sequence[Sequence[Number]]) -> list[Tally]:
    """The children of a split."""
    parent = totals(split)
    return [Tally(tuple(counts), parent) for counts in split]


def majority(counts: Sequence[int]) -> int:
    """The place of the largest class. Of equals, the first."""
    return counts.index(max(counts))
