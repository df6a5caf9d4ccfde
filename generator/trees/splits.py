"""The steps that score candidate splits and choose among them, for every kind that has any."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from msgspec import Struct, structs

from generator.engine.answers import Choice, Quantity
from generator.engine.arithmetic import Work
from generator.engine.steps import Number, Step
from generator.text.wording import capital
from generator.trees.criteria import Criterion, largest_impurity
from generator.trees.roles import (
    CHOOSE,
    COMBINE,
    GAIN,
    PROPORTIONS,
    WEIGHT,
    Child,
    Children,
    Drop,
    Ranking,
    Share,
    decrease,
    largest_score,
    own_proportions,
    proportions,
    share_of_records,
)

Counts = tuple[int, ...]
Split = tuple[Counts, ...]
# Counts that are earlier steps, or that follow an earlier choice, are read through the work.
CountsOf = Callable[[Work], Sequence[Number]]
SplitOf = Callable[[Work], Sequence[Sequence[Number]]]
_A_SHARE = Quantity(0, 1)


def totals(split: Sequence[Sequence[Number]]) -> Counts:
    """The parent's class counts."""
    return tuple(map(sum, zip(*split, strict=True)))


class _Layout(Struct, frozen=True, gc=False):
    children: Sequence[Child]
    sizes: tuple[Number, ...]

    @staticmethod
    def of(split: Sequence[Sequence[Number]]) -> "_Layout":
        parent = totals(split)
        return _Layout([Child(counts, parent) for counts in split], tuple(map(sum, split)))


def impurity(w: Work, criterion: Criterion, shares: Sequence[Number]) -> Number:
    return w.noted(w.apply(criterion.role, criterion.impurity, shares))


def parent_step(
    criterion: Criterion,
    classes: int,
    counts: Counts | CountsOf,
    *,
    step: str = "parent",
    note: str = "",
    key: Counts | None = None,
) -> Step:
    """`key` is what the counts come to in the right answer, if they are read through the work."""
    key = key if callable(counts) else counts
    return Step(
        step,
        f"{capital(criterion.noun)} of the parent",
        Quantity(0, largest_impurity(criterion, classes)),
        lambda w: impurity(w, criterion, proportions(w, counts(w) if callable(counts) else counts)),
        "key",
        note=note,
        apart=True,
        identity=key and (criterion, key),
        isolated=not callable(counts),
    )


def candidate_steps(
    criterion: Criterion,
    classes: int,
    split: Split | SplitOf,
    *,
    prefix: str,
    name: str,
    notes: Sequence[str],
    section: str = "",
    parent: str = "parent",
    key: Split | None = None,
) -> list[Step]:
    """Children, weights, `after` and `gain` of one candidate. `notes` has an entry a child.

    `key` is what the split comes to in the right answer, if it is read through the work.
    """
    most = largest_impurity(criterion, classes)
    an_impurity, noun = Quantity(0, most), capital(criterion.noun)
    children = [f"{prefix}.child{i + 1}" for i in range(len(notes))]
    weights = [f"{prefix}.weight{i + 1}" for i in range(len(notes))]
    key, isolated = (key, False) if callable(split) else (split, True)
    right = _Layout.of(key) if key else None

    def layout(w: Work) -> _Layout:
        counts = split(w) if callable(split) else split
        return right if right and (isolated or tuple(counts) == key) else _Layout.of(counts)

    def child_step(index: int) -> Step:
        def formula(w: Work) -> Number:
            child = layout(w).children[index]
            if not any(child.counts):  # only on a student's own branch or tally
                return w.number(0)
            return impurity(w, criterion, w.apply(PROPORTIONS, own_proportions, child))

        label = f"{noun} of {name}, child {index + 1}"
        step = children[index], label, an_impurity, formula
        identity = right and (criterion, PROPORTIONS, right.children[index].counts)
        return Step(*step, section=section, note=notes[index], identity=identity)

    def weight_step(index: int) -> Step:
        def formula(w: Work) -> Number:
            return w.apply(WEIGHT, share_of_records, Share(layout(w).sizes, index))

        step = weights[index], f"Weight of {name}, child {index + 1}", _A_SHARE, formula
        return Step(*step, section=section, identity=right and (WEIGHT, right.sizes, index))

    def combine(w: Work) -> Number:
        at = Children(layout(w).sizes, [w[s] for s in weights], [w[s] for s in children])
        return w.apply(COMBINE, criterion.combine, at)

    identity = key and (criterion, key)
    steps = [
        *map(child_step, range(len(notes))),
        *map(weight_step, range(len(notes))),
        *closing_steps(criterion, most, combine, prefix, name, section, parent, identity, isolated),
    ]
    if criterion.extra_steps:
        steps += [
            structs.replace(step, section=section, identity=identity and (identity, index))
            for index, step in enumerate(criterion.extra_steps(prefix, name, weights))
        ]
    return steps


def closing_steps(
    criterion: Criterion,
    most: float,
    combine: Callable[[Work], Number],
    prefix: str,
    name: str,
    section: str,
    parent: str,
    identity: Hashable = None,
    isolated: bool = False,
) -> tuple[Step, Step]:
    """A candidate's `after` and `gain`."""
    after = f"{prefix}.after"
    return (
        Step(
            after,
            f"{capital(criterion.noun)} after {name}",
            Quantity(0, most, as_fraction=not criterion.numeric),
            combine,
            "key",
            section,
            apart=True,
            identity=identity and (identity, COMBINE),
            isolated=isolated,
        ),
        Step(
            f"{prefix}.gain",
            f"{capital(criterion.gain_noun)} for {name}",
            Quantity(0, most, carries_zero=False, as_fraction=not criterion.numeric),
            lambda w: w.apply(GAIN, decrease, Drop(w[parent], w[after])),
            "final",
            section,
            apart=True,
            identity=identity and (identity, GAIN),
            isolated=isolated,
        ),
    )


def ranking(criterion: Criterion, candidates: Mapping[str, tuple[str, int]]) -> Ranking:
    """For candidates by name, each with its steps' prefix and its number of children."""
    return Ranking(
        {name: f"{prefix}.{criterion.ranks_by}" for name, (prefix, _) in candidates.items()},
        {
            name: [f"{prefix}.child{i + 1}" for i in range(children)]
            for name, (prefix, children) in candidates.items()
        },
    )


def choice_steps(
    criterion: Criterion,
    among: Choice,
    ranked: Callable[[Work], Ranking],
    *,
    prefix: str = "",
    section: str = "",
) -> list[Step]:
    """`best`, and the winner's score, which is what a multiple-choice question asks for."""
    best = f"{prefix}best"
    return [
        Step(
            best,
            "Best split",
            among,
            lambda w: w.apply(CHOOSE, largest_score, ranked(w)),
            "final",
            section,
        ),
        Step(
            f"{best}_score",
            f"{capital(criterion.rank_noun)} for the best split",
            Quantity(0, as_fraction=not criterion.numeric),
            lambda w: w[ranked(w).scores[min(w[best])]],
            None,
            section,
        ),
    ]
