"""`tree`: grow a tree two or three levels deep. Each level follows the choices above it."""

from random import Random
from string import ascii_uppercase
from typing import ClassVar, Self

from msgspec import Struct, structs

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice
from generator.engine.arithmetic import Traced
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Role, Step, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.parts.growth import Growth, chosen_at, in_two, prefix_of
from generator.kinds.parts.planting import planted
from generator.kinds.shared.samples import SampledProblem
from generator.kinds.shared.scored import pitfall
from generator.text.stories import Attribute
from generator.text.wording import capital, listed
from generator.trees.criterion import Place
from generator.trees.records import Column, Records, Rows
from generator.trees.roles import Ranking
from generator.trees.scoring import RowScorer
from generator.trees.search import Search

_RECORDS = (10, 12, 16)
# A node is named by the turns that lead to it.
_NODES = (("", "L", "R"), ("", "L", "R"), ("", "L", "R", "LL"))
_ORDINALS = ("first", "second", "third")
_TRIES_PER_STORY = 100
_MOST_ATTRIBUTES = 4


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


class TreeProblem(SampledProblem, frozen=True, kw_only=True, tag="tree"):
    nodes: tuple[str, ...] = _NODES[0]  # those that are split

    topic: ClassVar[str] = "Growing a tree"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "candidates", "rows")
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (_STALE_PARENT,)
    card_steps: ClassVar[tuple[str, ...]] = ("L.parent",)
    branches: ClassVar[bool] = True

    @classmethod
    def usual_rows(cls, recipe: Recipe) -> int:
        return _RECORDS[recipe.difficulty]

    @classmethod
    def prepared(cls, data: Records, recipe: Recipe) -> tuple[Records, list[str]]:
        fewest = len(_NODES[recipe.difficulty][-1]) + 2
        if not fewest <= len(data.attributes) <= _MOST_ATTRIBUTES:
            raise InputError(
                f"This tree needs {listed(range(fewest, _MOST_ATTRIBUTES + 1), 'or')} attributes, "
                f"and the table has {listed(column.name for column in data.attributes)}. Name "
                "those to use in attributes."
            )
        columns = [in_two(column, data.rows) for column in data.attributes]
        notes = [
            f"The tree's attributes have two values each, so {new.name} is shown as "
            f"“{new.values[0]}” or “{new.values[1]}”."
            for old, new in zip(data.attributes, columns, strict=True)
            if len(set(old.cells)) > 2
        ]
        return structs.replace(data, attributes=tuple(sorted(columns, key=_by_name))), notes

    @classmethod
    def of(cls, records: Records, recipe: Recipe) -> Self:
        nodes = _NODES[recipe.difficulty]
        return cls(records=records, nodes=nodes, criterion_id=recipe.criterion, log=recipe.log)

    def is_fair_sample(self, recipe: Recipe, precision: Precision) -> bool:
        if (plan := self._clear_splits(precision)) is None:
            return False
        solution, root = Solution(self), ascii_uppercase[plan[""]]
        agree = self._clear_choices(solution, precision) == plan
        return agree and lies_apart(solution, precision, steps=(f"{root}.after", f"{root}.gain"))

    def check_whole(self, precision: Precision) -> None:
        if not (self._clear_splits(precision) and self._clear_choices(Solution(self), precision)):
            raise InputError(
                "At one of the tree's nodes this table is pure, or has no one best split. Give "
                "rows, for a fair sample of it."
            )

    @classmethod
    def invent(cls, rng: Random, size: int, recipe: Recipe, precision: Precision) -> Self | None:
        nodes = _NODES[recipe.difficulty]
        classes, setting = recipe.class_count(), recipe.setting(rng)
        if classes > len(nodes) + 1:
            raise InputError(
                f"This tree has {len(nodes) + 1} leaves, too few for {classes} classes."
            )
        width = max(recipe.candidates or 0, len(nodes[-1]) + 2)
        story = setting.tell(rng, classes, (2,) * width)
        # Letters and names run in the same order, so "first" can be read in only one way.
        story = structs.replace(story, attributes=tuple(sorted(story.attributes, key=_by_name)))
        criterion, outcome = recipe.criteria[0], setting.outcome(classes)
        # Planting settles it for class counts ranked by gain. Anything else needs the solution.
        settled = bool(classes) and criterion.ranks_by == "gain"
        for _ in range(_TRIES_PER_STORY):
            if records := planted(rng, nodes, size, story, outcome, criterion, precision):
                problem = cls.of(records, recipe)
                if settled or problem.is_fair_sample(recipe, precision):
                    return problem
        return None

    def _clear_splits(self, precision: Precision) -> dict[str, int] | None:
        """The attribute that greedy growth takes at each node, if one is clearly best at each."""
        columns, target = self.records.attributes, self.records.target
        rows: dict[str, Rows] = {"": self.records.rows}
        plan: dict[str, int] = {}
        for node in self.nodes:
            used = [plan[node[:depth]] for depth in range(len(node))]
            groups = {i: c.by_value(rows[node]) for i, c in enumerate(columns) if i not in used}
            if not all(map(all, groups.values())):
                return None
            search = Search(self.criterion, target, rows[node])
            afters = {i: search.left_by(each) for i, each in groups.items()}
            if not is_clear([-after for after in afters.values()], least_lead(precision)):
                return None
            plan[node] = min(afters, key=afters.__getitem__)
            rows[f"{node}L"], rows[f"{node}R"] = groups[plan[node]]
        return plan

    def _clear_choices(self, solution: Solution, precision: Precision) -> dict[str, int] | None:
        """The same by the criterion's own ranking, which may not be the gain's."""
        trace, plan = Traced(solution.work()), {}
        for node in self.nodes:  # from the top, since below a tie a node may be empty
            plan[node] = ascii_uppercase.index(chosen_at(trace, node))
            read = trace.inputs[f"{prefix_of(node)}best"]
            scores = [trace[step] for step in read if not solution.steps[step].answer.decides]
            if not is_clear(scores, least_lead(precision)):
                return None
        return plan

    def validate(self) -> None:
        super().validate()
        columns = self.records.attributes
        fits = self.nodes in _NODES and len(self.nodes[-1]) + 2 <= len(columns) <= _MOST_ATTRIBUTES
        if not fits or any(len(column.values) != 2 for column in columns):
            raise InputError("A tree problem needs three or four attributes of two values each.")

    @property
    def _columns(self) -> dict[str, Column]:
        return dict(zip(ascii_uppercase, self.records.attributes, strict=False))

    @property
    def _growth(self) -> Growth:
        return Growth(self._columns, self.records.rows)

    def other_reading(self) -> tuple[TreeProblem, str] | None:
        """A stored problem's sheet may say only that "first" is the earliest in the alphabet."""
        names = list(map(_by_name, self.records.attributes))
        if names == sorted(names):
            return None
        how = "You took the attributes in the order of their names, which is as good."
        return _ByName(**structs.asdict(self)), how

    def sole_step(self) -> str:
        return f"L.first.{self.criterion.ranks_by}"

    def steps(self) -> list[Step]:
        steps: dict[str, Step] = {}
        key, growth = Work(steps), self._growth
        scorer = self.scorer
        for node in self.nodes:
            steps |= {step.id: step for step in self._level(scorer, growth, node, key)}
        return list(steps.values())

    def _level(self, scorer: RowScorer, growth: Growth, node: str, key: Work) -> list[Step]:
        prefix, columns = prefix_of(node), self._columns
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
        for index, letter in enumerate(growth.remaining(key, node) if node else columns):
            named_by = f"{letter}: {columns[letter].name}"
            # Below the root an attribute is named by its place among those left, whichever it is.
            place = Place(
                prefix=f"{prefix}{_ORDINALS[index] if node else letter}.",
                name=f"the {_ORDINALS[index]} attribute" if node else letter,
                brief=letter,
                row=f"{capital(_ORDINALS[index])} attribute at {node}" if node else named_by,
                group=f"{node} {index}" if node else "",
                suffix=f" at {node}" if node else "",
                section=f"{capital(at)}, split on {named_by}",
            )
            groups = growth.groups_of(node, growth.remaining(key, node).index(letter))
            steps += scorer.split_steps(groups, groups(key), columns[letter].values, place, top)
            places.append((place, 2))

        def ranked(w: Work) -> Ranking:
            return scorer.ranking(
                dict(zip(growth.remaining(w, node) if node else columns, places, strict=True))
            )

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

    def task_for(self, step: Step) -> str:
        if not any(step.id.startswith(f"{node}.") for node in self.nodes[1:]):
            return super().task_for(step)
        return f"The root takes the best split. {super().task_for(step)}"

    def conventions(self) -> list[str]:
        order = (
            "Below the root, the first attribute is the one with the earliest letter among those "
            "not yet used on that branch, and so on."
        )
        scale = "A node's gain is worked from its own records alone, and is not scaled down."
        return [*super().conventions(), order, *[scale] * self.criterion.per_record]

    def remarks(self, key: Key) -> list[Block]:
        growth, scorer = self._growth, self.scorer

        def drawn(node: str) -> Node:
            rows = growth.rows(key.values, node)
            if node not in self.nodes:
                return Node((scorer.leaf(rows), scorer.node(rows).note()))
            column = self._columns[chosen_at(key.values, node)]
            branches = tuple(
                zip(column.values, (drawn(node + "L"), drawn(node + "R")), strict=True)
            )
            return Node((column.name, scorer.node(rows).note()), branches, shaded=True)

        return [draw_tree(drawn(""), "The tree"), *pitfall(key, self.criterion, key.key("best"))]


class _ByName(TreeProblem, frozen=True, kw_only=True):
    """Below the root, "first" and "second" go by the attributes' names, and not their letters."""

    @property
    def _growth(self) -> Growth:
        ordered = sorted(self._columns.items(), key=lambda each: _by_name(each[1]))
        return Growth(dict(ordered), self.records.rows)

    def other_reading(self) -> None:
        return None


def _by_name(named: Attribute | Column) -> str:
    return named.name.casefold()
