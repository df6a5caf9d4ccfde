"""Estimates of the error that some leaves will make, and their mistakes."""

from msgspec import Struct

from generator.engine.functions import SQRT
from generator.engine.steps import Number, Role, Work, one_way
from generator.trees.nodes import Counts, Split, majority
from generator.trees.roles import WEIGH, plain_average


class Judged(Struct, frozen=True):
    """Leaves, by the counts that label them and those that they are scored on."""

    labelled: Split
    scored: Split

    def errors(self, labels: Split) -> list[int]:
        pairs = zip(labels, self.scored, strict=True)
        return [sum(counts) - counts[majority(label)] for label, counts in pairs]


ERRORS: Role[Judged] = Role("errors")
CHARGED: Role[int] = Role("charged")  # for so many leaves


def errors_by(w: Work, at: Judged, labels: Split) -> Number:
    return sum(map(w.number, at.errors(labels)))


def upper_bound(w: Work, counts: Counts, z: Number) -> Number:
    """C4.5's bound on a leaf's error rate."""
    size = sum(counts)
    f = w.ratio(size - max(counts), size)

    def term(value: Number, what: str = "term") -> Number:
        return w.noted(value, what, minor=True)

    # The root magnifies the rounding of the small terms under it.
    under = "term under the root"
    root = w.call(SQRT, term(f * (1 - f) / size, under) + term(z**2 / (4 * size**2), under))
    top = f + term(z**2 / (2 * size)) + term(z * root)
    return w.noted(top / (1 + term(z**2 / size)), "bound")


_EACH_LEAF = "The penalty is charged once for each leaf"
ESTIMATE_MISTAKES = (
    one_way(
        "charged-every-node",
        "Charged for every node",
        "Added the penalty for the node that is split, as well as for its leaves.",
        CHARGED,
        lambda w, leaves: leaves + 1 if leaves > 1 else None,
        "You charged for the node above the leaves too",
        "Did you charge for the node above the leaves too",
        _EACH_LEAF,
        headline=True,
    ),
    one_way(
        "charged-once",
        "Charged the penalty only once",
        "Added one penalty for a whole split, and not one for each leaf.",
        CHARGED,
        lambda w, leaves: 1 if leaves > 1 else None,
        "You charged the penalty only once",
        "Did you charge the penalty only once",
        _EACH_LEAF,
    ),
    one_way(
        "optimistic-error",
        "Gave the optimistic error",
        "Gave the training error rate, with no penalty for the leaves.",
        CHARGED,
        lambda w, leaves: 0,
        "You gave the training error rate",
        "Did you give the training error rate",
        _EACH_LEAF,
    ),
    one_way(
        "relabelled-leaves",
        "Relabelled the leaves",
        "Let each leaf predict the majority of the validation records, not of the training ones.",
        ERRORS,
        lambda w, at: (
            errors_by(w, at, at.scored) if at.errors(at.scored) != at.errors(at.labelled) else None
        ),
        "You let the validation records choose each leaf's class",
        "Did you let the validation records choose each leaf's class",
        "A leaf keeps the class that it learnt in training",
        headline=True,
    ),
    one_way(
        "unweighted-bounds",
        "Averaged the bounds without weights",
        "Took the plain mean of the leaves' bounds, though the leaves differ in size.",
        WEIGH,
        plain_average,
        "You averaged the {at.many} bounds",
        "Did you average the {at.many} bounds",
        "The leaves hold {at.holdings}, so weight them",
        headline=True,
    ),
)
