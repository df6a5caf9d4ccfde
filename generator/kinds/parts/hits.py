"""A tree's accuracy from its leaves, and the mistakes in working it."""

from collections.abc import Sequence

from msgspec import Struct

from generator.engine.answers import Quantity
from generator.engine.steps import Number, Role, Step, Work, one_way


class Hits(Struct, frozen=True):
    right: Sequence[int]  # in each leaf, or each class
    sizes: Sequence[int]


ACCURACY: Role[Hits] = Role("accuracy")


def accuracy(w: Work, at: Hits) -> Number:
    return sum(map(w.number, at.right)) / sum(at.sizes)


def accuracy_steps(hits: Hits, note: str = "") -> list[Step]:
    def formula(w: Work) -> Number:
        return w.apply(ACCURACY, accuracy, hits)

    return [
        Step("accuracy", "Accuracy", Quantity(0, 1), formula, "final", note=note, apart=True),
        Step("error", "Error rate", Quantity(0, 1), lambda w: 1 - w["accuracy"], "all"),
    ]


def _unweighted(w: Work, at: Hits) -> Number | None:
    shares = [w.ratio(*pair) for pair in zip(at.right, at.sizes, strict=True) if pair[1]]
    return sum(shares) / len(shares)


ACCURACY_MISTAKES = (
    one_way(
        "unweighted-accuracy",
        "Averaged the accuracies",
        "Took the plain mean of the leaves' or classes' accuracies, though they differ in size.",
        ACCURACY,
        _unweighted,
        "You averaged the accuracies of groups that differ in size",
        "Did you average the accuracies of groups that differ in size",
        "Count all the records that are right, and divide by all the records",
        headline=True,
    ),
    one_way(
        "error-for-accuracy",
        "Gave the error rate",
        "Gave the share of records that are misclassified as the accuracy.",
        ACCURACY,
        lambda w, at: 1 - accuracy(w, at),
        "You gave the error rate",
        "Did you give the error rate",
        "The accuracy is the share that are classified rightly",
    ),
)
