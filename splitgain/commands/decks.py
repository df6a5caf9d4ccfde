"""`deck`: flashcards, on the whole syllabus or on one student's mistakes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from msgspec import structs

from generator.assignment import PaperSize
from generator.dealing.fairness import exposing_steps
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.key import EXACT_MODULE
from generator.engine.solution import Solution
from generator.errors import InputError
from generator.kinds import KINDS
from generator.kinds.written import WrittenProblem
from generator.settings import Marking
from splitgain.commands.course import IDEAS, WHOLE, Drill, course, drills_of
from splitgain.commands.plan import read_plan
from splitgain.commands.recipes import DrawSettings, seed_and_marking
from splitgain.commands.settings import converted, given, whole_count
from splitgain.outputs.cards.faces import Face, Note, idea_face, step_face, whole_face
from splitgain.outputs.cards.files import FORMATS, Format
from splitgain.runtime.collector import rare_sweeps
from splitgain.runtime.progress import metered
from splitgain.runtime.workers import Workers
from splitgain.runtime.written import Written, format_of, staged_file

MOST_NOTES = 10_000
_USUAL_NOTES = 150
_NOTES_PER_DRILL = 4
_LONG_DECK = 500


class _Card(NamedTuple):
    """A note that is not drawn."""

    identity: str
    subdeck: str
    topic: str
    tag: str
    face: Face


@rare_sweeps()
def deck(
    path: str | PathLike[str],
    *,
    config: str | PathLike[str] | None = None,
    assignment: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    student: str | None = None,
    paper: PaperSize = "a4",
    force: bool = False,
    **settings: Unpack[DrawSettings],
) -> Written:
    """Write a .apkg, .tsv or .pdf. With a graded `assignment`, drill a `student`'s mistakes."""
    chosen = given(settings, tuple(DrawSettings.__annotations__))
    if (assignment is None) != (student is None):
        raise InputError("A personal deck needs both `assignment` and `student`.")
    if chosen.get("choices") or chosen.get("ask"):
        raise InputError("A card has one answer to recall, so a deck takes no `choices` or `ask`.")
    if config and assignment is not None:
        raise InputError("A personal deck follows its assignment, so it takes no `config`.")
    if config:
        return _configured(Path(path), Path(config), chosen, paper, force)
    if assignment is not None and student is not None:
        from splitgain.commands.weaknesses import weaknesses

        if set(chosen) - {"count", "seed", "places"}:
            raise InputError("A personal deck follows its assignment. Set only `count` and `seed`.")
        owner, found, missed = weaknesses(assignment, student)
        written = personal_deck(Path(path), found, owner, chosen, paper, force)
        return structs.replace(written, warnings=missed + written.warnings)

    total = whole_count(chosen.get("count", _USUAL_NOTES), MOST_NOTES)
    ideas, drills = course(chosen, total)
    cards = [_Card(f"idea/{id}", IDEAS, "Idea", "idea", idea_face(each)) for id, each in ideas]
    return _write(Path(path), "splitgain", cards, drills, total, chosen, paper, force)


def _configured(
    path: Path, config: Path, chosen: Mapping[str, Any], paper: str, force: bool
) -> Written:
    """Drills for each question that is drawn, and a card for each that is fixed."""
    plan = read_plan(config, {key: chosen[key] for key in chosen if key != "count"})
    sheet, warnings = plan.blank, list(plan.warnings)
    title = f"splitgain: {sheet.title.replace('::', ' ')}"
    drills, cards = list[Drill](), list[_Card]()
    for number, each in enumerate(plan.questions, 1):
        if isinstance(each, Recipe):
            drills += drills_of(each, number)
        elif isinstance(each, WrittenProblem) and not each.answer:
            warnings.append(f"Q{number} has no card, since it has no model answer.")
        else:
            problem = structs.replace(each, options=()).asking("final")
            face = whole_face(Solution(problem, sheet.marking.places))
            cards.append(_Card(f"{title}/Q{number}", WHOLE, each.topic, each.kind, face))
            warnings.append(
                f"Q{number} is the same on every sheet, so its card gives its key away."
            )
    if not (cards or drills):
        raise InputError(f"{config}: Its questions make no card. {warnings[-1]}")
    total = chosen.get("count", len(cards) + _NOTES_PER_DRILL * len(drills))
    settings = {"places": sheet.marking.places} | (
        {} if sheet.seed is None else {"seed": sheet.seed}
    )
    written = _write(path, title, cards, drills, total, settings, paper, force)
    return structs.replace(written, warnings=warnings + written.warnings)


