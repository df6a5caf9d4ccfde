"""The roles in a split's formulas, each with its record and its right rule."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from generator.engine.steps import Number, Role, Work
from generator.text.wording import listed, spelt_out
from generator.trees.nodes import Tally


class Share(Struct, frozen=True, gc=False):
    """One child among its siblings."""

    size: Number
    sizes: Sequence[Number]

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
        return spelt_out(len(self.sizes))


class Drop(Struct, frozen=True, gc=False):
    parent: Number
    after: Number


class Ranking(Struct, frozen=True, gc=False):
    """For each candidate, the step that ranks it and the steps of its children's impurities."""

    scores: Mapping[str, str]
    children: Mapping[str, Sequence[str]]


PROPORTIONS: Role[Tally] = Role("proportions")
WEIGHT: Role[Share] = Role("weight")
WEIGH: Role[Children] = Role("weigh")
ADD: Role[Children] = Role("add")
GAIN: Role[Drop] = Role("gain")
CHOOSE: Role[Ranking] = Role("choose")


def proportions(w: Work, counts: Sequence[Number], what: str = "proportion") -> list[Number]:
    size = sum(counts)
    return [w.ratio(count, size, what) for count in counts]


def shares(w: Work, node: Tally) -> Sequence[Number]:
    """A node's class proportions. Only a child's can be worked wrongly."""
    if not node.parent:
        return node.given or proportions(w, node.counts)
    found: Sequence[Number] = w.apply(PROPORTIONS, lambda w, at: proportions(w, at.counts), node)
    return found


def weighted_sum(w: Work, at: Children) -> Number:
    return sum(
        [w.noted(a * b, "weighted term") for a, b in zip(at.weights, at.impurities, strict=True)]
    )


def weighted_by_size(w: Work, at: Children) -> Number:
    return weighted_sum(w, Children(at.sizes, proportions(w, at.sizes, "weight"), at.impurities))


def plain_sum(w: Work, at: Children) -> Number:
    return sum(at.impurities)


def plain_average(w: Work, at: Children) -> Number:
    return sum(at.impurities) / len(at.impurities)
