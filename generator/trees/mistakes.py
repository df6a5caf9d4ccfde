"""The mistakes of working a split that don't depend on the criterion."""

from generator.engine.arithmetic import Work
from generator.engine.steps import Mistake, Number, Variant
from generator.trees.roles import (
    CHOOSE,
    COMBINE,
    GAIN,
    PROPORTIONS,
    WEIGHT,
    Ranking,
    plain_average,
    plain_sum,
    proportions,
)

_WEIGHT_THEM = "The children hold {at.holdings}, so weight them"
_OWN_SHARE = "This child holds {at.size} of the {at.total} records, and that share is its weight"
_OWN_SIZE = "Divide a child's counts by its own size, {at.size}"
_SUBTRACT = "The gain is the parent's impurity minus the impurity after the split"


def _purest_child(w: Work, at: Ranking) -> Number | None:
    if not at.children:
        return None
    purest = {name: min(steps, key=w.size_of) for name, steps in at.children.items()}
    return w.best(purest, smallest=True)


UNWEIGHTED_AVERAGE = Mistake(
    "unweighted-average",
    "Averaged without weights",
    "Took the plain mean of the children's impurities, though the children differ in size.",
    (
        Variant(COMBINE, plain_average, "averaged|average the {at.many} impurities", _WEIGHT_THEM),
        Variant(
            WEIGHT,
            lambda w, at: w.ratio(1, len(at.sizes)),
            "gave|give every child the same weight",
            _OWN_SHARE,
        ),
    ),
    headline=True,
)

# It changes the arithmetic and no role, so it has no variant; its verdict is `imprecise`.
EARLY_ROUNDING = Mistake(
    "early-rounding",
    "Rounded too early",
    "Rounded, or cut, each impurity and each weighted term to two places on the way.",
)

GAIN_MISTAKES = (
    Mistake(
        "impurity-as-gain",
        "Stopped before subtracting",
        "Gave the impurity after the split as the gain.",
        (
            Variant(
                GAIN,
                lambda w, at: at.after,
                "gave|give the impurity after the split as the gain",
                _SUBTRACT,
            ),
        ),
    ),
    Mistake(
        "reversed-gain",
        "Subtracted backwards",
        "Took the parent's impurity from the impurity after the split.",
        (
            Variant(
                GAIN, lambda w, at: at.after - at.parent, "subtracted|subtract backwards", _SUBTRACT
            ),
        ),
    ),
    Mistake(
        "smallest-gain",
        "Chose the smallest gain",
        "Chose the candidate with the smallest gain.",
        (
            Variant(
                CHOOSE,
                lambda w, at: w.best(at.scores, smallest=True),
                "chose|choose the smallest gain",
                "The best split has the largest gain",
            ),
        ),
    ),
)

SPLIT_MISTAKES = (
    UNWEIGHTED_AVERAGE,
    Mistake(
        "unweighted-sum",
        "Added without weights",
        "Added the children's impurities, with no weights.",
        (
            Variant(
                COMBINE,
                plain_sum,
                "added|add the {at.many} impurities without weights",
                _WEIGHT_THEM,
            ),
        ),
    ),
    Mistake(
        "swapped-weights",
        "Swapped the weights",
        "Gave each of two children the other's weight.",
        (
            Variant(
                WEIGHT,
                lambda w, at: (
                    w.ratio(at.sizes[1 - at.index], at.total) if len(at.sizes) == 2 else None
                ),
                "gave|give each child the other's weight",
                _OWN_SHARE,
            ),
        ),
    ),
    Mistake(
        "parent-proportions",
        "Used the parent's proportions",
        "Worked each child's impurity from the parent's class proportions, so the gain is 0.",
        (
            Variant(
                PROPORTIONS,
                lambda w, at: proportions(w, at.parent),
                "used|use the parent's class proportions for a child",
                "A child has proportions of its own",
            ),
        ),
    ),
    Mistake(
        "wrong-denominator",
        "Divided by the wrong total",
        "Divided a child's counts by the parent's size, or by each class's total.",
        (
            Variant(
                PROPORTIONS,
                lambda w, at: [w.ratio(count, sum(at.parent)) for count in at.counts],
                "divided|divide a child's counts by the size of the parent",
                _OWN_SIZE,
            ),
            Variant(
                PROPORTIONS,
                lambda w, at: [
                    w.ratio(count, total)
                    for count, total in zip(at.counts, at.parent, strict=True)
                    if total
                ],
                "divided|divide a child's counts by the class totals",
                _OWN_SIZE,
            ),
        ),
    ),
    *GAIN_MISTAKES,
    Mistake(
        "purest-child",
        "Chose by the purest child",
        "Chose the candidate with the purest single child.",
        (
            Variant(
                CHOOSE,
                _purest_child,
                "chose|choose the split with the purest single child",
                "One pure child may hold few records, so compare whole splits",
            ),
        ),
    ),
)


def over_known_total(records: int) -> Variant:
    """After a miscount it is as sound to weight by the stated total as by one's own."""
    return Variant(WEIGHT, lambda w, at: w.ratio(at.size, records), "", "")