def personal_deck(
    path: Path,
    weaknesses: Sequence[tuple[Recipe, str]],
    owner: str,
    settings: Mapping[str, Any],
    paper: str = "a4",
    force: bool = False,
) -> Written:
    """Each weakness is a kind of problem and the mistake made on it, which may be unnamed."""
    drills = [
        Drill(
            structs.replace(recipe, level="easy", ask="final", choices=False),
            mistake=mistake or "practice",
        )
        for recipe, mistake in weaknesses
    ]
    drills = list(dict.fromkeys(drills))
    title = f"splitgain for {owner.replace('::', ' ')}"
    return _write(path, title, [], drills, _NOTES_PER_DRILL * len(drills), settings, paper, force)


def _write(
    path: Path,
    title: str,
    cards: Sequence[_Card],
    drills: Sequence[Drill],
    usual: int,
    settings: Mapping[str, Any],
    paper: str,
    force: bool,
) -> Written:
    form = FORMATS[format_of(path, FORMATS)]
    total = whole_count(settings.get("count", usual), MOST_NOTES)
    paper = converted(paper, PaperSize)
    seed, marking = seed_and_marking(settings)
    notes = [
        Note(identity, subdeck, topic, (tag,), form.sides([face], topic))
        for identity, subdeck, topic, tag, face in cards[:total]
    ]
    shares = Counter(islice(cycle(drills), total - len(notes)))
    in_order = sorted(shares.items(), key=lambda share: share[0].place)
    warnings: list[str] = []
    with (
        Workers(__name__, EXACT_MODULE, wanted=len(shares) > 1) as workers,
        staged_file(path, force, warnings) as new,
    ):
        drilled = workers.map(partial(_notes, title, form, seed, marking), in_order)
        shown = metered(drilled, len(in_order), "Writing cards", long=total > _LONG_DECK)
        # One of each, and then the rest evenly spread, so that no day's new cards are all alike.
        spread = [(n / len(some), note) for some in shown for n, note in enumerate(some)]
        notes += [note for _, note in sorted(spread, key=lambda each: each[0])]
        warnings += form.write(sorted(notes, key=lambda note: note.subdeck), new, title, paper)
    return Written(path, seed, len(notes), warnings)


def _notes(
    title: str, form: Format, seed: int, marking: Marking, share: tuple[Drill, int]
) -> list[Note]:
    """A drill's share of the deck."""
    drill, count = share
    dealer = Dealer(KINDS, f"{seed}/{drill.identity}", marking.precision, thorough=False)
    asks = drill.mistake or ("step" if drill.step else "whole")
    tags = tuple(filter(None, (drill.recipe.kind, drill.recipe.criterion, asks)))

    def note(number: int) -> Note:
        places = (f"{number}/{variant}" for variant in range(form.variants))
        faces = [_face(dealer, drill, place, marking.places) for place in places]
        identity = f"{title}/{drill.identity}/{number}".removeprefix("splitgain/")
        return Note(identity, drill.subdeck, drill.topic, tags, form.sides(faces, drill.topic))

    return list(map(note, range(1, count + 1)))


def _face(dealer: Dealer, drill: Drill, place: str, places: int) -> Face:
    if not drill.mistake:
        solution = Solution(dealer.deal(drill.recipe, place), places)
        return step_face(solution, drill.step) if drill.step else whole_face(solution)
    solution = Solution(problem := dealer.exposing(drill.recipe, drill.mistake, place), places)
    # The first step that shows the mistake and is more than a fraction read off the data.
    steps = [
        step
        for step in exposing_steps(solution, drill.mistake)
        if solution.is_worked(step) or solution.steps[step].is_asked("key")
    ]
    step = next(iter(steps), None if problem.fits_a_card else problem.card_steps[0])
    if step is None or (problem.fits_a_card and solution.steps[step].answer.decides):
        return whole_face(solution, drill.mistake)
    return step_face(solution, step, drill.mistake)
