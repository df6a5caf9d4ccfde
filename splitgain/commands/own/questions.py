"""One `[[questions]]` table of an assignment file."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from generator.assignment import MOST_QUESTIONS, validate_problem
from generator.dealing.drawable import Drawable
from generator.dealing.multiple_choice import posed
from generator.dealing.recipe import Recipe
from generator.engine.precision import Precision
from generator.errors import InputError
from generator.kinds import KINDS
from generator.kinds.shared.samples import SampledProblem, check_sampling
from generator.kinds.written import WrittenProblem
from generator.text.wording import listed
from splitgain.commands.own.given import (
    GIVEN_KEYS,
    given_form,
    given_problem,
    keys_of,
    kinds_taking,
)
from splitgain.commands.own.problems import TABLE_KEYS, counts_problem, table_records
from splitgain.commands.own.stories import Text, with_story
from splitgain.commands.recipes import RECIPE_KEYS, recipes_for, refuse_idle, shared_out
from splitgain.commands.settings import converted, given

MOST_ROWS_ON_A_SHEET = 30


class _Keys(Struct):
    """Besides a recipe's, and those that say how a table is read."""

    count: int = 1
    points: Annotated[float, Meta(ge=0, le=10_000)] | None = None
    text: Text = ""
    story: Any = None
    attributes: list[str] | None = None
    splits: list[str] | None = None
    parent: str | None = None
    table: str | None = None
    binary: bool = False
    answer: Text = ""
    lines: int | None = None


_ASKING = ("criterion", "log", "exam", "ask", "choices")
# Where a question comes from, and the keys that it then takes besides points and text.
_SOURCES = {
    "a drawn problem": (*RECIPE_KEYS, "count", "story", "attributes"),
    "table": (*TABLE_KEYS, *_ASKING, "table", "binary", "kind", "rows", "count"),
    "splits": (*_ASKING, "kind", "splits", "parent", "form", "presentation"),
    'kind = "written"': ("kind", "answer", "lines"),
}


class Asked(Struct, frozen=True):
    questions: list[Recipe | Drawable]  # a problem is the instructor's own, the same for all
    points: float | None  # for each
    notes: list[str]


def read_question(
    table: Mapping[str, Any], shared: Mapping[str, Any], home: Path, precision: Precision
) -> Asked:
    """`shared` is what is set for the whole assignment, and `home` is where paths start."""
    own = given(table, (*RECIPE_KEYS, *TABLE_KEYS, *_Keys.__struct_fields__, *GIVEN_KEYS))
    if isinstance(own.get("attributes"), str):
        own["attributes"] = [own["attributes"]]
    keys, notes = converted(own, _Keys), list[str]()
    source = next((key for key in ("table", "splits") if key in own), "a drawn problem")
    source = 'kind = "written"' if own.get("kind") == "written" else source
    form = given_form(own)
    allowed = (*_ASKING, "kind", "form", *keys_of(form)) if form else _SOURCES[source]
    for key in own:
        if key not in ("points", "text", *allowed):
            takers = [name for name, takes in _SOURCES.items() if key in takes]
            fitting = listed(takers or kinds_taking(key), "or")
            raise InputError(f"The key {key} goes only with {fitting}.")

    questions: list[Recipe | Drawable]
    if form:
        recipe = _asking(own, shared, own["kind"])
        problem, notes = given_problem(form, own, recipe, home, shared.get("encoding"))
        questions = [_fixed(problem, keys, recipe, precision)]
        own = {key: own[key] for key in own if key in _ASKING and "table" not in own}
    elif source == "a drawn problem":
        questions = [*shared_out([_drawn(keys, own, shared)], keys.count, MOST_QUESTIONS)]
    elif source == "table":
        questions, notes = _from_table(keys, own, shared, home, precision)
    elif source == "splits":
        recipe = _asking(own, shared)
        counts = counts_problem(
            keys.splits or (), keys.parent, recipe.criterion, recipe.log, own.get("form")
        )
        if "kind" in own and not _named_kind(own).shaped_by_splits:
            raise InputError(f"The kind {own['kind']} isn't given by splits.")
        counts = structs.replace(counts, layout=recipe.presentation or counts.layout)
        questions = [_fixed(counts, keys, recipe, precision)]
    else:
        fields = {key: own[key] for key in own if key != "points"}
        questions = [converted(fields, WrittenProblem).asking("final")]
    for each in questions:
        if isinstance(each, Drawable):
            validate_problem(each)
    refuse_idle(own, questions)
    return Asked(questions, keys.points, notes)


