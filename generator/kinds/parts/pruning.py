"""Cost-complexity pruning: its formulas and its mistakes."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain, product
from typing import Annotated

from msgspec import Meta, Struct

from generator.engine.steps import Number, Role, Work, one_way
from generator.errors import InputError
from generator.trees.nodes import Counts, totals


class Subtree(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A node, with its RSS or its class counts."""

    name: str
    rss: Annotated[float, Meta(ge=0, le=1e15)] = 0
    counts: Counts = ()
    children: tuple[Subtree, ...] = ()

    def nodes(self) -> Iterator[Subtree]:
        yield self
        for child in self.children:
            yield from child.nodes()

    def leaves(self, pruned: Collection[str] = ()) -> list[Subtree]:
        if not self.children or self.name in pruned:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves(pruned)]

    def prunings(self) -> list[tuple[str, ...]]:
        """Every subtree, by the nodes at which it is cut back."""
        if not self.children:
            return [()]
        below = product(*(child.prunings() for child in self.children))
        return [(self.name,), *(tuple(chain(*cuts)) for cuts in below)]

    def without(self, pruned: Collection[str]) -> Subtree:
        kept = () if self.name in pruned else self.children
        return Subtree(self.name, self.rss, self.counts, tuple(c.without(pruned) for c in kept))


class GivenNode(Struct, frozen=True, forbid_unknown_fields=True):
    """A node as a user gives it. One that is split needs no counts: they are its children's."""

    name: Annotated[str, Meta(pattern=r"^\w{1,12}$")] | None = None
    rss: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    counts: tuple[Annotated[int, Meta(ge=0, le=10**9)], ...] = ()
    children: tuple[GivenNode, ...] = ()

    def named(self, numbers: Iterator[int]) -> Subtree:
        name = self.name or f"t{next(numbers)}"
        children = tuple(child.named(numbers) for child in self.children)
        if len({len(child.counts) for child in children}) > 1:
            raise InputError(f"The children of {name} need counts for the same classes.")
        counts = totals([child.counts for child in children]) if children else self.counts
        if self.counts not in ((), counts):
            raise InputError(f"The children of {name} don't add up to its counts.")
        if (self.rss is None) != bool(counts):
            raise InputError(f"Give {name} its rss as a leaf, or its class counts.")
        return Subtree(name, self.rss or 0, counts, children)


class Complexity(Struct, frozen=True):
    cost: Number
    alpha: Number
    leaves: Number


class Link(Struct, frozen=True):
    """What cutting a branch back to its node costs."""

    node: Number
    branch: Number
    leaves: int


SIZE: Role[int] = Role("size")
PENALISE: Role[Complexity] = Role("penalise")
LINK: Role[Link] = Role("link")
LEAST: Role[Mapping[str, str]] = Role("least")


def cost_complexity(w: Work, at: Complexity) -> Number:
    return at.cost + at.alpha * at.leaves


def link_strength(w: Work, at: Link) -> Number:
    return (at.node - at.branch) / (w.number(at.leaves) - 1)


def least(w: Work, scores: Mapping[str, str]) -> Number:
    return w.best(scores, smallest=True)


_COUNT_LEAVES = "The penalty counts the leaves"
PRUNING_MISTAKES = (
    one_way(
        "splits-for-leaves",
        "Counted splits for leaves",
        "Charged alpha for each split, which is one fewer than the leaves.",
        SIZE,
        lambda w, leaves: leaves - 1,
        "You counted the splits",
        "Did you count the splits",
        _COUNT_LEAVES,
        headline=True,
    ),
    one_way(
        "nodes-for-leaves",
        "Counted every node",
        "Charged alpha for every node, not only for the leaves.",
        SIZE,
        lambda w, leaves: 2 * leaves - 1,
        "You counted every node",
        "Did you count every node",
        _COUNT_LEAVES,
    ),
    one_way(
        "no-penalty",
        "Left out the penalty",
        "Gave a subtree's cost without the penalty for its leaves.",
        PENALISE,
        lambda w, at: at.cost,
        "You left out the penalty",
        "Did you leave out the penalty",
        "Add alpha for each leaf",
    ),
    one_way(
        "link-over-leaves",
        "Divided by all the leaves",
        "Divided a link's rise in cost by the branch's leaves, not by the leaves removed.",
        LINK,
        lambda w, at: (at.node - at.branch) / at.leaves,
        "You divided by all {at.leaves} leaves of the branch",
        "Did you divide by all {at.leaves} leaves of the branch",
        "One leaf remains after pruning, so divide by one fewer",
    ),
    one_way(
        "largest-for-smallest",
        "Chose the largest",
        "Chose the largest cost-complexity, or the strongest link.",
        LEAST,
        lambda w, scores: w.best(scores),
        "You chose the largest value",
        "Did you choose the largest value",
        "Pruning takes the smallest",
    ),
)
