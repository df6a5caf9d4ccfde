"""`export`: question banks for Moodle and Canvas."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer, places
from generator.errors import unknown
from generator.kinds import KINDS
from splitgain.commands.recipes import (
    MANY_PROBLEMS,
    DrawSettings,
    given,
    offers,
    recipes_for,
    refuse_idle,
    seed_and_marking,
    shared_out,
)
from splitgain.outputs.lms import canvas, moodle
from splitgain.runtime.workers import batched, in_parallel
from splitgain.runtime.written import Written, staged_file
from templates import preload

MOST_QUESTIONS = 10_000
_USUAL_QUESTIONS = 30
_BATCH = 25
FORMATS: dict[str, Any] = {"moodle": moodle, "canvas": canvas}


def export(
    lms: str,
    path: str | PathLike[str],
    *,
    title: str = "splitgain",
    tolerance: float | None = None,
    force: bool = False,
    **settings: Unpack[DrawSettings],
) -> Written:
    """Write Moodle XML or a Canvas QTI zip, with a pool of questions for each kind."""
    if lms not in FORMATS:
        raise unknown("format", lms, FORMATS)
    chosen = given(
        {**settings, "tolerance": tolerance}, (*DrawSettings.__annotations__, "tolerance")
    )
    form = FORMATS[lms]
    seed, marking = seed_and_marking(chosen)
    kinds = recipes_for(chosen.get("kinds", ()), chosen)
    refuse_idle(chosen, kinds)
    for recipe in kinds:
        form.refuse_unfit(recipe, chosen)
    recipes = shared_out(kinds, chosen.get("count", _USUAL_QUESTIONS), MOST_QUESTIONS)

    def items(some: Sequence[tuple[int, Recipe, Drawable]]) -> list[Any]:
        return [
            form.item(problem, marking, f"{_pool(recipe)} {seed}-{number:04d}")
            for number, recipe, problem in some
        ]

    warnings: list[str] = []
    with staged_file(Path(path), force, warnings) as new:
        dealer, wanted = Dealer(KINDS, seed, marking.precision), places(1, recipes)
        drawn = offers(dealer, wanted, lambda: preload("html/parts.html.j2"))
        dealt = [
            (number, recipe, dealer.deal(recipe, place, offers=drawn))
            for number, (place, recipe) in enumerate(wanted, 1)
        ]
        made = [
            item
            for some in in_parallel(
                items, batched(dealt, _BATCH), "Writing", long=len(dealt) > MANY_PROBLEMS
            )
            for item in some
        ]
        pools: dict[str, list[Any]] = {}
        for recipe, item in zip(recipes, made, strict=True):
            pools.setdefault(_pool(recipe), []).append(item)
        form.write(pools, new, title)
    return Written(Path(path), seed, len(recipes), dealer.warnings + warnings)


def _pool(recipe: Recipe) -> str:
    usual = recipe.criterion == KINDS[recipe.kind].usual_criterion
    details = [recipe.criterion] * (not usual) + ["multiple choice"] * recipe.choices
    return f"{recipe.kind} ({', '.join(details)})" if details else recipe.kind
