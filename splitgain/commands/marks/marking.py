"""The one path from answers and decisions to marks, which `grade` and the desk both take."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import batched, chain
from pathlib import Path

from msgspec import structs

from generator.assignment import Assignment
from generator.engine.key import EXACT_MODULE
from generator.engine.precision import tidy
from generator.errors import at_place
from grader.classwork.decisions import read_decisions
from grader.classwork.overrides import Overrides, interpreted
from grader.classwork.papers import Paper, mark_script
from grader.classwork.rulings import Register, Ruled, with_rulings
from grader.classwork.scripts import Script, Sorted, own_pictures, sort_scripts
from grader.classwork.summary.copying import Keyring, Resemblance
from grader.classwork.summary.results import Results, open_items, pending
from grader.intake.entered import read_entered
from grader.intake.submissions import Intake, Submission
from splitgain.commands.marks.kept import Records
from splitgain.commands.marks.lots import Feedback, Lot, mark_lots
from splitgain.outputs.gradebooks import left_out_of_moodle
from splitgain.outputs.questions import Sheet
from splitgain.runtime.checksums import OVERRIDES
from splitgain.runtime.progress import metered
from splitgain.runtime.workers import Workers

# In students.
_BATCH, _LOT, _WORTH_WORKERS, _LONG_JOB = 5, 20, 40, 200


class Classwork:
    """A class's scripts, each with the decisions on it. Raises `InputError` for a bad row.

    What still holds of an `earlier` one, on the same assignment and files, is not worked again.
    """

    def __init__(
        self,
        assignment: Assignment,
        intake: Intake,
        records: Records,
        earlier: Classwork | None = None,
    ) -> None:
        self.assignment, self.intake, self.records = assignment, intake, records
        with at_place(OVERRIDES):
            self.rows = read_decisions(records.decisions)
            self.overrides: Overrides = interpreted(self.rows, assignment)
        if earlier:
            self.keyring: Keyring = earlier.keyring  # from its `mark_all`
        if earlier and earlier.records.entered != records.entered:
            earlier = None
        self.entered: dict[str, Submission] = (
            earlier.entered if earlier else read_entered(records.entered, assignment)
        )
        if earlier and earlier.overrides.settings == self.overrides.settings:
            self.found: Sorted = earlier.found
            self.register: Register = earlier.register
        else:
            handed_in = [*intake.submissions, *self.entered.values()]
            whole = structs.replace(intake, submissions=handed_in)
            self.found = sort_scripts(assignment, whole, self.overrides)
            absent = [version.owner for version in self.found.absent if version.owner]
            self.register = Register([script.person for script in self.found.scripts], absent)
        self.ruled: Ruled = with_rulings(self.found, self.register, self.overrides)

    def mark_one(self, script: Script, sheet: Sheet) -> Paper:
        marking, voided = self.assignment.marking, self.overrides.voided
        return mark_script(script, sheet.solutions, marking, voided)[0]

    def mark_all(self, pages: Mapping[str, Path] | None = None) -> Results:
        """Given `pages`, by student, it writes each one's feedback there."""
        assignment, scripts = self.assignment, self.ruled.scripts
        mark = partial(mark_lots, structs.replace(assignment, versions=()), self.overrides.voided)
        wanted, long = len(scripts) >= _WORTH_WORKERS, len(scripts) > _LONG_JOB
        with Workers(mark_lots.__module__, EXACT_MODULE, wanted=wanted) as workers:
            batches = self._batches(pages)
            marked = metered(workers.map(mark, batches), len(batches), "Marking", long=long)
            lots = list(chain.from_iterable(marked))
        by_student = {paper.student: paper for lot in lots for paper in lot.papers}
        papers = [by_student[script.person.key] for script in scripts]
        keys = {lot.version: lot.keys for lot in lots}
        self.keyring = Keyring(assignment.steps, keys, assignment.marking.margin)
        return self.results(papers, list(self.keyring.resemblances(papers, len(papers))))

    def _batches(self, pages: Mapping[str, Path] | None) -> list[Sequence[Lot]]:
        """An unused version is a lot too, since it has keys to copy."""
        scripts = self.ruled.scripts
        by_version = defaultdict[str, list[tuple[Script, Feedback | None]]](list)
        for script in scripts:
            feedback = None
            if pages:
                feedback = Feedback(pages[script.person.key], own_pictures(script, self.overrides))
            by_version[script.version.id].append((script, feedback))
        lots = [
            Lot(version, some)
            for version in self.assignment.versions
            for some in list(batched(by_version[version.id], _LOT)) or [()]
        ]
        return list(batched(lots, max(1, _BATCH * len(lots) // max(len(scripts), len(lots)))))

    def results(self, papers: list[Paper], copying: list[Resemblance]) -> Results:
        absent, voided = self.found.absent, self.overrides.voided
        review = open_items(self.ruled, papers, copying, self.overrides)
        notes = [
            *self.ruled.notes,
            *self.overrides.notes,
            *left_out_of_moodle(papers, absent),
            *(item for paper in papers for item in paper.notes),
        ]
        counted = [step for step in self.assignment.steps if step.question not in voided]
        out_of = tidy(sum(map(self.assignment.marking.points_for, counted)))
        waiting = pending(papers, review)
        return Results(
            papers,
            absent,
            review,
            notes,
            copying,
            sorted(voided),
            waiting,
            out_of,
            self.ruled.zeroed,
        )
