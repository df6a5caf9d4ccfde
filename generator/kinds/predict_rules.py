"""`predict`, form `rules`: follow records down a given tree, whose rules are of any sort."""

from collections.abc import Hashable, Mapping
from random import Random
from statistics import mode, multimode
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, convert

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import exposing_steps
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Ask, Mistake, Number, Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.parts.rules import WALK, WALK_MISTAKES, Branch, Rule, Walk
from generator.kinds.shared.decimals import Name, Signed, among_outcomes, mean_of, printed
from generator.kinds.shared.recorded import draw_levels
from generator.text.wording import capital
from generator.trees.criterion import Place
from generator.trees.records import Records

_SHAPES = (("", "y", "n"), ("", "y", "n", "yn"), ("", "y", "n", "yn", "ny"))
_NEW = (3, 3, 4)
_MOST_LEAVES = 26
_NEW_RECORDS = "The new records"


class RulesProblem(Drawable, frozen=True, kw_only=True, tag="predict/rules"):
    tree: Branch
    attributes: tuple[Name, ...]
    new: Annotated[tuple[tuple[Name, ...], ...], Meta(max_length=12)]
    training: Records | None = None  # it sets the leaves' values, unless the tree states them
    opening: str = ""

    topic: ClassVar[str] = "Following a tree's rules"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = WALK_MISTAKES
    given_keys: ClassVar[tuple[str, ...]] = ("tree", "records", "table")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        records = convert(keys.get("records", ()), list[dict[Name, Signed | Name | bool]])
        names = list(dict.fromkeys(name for record in records for name in record))
        if not (records or "table" in keys) or any(len(each) < len(names) for each in records):
            raise InputError(
                'Give records, all with the same attributes: [{ Age = 30, Sex = "F" }].'
            )
        new = [
            [printed(c) if isinstance(c := record[n], float) else str(c) for n in names]
            for record in records
        ]
        fields = {"tree": keys.get("tree"), "attributes": names, "new": new}
        return super().given(fields | {"training": keys.get("table")})

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        setting, forks = recipe.setting(rng), _SHAPES[recipe.difficulty]
        story = setting.tell(rng, 0, recipe.shape((4,)))
        (group,), numeric = story.attributes, setting.measurement[0]
        low, middle, high = sorted(draw_levels(rng, setting, 3))
        some = rng.sample(group.values, len(group.values))
        signs = iter(rng.sample(["<", "≤", ">", "≥"], 4))
        rules = {
            "": f"{group.name} in {', '.join(some[: len(some) // 2])}",
            "y": f"{numeric} {next(signs)} {middle}",
            "n": f"{numeric} {next(signs)} {rng.choice((low, high))}",
            "ny": f"{group.name} in {some[-1]}",
        }
        below = Rule.read(rules["y"]).sign in ">≥"  # the "no" branch has the lower values
        rules["yn"] = f"{numeric} {next(signs)} {low if below else high}"
        values = iter(rng.sample(range(101, 990), len(forks) + 1))

        def grown(turns: str) -> Any:
            if turns not in forks:
                return next(values) / 10
            return Branch(rules[turns], grown(turns + "y"), grown(turns + "n"))

        levels = (low - 1, low, middle, middle, high, high + 1)
        new = {
            (rng.choice(some), str(rng.choice(levels))): None
            for _ in range(_NEW[recipe.difficulty])
        }
        problem = cls(
            tree=grown(""), attributes=(group.name, numeric), new=tuple(new), opening=story.opening
        )
        solution = Solution(problem)
        leaves = {solution.values[f"new{n + 1}.leaf"] for n in range(len(new))}
        exposed = any(exposing_steps(solution, WALK_MISTAKES[0].id))
        return problem if exposed and len(leaves) == _NEW[recipe.difficulty] else None

    def _walks(self) -> list[Walk]:
        return [
            Walk(self.tree, dict(zip(self.attributes, cells, strict=True))) for cells in self.new
        ]

    @property
    def _states_values(self) -> bool:
        """Or else the leaves of a tree with a table have mere names, such as "R1"."""
        if self.training is None:
            return True
        values, classes = [value for _, value in self.tree.leaves()], self.training.target.values
        if classes:
            return all(printed(value) in classes for value in values)
        return not any(isinstance(value, str) for value in values)

    def _held(self) -> dict[str, list[float | str]]:
        """The outcomes of the table's records in each leaf."""
        leaves: dict[str, list[float | str]] = {name: [] for name in self._stated()}
        if training := self.training:
            target = training.target
            for row in training.rows:
                record = {column.name: column.cells[row] for column in training.attributes}
                outcome = target.cells[row] if target.values else target.floats[row]
                leaves[min(Walk(self.tree, record).leaf())].append(outcome)
        return leaves

    def _stated(self) -> dict[str, list[float | str]]:
        of_classes = self.training and self.training.target.values
        leaves = enumerate(self.tree.leaves(), 1)
        return {f"R{n}": [printed(value) if of_classes else value] for n, (_, value) in leaves}

    def _outcomes(self) -> dict[str, list[float | str]]:
        """For each leaf, what its prediction is made from."""
        return self._stated() if self._states_values else self._held()

    def validate(self) -> None:
        if len(list(self.tree.leaves())) > _MOST_LEAVES:
            raise InputError(f"A given tree has at most {_MOST_LEAVES} leaves.")
        if self.training and (len(self.training.rows) > 60 or self.training.target.weights):
            raise InputError("The table for a given tree has up to 60 rows, one for each record.")
        self._drawn(self.tree, iter(self._outcomes()))
        outcomes = self._outcomes()
        if len({isinstance(each, str) for leaf in outcomes.values() for each in leaf}) > 1:
            raise InputError("The leaves must be all numbers, or all classes.")
        for walk in self._walks():
            if not outcomes[leaf := min(walk.leaf())]:
                raise InputError(f"No record of the table reaches the leaf {leaf}.")
        if not self.steps():
            raise InputError("Give the records to predict.")

    def twin(self) -> Hashable:
        return self.tree, self.new

    def sole_step(self) -> str:
        return self.steps()[-1].id

    def steps(self) -> list[Step]:
        outcomes = self._outcomes()
        answer = among_outcomes([each for leaf in outcomes.values() for each in leaf])
        numeric, a_leaf = isinstance(answer, Quantity), Choice(tuple(outcomes))

        def record_steps(number: int, at: Walk) -> list[Step]:
            name = f"record {number}"
            place = Place(
                prefix=f"new{number}.",
                name=name,
                section=_NEW_RECORDS,
                row=capital(name),
                group="tree",
            )

            def walked(w: Work) -> Number:
                return w.apply(WALK, lambda w, at: at.leaf(), at)

            def predicted(w: Work) -> Number:
                held = outcomes[min(w[f"new{number}.leaf"])]
                return mean_of(w, map(float, held)) if numeric else frozenset(multimode(held))

            note, label = ", ".join(at.record.values()), "Prediction for {name}"
            return [
                place.step(
                    "leaf", "Leaf of {name}", a_leaf, walked, ask="key", note=note, column="Leaf"
                ),
                place.step("value", label, answer, predicted, ask="final", column="Prediction"),
            ]

        steps = [step for n, at in enumerate(self._walks(), 1) for step in record_steps(n, at)]
        if not numeric:
            return self._error_rate() + steps
        if len(self.new) < 2:
            return steps
        values = [step.id for step in steps[1::2]]

        def mean(w: Work) -> Number:
            return sum([w[step] for step in values]) / len(values)

        return [*steps, Step("mean", "Mean of the predictions", answer, mean, None, _NEW_RECORDS)]

    def _error_rate(self) -> list[Step]:
        if self.training is None:
            return []
        said, held = self._outcomes(), self._held()
        wrong = [
            len(held[leaf]) - held[leaf].count(mode(said[leaf])) for leaf in held if held[leaf]
        ]
        records = sum(map(len, held.values()))

        def rate(w: Work) -> Number:
            return sum(map(w.number, wrong)) / records

        ask: Ask = "all" if self.new else "final"
        return [Step("error", "Error rate on the table", Quantity(0, 1), rate, ask, "The table")]

    def _drawn(self, node: Branch | float | str, names: Any) -> Node:
        if not isinstance(node, Branch):
            return Node((next(names), *[printed(node)] * self._states_values))
        branches = ("yes", self._drawn(node.yes, names)), ("no", self._drawn(node.no, names))
        return Node((str(Rule.read(node.rule)),), branches, shaded=True)

    def statement(self) -> list[Block]:
        rows = tuple((str(n), *cells) for n, cells in enumerate(self.new, 1))
        blocks: list[Block] = [self.opening] if self.opening else []
        if self.training:
            lead = f"The tree predicts {self.training.target.name} for records such as these."
            blocks += lead, self.training.figure()
        blocks.append(draw_tree(self._drawn(self.tree, iter(self._outcomes())), "The fitted tree"))
        return blocks + [Table(("Record", *self.attributes), rows, _NEW_RECORDS)] * bool(rows)

    def task(self) -> str:
        return (
            "Predict each new record." if self.new else "Find the tree's error rate on the table."
        )

    def conventions(self) -> list[str]:
        rule = "A leaf predicts the mean, or the majority class, of its records in the table."
        return [rule] * (not self._states_values)
