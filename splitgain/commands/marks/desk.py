"""A class as the desk sees it: read once, and marked again only where a decision reaches."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from msgspec import structs

from generator.errors import InputError
from generator.text.wording import counted
from grader.classwork.decisions import (
    CLEAR,
    EVERYONE,
    TITLES,
    UNDO,
    Decision,
    next_number,
    not_undone,
)
from grader.classwork.papers import Paper
from grader.classwork.scripts import Script
from grader.classwork.summary.results import Results
from grader.intake.columns import squeezed
from grader.intake.entered import ENTERED, entered_titles
from splitgain.commands.folder import load_assignment
from splitgain.commands.marks.grading import write_graded
from splitgain.commands.marks.kept import (
    Kept,
    Records,
    changed_since,
    load_kept,
    load_records,
    read_kept,
)
from splitgain.commands.marks.marking import Classwork
from splitgain.commands.marks.recording import record, with_rows
from splitgain.commands.marks.safeguards import refuse_to_lose_work, require_copies
from splitgain.outputs.questions import Sheet
from splitgain.runtime.checksums import KEPT_INDEX, OVERRIDES, RECORD, publish_marks
from splitgain.runtime.staging import install, recover, staged

_SHEETS_KEPT = 16


class Desk:
    """It holds nothing that isn't in the folder. One thread at a time may use it."""

    work: Classwork
    results: Results
    kept: Kept

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.warnings: list[str] = []  # until they are shown
        self._stamps: object = None
        self.refresh()

    def refresh(self) -> None:
        """Take in whatever an editor or another command has changed."""
        if self._stamps != self._stamps_now():
            recover(self.folder)
            stamps = self._stamps_now()
            assignment, kept = load_assignment(self.folder), load_kept(self.folder)
            require_copies(self.folder, kept)
            intake = read_kept(kept, self.folder, assignment)
            work = Classwork(assignment, intake, load_records(self.folder))
            self.sheet = lru_cache(_SHEETS_KEPT)(partial(self._sheet, work))
            self.kept = kept
            self._show(work, work.mark_all())
            self.warnings += changed_since(kept, self.folder)
            self._stamps = stamps
        elif (records := load_records(self.folder)) != self.work.records:
            before = self.work
            self._show(*self._remarked(records))
            self._keep_what_was_lost(before)

    def _keep_what_was_lost(self, before: Classwork) -> None:
        """An editor that saves an older copy of the file takes the desk's later rows with it."""
        lost = {row.decision for row in before.rows} - {"", *(r.decision for r in self.work.rows)}
        if lost:
            name = f"kept/overrides-{before.records.fingerprint[:8]}.csv"
            with staged(self.folder) as new:
                (new / name).parent.mkdir()
                (new / name).write_bytes(before.records.decisions)
                self.warnings += install(new, self.folder, {}, ())
            self.warnings.append(
                f"{OVERRIDES} was saved without {counted(len(lost), 'decision')} made at the desk. "
                f"If that wasn't meant, {self.folder / name} has the file as it was."
            )

    def _stamps_now(self) -> object:
        paths = (self.folder / name for name in (RECORD, KEPT_INDEX))
        return [
            (s.st_mtime_ns, s.st_size, s.st_ino) for s in map(Path.stat, filter(Path.exists, paths))
        ]

    @staticmethod
    def _sheet(work: Classwork, version: str) -> Sheet:
        assignment = work.assignment
        return Sheet(assignment, next(each for each in assignment.versions if each.id == version))

    def _show(self, work: Classwork, results: Results) -> None:
        self.work, self.results = work, results
        self.scripts: dict[str, Script] = {each.person.key: each for each in work.ruled.scripts}
        self.papers: dict[str, Paper] = {paper.student: paper for paper in results.papers}

    def _remarked(self, records: Records) -> tuple[Classwork, Results]:
        earlier = self.work
        work = Classwork(earlier.assignment, earlier.intake, records, earlier)
        if work.overrides.voided != earlier.overrides.voided:
            return work, work.mark_all()
        papers = [
            self.papers[script.person.key]
            if self.scripts.get(script.person.key) == script
            else work.mark_one(script, self.sheet(script.version.id))
            for script in work.ruled.scripts
        ]
        fresh = [paper for paper in papers if paper is not self.papers.get(paper.student)]
        stand = {paper.student for paper in papers} - {paper.student for paper in fresh}
        copying = [case for case in self.results.copying if case.student in stand]
        copying += work.keyring.resemblances(fresh, len(papers))
        return work, work.results(papers, copying)

    def marks(self, student: str) -> dict[str, Any]:
        """By step, as `results.json` has them."""
        return dict(self.papers[student].to_dict()["steps"])

    def rows_on(self, student: str) -> list[Decision]:
        """The decisions in force on a student, however the file spells them, or on everyone."""
        return [row for row in self.work.overrides.rows if self._whose(row) == student]

    def _whose(self, row: Decision) -> str:
        if row.student in EVERYONE or row.verdict.casefold() == "void":
            return EVERYONE[0]
        names_a_file = squeezed(row.step) == "student" or not row.student
        return (
            row.student if names_a_file else self.work.register.key_of(row.student) or row.student
        )

    def decide(self, rows: Sequence[Decision]) -> None:
        """Record rows as one decision. Each takes the place of any on its student and step."""
        number, people = next_number(self.work.rows), self.work.register.people
        steps = {squeezed(row.step) for row in rows}
        standing = defaultdict(list)
        for old in self.work.overrides.rows:
            if squeezed(old.step) in steps:
                standing[self._whose(old), squeezed(old.step)].append(old)
        added = []
        for row in rows:
            earlier = standing[self._whose(row), squeezed(row.step)] * (row.verdict != "seen")
            cleared = {
                old.subject: Decision(old.student, old.step, verdict=CLEAR) for old in earlier
            }
            name = people[row.student].name if row.student in people else ""
            for each in (*cleared.values(), *[row] * (row.verdict != CLEAR)):
                added.append(structs.replace(each, name=name, decision=number))
        if not added:
            raise InputError("Fill something in first.")
        self._add_decisions(added)

    @property
    def last_decision(self) -> list[Decision]:
        """The rows that an undo would take back."""
        rows = [row for row in not_undone(self.work.rows) if row.decision]
        return [row for row in rows if row.decision == rows[-1].decision]

    def undo(self, number: str) -> list[Decision]:
        rows = self.last_decision
        if not rows or rows[0].decision != number:
            raise InputError("That is no longer the last decision, so nothing was undone.")
        self._add_decisions([Decision(step=UNDO, read_as=number)])
        return rows

    def _add_decisions(self, rows: Sequence[Decision]) -> None:
        cells = [{title: getattr(row, title) for title in TITLES} for row in rows]
        before = self.work.records
        after = with_rows(OVERRIDES, before.decisions, TITLES, cells)
        self._record(OVERRIDES, before.decisions, after, structs.replace(before, decisions=after))

    def enter(self, row: Mapping[str, str]) -> None:
        before = self.work.records
        after = with_rows(ENTERED, before.entered, entered_titles(self.work.assignment), [row])
        self._record(ENTERED, before.entered, after, structs.replace(before, entered=after))

    def _record(self, name: str, before: bytes, after: bytes, records: Records) -> None:
        """The new file is marked before it is written, so a bad row never gets in."""
        try:
            remarked = self._remarked(records)
        except InputError as error:
            why = re.sub(rf"^{OVERRIDES}: (row \d+: )?", "", str(error))
            raise InputError(f"Nothing was changed. {why}") from None
        with staged(self.folder) as new:
            self.warnings += record(self.folder / name, before, after, new)
        self._show(*remarked)

    @property
    def is_published(self) -> bool:
        return self.kept.graded_with == self.work.records.fingerprint

    def publish(self, *, force: bool = False) -> None:
        """Bring `graded/` up to date, as `grade` does, but with no file read again."""
        self.refresh()
        with staged(self.folder) as new:
            if self._stamps != self._stamps_now():
                raise InputError("Another command changed the assignment just now. Try again.")
            if not force:
                refuse_to_lose_work(self.folder, self.work)
            results = write_graded(self.work, self.kept, self.folder, new)
            self.warnings += publish_marks(new, self.folder, self.kept.copies)
            self.kept, self._stamps = load_kept(self.folder), self._stamps_now()
        self._show(self.work, results)
