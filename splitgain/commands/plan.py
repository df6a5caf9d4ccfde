"""What an assignment is to be, from a TOML file, from options, or from both."""

import tomllib
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from os import PathLike
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from generator.assignment import (
    MOST_QUESTIONS,
    MOST_STUDENTS,
    Assignment,
    Sheets,
    validate_problem,
)
from generator.dealing.multiple_choice import posed
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.problem import Problem
from generator.errors import InputError, at_place
from generator.settings import Accept, Marking
from grader.intake.tables import decoded, read_bytes
from splitgain.commands.own_problems import TABLE_KEYS, counts_problem, table_problem
from splitgain.commands.recipes import (
    RECIPE_KEYS,
    DrawOptions,
    converted,
    given,
    recipes_for,
    refuse_idle,
    shared_out,
)

_LONGEST = {"title": 200, "instructions": 3000}


class WorksheetOptions(DrawOptions, total=False):
    versions: int
    roster: str | PathLike[str]
    columns: Mapping[str, str]
    encoding: str
    title: str
    instructions: str
    formats: Sequence[Literal["pdf", "html"]]
    paper: Literal["a4", "letter"]
    fillable: bool
    templates: str | PathLike[str]
    due: datetime | str
    attempt: Literal["latest", "first"]
    tolerance: float
    accept: Accept
    credit: Mapping[str, float]
    points: Mapping[str, float]
    questions: Sequence[Mapping[str, Any]]


class _Question(Struct):
    """The keys of a `[[questions]]` table, besides a recipe's."""

    count: int = 1
    points: Annotated[float, Meta(ge=0, le=10_000)] | None = None
    splits: list[str] | None = None
    parent: str | None = None
    table: str | None = None
    binary: bool = False


class _Class(Struct):
    versions: int | None = None
    roster: str | None = None
    columns: dict[str, str] = {}
    encoding: str | None = None
    questions: list[dict[str, Any]] = []


class Plan(Struct, frozen=True):
    blank: Assignment  # with no versions yet
    questions: list[Recipe | Problem]  # a problem is the instructor's own, the same for all
    versions: int | None
    roster: str | None
    columns: dict[str, str]
    encoding: str | None
    warnings: list[str]


_DRAWN_ONLY = ("kind", "count", "twist", "level", "classes", "children", "candidates")
_GOES_WITH = {
    **dict.fromkeys(_DRAWN_ONLY, ("kind",)),
    **dict.fromkeys((*TABLE_KEYS, "binary"), ("table",)),
    "parent": ("splits",),
    "form": ("kind", "splits"),
}
_KEYS = tuple(WorksheetOptions.__annotations__)


def read_plan(config: Path | None, options: Mapping[str, Any]) -> Plan:
    chosen = given(options, _KEYS)
    if config is None:
        return _plan(chosen, Path())
    with at_place(config):
        stored = _stored(config)
        if {"versions", "roster"} & set(chosen):
            outranked = {"versions", "roster", *(("columns",) if "versions" in chosen else ())}
            stored = {key: stored[key] for key in stored if key not in outranked}
        return _plan(stored | chosen, config.parent)


