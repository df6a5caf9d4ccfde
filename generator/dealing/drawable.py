"""What a kind of problem provides, beyond its steps, so that it can be drawn and dealt."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self

from msgspec import convert, field

from generator.dealing.recipe import Recipe
from generator.engine.precision import Precision
from generator.engine.problem import Problem
from generator.engine.steps import Mistake
from generator.trees.criteria import criteria_named


class Drawable(Problem, frozen=True, kw_only=True):
    """A kind is a subclass with a `tag`, listed in `generator.kinds`."""

    criterion_id: str = field(default="", name="criterion")  # empty for a kind that has none
    log: str = "2"

    forms: ClassVar[tuple[str, ...]] = ()  # other ways to ask it than the usual one
    # Those of them whose data differ, each a class with a tag such as "bagging/chances".
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {}
    given_keys: ClassVar[tuple[str, ...]] = ()  # by which a user gives a problem of their own
    shaped_by_splits: ClassVar[bool] = False  # a user's splits make it, or a kin that suits them
    twists: ClassVar[tuple[str, ...]] = ()
    presentations: ClassVar[tuple[str, ...]] = ()
    sizes: ClassVar[tuple[str, ...]] = ()  # those of a recipe that its draws follow
    outcomes: ClassVar[tuple[str, ...]] = ()  # what its criteria may score: "classes", "numbers"
    usual_criterion: ClassVar[str] = ""
    several_criteria: ClassVar[bool] = False  # whether it takes "gini+entropy"
    fits_a_card: ClassVar[bool] = True  # the whole of an easy one takes about a minute
    card_steps: ClassVar[tuple[str, ...]] = ()  # steps that make a flashcard on their own
    quick_to_draw: ClassVar[bool] = True  # in a millisecond or so
    only_choices: ClassVar[bool] = False  # a sheet always sets it as multiple choice
    branches: ClassVar[bool] = False  # it is fair only if marking follows a student's choices

    @property
    def drawn_form(self) -> str | None:
        """The form that a recipe needs to draw another like it."""
        return str(self.__struct_config__.tag).partition("/")[2] or None

    @property
    def choices(self) -> bool:
        return bool(self.options)

    @classmethod
    def takes(cls, setting: str, value: object) -> bool:
        """Whether the kind has this criterion, form, twist or presentation."""
        if setting != "criterion":
            return value in getattr(cls, f"{setting}s")
        criteria = criteria_named(str(value))
        fit = all(("numbers" if each.numeric else "classes") in cls.outcomes for each in criteria)
        return fit and (
            cls.several_criteria if criteria[1:] else bool(criteria or not cls.outcomes)
        )

    @classmethod
    def in_form(cls, form: str | None) -> type[Drawable]:
        return cls.other_forms.get(form or "", cls)

    @classmethod
    def named_mistakes(cls) -> Sequence[Mistake]:
        """All that any of its problems can name, besides a criterion's."""
        return cls.own_mistakes

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        """A user's problem, from some of the `given_keys`. Their splits and table are read."""
        return convert(keys, cls)

    @classmethod
    def settled(cls, recipe: Recipe, question: int) -> Recipe:
        """The recipe for a numbered question, with nothing but its numbers left to chance."""
        return recipe

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        """One bounded attempt at a fair problem."""
        raise NotImplementedError

    @classmethod
    def redraw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        """An attempt after a twin came up. It may range beyond what `draw` favours."""
        return cls.draw(rng, recipe, precision)

    @classmethod
    def draw_exposing(cls, rng: Random, mistake: str) -> Self | None:
        """A problem for a mistake that too few of its draws could show."""
        return None

    def ingredients(self) -> set[Hashable]:
        """What no other problem of its version should have."""
        return set()

    def twin(self) -> Hashable:
        """Equal for two problems that are the same sum in another order or setting."""
        raise NotImplementedError

    def validate(self) -> None:
        """Raise `InputError` for data from outside that makes no problem."""
        raise NotImplementedError
