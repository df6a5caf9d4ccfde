"""Turns submissions into one script per student, each with its version. Nothing is dropped."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import filterfalse

from msgspec import Struct, structs

from generator.assignment import Assignment, Person, Version, is_version_id
from generator.errors import InputError
from generator.text.wording import counted, listed
from grader.classwork.adjustments import LATE, Adjustment
from grader.classwork.attempts import choose_attempt
from grader.classwork.enrolment import Enrolment
from grader.classwork.handwriting import handwriting_of, missing_pages
from grader.classwork.identity import Directory
from grader.classwork.overrides import EXTENSION, Overrides
from grader.intake.columns import described, squeezed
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
    sorter = _Sorter(assignment, overrides)
    result = sorter.result
    result.review += intake.review
    result.notes += intake.notes
    attempts: dict[int, list[Submission]] = defaultdict(list)
    for submission in intake.submissions:
        if submission.hearsay and not sorter.directory.knows(submission.uploader or Person()):
            submission = structs.replace(submission, uploader=None)
        place = sorter.on_roster(submission) if assignment.has_roster else sorter.enrol(submission)
        if place is not None:
            attempts[place].append(submission)
            sorter.query_signature(submission, place)

    for place, person in enumerate(sorter.people or sorter.enrolment.people):
        version = sorter.issued[place] if sorter.issued else None
        if place in attempts:
            sorter.add_script(person, version, attempts[place])
        elif version:
            result.absent.append(version)
            overrides.setting(
                EXTENSION, person.key, person.name, person.email
            )  # not idle: it waits
            reason = "No answers that could be marked were found, so this student has no grade."
            result.review.append(Item(person.key, "absent", reason))
    for row in intake.unanswered if not assignment.has_roster else ():
        if not sorter.enrolment.has(row.person):
            reason = "This row has a name and no answers, so the student has no grade."
            result.review.append(Item(row.person.key, "absent", reason, source=row.source))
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


# The desk sorts one class many times.
_directory = lru_cache(maxsize=1)(Directory)


class _Sorter:
    def __init__(self, assignment: Assignment, overrides: Overrides) -> None:
        self.assignment, self.overrides, self.result = assignment, overrides, Sorted()
        self.versions = {squeezed(version.id): version for version in assignment.versions}
        self.issued = [v for v in assignment.versions if v.owner]
        self.people = [version.owner for version in assignment.versions if version.owner]
        self.places = {version.id: i for i, version in enumerate(self.issued)}
        self.directory = _directory(tuple(self.people))
        self.enrolment = Enrolment()
        self.doubtful: set[str] = set()  # the sources of work that may be someone else's

    def _typed_version(self, submission: Submission) -> Version | None:
        return self.versions.get(squeezed(submission.version))

    def _label(self, submission: Submission) -> str:
        return submission.person.key or (submission.uploader or Person()).key

    def _ruled_student(self, submission: Submission) -> str | None:
        setting = self.overrides.setting
        by_place = setting("student", submission.source, work=submission)
        return by_place or setting("student", self._label(submission))

    def _report(
        self, student: str, about: str, reason: str, submission: Submission, *concerns: Person
    ) -> None:
        source, head = submission.source, submission.head
        work = submission.fingerprint if about == "student" else ""
        item = Item(student, about, reason, work, source, concerns, picture=head)
        self.result.review.append(item)

    def query_signature(self, submission: Submission, place: int) -> None:
        """No marker bears out a handwritten ID, and one digit misread may be a classmate's."""
        if submission.signed_by_hand and not self._ruled_student(submission):
            person = (self.people or self.enrolment.people)[place]
            self.doubtful.add(submission.source)
            read = f"was read as {submission.person.id}" if submission.person.id else "is missing"
            reason = f"The handwritten ID {read}. Is this the work of {person.name or person.key}?"
            self._report(submission.source, "student", reason, submission, person)

    def on_roster(self, submission: Submission) -> int | None:
        # A misread ID must not be set right for every paper that bears it.
        label = "" if submission.signed_by_hand else self._label(submission)
        version = self._typed_version(submission)
        hint = self.places.get(version.id) if version else None
        if ruled := self._ruled_student(submission):
            by_name = not self.overrides.setting("student", submission.source, work=submission)
            if by_name and len(self.directory.find(described(label))[0]) == 1:
                raise InputError(
                    f"overrides.csv: {label} is on the roster, so that would move all their work. "
                    f"In the student column, name the one attempt, as in {submission.source!r}."
                )
            fits, _ = self.directory.find(described(ruled))
            if len(fits) != 1:
                raise InputError(f"overrides.csv: {ruled!r} is not one student on the roster.")
            return fits.pop()
        if not label and hint is not None:
            return hint
        fits, near = self.directory.find(submission.person, submission.uploader, hint=hint)
        if len(fits) == 1:
            self._weigh(submission, self.people[min(fits)])
            return fits.pop()
        if near:
            maybe = [self.people[place] for place in sorted(fits or near)]
            reason = f"This could be {listed((p.key for p in maybe), 'or')}, so it was not marked."
            label = submission.source  # the name alone would settle other rows too
        else:
            guess = self.directory.nearest(submission.person) if hint is None else self.people[hint]
            maybe = [guess] if guess else []
            reason = "This student is not on the roster, so the work was not marked."
            reason += f" Is it {guess.key}?" if guess else ""
        reason = f"{_signed(submission)} {reason}"
        self._report(label or submission.source, "student", reason, submission, *maybe)
        return None

    def _weigh(self, submission: Submission, student: Person) -> None:
        """A nickname or a private address is usual. Another ID, or another uploader, is not."""
        knows, signed, uploader = self.directory.knows, submission.person, submission.uploader
        odd_id = student.id and not knows(Person(id=signed.id))
        odd_uploader = uploader and student.name and not knows(uploader)
        foreign = is_version_id(submission.version) and not self._typed_version(submission)
        if odd_id or odd_uploader or foreign or not knows(signed):
            self.doubtful.add(submission.source)
        if odd_id or odd_uploader:
            reason = f"{_signed(submission)} Only part of that fits {student.key}. Is it theirs?"
            self._report(submission.source, "student", reason, submission, student)

    def enrol(self, submission: Submission) -> int | None:
        person = submission.person if submission.person.key else submission.uploader or Person()
        if ruled := self._ruled_student(submission):
            person = described(ruled)
        version = self._typed_version(submission)
        if not person.key and version and len(self.versions) > 1:
            person = Person(name=version.id)
        if not person.key:
            reason = "This work has no name on it, so it was not marked."
            self._report(submission.source, "student", reason, submission)
            return None
        place, doubt, others = self.enrolment.place(person, version.id if version else "")
        if doubt and not ruled:
            people = [self.enrolment.people[each] for each in (place, *others)]
            self._report(people[0].key, "student", doubt, submission, *people)
        return place

    def _query_strangers(
        self, student: str, attempts: Sequence[Submission], chosen: Submission, *, no_roster: bool
    ) -> None:
        """Attempts that weren't counted, and that may be another person's."""
        for each in attempts:
            if each.source in chosen.source.split(" + "):
                continue
            differently = _sender(each) != _sender(chosen)
            if each.source in self.doubtful or (
                no_roster and (differently or not self._label(each))
            ):
                reason = (
                    f"{_signed(each)} It was not counted, and may not be theirs for this sheet."
                )
                self._report(student, "attempt", reason, each)

    def add_script(
        self, person: Person, issued: Version | None, attempts: Sequence[Submission]
    ) -> None:
        student, names = person.key, (person.key, person.name, person.email)
        ruled = self.overrides.setting("attempt", *names)
        # Work that may be another's must not push out the student's own.
        sure = [each for each in attempts if each.source not in self.doubtful]
        candidates = attempts if ruled or not sure else sure
        assignment = self.assignment
        if extension := self.overrides.extension(assignment.due, *names):
            assignment = structs.replace(assignment, due=extension)
            # The LMS called it late by the old time.
            candidates = [structs.replace(each, late=False) for each in candidates]
        chosen = choose_attempt(student, candidates, assignment, ruled)
        if not ruled:
            self._query_strangers(student, attempts, chosen.submission, no_roster=not issued)
        self.result.review += chosen.review
        self.result.notes += chosen.notes
        submission = chosen.submission
        if any(each.handwriting for each in attempts):
            submission = structs.replace(
                submission, handwriting=handwriting_of(submission, attempts)
            )
        typed, version = submission.version, self._typed_version(submission)
        if ruled := self.overrides.setting("version", *names):
            version = self.versions.get(squeezed(ruled))
            if version is None:
                raise InputError(f"overrides.csv: There is no version {ruled!r}.")
        elif issued and not (version and version.owner is None):  # a spare sheet stands
            if typed and version is not issued:
                reason = f"The work says version {typed}, but was marked on {issued.id}, as issued."
                both = (issued.id, version.id) if version else (issued.id,)
                item = Item(student, "version", reason, source=submission.source, proposals=both)
                self.result.review.append(item)
            version = issued
        elif not typed and len(self.versions) == 1:
            version = self.assignment.versions[0]
        if version is None:
            what = f"There is no version {typed}" if typed else "No version is given"
            self._report(student, "version", f"{what}, so the work was not marked.", submission)
        else:
            penalty = self._penalty(student, chosen.days_late)
            sources = tuple(each.source for each in attempts)
            moved = any(map(self._ruled_student, attempts))
            script = Script(person, version, submission, {}, penalty, extension, sources, moved)
            self.result.scripts.append(script)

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


def _sender(submission: Submission) -> tuple[str, Person | None]:
    return (submission.person.email or submission.person.id).casefold(), submission.uploader


def _signed(submission: Submission) -> str:
    signed, uploader = submission.person, submission.uploader
    who = ", ".join(filter(None, (signed.id, signed.name, signed.email))) or "by nobody"
    return f"Signed {who}{f', and uploaded by {uploader.name}' if uploader else ''}."


def _missing_columns(scripts: Sequence[Script], asked: Sequence[str]) -> list[Item]:
    missing: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for script in scripts:
        file = script.submission.source.rpartition(", row ")[0] or script.submission.source
        for step in filterfalse(script.submission.answers.__contains__, asked):
            missing[step, file].append(script.person)
    return [
        Item(
            "", f"column {step}", f"No column is {step}, so it was marked blank.", "", file, (*who,)
        )
        for (step, file), who in missing.items()
    ]
