"""What one student got wrong in graded assignments, for a personal deck."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from generator.assignment import Assignment, Person
from generator.dealing.recipe import Recipe
from generator.errors import InputError, unknown
from generator.kinds import KINDS
from grader.classwork.identity import Directory
from grader.intake.columns import described
from grader.marking.causes import counted_cause
from splitgain.commands.folder import Folders, Graded, load_assignment, load_results, paths_of
from splitgain.runtime.staging import recover


class _Step(Struct):
    verdict: str
    credit: float
    mistakes: list[str]
    certain: bool = True


def weaknesses(folders: Folders, student: str) -> tuple[str, list[tuple[Recipe, str]], list[str]]:
    """A student's key; each kind of question on which they erred, with the mistake; warnings."""
    owner, found, warnings, everyone = "", list[tuple[Recipe, str]](), [], []
    for folder in paths_of(folders):
        recover(folder)
        assignment, graded = load_assignment(folder), load_results(folder).students
        if not graded:
            raise InputError(f"{folder} has not been graded yet.")
        everyone += [each.student for each in graded]
        people = [Person(id=each.student, name=each.name) for each in graded]
        fits, _ = Directory(people).find(described(student))
        if len(fits) == 1:
            owner = owner or graded[min(fits)].student
            found += _errors(folder, assignment, graded[min(fits)])
        else:
            warnings.append(f"{folder} has no one paper of {student}'s, so it adds no cards.")
    if not owner:
        raise unknown("student", student, dict.fromkeys(everyone))
    if not found:
        raise InputError(f"{owner} lost no marks, so there is nothing for a deck to drill.")
    return owner, [each for each in found if each[1]] or found, warnings


def _errors(folder: Path, assignment: Assignment, paper: Graded) -> Iterator[tuple[Recipe, str]]:
    steps = {str(step): step for step in assignment.steps}
    for step, mark in msgspec.json.decode(paper.steps, type=dict[str, _Step]).items():
        if step not in steps:
            raise InputError(f"{folder}: The results are another assignment's. Grade it again.")
        problem = assignment.versions[0].problems[steps[step].question - 1]
        cause = counted_cause(mark, paper.mistakes)
        # A written question can't be drilled.
        if problem.kind in KINDS and mark.verdict != "unmarked" and (cause or mark.credit < 1):
            like = Recipe(
                kind=problem.kind,
                criterion=problem.criterion_id,
                log=problem.log,
                form=problem.drawn_form,
            )
            yield like, cause
