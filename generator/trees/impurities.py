"""A node's impurity from its class counts, and the mistakes in it that criteria share."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import sub

from generator.engine.functions import logarithm
from generator.engine.steps import Mistake, Number, Role, Variant, Work, one_way
from generator.trees.criterion import LOG_NAMES, Criterion
from generator.trees.nodes import Tally
from generator.trees.roles import shares


def squares(w: Work, node: Tally) -> list[Number]:
    return [w.noted(p**2, "square", minor=True) for p in shares(w, node)]


def gini(w: Work, node: Tally) -> Number:
    return reduce(sub, squares(w, node), 1)


def _times_log(w: Work, factors: Sequence[Number], node: Tally, base: str) -> list[Number]:
    """Each factor times the logarithm of its class's proportion, with 0 log 0 = 0."""
    pairs = zip(factors, shares(w, node), strict=True)
    return [w.noted(n * w.call(logarithm(base), p), "product", minor=True) for n, p in pairs if p]


def entropy(w: Work, node: Tally, base: str, signed: bool = True) -> Number:
    parts = _times_log(w, shares(w, node), node, base)
    return reduce(sub, parts[1:], -parts[0]) if signed else sum(parts)


def error_rate(w: Work, node: Tally) -> Number:
    return 1 - w.largest(shares(w, node))


def deviance(w: Work, node: Tally, base: str = "e", signed: bool = True, times: int = 2) -> Number:
    total = sum(_times_log(w, node.counts, node, base))
    total = times * total if times > 1 else total
    return -total if signed else total


def wrong_criterion(role: Role[Tally], asked: str) -> Mistake:
    usual: Iterable[tuple[str, str, Callable[[Work, Tally], Number]]] = (
        ("gini", "the Gini index", gini),
        ("entropy-2", "entropy", partial(entropy, base="2")),
        ("entropy-e", "entropy", partial(entropy, base="e")),
        ("error", "classification error", error_rate),
    )
    fix = f"The question asks for {asked}"
    return Mistake(
        "wrong-criterion",
        "Used another criterion",
        "Used another criterion than the one asked for.",
        tuple(
            Variant(role, rule, f"You used {name}", f"Did you use {name}", fix, id)
            for id, name, rule in usual
            if name != asked
        ),
    )


def proportion_for_impurity(criterion: Criterion) -> Mistake:
    which: dict[str, Callable[[Work, Tally], Number]] = {
        "first": lambda w, at: shares(w, at)[0],
        "second": lambda w, at: shares(w, at)[1],
        "largest": lambda w, at: w.largest(shares(w, at)),
    }
    return Mistake(
        "proportion-for-impurity",
        "Gave a proportion as the impurity",
        "Used a class's share of a node in place of the node's impurity.",
        tuple(
            Variant(
                criterion.role,
                rule,
                f"You gave the {id} class's proportion as the impurity",
                f"Did you give the {id} class's proportion as the impurity",
                f"Go on from the proportions to the {criterion.noun}",
                id,
                rare=True,
            )
            for id, rule in which.items()
        ),
    )


def log_mistakes(criterion: Criterion, formula: Callable[..., Number]) -> list[Mistake]:
    """For a `formula` that takes a `base`, and begins with a minus sign if it is `signed`."""
    role, fix = criterion.role, f"Use {LOG_NAMES[criterion.log]}"
    bases = tuple(
        Variant(role, partial(formula, base=b), f"You used {name}", f"Did you use {name}", fix, b)
        for b, name in LOG_NAMES.items()
        if b != criterion.log
    )
    to_the_classes = Variant(
        role,
        lambda w, at: formula(w, at, base=str(len(at.counts))) if len(at.counts) > 2 else None,
        "You took logarithms to the base of the number of classes",
        "Did you take logarithms to the base of the number of classes",
        fix,
        "classes",
        rare=True,
    )
    return [
        Mistake(
            "wrong-log-base",
            "Used the wrong logarithm",
            "Took logarithms to another base than the one asked for.",
            (*bases, to_the_classes),
        ),
        one_way(
            "dropped-minus",
            "Dropped the minus sign",
            "Left out the minus sign before the sum of logarithms.",
            role,
            partial(formula, base=criterion.log, signed=False),
            "You left out the minus sign",
            "Did you leave out the minus sign",
            f"The {criterion.noun} is never negative",
        ),
    ]
