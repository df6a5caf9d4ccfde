"""`deck`: flashcards, on the whole syllabus or on one student's mistakes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

from msgspec import Struct, structs

from generator.dealing.fairness import exposing_steps
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.solution import Solution
from generator.errors import InputError
from generator.kinds import KINDS
from generator.text.ideas import IDEAS, Idea
from generator.trees.criteria import criterion_named
from splitgain.commands.recipes import (
    DrawOptions,
    given,
    recipes_for,
    refuse_idle,
    seed_and_marking,
    whole_count,
)
from splitgain.outputs.cards.faces import Face, Note, idea_face, step_face, whole_face
from splitgain.outputs.cards.files import FORMATS
from splitgain.runtime.workers import spread
from splitgain.runtime.written import Written, staged_file

MOST_NOTES = 10_000
_USUAL_NOTES = 80
_NOTES_PER_WEAKNESS = 4
_LONG_DECK = 500


class Drill(Struct, frozen=True):
    """One sort of card: a step of a recipe's problems, the whole of one, or a mistake to expose."""

    recipe: Recipe
    step: str = ""
    aim: str = ""

    @property
    def identity(self) -> str:
        """Stored in users' collections, as part of each note's identity."""
        recipe = self.recipe
        logs = any(
            not criterion_named(each, recipe.log).rational for each in recipe.criterion.split("+")
        )
        base = recipe.log if logs and recipe.log != "2" else None
        sizes = [
            f"{n}={getattr(recipe, n)}"
            for n in ("classes", "children", "candidates")
            if getattr(recipe, n)
        ]
        parts = (
            recipe.kind,
            recipe.criterion,
            base,
            recipe.level,
            *sizes,
            recipe.form,
            recipe.twist,
        )
        return "/".join(filter(None, (*parts, self.aim or self.step or "whole")))

    @property
    def subdeck(self) -> str:
        if self.aim:
            return "Your mistakes"
        return "2 Single steps" if self.step else "3 Small problems"


def deck(
    path: str | PathLike[str],
    *,
    assignment: str | PathLike[str] | None = None,
    student: str | None = None,
    paper: Literal["a4", "letter"] = "a4",
    force: bool = False,
    **options: Unpack[DrawOptions],
) -> Written:
    """Write a .apkg, .tsv or .pdf. With a graded `assignment`, aim it at a `student`'s mistakes."""
    chosen = given(options, tuple(DrawOptions.__annotations__))
    if (assignment is None) != (student is None):
        raise InputError("A personal deck needs both --assignment and --student.")
    if chosen.get("choices") or chosen.get("ask"):
        raise InputError("A card has one answer to recall, so a deck takes no --choices or --ask.")
    if assignment is not None and student is not None:
        from splitgain.commands.folder import weaknesses

        if set(chosen) - {"count", "seed", "places"}:
            raise InputError("A personal deck follows its assignment. Set only --count and --seed.")
        owner, found = weaknesses(Path(assignment), student)
        return personal_deck(Path(path), found, owner, chosen, paper, force)

    recipes = recipes_for(chosen.get("kinds") or list(KINDS), {"level": "easy"} | chosen)
    refuse_idle(chosen, recipes)
    drills = [
        Drill(structs.replace(recipe, ask="final", choices=False), step)
        for recipe in recipes
        for step in (*KINDS[recipe.kind].card_steps, *[""] * KINDS[recipe.kind].fits_a_card)
    ]
    kinds = {recipe.kind for recipe in recipes}
    ideas = [idea for idea in IDEAS if kinds & set(idea.kinds.split())]
    return _write(Path(path), "splitgain", ideas, drills, _USUAL_NOTES, chosen, paper, force)


def personal_deck(
    path: Path,
    weaknesses: Sequence[tuple[Recipe, str]],
    owner: str,
    options: Mapping[str, Any],
    paper: str = "a4",
    force: bool = False,
) -> Written:
    """Each weakness is a kind of problem and the mistake made on it, which may be unnamed."""
    drills = [
        Drill(
            structs.replace(recipe, level="easy", ask="final", choices=False), aim=aim or "practice"
        )
        for recipe, aim in weaknesses
    ]
    drills = list(dict.fromkeys(drills))
    title = f"splitgain for {owner.replace('::', ' ')}"
    return _write(path, title, [], drills, _NOTES_PER_WEAKNESS * len(drills), options, paper, force)


def _write(
    path: Path,
    title: str,
    ideas: Sequence[Idea],
    drills: Sequence[Drill],
    usual: int,
    options: Mapping[str, Any],
    paper: str,
    force: bool,
) -> Written:
    form = FORMATS.get(path.suffix.lower())
    if form is None:
        raise InputError(f"{path}: The name must end in .apkg, .tsv or .pdf.")
    total = whole_count(options.get("count", usual), MOST_NOTES)
    seed, marking = seed_and_marking(options)
    # A quarter are ideas while they last. A larger deck holds all the notes of a smaller one.
    notes = [
        Note(f"idea/{idea.id}", "1 Ideas", "Idea", ("idea",), form.sides([idea_face(idea)], "Idea"))
        for idea in ideas[: total // 4]
    ]
    shares = Counter(drills[index % len(drills)] for index in range(total - len(notes)))

    def notes_of(drill: Drill) -> list[Note]:
        dealer = Dealer(f"{seed}/{drill.identity}", marking.precision, thorough=False)
        kind, topic = drill.recipe.kind, KINDS[drill.recipe.kind].topic
        tags = (kind, drill.recipe.criterion, drill.aim or ("step" if drill.step else "whole"))

        def note(number: int) -> Note:
            places = (f"{number}/{variant}" for variant in range(form.variants))
            faces = [_face(dealer, drill, place, marking.places) for place in places]
            identity = f"{title}/{drill.identity}/{number}".removeprefix("splitgain/")
            return Note(identity, drill.subdeck, topic, tags, form.sides(faces, topic))

        return list(map(note, range(1, shares[drill] + 1)))

    warnings: list[str] = []
    with staged_file(path, force, warnings) as new:
        import_module("generator.engine.exact")  # once here, and not in each worker
        drilled = spread(notes_of, list(shares), "Writing cards", long=total > _LONG_DECK)
        notes += [note for some in drilled for note in some]
        warnings += form.write(sorted(notes, key=lambda note: note.subdeck), new, title, paper)
    return Written(path, seed, len(notes), warnings)


def _face(dealer: Dealer, drill: Drill, place: str, places: int) -> Face:
    if not drill.aim:
        solution = Solution(dealer.deal(drill.recipe, place), places)
        return step_face(solution, drill.step) if drill.step else whole_face(solution)
    solution = Solution(problem := dealer.aimed(drill.recipe, drill.aim, place), places)
    # The first step that shows the mistake and is more than a fraction read off the data.
    steps = [
        step
        for step in exposing_steps(solution, drill.aim)
        if solution.is_worked(step) or solution.steps[step].is_asked("key")
    ]
    step = next(iter(steps), None if problem.fits_a_card else problem.card_steps[0])
    if step is None or (problem.fits_a_card and solution.steps[step].answer.decides):
        return whole_face(solution, drill.aim)
    return step_face(solution, step, drill.aim)
