"""`node`: the impurity of one node."""

from fractions import Fraction
from random import Random
from typing import ClassVar, Self

from msgspec import structs

from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision, short_decimal
from generator.engine.steps import Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.figures.diagrams import draw_tree
from generator.kinds.shared.counts import CountsProblem, partition
from generator.kinds.shared.presenting import described, tallied
from generator.kinds.shared.split_draws import is_fair_node
from generator.text.wording import bracketed, capital, listed
from generator.trees.criterion import Place
from generator.trees.nodes import Tally

_RECORDS = ((4, 12), (4, 30), (12, 30))
_CLASSES = (2, 2, 3)
_MANY_CLASSES = (3, 4, 5)


class NodeProblem(CountsProblem, frozen=True, kw_only=True, tag="node"):
    layout: str = "prose"

    shaped_by_splits: ClassVar[bool] = True
    topic: ClassVar[str] = "Impurity of a node"
    forms: ClassVar[tuple[str, ...]] = ("proportions", "largest")

    @classmethod
    def fitting_presentations(cls, recipe: Recipe) -> tuple[str, ...]:
        return "prose", "table"

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        usual = _MANY_CLASSES if recipe.form == "largest" else _CLASSES
        classes = recipe.class_count(usual[recipe.difficulty])
        least, most = _RECORDS[recipe.difficulty]
        if recipe.form == "proportions":
            records = (10, 50, 100)[recipe.difficulty]
        else:
            records = rng.randint(max(least, classes + 1), most)
        counts = partition(rng, records, classes)
        if not is_fair_node(counts, recipe.criteria[0], precision):
            return None
        return cls(
            candidates=((counts,),),
            criterion_id=recipe.criterion,
            log=recipe.log,
            form=recipe.form,
            story=recipe.setting(rng).tell(rng, classes),
            layout=cls.layout_for(rng, recipe),
        )

    def validate(self) -> None:
        super().validate()
        if len(self.candidates[0]) > 1:
            raise InputError("A node problem holds one node, not a split.")

    @property
    def _shares(self) -> list[Fraction]:
        return [Fraction(count, sum(self.parent)) for count in self.parent]

    @property
    def _in_decimals(self) -> bool:
        """Proportions such as 1/3 are printed, and worked, as fractions."""
        return self.form == "proportions" and not 10**6 % sum(self.parent)

    @property
    def printed_shares(self) -> list[str]:
        return [short_decimal(p) if self._in_decimals else str(p) for p in self._shares]

    def steps(self) -> list[Step]:
        criterion, whole = self.criterion, Tally(self.parent)

        def node(w: Work) -> Tally:
            shares = self._shares if self._in_decimals else ()
            return Tally(whole.counts, given=tuple(map(w.number, shares)))

        (step,) = self.scorer.parent_steps(node, Place(name="the node"))
        largest = Step(
            "largest",
            f"Largest possible {criterion.noun}",
            Quantity(0),
            lambda w: criterion.impurity(w, criterion.most_mixed(whole)),
            "final",
            note="equal shares" if criterion.per_record else criterion.most_mixed(whole).note(),
        )
        return [structs.replace(step, ask="final"), *[largest] * (self.form == "largest")]

    def formulas(self) -> list[str]:
        return [self.criterion.definition]

    @property
    def _of_size(self) -> str:
        """The node's size, where the answer depends on it."""
        return "" if self.criterion.per_record else f" of {sum(self.parent)} {self.words.unit}"

    def statement(self) -> list[Block]:
        words, counts = self.words, self.parent
        if self.form == "proportions":
            cells = self.printed_shares
            lead, heading = f"In one node{self._of_size} the class proportions are", "Proportion"
        else:
            cells = [str(count) for count in counts]
            lead, heading = f"One node holds {sum(counts)} {words.unit}", capital(words.unit)
        if self.layout == "prose":
            colon = "" if self.form == "proportions" else ":"
            return [f"{words.opening} {lead}{colon} {described(cells, words)}.".strip()]
        table = Table(("Class", *map(capital, words.classes)), ((heading, *cells),))
        figure = table if self.layout == "table" else draw_tree(tallied(cells, words))
        return [f"{words.opening} {lead} as follows.".strip(), figure]

    def sole_step(self) -> str:
        return "parent"

    def task(self) -> str:
        noun = self.criterion.noun
        if self.form == "largest":
            return (
                f"Find the {noun} of the node, and the largest {noun} that any node"
                f"{self._of_size} with {len(self.parent)} classes can have."
            )
        return f"Find the {noun} of the node."

    def recap(self) -> list[Block]:
        if self.form == "proportions":
            return [f"The proportions {listed(self.printed_shares)} add up to 1."]
        return [f"The counts {bracketed(self.parent)} add up to {sum(self.parent)}."]
