"""`node`: the impurity of one node."""

from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import ClassVar, Self

from msgspec import structs

from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import Step
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.shared.counts import CountsProblem, partition
from generator.text.stories import tell
from generator.text.wording import bracketed, capital, listed
from generator.trees.roles import proportions
from generator.trees.splits import Counts, impurity, parent_step

_RECORDS = ((4, 12), (4, 30), (12, 30))
_CLASSES = (2, 2, 3)


class NodeProblem(CountsProblem, frozen=True, kw_only=True, tag="node"):
    layout: str = "prose"

    topic: ClassVar[str] = "Impurity of a node"
    forms: ClassVar[tuple[str, ...]] = ("proportions", "largest")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        usual = rng.randint(3, 5) if recipe.form == "largest" else _CLASSES[recipe.difficulty]
        classes = recipe.classes or usual
        least, most = _RECORDS[recipe.difficulty]
        if recipe.form == "proportions":
            records = (10, 20, 100)[recipe.difficulty]
        else:
            records = rng.randint(max(least, classes + 1), most)
        counts = partition(rng, records, classes)
        if not is_fair_node(counts, recipe.criterion, recipe.log, precision):
            return None
        return cls(
            candidates=((counts,),),
            criterion=recipe.criterion,
            log=recipe.log,
            form=recipe.form,
            story=tell(rng, classes),
            layout=rng.choice(("prose", "table")),
        )

    def validate(self) -> None:
        super().validate()
        if len(self.candidates[0]) > 1:
            raise InputError("A node problem holds one node, not a split.")
        if self.form == "proportions" and 10**6 % sum(self.parent):
            raise InputError("These proportions can't be printed as exact decimals.")

    @property
    def _shares(self) -> list[Fraction]:
        return [Fraction(count, sum(self.parent)) for count in self.parent]

    def steps(self) -> list[Step]:
        measure, counts = self.measure, self.parent
        node = structs.replace(
            parent_step(measure, len(counts), counts),
            label=f"{capital(measure.noun)} of the node",
            ask="final",
        )
        if self.form == "proportions":
            shares = self._shares
            node = structs.replace(
                node,
                identity=None,
                formula=lambda w: impurity(w, measure, [w.number(p) for p in shares]),
            )
        if self.form != "largest":
            return [node]
        largest = Step(
            "largest",
            f"Largest possible {measure.noun}",
            Quantity(0),
            lambda w: impurity(w, measure, proportions(w, [1] * len(counts))),
            "final",
            note="equal shares",
        )
        return [node, largest]

    def statement(self) -> list[Block]:
        words, counts = self.words, self.parent
        if self.form == "proportions":
            cells = [short_decimal(share) for share in self._shares]
            lead, heading = "In one node the class proportions are", "Proportion"
            prose = listed(f"{p} “{name}”" for p, name in zip(cells, words.classes, strict=True))
            prose = f"{lead} {prose}."
        else:
            cells = [str(count) for count in counts]
            lead, heading = f"One node holds {sum(counts)} {words.unit}", capital(words.unit)
            prose = f"{lead}: {self.described(counts)}."
        if self.layout != "table":
            return [f"{words.opening} {prose}".strip()]
        table = Table(("Class", *map(capital, words.classes)), ((heading, *cells),))
        return [f"{words.opening} {lead} as follows.".strip(), table]

    def last_number(self) -> str:
        return "parent"

    def task(self) -> str:
        noun = self.measure.noun
        if self.form == "largest":
            return (
                f"Find the {noun} of the node, and the largest {noun} that any node with "
                f"{len(self.parent)} classes can have."
            )
        return f"Find the {noun} of the node."

    def recap(self) -> list[Block]:
        if self.form == "proportions":
            return [f"The proportions {listed(map(short_decimal, self._shares))} add up to 1."]
        return [f"The counts {bracketed(self.parent)} add up to {sum(self.parent)}."]


@lru_cache(maxsize=4096)
def is_fair_node(counts: Counts, criterion: str, log: str, precision: Precision) -> bool:
    solution = Solution(NodeProblem(candidates=((counts,),), criterion=criterion, log=log))
    return lies_apart(solution, precision)
