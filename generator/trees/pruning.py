"""Cost-complexity pruning: its formulas and its mistakes."""

from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from generator.engine.arithmetic import Work
from generator.engine.steps import Mistake, Number, Role, Variant
from generator.trees.splits import Counts


class Subtree(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A node, with its RSS or its class counts."""

    name: str
    rss: int = 0
    counts: Counts = ()
    children: tuple["Subtree", ...] = ()

    def nodes(self) -> Iterator["Subtree"]:
        yield self
        for child in self.children:
            yield from child.nodes()

    def leaves(self, pruned: Collection[str] = ()) -> list["Subtree"]:
        if not self.children or self.name in pruned:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves(pruned)]

    def without(self, pruned: Collection[str]) -> "Subtree":
        kept = () if self.name in pruned else self.children
        return Subtree(self.name, self.rss, self.counts, tuple(c.without(pruned) for c in kept))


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
    Mistake(
        "splits-for-leaves",
        "Counted splits for leaves",
        "Charged alpha for each split, which is one fewer than the leaves.",
        (Variant(SIZE, lambda w, leaves: leaves - 1, "counted|count the splits", _COUNT_LEAVES),),
        headline=True,
    ),
    Mistake(
        "nodes-for-leaves",
        "Counted every node",
        "Charged alpha for every node, not only for the leaves.",
        (
            Variant(
                SIZE, lambda w, leaves: 2 * leaves - 1, "counted|count every node", _COUNT_LEAVES
            ),
        ),
    ),
    Mistake(
        "no-penalty",
        "Left out the penalty",
        "Gave a subtree's cost without the penalty for its leaves.",
        (
            Variant(
                PENALISE,
                lambda w, at: at.cost,
                "left|leave out the penalty",
                "Add alpha for each leaf",
            ),
        ),
    ),
    Mistake(
        "link-over-leaves",
        "Divided by all the leaves",
        "Divided a link's rise in cost by the branch's leaves, not by the leaves removed.",
        (
            Variant(
                LINK,
                lambda w, at: (at.node - at.branch) / at.leaves,
                "divided|divide by all {at.leaves} leaves of the branch",
                "One leaf remains after pruning, so divide by one fewer",
            ),
        ),
    ),
    Mistake(
        "largest-for-smallest",
        "Chose the largest",
        "Chose the largest cost-complexity, or the strongest link.",
        (
            Variant(
                LEAST,
                lambda w, scores: w.best(scores),
                "chose|choose the largest value",
                "Pruning takes the smallest",
            ),
        ),
    ),
)
