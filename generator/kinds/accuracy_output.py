"""`accuracy`, form `output`: the fit of a tree as R's `tree` or `rpart` prints it."""

import re
from collections.abc import Hashable, Iterator
from random import Random
from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import is_clear, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block, Printout
from generator.kinds.parts.hits import ACCURACY_MISTAKES, Hits, accuracy_steps
from generator.kinds.shared.counts import draw_leaves
from generator.kinds.shared.decimals import worked
from generator.trees.criteria import criteria_named
from generator.trees.criterion import rough_impurity
from generator.trees.nodes import Counts, Tally, majority, totals

# R numbers the children of node n as 2n and 2n + 1.
_LEAVES = ((4, 5, 3), (4, 5, 6, 7), (4, 10, 11, 6, 7))
_HEAD = "node), split, n, deviance, yval, (yprob)\n      * denotes terminal node\n"
_NUMBER = r"\d{1,12}(?:\.\d{1,12})?(?:e[-+]\d{1,2})?"
_SHARES = r"(?:\((?P<shares>(?: *[01]\.\d+)+) *\))?"
# The rule before it may end in a number, so the last figures that fit are the leaf's.
_LEAF = re.compile(
    rf".* (?P<size>[1-9]\d{{0,8}}) +(?P<deviance>{_NUMBER}) +[^\s(][^(]*?{_SHARES} *\*"
)
_NODE = re.compile(r"^[#\s]*(\d{1,9})\) (.{0,200}?)\s*$", re.M)


class Leaf(Struct, frozen=True):
    size: int
    deviance: float
    right: int | None  # None in a regression tree


FREEDOM: Role[tuple[int, int]] = Role("freedom")  # the records and the leaves

_OVER_ALL_RECORDS = one_way(
    "deviance-over-n",
    "Divided the deviance by n",
    "Divided the deviance by the number of records, without taking away the leaves.",
    FREEDOM,
    lambda w, at: w.number(at[0]),
    "You divided by the number of records",
    "Did you divide by the number of records",
    "Divide by the records less the leaves",
    headline=True,
)


class OutputProblem(Drawable, frozen=True, kw_only=True, tag="accuracy/output"):
    output: Annotated[str, Meta(max_length=20_000)]
    opening: str = ""

    topic: ClassVar[str] = "Reading R's printed tree"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (*ACCURACY_MISTAKES, _OVER_ALL_RECORDS)
    given_keys: ClassVar[tuple[str, ...]] = ("output",)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        story, numbers = recipe.setting(rng).tell(rng, 2), _LEAVES[recipe.difficulty]
        leaves = dict(zip(numbers, draw_leaves(rng, len(numbers), 2, 40), strict=True))
        lines = _printed(rng, 1, "root", leaves, [name.replace(" ", "_") for name in story.classes])
        problem = cls(output="\n".join([_HEAD, *lines]), opening=story.opening)
        clear = is_clear(totals(list(leaves.values())), 1)
        return problem if clear and lies_apart(Solution(problem), precision) else None

    @property
    def _leaves(self) -> list[Leaf]:
        leaves = []
        for number, line in _NODE.findall(self.output):
            if not line.endswith("*"):
                continue
            if not (found := _LEAF.fullmatch(line)):
                raise InputError(f"Node {number} is not as R prints a leaf.")
            size, shares = int(found["size"]), list(map(float, (found["shares"] or "").split()))
            leaves.append(
                Leaf(size, float(found["deviance"]), round(size * max(shares)) if shares else None)
            )
        return leaves

    @property
    def _counts_errors(self) -> bool:
        """For classes, rpart prints a node's errors in the place of its deviance."""
        return "loss" in self.output.partition("1)")[0]

    def validate(self) -> None:
        nodes = {int(number): line.endswith("*") for number, line in _NODE.findall(self.output)}
        whole = all(leaf or {2 * n, 2 * n + 1} <= nodes.keys() for n, leaf in nodes.items())
        if 1 not in nodes or not whole or sum(leaf.size - 1 for leaf in self._leaves) < 1:
            raise InputError("output needs the whole tree, as R's tree or rpart prints it.")

    def twin(self) -> Hashable:
        return frozenset(self._leaves)

    def sole_step(self) -> str:
        return "accuracy" if self._counts_errors else "mean_deviance"

    def steps(self) -> list[Step]:
        leaves = self._leaves
        sizes, most = [leaf.size for leaf in leaves], 2 * sum(leaf.deviance for leaf in leaves) + 1

        def deviance(w: Work) -> Number:
            return sum(worked(w, leaf.deviance) for leaf in leaves)

        def mean(w: Work) -> Number:
            freedom = w.apply(
                FREEDOM, lambda w, at: w.number(at[0]) - at[1], (sum(sizes), len(sizes))
            )
            return w["deviance"] / freedom

        each = Quantity(0, most / (sum(sizes) - len(sizes)), as_fraction=False)
        total, note = Quantity(0, most, as_fraction=False), "the starred nodes"
        steps = [
            Step("deviance", "Deviance of the tree", total, deviance, "key", note=note),
            Step("mean_deviance", "Residual mean deviance", each, mean, "final", apart=True),
        ]
        hits = Hits([leaf.right for leaf in leaves if leaf.right is not None], sizes)
        if len(hits.right) < len(sizes):
            return steps
        rates = accuracy_steps(hits, "each leaf's n times its larger share")
        return rates if self._counts_errors else steps + rates

    def statement(self) -> list[Block]:
        lead = f"{self.opening} R prints the fitted tree as follows."
        return [lead.strip(), Printout(self.output.strip("\n"))]

    def task(self) -> str:
        if self._counts_errors:
            return "Find the tree's accuracy on the training records."
        rest = ", and its accuracy on the training records" * (self._leaves[0].right is not None)
        return f"Find the tree's residual mean deviance{rest}."

    def conventions(self) -> list[str]:
        return ["Work from the deviances as they are printed."] * (not self._counts_errors)

    def formulas(self) -> list[str]:
        rule = "The residual mean deviance is the leaves' total deviance over (records − leaves)."
        return [rule] * (not self._counts_errors)


def _counts(node: int, leaves: dict[int, Counts]) -> Counts:
    return leaves.get(node) or totals([_counts(2 * node + side, leaves) for side in (0, 1)])


def _printed(
    rng: Random, node: int, rule: str, leaves: dict[int, Counts], classes: list[str]
) -> Iterator[str]:
    counts, depth = _counts(node, leaves), node.bit_length() - 1
    deviance = rough_impurity(criteria_named("deviance")[0], Tally(counts))
    shares = " ".join(f"{n / sum(counts):.4f}" for n in counts)
    fit = f"{sum(counts)} {abs(deviance):.2f} {classes[majority(counts)]} ( {shares} )"
    yield f"{node:>{2 + 2 * depth}}) {rule} {fit}{' *' * (node in leaves)}"
    if node not in leaves:
        cut = rng.randint(10, 89) + 0.5
        for side, sign in enumerate("<>"):
            yield from _printed(rng, 2 * node + side, f"X{depth + 1} {sign} {cut}", leaves, classes)