def _stored(config: Path) -> dict[str, Any]:
    try:
        stored = tomllib.loads(decoded(read_bytes(config)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    given(stored, (*_KEYS, "marking"))
    with at_place("[marking]"):
        marking = converted(stored.pop("marking", {}), dict[str, Any])
        stored |= given(marking, Marking.__struct_fields__)
    for key in {"roster", "templates"} & set(stored):
        stored[key] = config.parent / str(stored[key])
    return stored


def _plan(options: dict[str, Any], home: Path) -> Plan:
    def record(kind: Any, **more: object) -> Any:
        fields = {key: options[key] for key in kind.__struct_fields__ if key in options}
        return converted(fields | more, kind)

    options = _normalised(options)
    group = record(_Class)
    if group.versions is not None and group.roster:
        raise InputError("Give --versions or --roster, not both: a roster has a version a student.")
    if group.versions is not None and not 1 <= group.versions <= MOST_STUDENTS:
        raise InputError(f"versions must be from 1 to {MOST_STUDENTS:,}, not {group.versions}.")
    if group.columns and not group.roster:
        raise InputError("--column needs --roster.")
    if group.encoding and not (group.roster or any("table" in each for each in group.questions)):
        raise InputError("--encoding needs --roster, or a question with a table.")
    sheets, marking = record(Sheets), record(Marking)
    if not sheets.formats or (sheets.fillable and "pdf" not in sheets.formats):
        raise InputError("A fillable handout is a PDF." if sheets.formats else "Name a format.")
    blank = record(Assignment, versions=())

    questions: list[Recipe | Problem] = []
    worth: dict[int, float] = {}
    warnings: list[str] = []
    if not group.questions:
        recipes = recipes_for(options.get("kinds", ()), options)
        questions += shared_out(
            recipes, options.get("count", max(10, len(recipes))), MOST_QUESTIONS
        )
    elif {"kinds", "count"} & set(options):
        raise InputError("With [[questions]], the kind and the count belong to each of them.")
    for number, table in enumerate(group.questions, 1):
        with at_place(f"[[questions]] number {number}"):
            own = given(table, (*RECIPE_KEYS, *TABLE_KEYS, *_Question.__struct_fields__))
            spec = converted(own, _Question)
            for question in _questions(spec, own, options, home, marking, warnings):
                questions.append(question)
                if spec.points is not None:
                    worth[len(questions)] = spec.points
    if len(questions) > MOST_QUESTIONS:
        raise InputError(f"A version holds at most {MOST_QUESTIONS} questions.")
    refuse_idle(options, questions)
    marking = _with_points(marking, questions, worth)
    blank = structs.replace(blank, sheets=sheets, marking=marking)
    return Plan(
        blank, questions, group.versions, group.roster, group.columns, group.encoding, warnings
    )


def _normalised(options: dict[str, Any]) -> dict[str, Any]:
    options = dict(options)
    for key, longest in _LONGEST.items():
        if len(str(options.get(key, ""))) > longest:
            raise InputError(f"{key} is longer than the limit of {longest:,} characters.")
    if isinstance(options.get("questions"), Mapping):
        raise InputError("Head each question [[questions]], with two pairs of brackets.")
    if isinstance(options.get("points"), int | float):
        raise InputError("points names steps, as in { gain = 2 }. A total goes in [[questions]].")
    if "roster" in options:
        options["roster"] = str(options["roster"])
    if "templates" in options:
        folder = Path(options["templates"])
        if not any(folder.glob("*/*")) or not {"pdf", "html"} & {p.name for p in folder.iterdir()}:
            raise InputError(f"{folder} has no templates in a folder named pdf or html.")
        options["templates"] = str(folder.resolve())
    if isinstance(formats := options.get("formats"), str | list | tuple):
        options["formats"] = [formats] if isinstance(formats, str) else [*dict.fromkeys(formats)]
    if isinstance(due := options.get("due"), str):
        try:
            due = datetime.fromisoformat(due) if ":" in due else date.fromisoformat(due)
        except ValueError:
            raise InputError(f"due must be like 2027-01-15 17:00, not {due!r}.") from None
    if isinstance(due, date):
        options["due"] = (
            due if isinstance(due, datetime) else datetime.combine(due, time(23, 59, 59))
        )
    if isinstance(points := options.get("points"), Mapping):
        options["points"] = dict(_flattened(points))
    return options


def _flattened(points: Mapping[str, Any], prefix: str = "") -> list[tuple[str, Any]]:
    """TOML reads the key A.gain as a table A that holds gain."""
    return [
        pair
        for key, value in points.items()
        for pair in (
            _flattened(value, f"{prefix}{key}.")
            if isinstance(value, Mapping)
            else [(prefix + key, value)]
        )
    ]


def _questions(
    spec: _Question,
    own: Mapping[str, Any],
    options: Mapping[str, Any],
    home: Path,
    marking: Marking,
    warnings: list[str],
) -> Sequence[Recipe | Problem]:
    settings = {**options, **own}
    source = "table" if spec.table is not None else "splits" if spec.splits is not None else "kind"
    for key, sources in _GOES_WITH.items():
        if key in own and source not in sources:
            fits = "a drawn problem" if sources == ("kind",) else sources[-1]
            raise InputError(f"The key {key} goes only with {fits}.")
    if spec.splits is None and spec.table is None:
        kinds = [own["kind"]] if "kind" in own else []
        # What is set for the whole assignment passes over the kinds that can't take it.
        shared = [key for key in ("criterion", "form", "twist") if key not in own]
        recipes = recipes_for(kinds, settings, shared)
        refuse_idle(own, recipes)
        return shared_out(recipes, spec.count, MOST_QUESTIONS)
    recipe = recipes_for(
        (), {key: settings[key] for key in settings if key not in ("form", "twist")}
    )[0]
    if spec.table is not None:
        problem, found = table_problem(
            home / spec.table,
            {key: own[key] for key in TABLE_KEYS if key in own},
            options.get("encoding"),
            criterion=recipe.criterion,
            log=recipe.log,
            binary=spec.binary,
        )
        warnings += found
    else:
        problem = counts_problem(
            spec.splits or (), spec.parent, recipe.criterion, recipe.log, own.get("form")
        )
    problem = posed(problem, recipe, marking.precision, Random(str(problem.twin())))
    validate_problem(problem)
    refuse_idle(own, [problem])
    return [problem]


def _with_points(
    marking: Marking, questions: Sequence[Recipe | Problem], worth: Mapping[int, float]
) -> Marking:
    """Share each question's points among its steps, and check that all points name a step."""
    if not (marking.points or worth):
        return marking
    sample = Dealer(0, marking.precision).version(0, questions)
    asked = [[f"Q{n}.{step}" for step in problem.asked] for n, problem in enumerate(sample, 1)]
    marking.check_points(step for steps in asked for step in steps)
    points = dict(marking.points)
    for number, total in worth.items():
        shares = {step: marking.points_for(step) for step in asked[number - 1]}
        points |= {
            step: total * share / (sum(shares.values()) or 1) for step, share in shares.items()
        }
    return structs.replace(marking, points=points)
