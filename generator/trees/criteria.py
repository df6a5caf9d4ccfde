"""Split criteria. A new one is one more entry in `CRITERIA`."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import sub
from typing import Any

from msgspec import Struct, structs

from generator.engine.answers import Quantity
from generator.engine.arithmetic import Work
from generator.engine.steps import Mistake, Number, Role, Step, Variant
from generator.errors import InputError, unknown
from generator.trees.mistakes import SPLIT_MISTAKES
from generator.trees.roles import IMPURITY, Children, plain_sum, proportions, weighted_sum
from generator.trees.rss import RSS_MISTAKES, residual_squares

Impurity = Callable[[Work, Any], Number]
LOG_NAMES = {"2": "base-2 logarithms", "e": "natural logarithms", "10": "base-10 logarithms"}


class Criterion(Struct, frozen=True, eq=False, kw_only=True):
    """How impure a node is, how children combine, and what ranks the candidates."""

    noun: str  # as in "Gini of the parent"
    definition: str  # the convention, as a sheet states it
    impurity: Impurity  # from class proportions, or from numeric outcomes' `Spread`
    mistakes: tuple[Mistake, ...] = SPLIT_MISTAKES
    # Each criterion has its own, so that one's mistakes leave another's steps alone.
    role: Role[Any] = IMPURITY
    numeric: bool = False  # it scores numeric outcomes, not classes
    combine: Callable[[Work, Children], Number] = weighted_sum
    gain_noun: str = "gain"
    # Steps after a candidate's gain, from its prefix, its name and its weights' steps.
    extra_steps: Callable[[str, str, Sequence[str]], list[Step]] | None = None
    ranks_by: str = "gain"
    rank_noun: str = "gain"
    rational: bool = True
    title: str = ""  # as in "Using ...", where the noun alone would leave something open


@cache
def largest_impurity(criterion: Criterion, classes: int) -> float:
    w = Work({})
    return float(criterion.impurity(w, proportions(w, [1] * classes)))


def gini(w: Work, shares: Sequence[Number]) -> Number:
    return reduce(sub, [p**2 for p in shares], 1)


def entropy(base: str) -> Impurity:
    def rule(w: Work, shares: Sequence[Number]) -> Number:
        first, *others = _p_log_p(w, shares, base)
        return reduce(sub, others, -first)

    return rule


def _p_log_p(w: Work, shares: Sequence[Number], base: str) -> list[Number]:
    return [p * w.log(p, base) for p in shares if p]  # 0 log 0 = 0


def error_rate(w: Work, shares: Sequence[Number]) -> Number:
    return 1 - w.largest(shares)


_MEASURES = {
    "the Gini index": (gini,),
    "entropy": (entropy("2"), entropy("e")),
    "classification error": (error_rate,),
}


def wrong_criterion(asked: str) -> Mistake:
    """Using any of the usual measures but the one asked for."""
    return Mistake(
        "wrong-criterion",
        "Used another measure",
        "Used another measure of impurity than the one asked for.",
        tuple(
            Variant(IMPURITY, rule, f"used|use {name}", f"The question asks for {asked}")
            for name, rules in _MEASURES.items()
            if name != asked
            for rule in rules
        ),
    )


PURITY = Mistake(
    "purity",
    "Forgot the 1 minus",
    "Gave the sum of the squared proportions as the Gini index.",
    (
        Variant(
            IMPURITY,
            lambda w, shares: sum([p**2 for p in shares]),
            "stopped|stop at the sum of the squared proportions",
            "The Gini index is 1 minus that sum",
        ),
    ),
)

MISSING_FACTOR_2 = Mistake(
    "missing-factor-2",
    "Dropped the factor 2",
    "Used p(1 - p) for a two-class Gini index, which is 2p(1 - p).",
    (
        Variant(
            IMPURITY,
            lambda w, shares: shares[0] * shares[1] if len(shares) == 2 else None,
            "used|use p(1 - p), which is half of the Gini index",
            "Count both classes",
        ),
    ),
)


def _gini(log: str) -> Criterion:
    return Criterion(
        noun="Gini",
        title="the Gini index",
        definition="The Gini index of a node is 1 minus the sum of its squared class proportions.",
        impurity=gini,
        mistakes=(*SPLIT_MISTAKES, PURITY, MISSING_FACTOR_2, wrong_criterion("the Gini index")),
    )


def _entropy(log: str) -> Criterion:
    wrong_base = Mistake(
        "wrong-log-base",
        "Used the wrong logarithm",
        "Took logarithms to another base than the one asked for.",
        tuple(
            Variant(IMPURITY, entropy(base), f"used|use {name}", f"Use {LOG_NAMES[log]}")
            for base, name in LOG_NAMES.items()
            if base != log
        ),
    )
    dropped_minus = Mistake(
        "dropped-minus",
        "Dropped the minus sign",
        "Left the minus sign out of the entropy.",
        (
            Variant(
                IMPURITY,
                lambda w, shares: sum(_p_log_p(w, shares, log)),
                "left|leave out the minus sign",
                "Entropy is never negative",
            ),
        ),
    )
    return Criterion(
        noun="entropy",
        title=f"entropy with {LOG_NAMES[log]}",
        definition=f"Entropy is minus the sum of p log p over the class proportions p, in "
        f"{LOG_NAMES[log]}, with 0 log 0 = 0.",
        impurity=entropy(log),
        mistakes=(*SPLIT_MISTAKES, wrong_base, dropped_minus, wrong_criterion("entropy")),
        gain_noun="information gain",
        rank_noun="information gain",
        rational=False,
    )


def _error(log: str) -> Criterion:
    return Criterion(
        noun="error rate",
        definition="The classification error rate of a node is 1 minus its largest class "
        "proportion.",
        impurity=error_rate,
        mistakes=(*SPLIT_MISTAKES, wrong_criterion("classification error")),
        title="classification error",
    )


RATIO: Role[tuple[Number, Number]] = Role("ratio")
INVERTED_RATIO = Mistake(
    "inverted-ratio",
    "Turned the ratio over",
    "Divided the split information by the gain.",
    (
        Variant(
            RATIO,
            lambda w, at: at[1] / at[0],
            "divided|divide the split information by the gain",
            "The gain goes on top",
        ),
    ),
)


def _gain_over_information(w: Work, at: tuple[Number, Number]) -> Number:
    gain, information = at
    return gain / information if information else w.number(0)


def _gain_ratio(log: str) -> Criterion:
    base = criterion_named("entropy", log)

    def extra_steps(prefix: str, name: str, weights: Sequence[str]) -> list[Step]:
        gain, info = f"{prefix}.gain", f"{prefix}.split_info"
        return [
            Step(
                info,
                f"Split information of {name}",
                Quantity(0, largest_impurity(base, len(weights))),
                lambda w: w.noted(w.apply(base.role, base.impurity, [w[s] for s in weights])),
            ),
            Step(
                f"{prefix}.ratio",
                f"Gain ratio for {name}",
                Quantity(0, 1, carries_zero=False),
                lambda w: w.apply(RATIO, _gain_over_information, (w[gain], w[info])),
                ask="final",
                apart=True,
                immune=("wrong-log-base", "dropped-minus"),
            ),
        ]

    return structs.replace(
        base,
        definition=f"{base.definition} The gain ratio is the information gain divided by the "
        "split information, which is the entropy of the children's shares of the records.",
        mistakes=(*base.mistakes, INVERTED_RATIO),
        extra_steps=extra_steps,
        ranks_by="ratio",
        rank_noun="gain ratio",
    )


def _rss(log: str) -> Criterion:
    return Criterion(
        noun="RSS",
        definition="A leaf predicts the mean of its records, and its RSS is the sum of their "
        "squared distances from that mean.",
        impurity=residual_squares,
        mistakes=RSS_MISTAKES,
        numeric=True,
        combine=plain_sum,
        gain_noun="fall in RSS",
        rank_noun="fall in RSS",
    )


CRITERIA: dict[str, Callable[[str], Criterion]] = {
    "gini": _gini,
    "entropy": _entropy,
    "error": _error,
    "gain-ratio": _gain_ratio,
    "rss": _rss,
}


@cache
def criterion_named(name: str, log: str) -> Criterion:
    if name not in CRITERIA:
        raise unknown("criterion", name, CRITERIA)
    if log not in ("2", "e"):
        raise InputError(f"The log base must be 2 or e, not {log!r}.")
    criterion = CRITERIA[name](log)
    if criterion.role is not IMPURITY:
        return criterion
    role: Role[Any] = Role(name)
    mistakes = tuple(
        structs.replace(
            mistake,
            variants=tuple(
                structs.replace(variant, role=role) if variant.role is IMPURITY else variant
                for variant in mistake.variants
            ),
        )
        if any(variant.role is IMPURITY for variant in mistake.variants)
        else mistake
        for mistake in criterion.mistakes
    )
    return structs.replace(
        criterion, role=role, mistakes=mistakes, title=criterion.title or criterion.noun
    )
