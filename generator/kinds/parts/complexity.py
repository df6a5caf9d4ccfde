"""The formulas behind rpart's complexity table, and their mistakes."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from generator.engine.answers import Names
from generator.engine.steps import Number, Role, Work, one_way
from generator.trees.criteria import criteria_named
from generator.trees.nodes import Split, Tally, totals
from generator.trees.search import impurity_after


class Fall(Struct, frozen=True):
    """The relative errors of two neighbouring rows, and the splits between them."""

    before: Fraction
    after: Fraction
    splits: int


class ErrorColumns(Struct, frozen=True):
    xerror: Sequence[float]
    rel_error: Sequence[float]


FIRST_SPLIT: Role[Split] = Role("first-split")
FALL: Role[Fall] = Role("fall")
LEAST_ROW: Role[ErrorColumns] = Role("least-row", regroups=True)
ONE_SE: Role[ErrorColumns] = Role("one-se", regroups=True)
RESCALE: Role[tuple[Number, Number]] = Role("rescale")  # a relative error, and the root's rate


def first_cp(w: Work, split: Split) -> Number:
    root, *children = (w.number(sum(node) - max(node)) for node in (totals(split), *split))
    return (root - sum(children[1:], children[0])) / root


def _gini_ratio(w: Work, split: Split) -> Number:
    (gini,) = criteria_named("gini")
    parent = gini.impurity(w, Tally(totals(split)))
    return 1 - impurity_after(gini, list(map(Tally, split)), w) / parent


def fall_per_split(w: Work, at: Fall) -> Number:
    fall = w.number(at.before) - w.number(at.after)
    return fall / at.splits if at.splits > 1 else fall


def _first_least(column: Sequence[float]) -> Names | None:
    return frozenset({str(column.index(min(column)) + 1)}) if column else None


def least_row(w: Work, at: ErrorColumns) -> Number:
    return _first_least(at.xerror)


COMPLEXITY_MISTAKES = (
    one_way(
        "gini-for-cp",
        "Worked cp from the Gini index",
        "Gave the Gini gain over the root's Gini as cp, which rpart works from errors.",
        FIRST_SPLIT,
        _gini_ratio,
        "You worked from the Gini index",
        "Did you work from the Gini index",
        "rpart splits by Gini, but its cp counts misclassified records",
        headline=True,
    ),
    one_way(
        "cp-not-per-split",
        "Didn't divide by the splits",
        "Gave the whole fall in relative error as cp, though several splits make it.",
        FALL,
        lambda w, at: w.number(at.before) - w.number(at.after) if at.splits > 1 else None,
        "You gave the whole fall in relative error",
        "Did you give the whole fall in relative error",
        "Divide it by the {at.splits} splits that are added",
    ),
    one_way(
        "training-error-chosen",
        "Chose by the training error",
        "Chose the row with the least rel error, which is always the largest tree.",
        LEAST_ROW,
        lambda w, at: _first_least(at.rel_error),
        "You chose by the column rel error",
        "Did you choose by the column rel error",
        "The cross-validated error is xerror",
    ),
    one_way(
        "least-for-one-se",
        "Took the least error for one SE",
        "Gave the row with the least xerror as the one-standard-error choice.",
        ONE_SE,
        least_row,
        "You took the row with the least xerror",
        "Did you take the row with the least xerror",
        "Take the smallest tree whose xerror is within the limit",
    ),
    one_way(
        "relative-for-rate",
        "Gave a relative error as a rate",
        "Gave xerror as an error rate, without multiplying by the root's.",
        RESCALE,
        lambda w, at: at[0],
        "You gave xerror itself",
        "Did you give xerror itself",
        "Multiply it by the root node error",
    ),
)
