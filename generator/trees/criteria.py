"""The criteria for classes, with their own mistakes. A new one is one more class in `CRITERIA`."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from operator import mul

from msgspec import structs

from generator.engine.answers import Quantity
from generator.engine.steps import Mistake, Number, Role, Step, Variant, Work, one_way
from generator.errors import InputError, unknown
from generator.trees.criterion import Criterion, Place, Summed
from generator.trees.impurities import (
    deviance,
    entropy,
    error_rate,
    gini,
    log_mistakes,
    proportion_for_impurity,
    squares,
    wrong_criterion,
)
from generator.trees.mistakes import CLASS_MISTAKES, SPLIT_MISTAKES
from generator.trees.nodes import Tally
from generator.trees.roles import ADD, plain_average, shares, weighted_by_size
from generator.trees.rss import Rss

LOG_BASES = ("2", "e")


class Gini(Criterion):
    id, noun, title = "gini", "Gini", "the Gini index"
    definition = "The Gini index of a node is 1 minus the sum of its squared class proportions."
    formula = staticmethod(gini)

    def catalogue(self) -> Sequence[Mistake]:
        return (
            *SPLIT_MISTAKES,
            one_way(
                "purity",
                "Forgot the 1 minus",
                "Gave the sum of the squared proportions as the Gini index.",
                self.role,
                lambda w, at: sum(squares(w, at)),
                "You stopped at the sum of the squared proportions",
                "Did you stop at the sum of the squared proportions",
                "The Gini index is 1 minus that sum",
            ),
            one_way(
                "missing-factor-2",
                "Dropped the factor 2",
                "Used p(1 - p) for a two-class Gini index, which is 2p(1 - p).",
                self.role,
                lambda w, at: mul(*shares(w, at)) if len(at.counts) == 2 else None,
                "You used p(1 - p), which is half of the Gini index",
                "Did you use p(1 - p), which is half of the Gini index",
                "Count both classes",
            ),
            wrong_criterion(self.role, self.title),
            proportion_for_impurity(self),
        )


class Entropy(Criterion):
    id, noun, title = "entropy", "entropy", "entropy with {logarithms}"
    definition = (
        "Entropy is minus the sum of p log p over the class proportions p, in {logarithms}, with "
        "0 log 0 = 0."
    )
    convention = "Entropy uses {logarithms}."
    gain_noun = rank_noun = "information gain"
    rational = False

    def formula(self, w: Work, node: Tally) -> Number:
        return entropy(w, node, self.log)

    def catalogue(self) -> Sequence[Mistake]:
        own = *log_mistakes(self, entropy), wrong_criterion(self.role, self.noun)
        return *SPLIT_MISTAKES, *own, proportion_for_impurity(self)


class ErrorRate(Criterion):
    id, noun, title = "error", "error rate", "classification error"
    definition = "The classification error rate of a node is 1 minus its largest class proportion."
    formula = staticmethod(error_rate)

    def catalogue(self) -> Sequence[Mistake]:
        return (
            *SPLIT_MISTAKES,
            wrong_criterion(self.role, self.title),
            proportion_for_impurity(self),
        )


RATIO: Role[tuple[Number, Number]] = Role("ratio")


class GainRatio(Entropy):
    id, ranks_by, rank_noun = "gain-ratio", "ratio", "gain ratio"
    definition = (
        f"{Entropy.definition} The gain ratio is the information gain divided by the split "
        "information, which is the entropy of the children's shares of the records."
    )

    def catalogue(self) -> Sequence[Mistake]:
        return *super().catalogue(), one_way(
            "inverted-ratio",
            "Turned the ratio over",
            "Divided the split information by the gain.",
            RATIO,
            lambda w, at: at[1] / at[0],
            "You divided the split information by the gain",
            "Did you divide the split information by the gain",
            "The gain goes on top",
        )

    def score_range(self, whole: Tally) -> Quantity:
        return Quantity(0, 1)

    def extra_steps(self, place: Place, children: int) -> list[Step]:
        even, weights = Tally((1,) * children), place.each("weight", children)
        information = place.step(
            "split_info",
            "Split information of {name}",
            self.range(even),
            lambda w: self.impurity(w, Tally(even.counts, given=tuple(w[s] for s in weights))),
            column="Split information",
        )

        def ratio(w: Work) -> Number:
            at = w[f"{place.prefix}gain"], w[information.id]
            return w.apply(RATIO, lambda w, at: at[0] / at[1] if at[1] else w.number(0), at)

        return [
            information,
            place.step(
                "ratio",
                "Gain ratio for {name}",
                Quantity(0, 1, carries_zero=False),
                ratio,
                column="Gain ratio",
                ask="final",
                apart=True,
                immune=("wrong-log-base", "dropped-minus"),
            ),
        ]


class Deviance(Summed):
    id, noun, title = "deviance", "deviance", "deviance"
    definition = (
        "The deviance of a node of N records is -2 times the sum of n ln(n/N) over its class "
        "counts n, with 0 ln 0 = 0."
    )
    convention = "Deviance uses natural logarithms."
    gain_definition = (
        "The deviance after a split is the sum of the children's, and the best split lowers it "
        "most."
    )
    pitfall = "Weighting the children's deviances by size"
    gain_noun = rank_noun = "fall in deviance"
    rational = False
    formula = staticmethod(deviance)

    def __init__(self, log: str) -> None:
        super().__init__("e")  # whatever the base for entropy

    def catalogue(self) -> Sequence[Mistake]:
        # One who uses another criterion may go on to weight the children, as it does.
        other, weighting = wrong_criterion(self.role, self.noun), Variant(ADD, weighted_by_size)
        weighted = [
            structs.replace(each, id=f"{each.id}-weighted", rare=True, also=weighting)
            for each in other.variants
        ]
        fix = "A deviance is a sum over records, so just add the children's"
        return (
            one_way(
                "weighted-deviance",
                "Weighted the children's deviances",
                "Weighted the children's deviances by size, where they just add.",
                ADD,
                weighted_by_size,
                "You weighted the children's deviances by size",
                "Did you weight the children's deviances by size",
                fix,
                headline=True,
            ),
            one_way(
                "averaged-deviance",
                "Averaged the children's deviances",
                "Took the mean of the children's deviances, where they just add.",
                ADD,
                plain_average,
                "You averaged the children's deviances",
                "Did you average the children's deviances",
                fix,
            ),
            one_way(
                "half-deviance",
                "Dropped the deviance's 2",
                "Left the factor 2 out of the deviance.",
                self.role,
                partial(deviance, times=1),
                "You left out the factor 2",
                "Did you leave out the factor 2",
                "The deviance is -2 times the sum",
            ),
            one_way(
                "mean-deviance",
                "Used proportions for counts",
                "Multiplied each logarithm by the class's proportion, not by its count.",
                self.role,
                lambda w, at: 2 * entropy(w, at, "e"),
                "You multiplied each logarithm by a proportion",
                "Did you multiply each logarithm by a proportion",
                "Multiply it by the class's count",
            ),
            *CLASS_MISTAKES,
            *log_mistakes(self, deviance),
            structs.replace(other, variants=(*other.variants, *weighted)),
            proportion_for_impurity(self),
        )


CRITERIA = {each.id: each for each in (Gini, Entropy, ErrorRate, GainRatio, Deviance, Rss)}


@cache
def criteria_named(ids: str, log: str = "2") -> tuple[Criterion, ...]:
    """None, one, or several, as in "gini+entropy"."""
    if log not in LOG_BASES:
        raise InputError(f"The log base must be 2 or e, not {log!r}.")
    names = dict.fromkeys(re.findall(r"[^+,\s]+", ids))
    for name in names:
        if name not in CRITERIA:
            raise unknown("criterion", name, CRITERIA)
    return tuple(CRITERIA[name](log) for name in names)


def joined(ids: str | Iterable[str]) -> str:
    """Criteria as a user gives them, in the form in which they are stored."""
    text = ids if isinstance(ids, str) else "+".join(map(str, ids))
    return "+".join(criterion.id for criterion in criteria_named(text))
