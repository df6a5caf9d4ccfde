"""What every kind of problem provides. A problem is plain data, stored as it was handed out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from random import Random
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec import Struct, structs

from generator.engine.answers import Quantity
from generator.engine.steps import Ask, Mistake, Step, Variant
from generator.figures.blocks import Block
from generator.text.wording import lowered
from generator.trees.criteria import Criterion, criterion_named

if TYPE_CHECKING:
    from generator.dealing.recipe import Recipe
    from generator.engine.precision import Precision
    from generator.engine.solution import Solution

OPTION_LETTERS = "ABCDE"


class Problem(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    """A kind is a subclass with a `tag`, listed in `generator.kinds`.

    Its fields are stored in `assignment.json`, so a new field needs a default.
    """

    asked: tuple[str, ...] = ()
    criterion: str = "gini"
    log: str = "2"
    # Multiple choice: the options for the one step asked, as a student would type them.
    options: tuple[str, ...] = ()

    topic: ClassVar[str]  # a few words, for menus, decks and reports
    forms: ClassVar[tuple[str, ...]] = ()  # other ways to ask it than the usual one
    twists: ClassVar[tuple[str, ...]] = ()
    sizes: ClassVar[tuple[str, ...]] = ("classes",)  # those of a recipe that its draws follow
    outcomes: ClassVar[tuple[str, ...]] = ("classes",)  # and "numbers", if it takes RSS
    own_mistakes: ClassVar[tuple[Mistake, ...]] = ()  # besides its criterion's
    usual_criterion: ClassVar[str] = "gini"
    several_criteria: ClassVar[bool] = False  # whether it takes "gini+entropy"
    fits_a_card: ClassVar[bool] = True  # the whole of an easy one takes about a minute
    card_steps: ClassVar[tuple[str, ...]] = ()  # steps that make a flashcard on their own
    quick_to_draw: ClassVar[bool] = True  # in a millisecond or so
    branches: ClassVar[bool] = False  # it is fair only if marking follows a student's choices

    @classmethod
    def takes(cls, setting: str, value: object) -> bool:
        """Whether the kind has this criterion, form or twist."""
        if setting != "criterion":
            return value in (cls.forms if setting == "form" else cls.twists)
        measures = [criterion_named(name, "2") for name in str(value).split("+")]
        return (cls.several_criteria or len(measures) == 1) and all(
            ("numbers" if measure.numeric else "classes") in cls.outcomes for measure in measures
        )

    @classmethod
    def sizes_under(cls, criterion: str) -> list[str]:
        numeric = criterion_named(criterion.partition("+")[0], "2").numeric
        return [size for size in cls.sizes if not (numeric and size == "classes")]

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        """One bounded attempt at a fair problem."""
        raise NotImplementedError

    @classmethod
    def redraw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        """An attempt after a twin came up. It may range beyond what `draw` favours."""
        return cls.draw(rng, recipe, precision)

    def steps(self) -> Sequence[Step]:
        """Every step, each after those that it reads."""
        raise NotImplementedError

    def statement(self) -> list[Block]:
        """The setting and the data."""
        raise NotImplementedError

    def task(self) -> str:
        """What to find."""
        raise NotImplementedError

    def twin(self) -> Hashable:
        """Equal for two problems that are the same sum in another order or setting."""
        raise NotImplementedError

    def validate(self) -> None:
        """Raise `InputError` for data from outside that makes no problem."""
        raise NotImplementedError

    def last_number(self) -> str:
        """The step that stands for the whole problem where only one number can be asked."""
        return "best_score"

    def task_for(self, step: Step) -> str:
        """What to find, where only one step is asked."""
        measure, what = self.measure, lowered(step.label)
        plain = not isinstance(step.answer, Quantity) or (measure.rational and measure.noun in what)
        return f"Find the {what}." if plain else f"Using {measure.title}, find the {what}."

    def conventions(self) -> list[str]:
        """Sentences that fix what textbooks disagree on."""
        return [self.measure.definition]

    def mistakes(self) -> Sequence[Mistake]:
        return self.measure.mistakes + self.own_mistakes

    def sound_variants(self) -> Sequence[Variant]:
        """Other right rules, which part from the key's only after a slip in an earlier step."""
        return ()

    def recap(self) -> list[Block]:
        """The data again, at the head of a solution that is printed without its question."""
        return self.statement()

    def givens(self, step: str, solution: Solution) -> list[Block]:
        """What one step needs if it is asked alone: the data, and the results that it reads."""
        results = [
            f"{solution.steps[earlier].label}: {solution.answer(earlier)}."
            for earlier in solution.premises(step)
        ]
        return [*structs.replace(self, asked=(step,)).statement(), *results]

    def remarks(self, solution: Solution) -> list[Block]:
        """Checks, warnings and pictures that close the worked solution."""
        return []

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def measure(self) -> Criterion:
        return criterion_named(self.criterion.partition("+")[0], self.log)

    def asking(self, ask: Ask) -> Self:
        return structs.replace(self, asked=tuple(s.id for s in self.steps() if s.is_asked(ask)))
