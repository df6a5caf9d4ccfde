"""Turns submissions into one script per student, each with its version. Nothing is dropped."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import filterfalse

from msgspec import Struct, structs

from generator.assignment import Assignment, Person, Version
from generator.errors import InputError
from generator.text.wording import counted
from grader.classwork.adjustments import ABSENT, LATE, Adjustment
from grader.classwork.attempts import choose_attempt
from grader.classwork.handwriting import missing_pages, with_handwriting
from grader.classwork.overrides import EXTENSION, Overrides
from grader.classwork.owners import Owners
from grader.intake.columns import squeezed
from grader.intake.submissions import Intake, Item, Submission
from grader.marking.verdicts import Ruling
from grader.scans.readings import DOUBLED


class Script(Struct, frozen=True):
    """The work that one student is marked on."""

    person: Person
    version: Version
    submission: Submission
    rulings: dict[str, Ruling] = {}
    adjustments: tuple[Adjustment, ...] = ()
    extension: datetime | None = None
    attempts: tuple[str, ...] = ()  # the sources of all that they handed in
    reassigned: bool = False  # a person said whose work it is
    realigned: bool = False  # a person had its shifted row moved back
    seen: frozenset[str] = frozenset()  # what a person has let stand, by its squeezed name


class Sorted(Struct):
    scripts: list[Script] = []
    absent: list[Version] = []
    review: list[Item] = []
    notes: list[Item] = []


def sort_scripts(assignment: Assignment, intake: Intake, overrides: Overrides) -> Sorted:
    """Of the overrides it reads only the settings, so it stands until one of those changes."""
    result = Sorted(review=list(intake.review), notes=list(intake.notes))
    owners = Owners(assignment, overrides, result.review)
    attempts = owners.attempts(intake.submissions)
    sorter = _Sorter(assignment, overrides, owners, result)
    for place, person in enumerate(owners.people):
        version = owners.issued[place] if owners.issued else None
        if place in attempts:
            sorter.add_script(person, version, attempts[place])
        elif version:
            result.absent.append(version)
            # An extension waits for the work, so looking it up keeps it from lapsing.
            overrides.setting(EXTENSION, person.key, person.name, person.email)
            reason = "No answers that could be marked were found, so this student has no grade."
            result.review.append(Item(person.key, ABSENT, reason))
    for row in intake.unanswered if not assignment.has_roster else ():
        if not owners.enrolment.has(row.person):
            reason = "This row has a name and no answers, so the student has no grade."
            result.review.append(Item(row.person.key, ABSENT, reason, source=row.source))
    written = assignment.written
    typed = [step for step in assignment.asked if step not in written]
    result.review += _missing_columns([s for s in result.scripts if not s.submission.head], typed)
    for script in result.scripts:
        if script.submission.head:
            result.review += missing_pages(script.person.key, script.submission, assignment)
    for override in overrides.settings.values():
        if override.row not in overrides.used:
            reason = f"Row {override.row} of overrides.csv matches no work, so it decided nothing."
            step = squeezed(override.step)
            result.review.append(Item(override.student, step, reason, topic="lapsed"))
    return result


class _Sorter(Struct):
    assignment: Assignment
    overrides: Overrides
    owners: Owners
    result: Sorted

    def add_script(
        self, person: Person, issued: Version | None, attempts: Sequence[Submission]
    ) -> None:
        student, names = person.key, (person.key, person.name, person.email)
        ruled = self.overrides.setting("attempt", *names)
        # Work that may be another's must not push out the student's own.
        sure = [each for each in attempts if each.source not in self.owners.doubtful]
        candidates = attempts if ruled or not sure else sure
        assignment = self.assignment
        if extension := self.overrides.extension(assignment.due, *names):
            assignment = structs.replace(assignment, due=extension)
            # The LMS called it late by the old time.
            candidates = [structs.replace(each, late=False) for each in candidates]
        chosen = choose_attempt(student, candidates, assignment, ruled)
        if not ruled:
            self.owners.query_strangers(student, attempts, chosen.submission)
        self.result.review += chosen.review
        self.result.notes += chosen.notes
        submission = chosen.submission
        if any(each.handwriting for each in attempts):
            submission = with_handwriting(submission, attempts)
        if version := self._version(person, issued, submission):
            penalty = self._penalty(student, chosen.days_late)
            sources = tuple(each.source for each in attempts)
            moved = any(map(self.owners.ruled_student, attempts))
            script = Script(person, version, submission, {}, penalty, extension, sources, moved)
            self.result.scripts.append(script)

    def _version(
        self, person: Person, issued: Version | None, submission: Submission
    ) -> Version | None:
        student, owners = person.key, self.owners
        typed, version = submission.version, owners.typed_version(submission)
        if ruled := self.overrides.setting("version", student, person.name, person.email):
            if squeezed(ruled) not in owners.versions:
                raise InputError(f"overrides.csv: There is no version {ruled!r}.")
            return owners.versions[squeezed(ruled)]
        if issued and not (version and version.owner is None):  # a spare sheet stands
            if typed and version is not issued:
                reason = f"The work says version {typed}, but was marked on {issued.id}, as issued."
                both = (issued.id, version.id) if version else (issued.id,)
                item = Item(student, "version", reason, source=submission.source, proposals=both)
                self.result.review.append(item)
            return issued
        if not typed and len(owners.versions) == 1:
            return self.assignment.versions[0]
        if version is None:
            what = f"There is no version {typed}" if typed else "No version is given"
            owners.report(student, "version", f"{what}, so the work was not marked.", submission)
        return version

    def _penalty(self, student: str, days: int) -> tuple[Adjustment, ...]:
        if not days:
            return ()
        rate = self.assignment.late_penalty
        note = f"The work was {counted(days, 'day')} late, at {rate:g}% a day."
        self.result.notes.append(Item(student, LATE, note, topic=LATE))
        return (Adjustment("late", share=min(1, days * rate / 100), note=note),)


def own_pictures(script: Script, overrides: Overrides) -> dict[str, bytes]:
    """The handwriting that is surely this student's, by step."""
    submission = script.submission
    if submission.signed_by_hand and not (
        script.reassigned
        or overrides.settles(Item(submission.source, "student", "", submission.fingerprint))
    ):
        return {}
    return {s: box.picture for s, box in submission.handwriting.items() if box.doubt != DOUBLED}


def _missing_columns(scripts: Sequence[Script], asked: Sequence[str]) -> Iterator[Item]:
    missing: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for script in scripts:
        file = script.submission.source.rpartition(", row ")[0] or script.submission.source
        for step in filterfalse(script.submission.answers.__contains__, asked):
            missing[step, file].append(script.person)
    for (step, file), who in missing.items():
        reason = f"No column is {step}, so it was marked blank."
        yield Item("", f"column {step}", reason, source=file, concerns=tuple(who))
