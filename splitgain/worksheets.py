"""`worksheet`: draws an assignment and writes its folder. `add`: more sheets for late students."""

from collections.abc import Sequence
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Unpack

from msgspec import structs

from generator.assignment import (
    MOST_STUDENTS,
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
from grader.classwork.identity import Directory
from grader.intake.columns import described
from grader.intake.roster import read_roster
from splitgain.drawing import offers
from splitgain.folder import RECORD, load_assignment
from splitgain.outputs.collecting import (
    add_blank_answers,
    write_blank_answers,
    write_form_questions,
    write_mail_merge,
)
from splitgain.outputs.sheets import warm_up, write_sheets
from splitgain.plan import WorksheetOptions, read_plan
from splitgain.staging import Written, keep, refuse_to_replace, staged

MOST_PROBLEMS = 200_000
_ANSWERS = "answers.xlsx"
_WRITTEN = (
    *(RECORD, _ANSWERS, "handouts", "solutions.pdf", "solutions.html"),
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
        people = read_roster(Path(plan.roster))
    if len(people) * len(plan.questions) > MOST_PROBLEMS:
        raise InputError(f"An assignment holds at most {MOST_PROBLEMS:,} problems in all.")

    seed = fresh_seed() if plan.blank.seed is None else plan.blank.seed
    recipes = tuple(each if isinstance(each, Recipe) else None for each in plan.questions)
    blank = structs.replace(plan.blank, seed=seed, recipes=recipes)
    assignment, warnings = _dealt(blank, plan.questions, people)
    replacing = (folder / RECORD).exists()
    with staged(folder, remove=(*_WRITTEN, *_MARKING) if replacing else ()) as new:
        warnings += _set_aside(folder, new) if replacing else []

        def write_the_rest() -> None:
            write_blank_answers(assignment, new / _ANSWERS)
            write_form_questions(assignment, new / "form-questions.txt")
            _write_record(assignment, new)

        warnings += write_sheets(assignment, new, also=write_the_rest)
    return Written(folder, seed, len(people), plan.warnings + warnings)


def add_students(
    directory: str | PathLike[str],
    students: Sequence[str] = (),
    *,
    roster: str | PathLike[str] | None = None,
    versions: int = 0,
) -> Written:
    """Add a sheet for each student who has none, or unnamed versions. Nothing issued changes."""
    folder = Path(directory)
    before = load_assignment(folder)
    if before.seed is None or not before.recipes:
        raise InputError(f"{folder / RECORD} doesn't say how its problems were drawn.")
    named = [described(text.strip()) for text in students if text.strip()]
    named += read_roster(Path(roster)) if roster else []
    if (
        (named and not before.has_roster)
        or (versions and before.has_roster)
        or not (named or versions > 0)
    ):
        how = "students, by name or --roster" if before.has_roster else "sheets with --versions"
        has = "has a" if before.has_roster else "has no"
        raise InputError(f"This assignment {has} roster, so add {how}.")
    people: list[Person | None] = [
        *_newcomers(before, named),
        *[None] * min(versions, MOST_STUDENTS),
    ]
    if len(before.versions) + len(people) > MOST_STUDENTS:
        raise InputError(f"An assignment holds at most {MOST_STUDENTS:,} versions.")
    if not people:
        return Written(folder, before.seed, 0, ["Each of these students already has a sheet."])

    fixed = before.versions[0].problems
    questions = [recipe or problem for recipe, problem in zip(before.recipes, fixed, strict=True)]
    assignment, warnings = _dealt(before, questions, people)
    added = assignment.versions[len(before.versions) :]
    with staged(folder) as new:
        if (folder / "handouts").is_dir():
            keep(folder / "handouts", new / "handouts")
        warnings += write_sheets(assignment, new, only={version.id for version in added})
        if (folder / _ANSWERS).exists():
            add_blank_answers(folder / _ANSWERS, added, new / _ANSWERS)
        _write_record(assignment, new)
    return Written(folder, before.seed, len(added), warnings)


def _newcomers(assignment: Assignment, people: Sequence[Person]) -> list[Person]:
    """Those who have no sheet. A namesake with an ID or address of their own is someone new."""
    directory = Directory([version.owner for version in assignment.versions if version.owner])

    def has_sheet(person: Person) -> bool:
        for place in directory.find(person)[1]:
            known = directory.people[place]
            marks = [(person.id.lstrip("0"), known.id.lstrip("0")), (person.email, known.email)]
            marks += [(person.canvas.id, known.canvas.id)] if person.canvas and known.canvas else []
            compared = [a.casefold() == b.casefold() for a, b in marks if a and b]
            if any(compared) or not compared:
                return True
        return False

    return list({p.key.casefold(): p for p in people if not has_sheet(p)}.values())


def _dealt(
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


def _write_record(assignment: Assignment, folder: Path) -> None:
    (folder / RECORD).write_bytes(encode(assignment))
    if assignment.has_roster:
        people = [(version.owner, version) for version in assignment.versions if version.owner]
        write_mail_merge(assignment, people, folder / "mail-merge.csv")


def _set_aside(folder: Path, new: Path) -> list[str]:
    """Marking done for the old assignment must neither be lost nor apply to the new one."""
    from grader.intake.files import collect

    marking = [name for name in _MARKING if (folder / name).exists()]
    try:
        typed = (folder / _ANSWERS).exists() and bool(
            collect([folder / _ANSWERS], load_assignment(folder).asked).submissions
        )
    except InputError:
        typed = True
    if not (marking or typed):
        return []
    shelf = next(name for n in count(1) if not (folder / (name := f"replaced-{n}")).exists())
    for name in (RECORD, _ANSWERS, *marking):
        if (folder / name).exists():
            keep(folder / name, new / shelf / name)
    return [f"The old assignment had answers or marks, which are kept in {folder / shelf}."]
