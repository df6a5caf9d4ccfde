"""`predict`: read a drawn tree for its leaves' values, for new records and for its regions."""

from collections.abc import Hashable, Mapping
from itertools import product
from random import Random
from typing import ClassVar, Self

from msgspec import structs

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import is_clear, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Quantity
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Drawing, Gallery
from generator.figures.diagrams import Node, draw_regions, draw_tree
from generator.kinds.parts.regions import (
    EXTENT,
    NUMERALS,
    PICTURE,
    REGION_MISTAKES,
    ROUTE,
    Fork,
    Point,
    Query,
    leaf_of,
    numeral_of,
    regions,
)
from generator.kinds.predict_rules import RulesProblem
from generator.kinds.shared.columns import CUT_CONVENTION
from generator.kinds.shared.decimals import among_outcomes
from generator.kinds.shared.recorded import RecordsProblem
from generator.text.wording import capital, listed
from generator.trees.criterion import Place
from generator.trees.nodes import majority
from generator.trees.records import Column, Records, numeric_column
from generator.trees.rss import MEAN, mean

_PER_LEAF = ((2, 3, 3), (3, 3, 4), (3, 3, 3, 3))
_AXES = ("X1", "X2")


class PredictProblem(RecordsProblem, frozen=True, kw_only=True, tag="predict"):
    tree: Fork
    queries: tuple[Point, ...]
    pictures: tuple[int, ...]

    topic: ClassVar[str] = "Reading a tree"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = REGION_MISTAKES
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {"rules": RulesProblem}
    forms: ClassVar[tuple[str, ...]] = tuple(other_forms)
    names_criterion: ClassVar[bool] = False
    usual_criterion: ClassVar[str] = "rss"
    card_steps: ClassVar[tuple[str, ...]] = ("new1.leaf", "R1.value")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        # With only two classes, guessing would earn half the marks.
        classes, setting = recipe.class_count(usual=3), recipe.setting(rng)
        sizes = list(_PER_LEAF[recipe.difficulty])
        rng.shuffle(sizes)
        story, tree = setting.tell(rng, classes), _tree(rng, len(sizes))
        points: list[tuple[Point, int]] = []
        for index, region in enumerate(regions(tree)):
            edges = zip(region.low, region.high, strict=True)
            spots = list(product(*(range(int(low) + 1, int(high)) for low, high in edges)))
            size = max(sizes[index], 3 * bool(classes))
            points += [((x, y), index) for x, y in rng.sample(spots, size)]
        rng.shuffle(points)
        name = setting.outcome(classes)
        if classes:
            target = Column(name, tuple(rng.choices(story.classes, k=len(points))), story.classes)
        else:
            levels = rng.sample(range(2, 22, 4), 4)
            target = numeric_column(name, [levels[i] + rng.randint(0, 7) for _, i in points])
        columns = tuple(
            numeric_column(name, [p[i] for p, _ in points]) for i, name in enumerate(_AXES)
        )
        free, other = rng.randint(1, 9), (rng.randint(1, 9), rng.randint(1, 9))
        # One new record sits on the first threshold, where the convention decides.
        queries = [(free, tree.cut) if tree.axis else (tree.cut, free), other]
        problem = cls(
            records=Records(columns, target, story.opening, story.unit),
            tree=tree,
            queries=tuple(rng.sample(queries, 2)),
            pictures=tuple(rng.sample(range(4), 4)),
            criterion_id=recipe.criterion,
            log=recipe.log,
        )
        leaves = list(map(target.node, problem._leaves.values()))
        if leaf_of(Query(tree, queries[0])) == leaf_of(Query(tree, other)):
            return None
        if classes:
            tallies = [leaf.counts for leaf in leaves]
            varied = len(set(map(majority, tallies))) > 1
            erring = any(max(counts) < sum(counts) for counts in tallies)
            return problem if varied and erring and all(is_clear(c, 1) for c in tallies) else None
        means = {leaf.total / leaf.size for leaf in leaves}
        on_the_cut = [f"new{problem.queries.index(queries[0]) + 1}.value"]
        apart = lies_apart(
            Solution(problem), precision, steps=on_the_cut, waived=["median-for-mean"]
        )
        return problem if apart and len(means) == len(leaves) else None

    def validate(self) -> None:
        super().validate()
        columns = self.records.attributes
        plane = len(columns) == 2 and not any(column.values for column in columns)
        if not plane or sorted(self.pictures) != [0, 1, 2, 3]:
            raise InputError("A predict problem needs two numeric attributes and four pictures.")
        if not self.queries or not all(self._leaves.values()):
            raise InputError("A predict problem needs a new record, and records in every leaf.")

    def twin(self) -> Hashable:
        return self.records.twin(), self.tree

    @property
    def _leaves(self) -> dict[str, list[int]]:
        leaves: dict[str, list[int]] = {region.name: [] for region in regions(self.tree)}
        xs, ys = (column.floats for column in self.records.attributes)
        for row in self.records.rows:
            leaves[min(leaf_of(Query(self.tree, (int(xs[row]), int(ys[row])))))].append(row)
        return leaves

    def sole_step(self) -> str:
        return "new1.value" if self.criterion.numeric else "error_rate"

    def steps(self) -> list[Step]:
        scorer, target, leaves = self.scorer, self.records.target, self._leaves
        answer = among_outcomes(target.values or target.floats)
        a_leaf = Choice(tuple(leaves), tuple((leaf[1:], leaf) for leaf in leaves))

        def leaf_step(name: str, rows: list[int]) -> Step:
            def value(w: Work) -> Number:
                if target.values:
                    return frozenset({scorer.leaf(rows)})
                return w.noted(w.apply(MEAN, mean, scorer.node(rows)), "mean")

            note = f"records {', '.join(str(row + 1) for row in rows)}"
            label = f"{'Majority class' if target.values else 'Mean'} of {name}"
            return Step(f"{name}.value", label, answer, value, "key", "The leaves", note)

        def query_steps(number: int, point: Point) -> list[Step]:
            name = f"new record {number}"
            place = Place(
                prefix=f"new{number}.", name=name, section="The new records", row=capital(name)
            )

            def routed(w: Work) -> Number:
                return w.apply(ROUTE, lambda w, at: leaf_of(at), Query(self.tree, point))

            def predicted(w: Work) -> Number:
                return w[f"{min(w[f'new{number}.leaf'])}.value"]

            note, label = f"X1 = {point[0]}, X2 = {point[1]}", "Prediction for {name}"
            return [
                place.step(
                    "leaf", "Leaf of {name}", a_leaf, routed, ask="key", note=note, column="Leaf"
                ),
                place.step("value", label, answer, predicted, ask="final", column="Prediction"),
            ]

        def error_rate(w: Work) -> Number:
            misses = [
                target.cells[r] not in w[f"{n}.value"] for n, rows in leaves.items() for r in rows
            ]
            return w.ratio(sum(misses), len(misses))

        steps = [leaf_step(name, rows) for name, rows in leaves.items()]
        if target.values:
            label = "Share of the records that the tree misclassifies"
            steps.append(Step("error_rate", label, Quantity(0, 1), error_rate, None, "The leaves"))
        steps += [
            *(step for n, point in enumerate(self.queries, 1) for step in query_steps(n, point)),
            Step(
                "picture",
                "Picture of the regions",
                Choice(NUMERALS, tuple((str(n), name) for n, name in enumerate(NUMERALS, 1))),
                lambda w: w.apply(PICTURE, lambda w, at: numeral_of(at, 0), self.pictures),
                "final",
                "The regions",
            ),
        ]
        return [structs.replace(step, group="tree") for step in steps]

    def _picture(self, fault: int, caption: str) -> Drawing:
        return draw_regions(list(regions(self.tree, fault)), _AXES, EXTENT, caption)

    def statement(self) -> list[Block]:
        points = listed(f"({x}, {y})" for x, y in self.queries)
        blocks = [
            *self.introduction(),
            draw_tree(_drawn(self.tree), "The fitted tree"),
            f"The new records, in order, have (X1, X2) = {points}.",
        ]
        pictures = Gallery(tuple(map(self._picture, self.pictures, NUMERALS, strict=False)))
        return blocks if self.asked and "picture" not in self.asked else [*blocks, pictures]

    def task(self) -> str:
        return "Predict each new record, and say which picture shows the tree's regions."

    def conventions(self) -> list[str]:
        return [CUT_CONVENTION]

    def formulas(self) -> list[str]:
        value = "mean" if self.criterion.numeric else "majority class"
        return [f"A leaf predicts the {value} of its records."]

    def recap(self) -> list[Block]:
        return [self.records.figure()]

    def remarks(self, key: Key) -> list[Block]:
        return [
            Gallery((draw_tree(_drawn(self.tree), "The tree"), self._picture(0, "Its regions")))
        ]


def _drawn(node: Fork | str) -> Node:
    if isinstance(node, str):
        return Node((node,))
    branches = ("yes", _drawn(node.left)), ("no", _drawn(node.right))
    return Node((f"{_AXES[node.axis]} < {node.cut}",), branches, shaded=True)


def _tree(rng: Random, leaves: int) -> Fork:
    axis = rng.randrange(2)
    first, second, third = rng.sample(range(3, 8), 3)
    if leaves == 4:
        return Fork(
            axis, first, Fork(1 - axis, second, "R1", "R2"), Fork(1 - axis, third, "R3", "R4")
        )
    if rng.random() < 0.5:
        return Fork(axis, first, Fork(1 - axis, second, "R1", "R2"), "R3")
    return Fork(axis, first, "R1", Fork(1 - axis, second, "R2", "R3"))
