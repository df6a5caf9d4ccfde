"""`worksheet`: draws an assignment and writes its folder."""

from collections.abc import Sequence
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Unpack

from msgspec import structs

from generator.assignment import (
    Assignment,
    Person,
    Version,
    encode,
    version_id,
)
from generator.errors import InputError
from generator.problem import Problem
from generator.recipe import Recipe
from generator.sampling import Dealer, fresh_seed, places
from splitgain.drawing import offers
from splitgain.folder import ANSWERS, RECORD, load_assignment
from splitgain.outputs.collecting import (
    write_blank_answers,
    write_form_questions,
    write_mail_merge,
)
from splitgain.outputs.sheets import warm_up, write_sheets
from splitgain.plan import WorksheetOptions, read_plan
from splitgain.staging import Written, keep, refuse_to_replace, staged

MOST_PROBLEMS = 200_000
_WRITTEN = (
    *(RECORD, ANSWERS, "handouts", "solutions.pdf", "solutions.html"),
    *("form-questions.txt", "mail-merge.csv"),
)
_MARKING = ("overrides.csv", "graded")


def worksheet(
    directory: str | PathLike[str],
    *,
    config: str | PathLike[str] | None = None,
    force: bool = False,
    **options: Unpack[WorksheetOptions],
) -> Written:
    """Write an assignment. The options are those of a `config` file, and outrank it."""
    folder = Path(directory)
    refuse_to_replace((folder / name for name in _WRITTEN), force)
    plan = read_plan(Path(config) if config else None, options)
    people: Sequence[Person | None] = [None] * (plan.versions or 1)
    if plan.roster:
        from grader.intake.roster import read_roster

        people, found = read_roster(Path(plan.roster))
        plan.warnings.extend(found)
    if len(people) * len(plan.questions) > MOST_PROBLEMS:
        raise InputError(f"An assignment holds at most {MOST_PROBLEMS:,} problems in all.")

    seed = fresh_seed() if plan.blank.seed is None else plan.blank.seed
    recipes = tuple(each if isinstance(each, Recipe) else None for each in plan.questions)
    blank = structs.replace(plan.blank, seed=seed, recipes=recipes)
    assignment, warnings = dealt(blank, plan.questions, people)
    replacing = (folder / RECORD).exists()
    with staged(folder, remove=(*_WRITTEN, *_MARKING) if replacing else ()) as new:
        warnings += _set_aside(folder, new) if replacing else []

        def write_the_rest() -> None:
            write_blank_answers(assignment, new / ANSWERS)
            write_form_questions(assignment, new / "form-questions.txt")
            write_record(assignment, new)

        warnings += write_sheets(assignment, new, also=write_the_rest)
    return Written(folder, seed, len(people), plan.warnings + warnings)


def dealt(
    assignment: Assignment, questions: Sequence[Recipe | Problem], people: Sequence[Person | None]
) -> tuple[Assignment, list[str]]:
    """The assignment with one more version for each of these people."""
    seed = assignment.seed or 0
    issued = [problem for version in assignment.versions for problem in version.problems]
    issued += [each for each in questions if isinstance(each, Problem)]
    dealer = Dealer(seed, assignment.marking.precision, issued)
    numbered = list(enumerate(people, len(assignment.versions) + 1))
    wanted = [each for number, _ in numbered for each in places(number, questions)]
    drawn = offers(dealer, wanted, lambda: warm_up(assignment))
    versions = [
        Version(
            id=version_id(seed, number),
            student=person.key if person else None,
            person=person,
            problems=dealer.version(number, questions, drawn),
        )
        for number, person in numbered
    ]
    return structs.replace(assignment, versions=(*assignment.versions, *versions)), dealer.warnings


def write_record(assignment: Assignment, folder: Path) -> None:
    (folder / RECORD).write_bytes(encode(assignment))
    if assignment.has_roster:
        people = [(version.owner, version) for version in assignment.versions if version.owner]
        write_mail_merge(assignment, people, folder / "mail-merge.csv")


def _set_aside(folder: Path, new: Path) -> list[str]:
    """Marking done for the old assignment must neither be lost nor apply to the new one."""
    from grader.intake.files import collect

    marking = [name for name in _MARKING if (folder / name).exists()]
    try:
        typed = (folder / ANSWERS).exists() and bool(
            collect([folder / ANSWERS], load_assignment(folder).asked).submissions
        )
    except InputError:
        typed = True
    if not (marking or typed):
        return []
    shelf = next(name for n in count(1) if not (folder / (name := f"replaced-{n}")).exists())
    for name in (RECORD, ANSWERS, *marking):
        if (folder / name).exists():
            keep(folder / name, new / shelf / name)
    return [f"The old assignment had answers or marks, which are kept in {folder / shelf}."]
