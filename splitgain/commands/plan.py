"""What an assignment is to be, from a TOML file, from settings, or from both."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from generator.assignment import (
    MOST_QUESTIONS,
    MOST_STUDENTS,
    SHEET_FORMATS,
    Assignment,
    PaperSize,
    Sheets,
    asked_steps,
)
from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.errors import InputError, at_place, unknown
from generator.kinds import KINDS, kind_of
from generator.settings import Accept, Marking
from generator.text.wording import listed
from grader.intake.tables import decoded, read_bytes
from grader.intake.times import read_deadline
from splitgain.commands.own.questions import read_question
from splitgain.commands.own.stories import LONGEST_TEXT, with_story
from splitgain.commands.recipes import (
    DrawSettings,
    exam_paper,
    recipes_for,
    refuse_idle,
    shared_out,
)
from splitgain.commands.settings import converted, given, toml_keys, whole_count

_LONGEST = {"title": 200, "instructions": LONGEST_TEXT}


class WorksheetSettings(DrawSettings, total=False):
    versions: int
    roster: str | PathLike[str]
    columns: Mapping[str, str]
    encoding: str
    title: str
    instructions: str
    formats: Sequence[str]
    paper: PaperSize
    fillable: bool
    formulas: bool
    cover: bool
    scan: bool
    spares: int
    templates: str | PathLike[str]
    due: datetime | str
    late_penalty: float
    attempt: Literal["latest", "first"]
    tolerance: float
    accept: Accept
    credit: Mapping[str, float]
    points: Mapping[str, float]
    corroborate: bool
    story: str | Mapping[str, Any]
    stories: Mapping[str, Mapping[str, Any]]
    questions: Sequence[Mapping[str, Any]]


class _Class(Struct):
    versions: int | None = None
    spares: Annotated[int, Meta(ge=0, le=500)] = 0
    roster: str | None = None
    columns: dict[str, str] = {}
    encoding: str | None = None
    questions: list[dict[str, Any]] = []
    stories: dict[str, dict[str, Any]] = {}


class Plan(Struct, frozen=True):
    blank: Assignment  # with no versions yet
    questions: list[Recipe | Drawable]  # a problem is the instructor's own, the same for all
    versions: int | None
    roster: str | None
    columns: dict[str, str]
    encoding: str | None
    warnings: list[str]
    spares: int


_KEYS = tuple(WorksheetSettings.__annotations__)


def read_plan(config: Path | None, settings: Mapping[str, Any]) -> Plan:
    chosen = given(settings, _KEYS)
    if config is None:
        return _plan(chosen, Path())
    with at_place(config):
        stored = _stored(config)
        if {"versions", "roster"} & set(chosen):
            outranked = {"versions", "roster", *(("columns",) if "versions" in chosen else ())}
            stored = {key: stored[key] for key in stored if key not in outranked}
        return _plan(stored | chosen, config.parent)


def _stored(config: Path) -> dict[str, Any]:
    stored = toml_keys(decoded(read_bytes(config)))
    given(stored, (*_KEYS, "marking"))
    with at_place("[marking]"):
        marking = converted(stored.pop("marking", {}), dict[str, Any])
        stored |= given(marking, Marking.__struct_fields__)
    for key in {"roster", "templates"} & set(stored):
        stored[key] = config.parent / str(stored[key])
    return stored


def _plan(settings: dict[str, Any], home: Path) -> Plan:
    def record(kind: Any, **more: object) -> Any:
        fields = {key: settings[key] for key in kind.__struct_fields__ if key in settings}
        return converted(fields | more, kind)

    settings = _normalised(settings)
    group = record(_Class)
    if group.versions is not None and group.roster:
        raise InputError("Give `versions` or `roster`, not both: a roster has a version a student.")
    if group.versions is not None and not 1 <= group.versions <= MOST_STUDENTS:
        raise InputError(f"versions must be from 1 to {MOST_STUDENTS:,}, not {group.versions}.")
    if group.columns and not group.roster:
        raise InputError("`columns` needs `roster`.")
    if group.encoding and not (group.roster or any("table" in each for each in group.questions)):
        raise InputError("`encoding` needs `roster`, or a question with a table.")
    # A stored assignment that lacks these two has the other value.
    sheets = record(Sheets, formulas=settings.get("formulas", False))
    marking = record(Marking, corroborate=settings.get("corroborate", True))
    for name in set(sheets.formats) - set(SHEET_FORMATS):
        raise unknown("format", name, SHEET_FORMATS)
    if not sheets.formats or (sheets.fillable and "pdf" not in sheets.formats):
        raise InputError("A fillable handout is a PDF." if sheets.formats else "Name a format.")
    if sheets.scan and "pdf" not in sheets.formats:
        raise InputError("A sheet to `scan` is a PDF to print, so add pdf to `formats`.")
    if sheets.scan and sheets.fillable:
        raise InputError("A sheet to `scan` is a PDF to print, and can't be `fillable`.")
    if group.spares and not group.roster:
        raise InputError("`spares` needs `roster`. With none, ask for more `versions`.")
    blank = record(Assignment, versions=())

    questions: list[Recipe | Drawable] = []
    worth: dict[int, float] = {}
    warnings: list[str] = []
    if not group.questions:
        if "exam" in settings and "kinds" not in settings:
            recipes = exam_paper(settings, whole_count(settings.get("count", 10), MOST_QUESTIONS))
        else:
            recipes = recipes_for(settings.get("kinds", ()), settings)
        if "story" in settings:
            recipes = [with_story(r, settings["story"], group.stories, None) for r in recipes]
        count = settings.get("count", max(10, len(recipes)))
        questions += _settled(shared_out(recipes, count, MOST_QUESTIONS), 1, marking)
    elif {"kinds", "count"} & set(settings):
        raise InputError("With [[questions]], the kind and the count belong to each of them.")
    for number, table in enumerate(group.questions, 1):
        with at_place(f"[[questions]] number {number}"):
            asked = read_question(table, settings, home, marking.precision)
            warnings += asked.notes
            for question in _settled(asked.questions, len(questions) + 1, marking):
                questions.append(question)
                if asked.points is not None:
                    worth[len(questions)] = asked.points
    if len(questions) > MOST_QUESTIONS:
        raise InputError(f"A version holds at most {MOST_QUESTIONS} questions.")
    refuse_idle(settings, questions)
    marking = _with_points(marking, questions, worth)
    blank = structs.replace(blank, sheets=sheets, marking=marking)
    return Plan(
        blank,
        questions,
        group.versions,
        group.roster,
        group.columns,
        group.encoding,
        warnings,
        group.spares,
    )


def _settled(
    questions: Sequence[Recipe | Drawable], first: int, marking: Marking
) -> list[Recipe | Drawable]:
    """All versions of a question set the same task. `first` is the number of the first."""
    settled = [
        kind_of(each).settled(each, number) if isinstance(each, Recipe) else each
        for number, each in enumerate(questions, first)
    ]
    for each in {each for each in settled if isinstance(each, Recipe)}:
        if each.story or each.data:  # so that a misfit is reported at its question
            Dealer(KINDS, 0, marking.precision).deal(each, "")
    return settled


def _normalised(settings: dict[str, Any]) -> dict[str, Any]:
    settings = dict(settings)
    for key, longest in _LONGEST.items():
        if len(str(settings.get(key, ""))) > longest:
            raise InputError(f"{key} is longer than the limit of {longest:,} characters.")
    if isinstance(settings.get("questions"), Mapping):
        raise InputError("Head each question [[questions]], with two pairs of brackets.")
    if isinstance(settings.get("points"), int | float):
        raise InputError("points names steps, as in { gain = 2 }. A total goes in [[questions]].")
    if "roster" in settings:
        settings["roster"] = str(settings["roster"])
    if "templates" in settings:
        folder = Path(settings["templates"])
        if not any(folder.glob("*/*")) or not any(
            (folder / name).exists() for name in SHEET_FORMATS
        ):
            raise InputError(
                f"{folder} has no templates in a folder named {listed(SHEET_FORMATS, 'or')}."
            )
        settings["templates"] = str(folder.resolve())
    if isinstance(formats := settings.get("formats"), str | list | tuple):
        settings["formats"] = [formats] if isinstance(formats, str) else [*dict.fromkeys(formats)]
    if isinstance(due := settings.get("due"), str | date):
        settings["due"] = read_deadline(due)
    elif settings.get("late_penalty"):
        raise InputError("`late_penalty` needs `due`.")
    if isinstance(points := settings.get("points"), Mapping):
        settings["points"] = dict(_flattened(points))
    return settings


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


def _with_points(
    marking: Marking, questions: Sequence[Recipe | Drawable], worth: Mapping[int, float]
) -> Marking:
    """Share each question's points among its steps, and check that all points name a step."""
    if not (marking.points or worth):
        return marking
    sample = Dealer(KINDS, 0, marking.precision).version(0, questions)
    marking.check_points(asked := asked_steps(sample))
    points = dict(marking.points)
    for number, total in worth.items():
        shares = {step: marking.points_for(step) for step in asked if step.question == number}
        points |= {
            str(step): total * share / (sum(shares.values()) or 1) for step, share in shares.items()
        }
    return structs.replace(marking, points=points)
