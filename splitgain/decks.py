"""`deck`: flashcards, on the whole syllabus or on one student's mistakes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

from msgspec import Struct, structs

from generator.errors import InputError
from generator.fairness import exposing_steps
from generator.ideas import IDEAS
from generator.kinds import KINDS
from generator.recipe import Recipe
from generator.sampling import Dealer
from generator.solution import Solution
from splitgain.drawing import DrawOptions, given, recipes_for, seed_and_marking, whole_count
from splitgain.outputs.cards import Face, Note, idea_face, step_face, whole_face
from splitgain.outputs.deck_files import WRITERS
from splitgain.staging import Written, staged_file

MOST_NOTES = 10_000
_USUAL_NOTES = 80
_NOTES_PER_WEAKNESS = 4
# A prime, so that few review intervals bring the same numbers round again.
_VARIANTS = 5


class Drill(Struct, frozen=True):
    """One sort of card: a step of a recipe's problems, the whole of one, or a mistake to expose."""

    recipe: Recipe
    step: str = ""
    aim: str = ""

    @property
    def identity(self) -> str:
        """Stored in users' collections, as part of each note's identity."""
        recipe = self.recipe
        base = recipe.log if recipe.criterion != "gini" and recipe.log != "2" else None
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
        from splitgain.folder import weaknesses

        if set(chosen) - {"count", "seed", "places"}:
            raise InputError("A personal deck follows its assignment. Set only --count and --seed.")
        owner, found = weaknesses(Path(assignment), student)
        return personal_deck(Path(path), found, owner, chosen, paper, force)

    recipes = recipes_for(chosen.get("kinds") or list(KINDS), {"level": "easy"} | chosen)
    drills = [
        Drill(structs.replace(recipe, ask="final", choices=False), step)
        for recipe in recipes
        for step in (*KINDS[recipe.kind].card_steps, *[""] * KINDS[recipe.kind].fits_a_card)
    ]
    kinds = {recipe.kind for recipe in recipes}
    ideas = [
        Note(f"idea/{idea.id}", "1 Ideas", "Idea", ("idea",), [idea_face(idea)])
        for idea in IDEAS
        if kinds & set(idea.kinds.split())
    ]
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
    ideas: Sequence[Note],
    drills: Sequence[Drill],
    usual: int,
    options: Mapping[str, Any],
    paper: str,
    force: bool,
) -> Written:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: The name must end in .apkg, .tsv or .pdf.")
    total = whole_count(options.get("count", usual), MOST_NOTES)
    seed, marking = seed_and_marking(options)
    variants = _VARIANTS if path.suffix.lower() == ".apkg" else 1
    # A quarter are ideas while they last. A larger deck holds all the notes of a smaller one.
    ideas = ideas[: total // 4]
    shares = Counter(drills[index % len(drills)] for index in range(total - len(ideas)))

    def notes_of(drill: Drill) -> list[Note]:
        dealer = Dealer(f"{seed}/{drill.identity}", marking.precision)
        kind = drill.recipe.kind
        tags = (kind, drill.recipe.criterion, drill.aim or ("step" if drill.step else "whole"))
        return [
            Note(
                f"{title}/{drill.identity}/{number}".removeprefix("splitgain/"),
                drill.subdeck,
                KINDS[kind].topic,
                tags,
                [_face(dealer, drill, f"{number}/{v}", marking.places) for v in range(variants)],
            )
            for number in range(1, shares[drill] + 1)
        ]

    with staged_file(path, force) as new:
        drilled = [note for drill in shares for note in notes_of(drill)]
        notes = sorted([*ideas, *drilled], key=lambda note: note.subdeck)
        warnings = WRITERS[path.suffix.lower()](notes, new, title, paper)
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
