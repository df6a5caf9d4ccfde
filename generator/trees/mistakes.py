"""The mistakes of working a split that don't depend on the criterion."""

from generator.engine.steps import Mistake, Number, Variant, Work, one_way
from generator.trees.counting import COUNTING_MISTAKES
from generator.trees.roles import (
    CHOOSE,
    GAIN,
    PROPORTIONS,
    WEIGH,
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
    purest = {name: min(steps, key=w.amount) for name, steps in at.children.items()}
    return w.best(purest, smallest=True)


GAIN_MISTAKES = (
    one_way(
        "impurity-as-gain",
        "Stopped before subtracting",
        "Gave the impurity after the split as the gain.",
        GAIN,
        lambda w, at: at.after,
        "You gave the impurity after the split as the gain",
        "Did you give the impurity after the split as the gain",
        _SUBTRACT,
    ),
    one_way(
        "reversed-gain",
        "Subtracted backwards",
        "Took the parent's impurity from the impurity after the split.",
        GAIN,
        lambda w, at: at.after - at.parent,
        "You subtracted backwards",
        "Did you subtract backwards",
        _SUBTRACT,
    ),
    one_way(
        "smallest-gain",
        "Chose the smallest gain",
        "Chose the candidate with the smallest gain.",
        CHOOSE,
        lambda w, at: w.best(at.scores, smallest=True),
        "You chose the smallest gain",
        "Did you choose the smallest gain",
        "The best split has the largest gain",
    ),
)

# Those of any criterion for classes, however its children combine.
CLASS_MISTAKES = (
    *COUNTING_MISTAKES,
    one_way(
        "parent-proportions",
        "Used the parent's proportions",
        "Worked each child's impurity from the parent's class proportions, so the gain is 0.",
        PROPORTIONS,
        lambda w, at: proportions(w, at.parent),
        "You used the parent's class proportions for a child",
        "Did you use the parent's class proportions for a child",
        "A child has proportions of its own",
    ),
    Mistake(
        "wrong-denominator",
        "Divided by the wrong total",
        "Divided a child's counts by the parent's size, or by each class's total.",
        (
            Variant(
                PROPORTIONS,
                lambda w, at: [w.ratio(count, sum(at.parent)) for count in at.counts],
                "You divided a child's counts by the size of the parent",
                "Did you divide a child's counts by the size of the parent",
                _OWN_SIZE,
                "parent-size",
            ),
            Variant(
                PROPORTIONS,
                lambda w, at: list(
                    map(w.ratio, at.counts, [total or 1 for total in at.parent], strict=True)
                ),
                "You divided a child's counts by the class totals",
                "Did you divide a child's counts by the class totals",
                _OWN_SIZE,
                "class-totals",
            ),
        ),
    ),
    *GAIN_MISTAKES,
    one_way(
        "purest-child",
        "Chose by the purest child",
        "Chose the candidate with the purest single child.",
        CHOOSE,
        _purest_child,
        "You chose the split with the purest single child",
        "Did you choose the split with the purest single child",
        "One pure child may hold few records, so compare whole splits",
    ),
)


SPLIT_MISTAKES = (
    Mistake(
        "unweighted-average",
        "Averaged without weights",
        "Took the plain mean of the children's impurities, though the children differ in size.",
        (
            Variant(
                WEIGH,
                plain_average,
                "You averaged the {at.many} impurities",
                "Did you average the {at.many} impurities",
                _WEIGHT_THEM,
                "children",
            ),
            Variant(
                WEIGHT,
                lambda w, at: w.ratio(1, len(at.sizes), "weight"),
                "You gave every child the same weight",
                "Did you give every child the same weight",
                _OWN_SHARE,
                "weights",
            ),
        ),
        headline=True,
        either_side=True,
    ),
    one_way(
        "unweighted-sum",
        "Added without weights",
        "Added the children's impurities, with no weights.",
        WEIGH,
        plain_sum,
        "You added the {at.many} impurities without weights",
        "Did you add the {at.many} impurities without weights",
        _WEIGHT_THEM,
    ),
    one_way(
        "swapped-weights",
        "Swapped the weights",
        "Gave each of two children the other's weight.",
        WEIGHT,
        lambda w, at: (
            w.ratio(at.total - at.size, at.total, "weight") if len(at.sizes) == 2 else None
        ),
        "You gave each child the other's weight",
        "Did you give each child the other's weight",
        _OWN_SHARE,
    ),
    *CLASS_MISTAKES,
)


def over_known_total(records: int) -> Variant:
    """After a miscount it is as sound to weight by the stated total as by one's own."""
    return Variant(WEIGHT, lambda w, at: w.ratio(at.size, records, "weight"))


def wrong_side(variant: Variant) -> Mistake:
    return Mistake(
        "wrong-side",
        "Put a record on the wrong side",
        "Sent the records at a threshold, or just above it, to the left.",
        (variant,),
    )
