"""`tree`: grow a tree two or three levels deep. Each level follows the choices above it."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from string import ascii_uppercase
from typing import ClassVar, Self

from msgspec import Struct, structs

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Role, Step, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.shared.recorded import RecordsProblem, class_count
from generator.kinds.shared.scored import pitfall
from generator.kinds.shared.split_draws import fair_scores
from generator.text.stories import any_setting, tell
from generator.text.wording import capital, listed
from generator.trees.criterion import Place
from generator.trees.records import Column, Records, Rows, numeric_column
from generator.trees.roles import Ranking
from generator.trees.scoring import RowScorer
from generator.trees.search import Search

_RECORDS = ((8, 10), (10, 14), (14, 16))
# A node is named by the turns that lead to it.
_NODES = (("", "L", "R"), ("", "L", "R"), ("", "L", "R", "LL"))
_ORDINALS = ("first", "second", "third")
_TRIES_PER_STORY = 40


class Reached(Struct, frozen=True):
    """The rows in a node, and in the node above it."""

    rows: Rows
    above: Rows


INHERIT: Role[Reached] = Role("inherit", regroups=True)

_STALE_PARENT = one_way(
    "stale-parent",
    "Kept the old parent",
    "Used the impurity of the node above as a branch's parent, without recomputing it.",
    INHERIT,
    lambda w, at: at.above,
    "You kept the parent from the level above",
    "Did you keep the parent from the level above",
    "A branch is a new parent, with only its own records",
)


class TreeProblem(RecordsProblem, frozen=True, kw_only=True, tag="tree"):
    nodes: tuple[str, ...] = _NODES[0]  # those that are split

    topic: ClassVar[str] = "Growing a tree"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "candidates")
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (_STALE_PARENT,)
    card_steps: ClassVar[tuple[str, ...]] = ("L.parent",)
    branches: ClassVar[bool] = True

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        nodes, setting, classes = _NODES[recipe.difficulty], any_setting(rng), class_count(recipe)
        if classes > len(nodes) + 1:
            raise InputError(
                f"This tree has {len(nodes) + 1} leaves, too few for {classes} classes."
            )
        width = max(recipe.candidates or 0, len(nodes[-1]) + 2)
        story = tell(rng, classes, (2,) * width, setting)
        for _ in range(_TRIES_PER_STORY):
            size = rng.randint(*_RECORDS[recipe.difficulty])
            bits, leaves, plan = _planted(rng, nodes, width, size)
            if len(set(leaves)) <= len(nodes):
                continue
            columns = tuple(
                Column(attribute.name, tuple(attribute.values[b] for b in own), attribute.values)
                for attribute, own in zip(story.attributes, bits, strict=True)
            )
            target = _outcomes(rng, leaves, story.classes, setting.amount)
            records = Records(columns, target, story.opening, story.unit)
            problem = cls(
                records=records, nodes=nodes, criterion_id=recipe.criterion, log=recipe.log
            )
            if problem._is_fair(plan, precision):
                return problem
        return None

    def _is_fair(self, plan: dict[str, int], precision: Precision) -> bool:
        """Whether greedy growth clearly finds the planted tree, and its first split is fair."""
        columns, target = self.records.attributes, self.records.target
        rows: dict[str, Rows] = {"": self.records.rows}
        for node, planted in plan.items():
            rows[f"{node}L"], rows[f"{node}R"] = columns[planted].by_value(rows[node])
        if not all(target.counts(rows[""])):
            return False
        split = tuple(sorted(target.counts(rows[side]) for side in "LR"))
        if target.values and not fair_scores(split, self.criterion, precision):
            return False

        lead = least_lead(precision)
        for node, planted in plan.items():
            used = [plan[node[:depth]] for depth in range(len(node))]
            groups = {i: c.by_value(rows[node]) for i, c in enumerate(columns) if i not in used}
            search = Search(self.criterion, target, rows[node])
            if not all(map(all, groups.values())):
                return False
            afters = {i: search.after(list(map(target.sums, each))) for i, each in groups.items()}
            left = afters.pop(planted)
            if any(after - left < lead for after in afters.values()):
                return False
        # That settles it for class counts ranked by gain. Anything else needs the whole solution.
        settled = bool(target.values) and self.criterion.ranks_by == "gain"
        return settled or self._holds(plan, precision)

    def _holds(self, plan: dict[str, int], precision: Precision) -> bool:
        solution, root = Solution(self), ascii_uppercase[plan[""]]
        for node, planted in plan.items():
            best = f"{_prefix(node)}best"
            read = [s for s in solution.trace.inputs[best] if not solution.steps[s].answer.decides]
            clear = is_clear([solution.values[s] for s in read], least_lead(precision))
            if solution.values[best] != {ascii_uppercase[planted]} or not clear:
                return False
        return lies_apart(solution, precision, steps=(f"{root}.after", f"{root}.gain"))

    def validate(self) -> None:
        super().validate()
        columns = self.records.attributes
        fits = self.nodes in _NODES and len(self.nodes[-1]) + 2 <= len(columns) <= 4
        if not fits or any(len(column.values) != 2 for column in columns):
            raise InputError("A tree problem needs three or four attributes of two values each.")

    @property
    def _columns(self) -> dict[str, Column]:
        return dict(zip(ascii_uppercase, self.records.attributes, strict=False))

    def sole_step(self) -> str:
        return f"L.first.{self.criterion.ranks_by}"

    def steps(self) -> list[Step]:
        steps: dict[str, Step] = {}
        key, growth = Work(steps), _Growth(self._columns, self.records.rows)
        scorer = self.scorer
        for node in self.nodes:
            steps |= {step.id: step for step in self._level(scorer, growth, node, key)}
        return list(steps.values())

    def _level(self, scorer: RowScorer, growth: "_Growth", node: str, key: Work) -> list[Step]:
        prefix, columns = _prefix(node), self._columns
        at = f"node {node}" if node else "the root"
        title = f"Node {node} ({growth.conditions(key, node)})" if node else "The root"

        def parent_rows(w: Work) -> Rows:
            if not node:
                return growth.rows(w, node)
            reached = Reached(growth.rows(w, node), growth.rows(w, node[:-1]))
            rows: Rows = w.apply(INHERIT, lambda w, at: at.rows, reached)
            return rows

        top = Place(prefix=prefix, name=at, section=title)
        steps = scorer.node_steps(parent_rows, growth.rows(key, node), top)
        places = []
        for index, letter in enumerate(growth.remaining(key, node)):
            # Below the root an attribute is named by its place among those left, whichever it is.
            place = Place(
                prefix=f"{prefix}{_ORDINALS[index] if node else letter}.",
                name=f"the {_ORDINALS[index]} attribute" if node else letter,
                brief=letter,
                group=f"{node} {index}" if node else "",
                suffix=f" at {node}" if node else "",
                section=f"{capital(at)}, split on {letter}: {columns[letter].name}",
            )
            groups = growth.groups_of(node, index)
            named = dict(zip(columns[letter].values, groups(key), strict=True))
            steps += scorer.split_steps(groups, named, place, top)
            places.append((place, 2))

        def ranked(w: Work) -> Ranking:
            return scorer.ranking(dict(zip(growth.remaining(w, node), places, strict=True)))

        among = Choice(tuple(columns), tuple((c.name, letter) for letter, c in columns.items()))
        closing = Place(prefix=prefix, suffix=place.suffix, section=place.section)
        best, score = scorer.choice_steps(among, ranked, closing)
        return [*steps, structs.replace(best, listed=lambda w: growth.remaining(w, node)), score]

    def statement(self) -> list[Block]:
        candidates = listed(
            f"{a}: {c.name} ({', '.join(c.values)})" for a, c in self._columns.items()
        )
        nodes = "L and R are the root's left and right children"
        nodes += ", and LL is the left child of L" if "LL" in self.nodes else ""
        return [
            *self.introduction(),
            f"The attributes are {candidates}. The value listed first goes left. {nodes}.",
        ]

    def task(self) -> str:
        return (
            f"Using {self.criterion.title}, choose the best split at the root, and then at "
            f"{listed(self.nodes[1:])}."
        )

    def conventions(self) -> list[str]:
        order = (
            "Below the root, the first attribute is the earliest in the alphabet that is not yet "
            "used on that branch, and so on."
        )
        return [*super().conventions(), order]

    def remarks(self, key: Key) -> list[Block]:
        growth, scorer = _Growth(self._columns, self.records.rows), self.scorer

        def drawn(node: str) -> Node:
            rows = growth.rows(key.values, node)
            if node not in self.nodes:
                return Node((scorer.leaf(rows), scorer.node(rows).note()))
            column = self._columns[_chosen(key.values, node)]
            branches = tuple(
                zip(column.values, (drawn(node + "L"), drawn(node + "R")), strict=True)
            )
            return Node((column.name, scorer.node(rows).note()), branches, shaded=True)

        return [draw_tree(drawn(""), "The tree"), *pitfall(key, self.criterion, key.key("best"))]


def _prefix(node: str) -> str:
    return f"{node}." if node else ""


def _chosen(w: Work, node: str) -> str:
    return str(min(w[f"{_prefix(node)}best"]))


class _Growth:
    """Which rows and attributes reach a node, given the choices in a pass of work."""

    def __init__(self, columns: dict[str, Column], rows: Rows) -> None:
        self._columns = columns

        @cache
        def reaching(letters: tuple[str, ...], node: str) -> Rows:
            if not node:
                return rows
            sides = columns[letters[-1]].by_value(reaching(letters[:-1], node[:-1]))
            return sides["LR".index(node[-1])]

        self._reaching = reaching

    def _used(self, w: Work, node: str) -> tuple[str, ...]:
        used = tuple([_chosen(w, node[:depth]) for depth in range(len(node))])
        if len(set(used)) < len(used):
            raise ValueError("an attribute is used twice on one branch")
        return used

    def rows(self, w: Work, node: str) -> Rows:
        return self._reaching(self._used(w, node), node)

    def remaining(self, w: Work, node: str) -> list[str]:
        used = self._used(w, node)
        return [letter for letter in self._columns if letter not in used]

    def groups_of(self, node: str, index: int) -> Callable[[Work], Sequence[Rows]]:
        @cache
        def below(used: tuple[str, ...]) -> Sequence[Rows]:
            letter = [letter for letter in self._columns if letter not in used][index]
            return [self._reaching((*used, letter), node + side) for side in "LR"]

        return lambda w: below(self._used(w, node))

    def conditions(self, w: Work, node: str) -> str:
        columns = [self._columns[letter] for letter in self._used(w, node)]
        turns = zip(columns, node, strict=True)
        return ", ".join(f"{c.name} = {c.values['LR'.index(turn)]}" for c, turn in turns)


def _planted(
    rng: Random, nodes: Sequence[str], width: int, size: int
) -> tuple[list[list[int]], list[str], dict[str, int]]:
    """Random two-valued columns, each row's leaf in a random tree, and that tree's splits."""
    plan: dict[str, int] = {}
    for node in nodes:
        used = [plan[node[:depth]] for depth in range(len(node))]
        plan[node] = rng.choice([i for i in range(width) if i not in used])
    leanings = [rng.uniform(0.25, 0.75) for _ in range(width)]
    bits = [[int(rng.random() < leaning) for _ in range(size)] for leaning in leanings]
    leaves = []
    for row in range(size):
        node = ""
        while node in plan:
            node += "LR"[bits[plan[node]][row]]
        leaves.append(node)
    return bits, leaves, plan


def _outcomes(rng: Random, leaves: Sequence[str], classes: Sequence[str], amount: str) -> Column:
    """Outcomes that the leaves settle: pure classes, or numbers near a level for each."""
    names = sorted(set(leaves))
    if not classes:
        levels = dict(zip(names, rng.sample(range(2, 16, 2), len(names)), strict=True))
        return numeric_column(amount, [levels[leaf] + rng.randint(0, 1) for leaf in leaves])
    given: dict[str, str] = {}
    for name in names:  # sister leaves differ, or their parent would need no split
        given[name] = rng.choice([c for c in classes if c != given.get(f"{name[:-1]}L")])
    return Column("Class", tuple(given[leaf] for leaf in leaves), tuple(classes))
