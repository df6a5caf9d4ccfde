"""`export`: question banks for Moodle and Canvas."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

from msgspec import structs

from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer, places
from generator.engine.problem import Problem
from generator.errors import InputError, unknown
from generator.kinds import KINDS
from splitgain.commands.recipes import (
    MANY_PROBLEMS,
    DrawOptions,
    given,
    offers,
    recipes_for,
    refuse_idle,
    seed_and_marking,
    shared_out,
)
from splitgain.outputs.lms import canvas, moodle
from splitgain.outputs.questions import Question
from splitgain.runtime.workers import batched, spread
from splitgain.runtime.written import Written, staged_file
from templates import preload

MOST_QUESTIONS = 10_000
_USUAL_QUESTIONS = 30
_BATCH = 25
_FORMATS: dict[str, Any] = {"moodle": moodle, "canvas": canvas}


def export(
    lms: Literal["moodle", "canvas"],
    path: str | PathLike[str],
    *,
    title: str = "splitgain",
    tolerance: float | None = None,
    force: bool = False,
    **options: Unpack[DrawOptions],
) -> Written:
    """Write Moodle XML or a Canvas QTI zip, with a pool of questions for each kind."""
    if lms not in _FORMATS:
        raise unknown("format", lms, _FORMATS)
    chosen = given({**options, "tolerance": tolerance}, (*DrawOptions.__annotations__, "tolerance"))
    if lms == "canvas" and "ask" in chosen:
        raise InputError("A Canvas item has one answer, so it takes no --ask.")
    seed, marking = seed_and_marking(chosen)
    kinds = recipes_for(chosen.get("kinds", ()), chosen)
    refuse_idle(chosen, kinds)
    for recipe in kinds:
        _refuse_unfit(lms, recipe)
    recipes = shared_out(kinds, chosen.get("count", _USUAL_QUESTIONS), MOST_QUESTIONS)

    def items(some: Sequence[tuple[int, Recipe, Problem]]) -> list[Any]:
        made = []
        for number, recipe, problem in some:
            if lms == "canvas":  # one blank an item
                problem = structs.replace(problem, asked=(problem.last_number(),))
            question = Question(problem, marking, single=lms == "canvas")
            made.append(_FORMATS[lms].item(question, f"{_pool(recipe)} {seed}-{number:04d}"))
        return made

    warnings: list[str] = []
    with staged_file(Path(path), force, warnings) as new:
        dealer, wanted = Dealer(seed, marking.precision), places(1, recipes)
        drawn = offers(dealer, wanted, lambda: preload("html/parts.html.j2"))
        dealt = [
            (number, recipe, dealer.deal(recipe, place, offers=drawn))
            for number, (place, recipe) in enumerate(wanted, 1)
        ]
        made = [
            item
            for some in spread(
                items, batched(dealt, _BATCH), "Writing", long=len(dealt) > MANY_PROBLEMS
            )
            for item in some
        ]
        pools: dict[str, list[Any]] = {}
        for recipe, item in zip(recipes, made, strict=True):
            pools.setdefault(_pool(recipe), []).append(item)
        _FORMATS[lms].write(pools, new, title)
    return Written(Path(path), seed, len(recipes), dealer.warnings + warnings)


def _refuse_unfit(lms: str, recipe: Recipe) -> None:
    if lms == "moodle" and KINDS[recipe.kind].branches and not recipe.choices:
        raise InputError(
            f"Moodle can't carry the kind {recipe.kind}: its gaps can't follow a student down the "
            "branch that they chose. Export it with --choices, or set it on a worksheet."
        )
    if lms == "canvas" and "+" in recipe.criterion:
        raise InputError(
            f"Canvas can't carry the kind {recipe.kind} under several criteria: an item has one "
            "answer. Export each criterion by itself."
        )


def _pool(recipe: Recipe) -> str:
    usual = recipe.criterion == KINDS[recipe.kind].usual_criterion
    details = [recipe.criterion] * (not usual) + ["multiple choice"] * recipe.choices
    return f"{recipe.kind} ({', '.join(details)})" if details else recipe.kind
