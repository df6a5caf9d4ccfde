"""`prune`: the cost-complexity of candidate subtrees at a given alpha, and the weakest link."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, count
from random import Random
from string import ascii_uppercase
from typing import Any, ClassVar, Self

from msgspec import convert, structs

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Count, Quantity
from generator.engine.key import Key
from generator.engine.precision import Precision, rounded, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Drawing
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.parts.pruning import (
    LEAST,
    LINK,
    PENALISE,
    PRUNING_MISTAKES,
    SIZE,
    Complexity,
    GivenNode,
    Link,
    Subtree,
    cost_complexity,
    least,
    link_strength,
)
from generator.kinds.shared.decimals import Amount, printed, worked
from generator.kinds.shared.scored import ScoredProblem
from generator.text.wording import bracketed, listed
from generator.trees.criterion import Place
from generator.trees.nodes import Tally, totals

_SPLITS = (2, 3, 4)
_MOST_LEAVES = 16
_LINKS = "The weakest link"


class PruneProblem(ScoredProblem, frozen=True, kw_only=True, tag="prune"):
    tree: Subtree
    alpha: str
    subtrees: tuple[tuple[str, ...], ...]  # each candidate, by the nodes at which it is cut back
    opening: str = ""

    topic: ClassVar[str] = "Cost-complexity pruning"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = PRUNING_MISTAKES
    outcomes: ClassVar[tuple[str, ...]] = ("classes", "numbers")
    names_criterion: ClassVar[bool] = False
    usual_criterion: ClassVar[str] = "rss"
    fits_a_card: ClassVar[bool] = False
    card_steps: ClassVar[tuple[str, ...]] = ("B.total", "t1.link")
    given_keys: ClassVar[tuple[str, ...]] = ("tree", "alpha", "subtrees")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        """Unless the candidates are named, they are all the subtrees."""
        if not {"tree", "alpha"} <= keys.keys():
            raise InputError("Give the tree to prune, and alpha.")
        tree = convert(keys["tree"], GivenNode).named(count(1))
        if len(tree.leaves()) > _MOST_LEAVES:
            raise InputError(f"A tree to prune has at most {_MOST_LEAVES} leaves.")
        every = sorted(tree.prunings(), key=lambda cut: -len(tree.leaves(cut)))
        if len(every) > len(ascii_uppercase) and "subtrees" not in keys:
            raise InputError(f"The tree has {len(every)} subtrees. Name up to 26 in subtrees.")
        alpha = printed(convert(keys["alpha"], Amount))
        problem = super().given({"subtrees": every, **keys, "tree": tree, "alpha": alpha})
        if problem.criterion.numeric == bool(tree.counts):
            raise InputError("Give each node its rss or, with a criterion for classes, its counts.")
        return problem

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        classes = recipe.class_count()
        tree = _random_tree(rng, _SPLITS[recipe.difficulty], classes)
        if classes and (sum(tree.counts) % 10 or not all(tree.counts)):
            return None  # a round total keeps the costs short
        forks = sorted(node.name for node in tree.nodes() if node.children)
        problem = cls(
            tree=tree,
            alpha="0",
            subtrees=((), *((name,) for name in reversed(forks))),
            opening=recipe.setting(rng).tell(rng, classes).opening,
            criterion_id=recipe.criterion,
            log=recipe.log,
        )
        lead, values = least_lead(precision), Solution(problem).values
        links = [values[f"{name}.link"] for name in forks]
        # Near the links' own strengths, the penalty matters and any subtree may win.
        alpha = rounded(rng.uniform(0.6 * min(links), 1.1 * max(links)), 2 if classes else 0)
        if min(links) < lead or not alpha or not is_clear([-link for link in links], lead):
            return None
        problem = structs.replace(problem, alpha=short_decimal(alpha))
        # The best must be the best of all subtrees, not only of those that are listed.
        unlisted = tuple(pruned for pruned in tree.prunings() if pruned[1:])
        every = structs.replace(problem, subtrees=problem.subtrees + unlisted)
        values = Solution(every).values
        clear = is_clear([-values[f"{name}.total"] for name in every._candidates], lead)
        fair = clear and min(values["best"]) in problem._candidates
        return problem if fair and lies_apart(Solution(problem), precision) else None

    def validate(self) -> None:
        nodes = list(self.tree.nodes())
        forks = {node.name for node in nodes if node.children}
        sound = (
            len({node.name for node in nodes}) == len(nodes) > 1
            and all(len(node.children) in (0, 2) for node in nodes)
            and all(self.criterion.numeric or any(node.counts) for node in nodes)
            and 0 < len(self.subtrees) <= len(ascii_uppercase)
            and all(set(pruned) <= forks for pruned in self.subtrees)
            and self.alpha.replace(".", "", 1).isdecimal()
        )
        if not sound:
            raise InputError("The tree, its subtrees and alpha don't make a pruning problem.")

    def twin(self) -> Hashable:
        return self.tree, self.alpha

    @property
    def _candidates(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(ascii_uppercase, self.subtrees, strict=False))

    @property
    def _aliases(self) -> tuple[tuple[str, str], ...]:
        whole = ("whole", "full", "grown", "unpruned", "no pruning")
        return tuple(
            (words, name)
            for name, pruned in self._candidates.items()
            for words in ([listed(pruned)] if pruned else whole)
        )

    @property
    def _cost(self) -> Quantity:
        if self.criterion.numeric:
            return Quantity(0, as_fraction=False)
        most = self.criterion.range(Tally(self.tree.counts)).high
        most += float(self.alpha) * len(self.tree.leaves())
        if self.criterion.per_record:
            return Quantity(0, max(10, most))
        return Quantity(0, most, as_fraction=False)

    def _total_cost(self, w: Work, nodes: Sequence[Subtree]) -> Number:
        numeric = self.criterion.numeric
        return sum([worked(w, node.rss) if numeric else w[f"{node.name}.cost"] for node in nodes])

    def _node_step(self, node: Subtree) -> Step:
        def cost(w: Work) -> Number:
            impurity = self.criterion.impurity(w, Tally(node.counts))
            if not self.criterion.per_record:
                return impurity
            share = w.ratio(sum(node.counts), sum(self.tree.counts), "weight")
            return w.noted(share * impurity, "weighted term")

        label, note = f"Cost of {node.name}", bracketed(node.counts)
        return Step(f"{node.name}.cost", label, self._cost, cost, "all", "The nodes", note)

    def _subtree_steps(self, name: str, pruned: tuple[str, ...]) -> list[Step]:
        leaves, section = self.tree.leaves(pruned), f"Subtree {name}: {_described(pruned)}"
        place = Place(prefix=f"{name}.", name=name, section=section, row=f"Subtree {name}")
        grouped, alpha = structs.replace(place, group=name), Fraction(self.alpha)

        def size(w: Work) -> Number:
            return w.apply(SIZE, lambda w, n: n, len(leaves))

        def total(w: Work) -> Number:
            at = Complexity(w[f"{name}.cost"], w.number(alpha), w[f"{name}.leaves"])
            return w.apply(PENALISE, cost_complexity, at)

        cost = partial(self._total_cost, nodes=leaves)
        note = f"{'leaves' if leaves[1:] else 'leaf'} {', '.join(leaf.name for leaf in leaves)}"
        return [
            place.step("cost", "Cost of {name}", self._cost, cost, note=note, column="Cost"),
            grouped.step("leaves", "Leaves of {name}", Count(1), size, column="Leaves"),
            grouped.step(
                "total",
                "Cost-complexity of {name}",
                self._cost,
                total,
                ask="final",
                column="Cost-complexity",
                apart=len(leaves) > 1 and self.criterion.numeric,
            ),
        ]

    def _link_step(self, node: Subtree) -> Step:
        leaves = node.leaves()

        def strength(w: Work) -> Number:
            at = Link(self._total_cost(w, [node]), self._total_cost(w, leaves), len(leaves))
            return w.apply(LINK, link_strength, at)

        label = f"Strength of link {node.name}"
        step = f"{node.name}.link"
        return Step(step, label, self._cost, strength, "final", _LINKS, group="links")

    def steps(self) -> list[Step]:
        nodes = sorted(self.tree.nodes(), key=lambda node: (len(node.name), node.name))
        scores = {name: f"{name}.total" for name in self._candidates}
        links = {node.name: f"{node.name}.link" for node in nodes if node.children}

        def least_of(id: str, label: str, among: Choice, of: dict[str, str], **more: Any) -> Step:
            return Step(id, label, among, lambda w: w.apply(LEAST, least, of), "final", **more)

        def best_score(w: Work) -> Number:
            return w[scores[min(w["best"])]]

        a_subtree, a_link = Choice(tuple(scores), self._aliases), Choice(tuple(links))
        label = "Cost-complexity of the best candidate"
        return [
            *(self._node_step(node) for node in nodes if not self.criterion.numeric),
            *chain(*map(self._subtree_steps, scores, self.subtrees, strict=True)),
            least_of("best", "Best candidate", a_subtree, scores, section="The choice"),
            Step("best_score", label, self._cost, best_score, None, "The choice"),
            *(self._link_step(node) for node in nodes if node.children),
            least_of("weakest", "Weakest link", a_link, links, section=_LINKS, group="links"),
        ]

    def path(self) -> Iterator[tuple[Solution, list[str]]]:
        """Each round of weakest-link pruning down to the root, and the nodes cut in it."""
        problem = structs.replace(self, subtrees=((),), asked=(), options=())
        while problem.tree.children:
            solution = Solution(problem)
            weakest = sorted(solution.key("weakest"))
            yield solution, weakest
            problem = structs.replace(problem, tree=problem.tree.without(weakest))

    def _drawing(self, tree: Subtree, caption: str = "") -> Drawing:
        def drawn(node: Subtree) -> Node:
            value = f"RSS {printed(node.rss)}" if self.criterion.numeric else bracketed(node.counts)
            branches = tuple(("", drawn(child)) for child in node.children)
            return Node((node.name, value), branches, shaded=bool(branches))

        return draw_tree(drawn(tree), caption)

    def statement(self) -> list[Block]:
        shown = (
            "the RSS that it would have as a leaf" if self.criterion.numeric else "its class counts"
        )
        subtrees = "; ".join(f"{n}: {_described(pruned)}" for n, pruned in self._candidates.items())
        return [
            f"{self.opening} Each node of the grown tree shows {shown}.".strip(),
            self._drawing(self.tree),
            f"The candidate subtrees are {subtrees}. The penalty is α = {self.alpha}.",
        ]

    def task(self) -> str:
        return (
            "Find the cost-complexity of each candidate, and choose the best of them. Then find "
            "the strength of each link in the grown tree, and the weakest link."
        )

    def conventions(self) -> list[str]:
        criterion = self.criterion
        weighted = " times its share of all records" if criterion.per_record else ""
        links = (
            "A link is a node that is split, and its strength is the α at which it pays to cut "
            "the tree back to that node."
        )
        cost = f"A leaf's cost is its {criterion.noun}{weighted}."
        return [*super().conventions(), cost, *[links] * (self.asked != (self.sole_step(),))]

    def formulas(self) -> list[str]:
        return [
            *[self.criterion.definition] * (not self.criterion.numeric),
            "Cost-complexity is the leaves' total cost plus α for each leaf.",
            "A link's strength is the rise in cost from cutting the tree back to that node, "
            "divided by the fall in the number of leaves.",
        ]

    def recap(self) -> list[Block]:
        return [self._drawing(self.tree, f"The grown tree, with α = {self.alpha}")]

    def remarks(self, key: Key) -> list[Block]:
        rounds = ", then ".join(
            f"at {listed(cut)} when α reaches {short_decimal(each.values[f'{cut[0]}.link'], 4)}"
            for each, cut in self.path()
        )
        best = self.tree.without(self._candidates[min(key.key("best"))])
        return [self._drawing(best, "The best candidate"), f"As α grows, the tree is cut {rounds}."]


def _described(pruned: Sequence[str]) -> str:
    return f"cut back at {listed(pruned)}" if pruned else "the whole tree"


def _random_tree(rng: Random, splits: int, classes: int) -> Subtree:
    """Forks are t1, t2, ... from the top, and leaves follow, so any shape has the same names."""
    forks = [""]
    while len(forks) < splits:
        forks.append(rng.choice([f + s for f in forks for s in "LR" if f + s not in forks]))
    forks.sort(key=lambda path: (len(path), path))
    leaf_numbers = count(splits + 1)

    def grown(path: str) -> Subtree:
        if path not in forks:
            counts = [rng.randint(0, 2) for _ in range(classes)]
            if classes:
                counts[rng.randrange(classes)] += rng.randint(2, 7)
            return Subtree(
                f"t{next(leaf_numbers)}", 0 if classes else rng.randint(5, 60), tuple(counts)
            )
        children = grown(path + "L"), grown(path + "R")
        rss = 0 if classes else sum(child.rss for child in children) + rng.randint(4, 50)
        counts = list(totals([child.counts for child in children]))
        return Subtree(f"t{forks.index(path) + 1}", rss, tuple(counts), children)

    return grown("")
