"""`add`: sheets for late students, with nothing that was issued changed."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from msgspec import structs

from generator.assignment import MOST_STUDENTS, Assignment, Person
from generator.errors import InputError
from grader.classwork.identity import Directory, spelling_free
from grader.intake.columns import described
from grader.intake.rosters.roster import read_roster
from splitgain.commands.folder import load_assignment
from splitgain.commands.worksheets import dealer_for, dealt, write_record
from splitgain.outputs.sheets.collecting import add_blank_answers
from splitgain.outputs.sheets.files import handout_stem, write_sheets
from splitgain.runtime.checksums import ANSWERS, RECORD, publish_additions
from splitgain.runtime.staging import staged
from splitgain.runtime.written import Written


def add_students(
    directory: str | PathLike[str],
    students: Sequence[str] = (),
    *,
    roster: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    versions: int = 0,
) -> Written:
    """Add a sheet for each student who has none, and so many more `versions` with no name."""
    folder = Path(directory)
    texts = [students] if isinstance(students, str) else students
    named = [described(text) for text in texts if text.strip()]
    if (columns or encoding) and not roster:
        raise InputError(f"`{'columns' if columns else 'encoding'}` needs `roster`.")
    listed, notes = read_roster(Path(roster), columns or {}, encoding) if roster else ([], [])
    with staged(folder) as new:
        before = load_assignment(folder)
        if before.seed is None or len(before.recipes) != len(before.versions[0].problems):
            raise InputError(f"{folder / RECORD} doesn't say how its problems were drawn.")
        if (own := before.sheets.templates) and not Path(own).is_dir():
            raise InputError(f"The sheets were made with the templates in {own}, which is gone.")
        assignment, warnings = _enlarged(before, named, listed, versions)
        if added := assignment.versions[len(before.versions) :]:
            everyone, only = assignment.versions, {version.id for version in added}
            warnings += write_sheets(assignment, everyone, len(everyone), new, only)[1]
            if (folder / ANSWERS).exists():
                add_blank_answers(folder / ANSWERS, added, new / ANSWERS)
        write_record(assignment, new)
        warnings += publish_additions(new, folder)
    endings = assignment.sheets.formats
    files = [folder / "handouts" / f"{handout_stem(v)}.{e}" for v in added for e in endings]
    notes += [f"To hand out: {file}" for file in files]
    return Written(folder, before.seed, len(added), warnings, notes)


def _enlarged(
    before: Assignment, named: Sequence[Person], listed: Sequence[Person], versions: int
) -> tuple[Assignment, list[str]]:
    if before.has_roster and (versions < 0 or not (named or listed or versions)):
        raise InputError("Add students, by name or with `roster`, or spare sheets with `versions`.")
    if not before.has_roster and (named or listed or versions < 1):
        raise InputError("This assignment has no roster, so add sheets with `versions`.")
    known, newcomers = _sorted_out(before, [*named, *listed])
    warnings = [f"{person.key} already has a sheet." for person in named if person not in newcomers]
    if len(before.versions) + len(newcomers) + versions > MOST_STUDENTS:
        raise InputError(f"An assignment holds at most {MOST_STUDENTS:,} versions.")
    fixed = before.versions[0].problems
    questions = [recipe or problem for recipe, problem in zip(before.recipes, fixed, strict=True)]
    dealer = dealer_for(known, questions)
    added = dealt(dealer, known, questions, [*newcomers, *[None] * versions])
    assignment = structs.replace(known, versions=(*known.versions, *added))
    return assignment, warnings + dealer.warnings


def _sorted_out(
    assignment: Assignment, people: Sequence[Person]
) -> tuple[Assignment, list[Person]]:
    """Those who have no sheet. One who was added by name alone gains the roster's ID."""
    versions = list(assignment.versions)
    directory = Directory([version.owner or Person() for version in versions])
    newcomers: dict[str, Person] = {}
    for person in people:
        place = next(
            (p for p in directory.find(person)[1] if _is(person, directory.people[p])), None
        )
        if place is None:
            newcomers.setdefault(person.key.casefold(), person)
        elif versions[place].student == directory.people[place].name != person.key:
            # The name stays, since the handout's file and its form carry it.
            fuller = structs.replace(person, name=directory.people[place].name)
            versions[place] = structs.replace(versions[place], student=fuller.key, person=fuller)
    return structs.replace(assignment, versions=tuple(versions)), list(newcomers.values())


def _is(person: Person, known: Person) -> bool:
    """For two who share a name or more. A namesake with an ID of their own is someone else."""
    pairs = [(person.id, known.id), (person.email, known.email)]
    pairs += [(person.username, known.username)]
    pairs += [(person.canvas.id, known.canvas.id)] if person.canvas and known.canvas else []
    compared = [spelling_free(a) == spelling_free(b) for a, b in pairs if a and b]
    return any(compared) or not compared
