"""`term`: one gradebook and one report across assignments."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from generator.assignment import Person
from generator.engine.solution import Solution
from generator.errors import InputError
from grader.classwork.summary.term import Result, Term, Week, term_of
from splitgain.commands.folder import Folders, load_assignment, load_results, paths_of
from splitgain.commands.marks.kept import load_kept, load_records
from splitgain.outputs.term import write_term
from splitgain.runtime.checksums import publish_files
from splitgain.runtime.staging import recover, staged


def term(directories: Folders, output: str | PathLike[str]) -> Term:
    """Write gradebook.csv and report.html for these graded assignments, named in their order."""
    folders = [each.resolve() for each in paths_of(directories)]
    if not folders or len(set(folders)) < len(folders):
        raise InputError("Name each assignment of the term once.")
    found = term_of([_week(folder, _label(folder, folders)) for folder in folders])
    with staged(Path(output)) as new:
        write_term(found, new, Path(output).resolve())
        found.warnings.extend(publish_files(new, Path(output)))
    return found


def _label(folder: Path, folders: Sequence[Path]) -> str:
    namesakes = sum(other.name == folder.name for other in folders) > 1
    return f"{folder.name} ({folders.index(folder) + 1})" if namesakes else folder.name


def _week(folder: Path, label: str) -> Week:
    recover(folder)
    assignment, results = load_assignment(folder), load_results(folder)
    if not results.students:
        raise InputError(f"{folder} has not been graded yet.")
    if load_kept(folder).graded_with not in ("", load_records(folder).fingerprint):
        raise InputError(f"{folder} has decisions that its grades lack. Grade it again first.")
    people = {version.student: version.owner for version in assignment.versions}
    out_of = max(each.out_of for each in results.students)

    def person(key: str, name: str = "") -> Person:
        return people.get(key) or (Person(name=key) if key == name else Person(id=key, name=name))

    waiting = set(results.pending)
    marked = [
        Result(person(each.student, each.name), "to review", None, each.mistakes)
        if each.student in waiting
        else Result(person(each.student, each.name), "", (each.score, each.out_of), each.mistakes)
        for each in results.students
    ]
    absent = [
        Result(person(key), "absent", (0, out_of) if key in results.zeroed else None, None)
        for key in results.absent
    ]
    possible = {
        mistake.id
        for number, problem in enumerate(assignment.versions[0].problems, 1)
        if f"Q{number}" not in results.voided
        for step in problem.asked
        for mistake, _, _ in Solution(problem).mistakes_at(step, rare=True)
    }
    possible |= {mistake for each in results.students for mistake in each.mistakes}
    return Week(label, assignment.title, folder, out_of, possible, marked + absent)
