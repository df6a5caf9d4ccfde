"""Boosting with shrinkage: its formulas and its mistakes."""

from collections.abc import Sequence

from msgspec import Struct

from generator.engine.steps import Mistake, Number, Role, Variant, Work, one_way


class Boosted(Struct, frozen=True):
    """What a record has gathered from the trees so far."""

    start: Number  # None for 0
    rate: Number
    leaves: Sequence[Number]

    def after(self, rise: Number) -> Number:
        return rise if self.start is None else self.start + rise

    @property
    def total(self) -> Number:
        return sum(self.leaves)


class Residual(Struct, frozen=True):
    before: Number
    rate: Number
    leaf: Number


PREDICT: Role[Boosted] = Role("predict")
UPDATE: Role[Residual] = Role("update")


def boosted(w: Work, at: Boosted) -> Number:
    return at.after(at.rate * at.total)


def updated(w: Work, at: Residual) -> Number:
    return w.noted(at.before - at.rate * at.leaf, "residual")


_SHRINK = "Multiply each tree's leaf by λ"
_ADD = "Boosted trees are added, each times λ"
SHRINKAGE_MISTAKES = (
    Mistake(
        "no-shrinkage",
        "Left out λ",
        "Added or subtracted the trees' leaves in full, without the shrinkage.",
        (
            Variant(
                PREDICT,
                lambda w, at: at.after(at.total),
                "You added the leaves without shrinking them",
                "Did you add the leaves without shrinking them",
                _SHRINK,
                "prediction",
            ),
            Variant(
                UPDATE,
                lambda w, at: at.before - at.leaf,
                "You took the whole leaf from the residual",
                "Did you take the whole leaf from the residual",
                _SHRINK,
                "residual",
            ),
        ),
        headline=True,
    ),
    Mistake(
        "averaged-trees",
        "Averaged the boosted trees",
        "Averaged the trees' leaves, as in bagging, where boosting adds them.",
        (
            Variant(
                PREDICT,
                lambda w, at: at.after(at.total / len(at.leaves)),
                "You averaged the leaves",
                "Did you average the leaves",
                _ADD,
                "plain",
            ),
            Variant(
                PREDICT,
                lambda w, at: at.after(at.rate * at.total / len(at.leaves)),
                "You averaged the shrunken leaves",
                "Did you average the shrunken leaves",
                _ADD,
                "shrunken",
            ),
        ),
    ),
    one_way(
        "no-start",
        "Left out the starting value",
        "Added up the shrunken trees, but not the value that the model starts from.",
        PREDICT,
        lambda w, at: None if at.start is None else at.rate * at.total,
        "You left out the starting value",
        "Did you leave out the starting value",
        "The trees are added to the starting value",
    ),
    one_way(
        "refitted-outcomes",
        "Didn't update the residuals",
        "Fitted a later tree to the same values as the first, not to the new residuals.",
        UPDATE,
        lambda w, at: at.before,
        "You fitted this tree to the same values as the last",
        "Did you fit this tree to the same values as the last",
        "Each tree is fitted to what the trees before it leave over",
    ),
)
