"""Settings that make counts read like an exam question: ours, and the instructor's own."""

from random import Random

from msgspec import Struct

from generator.errors import InputError
from generator.text.content import content
from generator.text.wording import counted, listed

type Measurement = tuple[str, int, int]  # a numeric attribute and its range


class Attribute(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    values: tuple[str, ...]


class Story(Struct, frozen=True, forbid_unknown_fields=True):
    """The words of one problem."""

    opening: str
    unit: str  # plural, as in "12 policies"
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...] = ()


_OPENINGS = (
    "{who} is growing a {tree} tree to predict {target}.",
    "{who} uses a decision tree to predict {target}.",
    "{who} wants to predict {target}, and fits a {tree} tree.",
    "{who} is building a tree by hand to predict {target}.",
)


class StockSetting(Struct, frozen=True, forbid_unknown_fields=True):
    who: str
    unit: str
    two_way: tuple[str, tuple[str, ...]]  # the target and its classes
    many_way: tuple[str, tuple[str, ...]]
    attributes: dict[str, tuple[str, ...]]
    measurement: Measurement
    amount: str  # a numeric outcome

    def outcome(self, classes: int) -> str:
        """The title of the target's column."""
        return "Class" if classes else self.amount

    def tell(
        self, rng: Random, classes: int, values: tuple[int, ...] = (), *, alone: bool = True
    ) -> Story:
        """A story with so many classes, and an attribute for each entry of `values` with that many.

        With no classes, the outcome is a number. A tree that isn't `alone` is one of an ensemble.
        """
        target, names = self.two_way if classes == 2 else self.many_way
        target = target if classes else self.amount.lower()
        tree = "classification" if classes else "regression"
        attributes = rng.sample(list(self.attributes.items()), len(values))
        return Story(
            (rng.choice(_OPENINGS) if alone else "{who} wants to predict {target}.").format(
                who=self.who, target=target, tree=tree
            ),
            self.unit,
            names[:classes],
            tuple(
                Attribute(name, choices[:count])
                for (name, choices), count in zip(attributes, values, strict=True)
            ),
        )


class OwnSetting(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The instructor's names. Their text is the problem's own, so a story needs no opening."""

    unit: str
    target: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    measurements: tuple[Measurement, ...]

    @property
    def measurement(self) -> Measurement:
        if not self.measurements:
            raise InputError("This question needs a numeric attribute: give the story its ranges.")
        return self.measurements[0]

    def outcome(self, classes: int) -> str:
        return self.target or ("Class" if classes else "Outcome")

    def tell(
        self, rng: Random, classes: int, values: tuple[int, ...] = (), *, alone: bool = True
    ) -> Story:
        """It takes the first attributes that fit, each with all its values."""
        if classes not in (0, len(self.classes)):
            raise InputError(
                f"This question needs {classes} classes, but the story has {len(self.classes)}."
            )
        chosen: list[Attribute] = []
        for count in values:
            fitting = (a for a in self.attributes if len(a.values) == count and a not in chosen)
            if (attribute := next(fitting, None)) is None:
                has = listed([f"{a.name} ({len(a.values)})" for a in self.attributes] or ["none"])
                raise InputError(
                    f"This question needs {counted(values.count(count), 'attribute')} with "
                    f"{count} values. The story has {has}."
                )
            chosen.append(attribute)
        return Story("", self.unit, self.classes[:classes], tuple(chosen))


type Setting = StockSetting | OwnSetting


def any_setting(rng: Random) -> StockSetting:
    return rng.choice(list[StockSetting](content("stories", StockSetting).values()))
