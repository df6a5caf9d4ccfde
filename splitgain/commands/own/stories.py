"""An instructor's own story, from a table of the assignment file."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from generator.dealing.recipe import SIZES, Recipe
from generator.errors import InputError, at_place, unknown
from generator.text.stories import Attribute, OwnSetting
from grader.typed.spelling import visible
from splitgain.commands.settings import converted, given

LONGEST_TEXT = 3000
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
_Name = Annotated[str, Meta(min_length=1, max_length=40)]
_End = Annotated[int, Meta(ge=-(10**6), le=10**6)]


class _Story(Struct):
    text: Text = ""
    unit: _Name = "records"
    target: _Name | None = None
    classes: tuple[_Name, ...] = ()
    attributes: dict[_Name, tuple[_Name, ...]] = {}
    ranges: dict[_Name, tuple[_End, _End]] = {}


def with_story(
    recipe: Recipe, story: object, stories: Mapping[str, Any], only: Sequence[str] | None
) -> Recipe:
    """`story` is a table, or the name of one of the `stories`. `only` picks its attributes."""
    if isinstance(story, str) and story not in stories:
        if not stories:
            raise InputError("A story is a table, or the name of one, as in [stories.loans].")
        raise unknown("story", story, stories)
    with at_place(f"[stories.{story}]" if isinstance(story, str) else "story"):
        table = converted(stories[story] if isinstance(story, str) else story, dict[str, Any])
        told = converted(given(table, _Story.__struct_fields__), _Story)
        _check(told, needs_classes=not recipe.numeric)
    names = [*told.attributes, *told.ranges]
    for name in only or ():
        if name not in names:
            raise unknown("attribute", name, names)
    names = list(dict.fromkeys(only or names))
    setting = OwnSetting(
        unit=told.unit,
        target=told.target or "",
        classes=told.classes,
        attributes=tuple(Attribute(n, told.attributes[n]) for n in names if n in told.attributes),
        measurements=tuple((n, *told.ranges[n]) for n in names if n in told.ranges),
    )
    return structs.replace(recipe, story=setting, text=f"{told.text}\n\n{recipe.text}".strip())


def _check(story: _Story, *, needs_classes: bool) -> None:
    lists = [(name, values, SIZES["children"]) for name, values in story.attributes.items()]
    lists += [("classes", story.classes, SIZES["classes"])] * needs_classes
    for name, values, (least, most) in lists:
        if not least <= len(values) <= most:
            raise InputError(f"{name} must list {least} to {most} names, not {len(values)}.")
    columns = [*story.attributes, *story.ranges, *filter(None, [story.target])]
    for what, names, _ in (*lists, ("The attributes and the target", columns, None)):
        # Answers are read whatever their case, so such names couldn't be told apart.
        if len({visible(name).casefold() for name in names} - {""}) < len(names):
            raise InputError(f"{what} must have names that differ, and none blank.")
    for name, (low, high) in story.ranges.items():
        if low >= high:
            raise InputError(f"The range of {name} must be [lowest, highest].")
