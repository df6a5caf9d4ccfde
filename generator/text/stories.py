"""Settings that make counts read like an exam question."""

from random import Random

from msgspec import Struct

from generator.text.content import content


class Attribute(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    values: tuple[str, ...]


class Story(Struct, frozen=True, forbid_unknown_fields=True):
    """The words of one problem."""

    opening: str
    unit: str  # plural, as in "12 policies"
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...] = ()


class Setting(Struct, frozen=True, forbid_unknown_fields=True):
    who: str
    unit: str
    two_way: tuple[str, tuple[str, ...]]  # the target and its classes
    many_way: tuple[str, tuple[str, ...]]
    attributes: dict[str, tuple[str, ...]]
    measurement: tuple[str, int, int]  # a numeric attribute and its range
    amount: str  # a numeric outcome


_OPENINGS = (
    "{who} is growing a {tree} tree to predict {target}.",
    "{who} uses a decision tree to predict {target}.",
    "{who} wants to predict {target}, and fits a {tree} tree.",
    "{who} is building a tree by hand to predict {target}.",
)


def any_setting(rng: Random) -> Setting:
    return rng.choice(list[Setting](content("stories", Setting).values()))


def tell(
    rng: Random, classes: int, values: tuple[int, ...] = (), setting: Setting | None = None
) -> Story:
    """A story with so many classes, and an attribute for each entry of `values` with that many.

    With no classes, the outcome is a number.
    """
    setting = setting or any_setting(rng)
    target, names = setting.two_way if classes == 2 else setting.many_way
    target = target if classes else setting.amount.lower()
    tree = "classification" if classes else "regression"
    attributes = rng.sample(list(setting.attributes.items()), len(values))
    return Story(
        rng.choice(_OPENINGS).format(who=setting.who, target=target, tree=tree),
        setting.unit,
        names[:classes],
        tuple(
            Attribute(name, choices[:count])
            for (name, choices), count in zip(attributes, values, strict=True)
        ),
    )
