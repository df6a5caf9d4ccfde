"""`export`: question banks for Moodle and Canvas."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import batched, chain
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, Unpack

from msgspec import Struct, structs

from generator.assignment import UNTITLED, asked_steps
from generator.dealing.drawable import Drawable
from generator.dealing.multiple_choice import posed
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer, places
from generator.engine.key import EXACT_MODULE
from generator.errors import InputError, at_place, unknown
from generator.kinds import KINDS, kind_of
from generator.settings import Marking
from splitgain.commands.plan import read_plan
from splitgain.commands.recipes import (
    MANY_PROBLEMS,
    WORTH_WORKERS,
    DrawSettings,
    offers,
    recipes_for,
    refuse_idle,
    seed_and_marking,
    shared_out,
)
from splitgain.commands.settings import given, whole_count
from splitgain.outputs.lms import canvas, moodle
from splitgain.outputs.lms.replies import Entry, Lms, Pool, items
from splitgain.runtime.collector import rare_sweeps
from splitgain.runtime.progress import metered
from splitgain.runtime.workers import Workers
from splitgain.runtime.written import Written, staged_file

MOST_QUESTIONS = 10_000
_USUAL_QUESTIONS = 30
_BATCH = 5
FORMATS: dict[str, Lms[Any]] = {"moodle": moodle, "canvas": canvas}


class _Bank(Struct, frozen=True):
    questions: list[tuple[Pool, Recipe | Drawable]]
    seed: int
    marking: Marking
    formulas: bool
    title: str = "splitgain"
    stream: str = ""  # keeps its draws apart from those of the sheets that its file makes
    warnings: list[str] = []


@rare_sweeps()
def export(
    lms: str,
    path: str | PathLike[str],
    *,
    config: str | PathLike[str] | None = None,
    title: str | None = None,
    tolerance: float | None = None,
    formulas: bool | None = None,
    force: bool = False,
    **settings: Unpack[DrawSettings],
) -> Written:
    """Write Moodle XML or a Canvas QTI zip: a pool for each kind, or each question of `config`."""
    if lms not in FORMATS:
        raise unknown("format", lms, FORMATS)
    more = {"tolerance": tolerance, "formulas": formulas}
    chosen, form = given({**settings, **more}, (*DrawSettings.__annotations__, *more)), FORMATS[lms]
    bank = _configured(Path(config), chosen, form) if config else _by_kind(chosen, form)

    warnings = list(bank.warnings)
    pools, questions = zip(*bank.questions, strict=True)
    with (
        Workers(form.__name__, EXACT_MODULE, wanted=len(pools) >= WORTH_WORKERS) as workers,
        staged_file(Path(path), force, warnings) as new,
    ):
        dealer = Dealer(KINDS, f"{bank.seed}{bank.stream}", bank.marking.precision)
        wanted = places(1, questions)
        drawn = offers(dealer, wanted)
        entries = (  # dealt as they are needed, so that a worker writes while the next are dealt
            Entry(
                dealer.deal(each, place, offers=drawn) if isinstance(each, Recipe) else each,
                f"{pool.name} {bank.seed}-{number:04d}",
                pool,
            )
            for number, (pool, (place, each)) in enumerate(zip(pools, wanted, strict=True), 1)
        )
        write = partial(items, form.item, bank.marking, bank.formulas)
        made = chain.from_iterable(workers.map(write, batched(entries, _BATCH)))
        shown = metered(made, len(pools), "Writing", long=len(pools) > MANY_PROBLEMS)
        filled: dict[Pool, list[Any]] = {}
        for pool, item in zip(pools, shown, strict=True):
            filled.setdefault(pool, []).append(item)
        form.write(filled, new, title or bank.title)
    return Written(Path(path), bank.seed, len(pools), dealer.warnings + warnings)


def _by_kind(chosen: Mapping[str, Any], form: Lms[Any]) -> _Bank:
    recipes = recipes_for(chosen.get("kinds", ()), chosen)
    refuse_idle(chosen, recipes)
    for recipe in recipes:
        form.refuse_unfit(recipe, chosen)
    recipes = [kind_of(recipe).settled(recipe, 1) for recipe in recipes]
    recipes = shared_out(recipes, chosen.get("count", _USUAL_QUESTIONS), MOST_QUESTIONS)
    questions: list[tuple[Pool, Recipe | Drawable]] = [(Pool(_name(r)), r) for r in recipes]
    return _Bank(questions, *seed_and_marking(chosen), chosen.get("formulas", False))


def _name(recipe: Recipe) -> str:
    usual = recipe.criterion == KINDS[recipe.kind].usual_criterion
    details = [form for form in KINDS[recipe.kind].other_forms if form == recipe.form]
    details += [recipe.criterion] * (not usual) + ["multiple choice"] * recipe.choices
    return f"{recipe.kind} ({', '.join(details)})" if details else recipe.kind


def _configured(config: Path, chosen: Mapping[str, Any], form: Lms[Any]) -> _Bank:
    """A pool for each question, so that one from each makes up the sheet. `count` is for each."""
    plan = read_plan(config, {key: chosen[key] for key in chosen if key != "count"})
    sheet, count = plan.blank, whole_count(chosen.get("count", _USUAL_QUESTIONS), MOST_QUESTIONS)
    precision, points = sheet.marking.precision, defaultdict[int, float](float)
    for step in asked_steps(Dealer(KINDS, 0, precision).version(0, plan.questions)):
        points[step.question] += sheet.marking.points_for(step)
    questions, warnings = [], list(plan.warnings)
    for number, each in enumerate(plan.questions, 1):
        if form.needs_choices(each):
            warnings.append(f"Q{number} is multiple choice, since gaps can't follow a branch.")
            if isinstance(each, Recipe):
                each = structs.replace(each, choices=True)
            else:
                each = posed(each, Recipe(choices=True), precision, Random(number))
        with at_place(f"{config}: Q{number}"):
            form.refuse_unfit(each, chosen)
        pool = Pool(f"Q{number:0{len(str(len(plan.questions)))}d} {each.kind}", points[number])
        questions += [(pool, each)] * (count if isinstance(each, Recipe) else 1)
    if len(questions) > MOST_QUESTIONS:
        raise InputError(f"A bank holds at most {MOST_QUESTIONS:,} questions. Lower `count`.")
    seed, _ = seed_and_marking({} if sheet.seed is None else {"seed": sheet.seed})
    title = "splitgain" if sheet.title == UNTITLED else sheet.title
    return _Bank(questions, seed, sheet.marking, sheet.sheets.formulas, title, "/bank", warnings)
