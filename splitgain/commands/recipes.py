"""The settings that say what to draw. They mean the same in every command."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import batched
from typing import Any, TypedDict

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import SIZES, Recipe
from generator.dealing.sampling import Dealer, Offers, fresh_seed
from generator.engine.steps import Ask
from generator.errors import InputError, unknown
from generator.kinds import KINDS, VARIETIES, kind_for, kind_of
from generator.settings import Marking
from generator.text.wording import listed
from generator.trees.criteria import joined
from splitgain.commands.exams import exam_named
from splitgain.commands.settings import converted, given, whole_count
from splitgain.runtime.progress import metered
from splitgain.runtime.workers import Workers

MANY_PROBLEMS = 1000  # enough to show progress for
WORTH_WORKERS = 100  # problems
_BATCH = 10


class DrawSettings(TypedDict, total=False):
    kinds: Sequence[str]
    count: int
    seed: int
    criterion: str | Sequence[str]
    log: int | str
    level: str
    classes: int
    children: int
    candidates: int
    rows: int
    presentation: str
    form: str
    twist: str
    ask: Ask
    choices: bool
    exam: str
    places: int


_SETTABLE = [key for key in Recipe.__struct_fields__ if key not in ("text", "story", "data")]
RECIPE_KEYS = (*_SETTABLE, "exam")
_SOME_KINDS_TAKE = ("criterion", *VARIETIES)


def recipes_for(
    kinds: Sequence[str], settings: Mapping[str, Any], optional: Sequence[str] = ()
) -> list[Recipe]:
    """A recipe for each kind. A criterion, a form and the like go to the kinds that have them.

    It is an error if none does, unless that key is `optional`.
    """
    exam: dict[str, Any] = {}
    if "exam" in settings:
        exam = {"log": exam_named(settings["exam"]).log, "choices": True}
    fields = {key: settings[key] for key in _SETTABLE if key in settings}
    settings = exam | fields
    if "log" in settings:
        settings["log"] = str(settings["log"])
    if isinstance(settings.get("criterion"), str | list | tuple):
        settings["criterion"] = joined(settings["criterion"])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    kinds = kinds or ["regression" if settings.get("criterion") == "rss" else "compare"]
    for kind in kinds:
        if not isinstance(kind, str) or kind not in KINDS:
            raise unknown("kind", kind, KINDS)

    recipes = []
    for kind in kinds:
        own = settings | {"kind": kind} | ({"choices": True} if KINDS[kind].only_choices else {})
        for key in _SOME_KINDS_TAKE:
            takers = [each for each in kinds if key in own and KINDS[each].takes(key, own[key])]
            if kind not in takers and (takers or key in optional):
                own.pop(key, None)
        recipe = converted({"criterion": KINDS[kind].usual_criterion} | own, Recipe)
        kind_for(recipe)
        recipes.append(recipe)
    return recipes


def exam_paper(settings: Mapping[str, Any], questions: int) -> list[Recipe]:
    """The exam's mix of topics. What else is set goes to those that can take it."""
    recipes = []
    for topic in exam_named(settings["exam"]).paper(questions):
        own = given({"form": topic.form, "criterion": topic.criterion}, _SOME_KINDS_TAKE)
        takes = KINDS[topic.kind].takes
        wanted = {k: v for k, v in settings.items() if k not in own or takes(k, joined(v))}
        recipes += recipes_for([topic.kind], own | wanted, _SOME_KINDS_TAKE)
    return recipes


def refuse_idle(settings: Mapping[str, Any], questions: Sequence[Recipe | Drawable]) -> None:
    """Raise `InputError` for a setting that would change none of these questions."""
    recipes = [each for each in questions if isinstance(each, Recipe)]
    typed = not all(each.choices for each in questions)
    for key, value in settings.items():
        if key in SIZES:
            idle = not any(
                key in kind_of(each).sizes and not (each.numeric and key == "classes")
                for each in recipes
            )
        elif key in _SOME_KINDS_TAKE:
            value = joined(value) if key == "criterion" else value
            # A form with a class of its own is still listed by its kind.
            kinds = (KINDS[each.kind] if key == "form" else kind_of(each) for each in questions)
            idle = not any(kind.takes(key, value) for kind in kinds)
        elif key in ("ask", "accept") and not typed and value != "final":
            raise InputError(
                f"The setting {key} can't apply: multiple choice has one answer, a letter."
            )
        elif key == "story":
            idle = not any(each.story for each in recipes)
            value = value if isinstance(value, str) else "{...}"
        else:
            idle = key == "level" and not recipes
        if idle:
            drawn = dict.fromkeys(
                f"{each.kind} ({each.criterion or 'no criterion'})" for each in recipes
            )
            where = f"the kind {listed(drawn, 'or')}" if drawn else "your own problems"
            raise InputError(f"The setting {key} = {value} can't apply to {where}.")


def seed_and_marking(settings: Mapping[str, Any]) -> tuple[int, Marking]:
    seed = converted(settings["seed"], int) if "seed" in settings else fresh_seed()
    return seed, converted(
        {key: settings[key] for key in ("places", "tolerance") if key in settings}, Marking
    )


def offers(dealer: Dealer, wanted: Sequence[tuple[str, Recipe | Drawable]]) -> Offers:
    """First draws for these places, made on all cores if that is worth it.

    Quick draws owe their speed to caches, which each worker would have to fill for itself.
    """
    recipes = [each for _, each in wanted if isinstance(each, Recipe)]
    slow = sum(each.choices or not kind_of(each).quick_to_draw for each in recipes)
    if slow < WORTH_WORKERS and len(recipes) <= MANY_PROBLEMS:
        return {}
    batches = list(batched(range(len(wanted)), _BATCH))
    with Workers(__name__, wanted=True) as workers:
        drawn = workers.map(partial(_offers, dealer, wanted), batches)
        shown = metered(drawn, len(batches), "Drawing", long=len(wanted) > MANY_PROBLEMS)
        return {place: problem for some in shown for place, problem in some.items()}


def _offers(
    dealer: Dealer, wanted: Sequence[tuple[str, Recipe | Drawable]], some: Sequence[int]
) -> Offers:
    """A batch is only some numbers, since a recipe can hold a whole table."""
    return dealer.offers(wanted[number] for number in some)


def shared_out(recipes: Sequence[Recipe], wanted: object, most: int) -> list[Recipe]:
    """So many recipes in all, as evenly as can be and in the order given."""
    count = whole_count(wanted, most)
    if count < len(recipes):
        raise InputError(f"A count of {count} is too few for {len(recipes)} kinds.")
    return [recipes[index * len(recipes) // count] for index in range(count)]
