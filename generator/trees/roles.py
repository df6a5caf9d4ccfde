"""The roles in a split's formulas, each with its record and its right rule."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from generator.engine.arithmetic import Work
from generator.engine.steps import Number, Role
from generator.text.wording import listed


class Child(Struct, frozen=True, gc=False):
    counts: Sequence[Number]
    parent: Sequence[Number]

    @property
    def size(self) -> Number:
        return sum(self.counts)


class Share(Struct, frozen=True, gc=False):
    """One child among its siblings."""

    sizes: Sequence[Number]
    index: int

    @property
    def size(self) -> Number:
        return self.sizes[self.index]

    @property
    def total(self) -> Number:
        return sum(self.sizes)


class Children(Struct, frozen=True, gc=False):
    sizes: Sequence[Number]
    weights: Sequence[Number]
    impurities: Sequence[Number]

    @property
    def holdings(self) -> str:
        sizes = [str(size) for size in self.sizes]
        whole = f" of the {sum(map(int, sizes))}" if all(map(str.isdigit, sizes)) else ""
        return f"{listed(sizes)}{whole} records"

    @property
    def many(self) -> str:
        return {2: "two", 3: "three", 4: "four"}.get(len(self.sizes), str(len(self.sizes)))


class Drop(Struct, frozen=True, gc=False):
    parent: Number
    after: Number


class Ranking(Struct, frozen=True, gc=False):
    """For each candidate, the step that ranks it and the steps of its children's impurities."""

    scores: Mapping[str, str]
    children: Mapping[str, Sequence[str]]


PROPORTIONS: Role[Child] = Role("proportions")
IMPURITY: Role[Any] = Role("impurity")
WEIGHT: Role[Share] = Role("weight")
COMBINE: Role[Children] = Role("combine")
GAIN: Role[Drop] = Role("gain")
CHOOSE: Role[Ranking] = Role("choose")


def proportions(w: Work, counts: Sequence[Number]) -> list[Number]:
    size = sum(counts)
    return [w.ratio(count, size) for count in counts]


def own_proportions(w: Work, at: Child) -> list[Number]:
    return proportions(w, at.counts)


def share_of_records(w: Work, at: Share) -> Number:
    return w.ratio(at.size, at.total)


def weighted_sum(w: Work, at: Children) -> Number:
    return sum([w.noted(a * b) for a, b in zip(at.weights, at.impurities, strict=True)])


def plain_sum(w: Work, at: Children) -> Number:
    return sum(at.impurities)


def plain_average(w: Work, at: Children) -> Number:
    return sum(at.impurities) / len(at.impurities)


def decrease(w: Work, at: Drop) -> Number:
    return at.parent - at.after


def largest_score(w: Work, at: Ranking) -> Number:
    return w.best(at.scores)
