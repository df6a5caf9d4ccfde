"""`worksheet`: draws an assignment and writes its folder."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

from msgspec import structs

from generator.answer_sheet import new_answer_sheet
from generator.assignment import (
    Assignment,
    Person,
    Version,
    encode,
    version_id,
)
from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer, fresh_seed, places
from generator.errors import InputError
from generator.kinds import KINDS
from splitgain.commands.plan import WorksheetSettings, read_plan
from splitgain.commands.recipes import offers
from splitgain.outputs.sheets.collecting import (
    write_blank_answers,
    write_form_questions,
    write_mail_merge,
)
from splitgain.outputs.sheets.files import write_sheets
from splitgain.runtime.checksums import ANSWERS, RECORD, issued_files, publish_assignment
from splitgain.runtime.collector import rare_sweeps
from splitgain.runtime.staging import staged
from splitgain.runtime.written import Written, refuse_to_replace

MOST_PROBLEMS = 200_000


@rare_sweeps()
def worksheet(
    directory: str | PathLike[str],
    *,
    config: str | PathLike[str] | None = None,
    force: bool = False,
    **settings: Unpack[WorksheetSettings],
) -> Written:
    """Write an assignment. The settings are those of a `config` file, and outrank it."""
    folder = Path(directory)
    plan = read_plan(Path(config) if config else None, settings)
    people: Sequence[Person | None] = [None] * (plan.versions or 1)
    notes: list[str] = []
    if plan.roster:
        from grader.intake.rosters.roster import read_roster

        people, notes = read_roster(Path(plan.roster), plan.columns, plan.encoding)
        people = [*people, *[None] * plan.spares]
    if len(people) * len(plan.questions) > MOST_PROBLEMS:
        raise InputError(f"An assignment holds at most {MOST_PROBLEMS:,} problems in all.")

    seed = fresh_seed() if plan.blank.seed is None else plan.blank.seed
    recipes = tuple(each if isinstance(each, Recipe) else None for each in plan.questions)
    blank = structs.replace(plan.blank, seed=seed, recipes=recipes)
    with staged(folder) as new:
        refuse_to_replace((folder / name for name in issued_files(folder)), force)
        dealer = dealer_for(blank, plan.questions)
        versions = dealt(dealer, blank, plan.questions, people)
        if blank.sheets.scan:  # its boxes must suit every version
            versions = list(versions)
            blank = _with_answer_sheet(blank, versions)
        assignment, warnings = write_sheets(blank, versions, len(people), new)
        write_blank_answers(assignment, new / ANSWERS)
        write_form_questions(assignment, new / "form-questions.txt")
        write_record(assignment, new)
        warnings += publish_assignment(new, folder)
    return Written(folder, seed, len(people), plan.warnings + dealer.warnings + warnings, notes)


def _with_answer_sheet(assignment: Assignment, versions: Sequence[Version]) -> Assignment:
    problems = [version.problems for version in versions]
    sheet = new_answer_sheet(
        assignment.title, problems, assignment.sheets.paper, assignment.marking
    )
    return structs.replace(assignment, answer_sheet=sheet.boxes, answer_sheet_tag=sheet.tag)


def dealer_for(assignment: Assignment, questions: Sequence[Recipe | Drawable]) -> Dealer:
    """One that knows what has been issued already."""
    issued = [problem for version in assignment.versions for problem in version.problems]
    issued += [each for each in questions if isinstance(each, Drawable)]
    return Dealer(KINDS, assignment.seed or 0, assignment.marking.precision, issued)


def dealt(
    dealer: Dealer,
    assignment: Assignment,
    questions: Sequence[Recipe | Drawable],
    people: Sequence[Person | None],
) -> Iterable[Version]:
    """One more version for each of these people, dealt when it is needed."""
    numbered = list(enumerate(people, len(assignment.versions) + 1))
    drawn = offers(dealer, [each for number, _ in numbered for each in places(number, questions)])
    for number, person in numbered:
        yield Version(
            id=version_id(assignment.seed or 0, number),
            student=person.key if person else None,
            person=person,
            problems=dealer.version(number, questions, drawn),
        )


def write_record(assignment: Assignment, folder: Path) -> None:
    (folder / RECORD).write_bytes(encode(assignment))
    if assignment.has_roster:
        people = [(version.owner, version) for version in assignment.versions if version.owner]
        write_mail_merge(assignment, people, folder / "mail-merge.csv")