def _drawn(keys: _Keys, own: Mapping[str, Any], shared: Mapping[str, Any]) -> Recipe:
    # What is set for the whole assignment passes over the kinds that can't take it.
    optional = [key for key in ("criterion", "form", "twist", "presentation") if key not in own]
    (recipe,) = recipes_for([own["kind"]] if "kind" in own else [], {**shared, **own}, optional)
    recipe = structs.replace(recipe, text=keys.text)
    if (story := own.get("story", shared.get("story"))) is not None:
        return with_story(recipe, story, shared.get("stories", {}), keys.attributes)
    if keys.attributes is not None:
        raise InputError("The key attributes goes only with story or table.")
    return recipe


def _named_kind(own: Mapping[str, Any]) -> type[Drawable]:
    return KINDS.get(str(own.get("kind")), Drawable)


def _asking(own: Mapping[str, Any], shared: Mapping[str, Any], kind: str = "") -> Recipe:
    """How a problem of the instructor's own is scored and asked."""
    settings = {**shared, **own}
    names = (*_ASKING, "level" if kind else "presentation")
    wanted = {key: settings[key] for key in names if key in settings}
    if (named := _named_kind(own)).outcomes == ("numbers",):
        wanted["criterion"] = own.get("criterion", named.usual_criterion)
    return recipes_for([kind] * bool(kind), wanted, ["criterion"] * ("criterion" not in own))[0]


def _fixed(problem: Drawable, keys: _Keys, recipe: Recipe, precision: Precision) -> Drawable:
    problem.validate()
    problem = structs.replace(problem, text=keys.text)
    return posed(problem, recipe, precision, Random(str(problem.twin())))


def _from_table(
    keys: _Keys, own: Mapping[str, Any], shared: Mapping[str, Any], home: Path, precision: Precision
) -> tuple[list[Recipe | Drawable], list[str]]:
    fitting = {name: kind for name, kind in KINDS.items() if issubclass(kind, SampledProblem)}
    if (name := own.get("kind", "table")) not in list(fitting):
        raise InputError(f"With a table, the kind is {listed(fitting, 'or')}, not {name}.")
    kind, recipe = fitting[name], _asking(own, shared, name)
    if keys.binary and not kind.takes("form", "binary"):
        raise InputError(f"The key binary can't apply to the kind {name}.")
    fields = {"rows": own.get("rows"), "form": "binary" if keys.binary else None, "text": keys.text}
    recipe = converted(structs.asdict(recipe) | fields, Recipe)
    columns = {key: own[key] for key in TABLE_KEYS if key in own}
    data, notes = table_records(home / str(keys.table), columns, shared.get("encoding"), recipe)
    data, changes = kind.prepared(data, recipe)
    notes += changes

    if recipe.rows is None and len(data.rows) <= MOST_ROWS_ON_A_SHEET:
        if keys.count != 1:
            raise InputError("With a table, count needs rows: the size of each sample.")
        problem = kind.of(data, recipe)
        problem.validate()
        problem.check_whole(precision)
        return [_fixed(problem, keys, recipe, precision)], notes
    rows = recipe.rows or kind.usual_rows(structs.replace(recipe, data=data))
    if recipe.rows is None:
        notes.append(f"Each student gets {rows} of the {data.size:,} rows of {keys.table}.")
    check_sampling(data, rows)
    sampled = structs.replace(recipe, rows=rows, data=data)
    return [*shared_out([sampled], keys.count, MOST_QUESTIONS)], notes
