"""A missing count: the two ways to recover it, and their mistakes."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import sub

from msgspec import Struct

from generator.engine.precision import rounded, same, short_decimal
from generator.engine.steps import Number, Role, Work, one_way
from generator.errors import InputError
from generator.text.wording import listed
from generator.trees.criterion import Criterion, rough_impurity
from generator.trees.nodes import Tally


class Gap(Struct, frozen=True):
    """A missing count, with its class's total and that class's counts in the other children."""

    total: int
    others: Sequence[int]
    records: int


class Clue(Struct, frozen=True):
    """A two-class child with one count missing and its impurity given."""

    criterion: Criterion
    impurity: float
    other: int
    larger: bool  # whether the missing class is the larger one


SUBTRACT: Role[Gap] = Role("subtract")
INVERT: Role[Clue] = Role("invert")


def remainder(w: Work, total: int, others: Sequence[int]) -> Number:
    return reduce(sub, map(w.number, others), w.number(total))


def root(at: Clue, larger: bool) -> int | None:
    """Impurity moves steadily on either side of equal counts, so each has at most one."""
    return next((n for n, impurity in _tried(at, larger) if same(impurity, at.impurity)), None)


def _tried(at: Clue, larger: bool) -> Iterator[tuple[int, float]]:
    for n in range(at.other + 1, 50 * at.other) if larger else range(1, at.other):
        yield n, rough_impurity(at.criterion, Tally((n, at.other)))


def only_count(at: Clue) -> int:
    """The count whose impurity rounds to the one that was printed."""
    places = max(2, len(short_decimal(at.impurity).partition(".")[2]))
    tried = dict(_tried(at, at.larger))
    fits = [n for n, impurity in tried.items() if same(impurity, at.impurity)]
    fits = fits or [n for n in tried if same(rounded(tried[n], places), at.impurity)]
    if len(fits) != 1:
        raise InputError(f"{listed(fits[:5] or ['No count'])} would give that impurity.")
    return fits[0]


GAP_MISTAKES = (
    one_way(
        "wrong-total",
        "Subtracted from the wrong total",
        "Took the known counts from the size of the parent, not from their class's total.",
        SUBTRACT,
        lambda w, at: remainder(w, at.records, at.others),
        "You subtracted from the size of the whole parent",
        "Did you subtract from the size of the whole parent",
        "A class's counts add up to that class's total",
    ),
    one_way(
        "other-root",
        "Took the other solution",
        "Found the other count that gives the same impurity, on the wrong side of the majority.",
        INVERT,
        lambda w, at: root(at, not at.larger),
        "You took the other count that gives this impurity",
        "Did you take the other count that gives this impurity",
        "The question says which class is the larger",
    ),
    one_way(
        "size-for-count",
        "Gave the child's size",
        "Gave the size of the child in place of its missing class count.",
        INVERT,
        lambda w, at: (root(at, at.larger) or 0) + at.other,
        "You gave the size of the whole child",
        "Did you give the size of the whole child",
        "Take away the {at.other} of the other class",
    ),
)
