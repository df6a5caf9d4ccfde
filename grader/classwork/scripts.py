"""Turns submissions into one script per student, each with its version. Nothing is dropped."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from generator.assignment import Assignment, Person, Version
from generator.errors import InputError
from generator.wording import listed
from grader.classwork.attempts import choose_attempt
from grader.classwork.identity import Directory
from grader.classwork.overrides import Overrides
from grader.intake.columns import described, squeezed
from grader.intake.submissions import Intake, Item, Submission
from grader.marking.marker import Ruling


class Script(Struct, frozen=True):
    """The work that one student is marked on."""

    person: Person
    version: Version
    submission: Submission
    rulings: dict[str, Ruling] = {}


class Sorted(Struct):
    scripts: list[Script] = []
    absent: list[Version] = []
    review: list[Item] = []
    notes: list[Item] = []


def sort_scripts(assignment: Assignment, intake: Intake, overrides: Overrides) -> Sorted:
    sorter = _Sorter(assignment, overrides)
    result = sorter.result
    result.review += intake.review
    attempts: dict[int, list[Submission]] = defaultdict(list)
    for submission in intake.submissions:
        place = sorter.on_roster(submission) if assignment.has_roster else sorter.enrol(submission)
        if place is not None:
            attempts[place].append(submission)

    for place, person in enumerate(sorter.people):
        if place in attempts:
            sorter.add_script(person, sorter.issued[place], attempts[place])
        elif version := sorter.issued[place]:
            result.absent.append(version)
            reason = "No answers were found for this student, who has no grade."
            result.review.append(Item(person.key, "absent", reason))
    result.review += _missing_columns(result.scripts, assignment.asked)
    _attach_rulings(result.scripts, overrides)
    return result


class _Sorter:
    def __init__(self, assignment: Assignment, overrides: Overrides) -> None:
        self.assignment, self.overrides, self.result = assignment, overrides, Sorted()
        self.versions = {squeezed(version.id): version for version in assignment.versions}
        self.issued: list[Version | None] = [v for v in assignment.versions if v.owner]
        self.people = [version.owner for version in assignment.versions if version.owner]
        self.places = {version.id: i for i, version in enumerate(self.issued) if version}
        self.directory = Directory(self.people)
        self.enrolled: dict[str, int] = {}

    def _typed_version(self, submission: Submission) -> Version | None:
        return self.versions.get(squeezed(submission.version))

    def _label(self, submission: Submission) -> str:
        return submission.person.key or (submission.uploader or Person()).key

    def _ruled_student(self, submission: Submission) -> str | None:
        by_place = self.overrides.setting("student", submission.source)
        return by_place or self.overrides.setting("student", self._label(submission))

    def _report(self, student: str, about: str, reason: str, submission: Submission) -> None:
        self.result.review.append(Item(student, about, reason, source=submission.source))

    def on_roster(self, submission: Submission) -> int | None:
        label = self._label(submission)
        version = self._typed_version(submission)
        hint = self.places.get(version.id) if version else None
        if ruled := self._ruled_student(submission):
            fits, _ = self.directory.find(described(ruled))
            if len(fits) != 1:
                raise InputError(f"overrides.csv: {ruled!r} is not one student on the roster.")
            return fits.pop()
        if not label and hint is not None:
            return hint
        fits, near = self.directory.find(submission.person, submission.uploader, hint=hint)
        if len(fits) == 1:
            return fits.pop()
        if near:
            names = listed([self.people[place].key for place in sorted(fits or near)], "or")
            reason = f"This could be {names}, so it was not marked."
            label = submission.source  # the name alone would settle other rows too
        else:
            guess = self.people[hint].key if hint is not None else None
            guess = guess or self.directory.nearest(submission.person)
            reason = "This student is not on the roster, so the work was not marked."
            reason += f" Is it {guess}?" if guess else ""
        signed = submission.person
        who = ", ".join(filter(None, (signed.id, signed.name, signed.email))) or "by nobody"
        self._report(label or submission.source, "student", f"Signed {who}. {reason}", submission)
        return None

    def enrol(self, submission: Submission) -> int | None:
        """With no roster, whoever hands work in is in the class."""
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
        place = self.enrolled.setdefault(" ".join(person.key.casefold().split()), len(self.people))
        if place == len(self.people):
            self.people.append(person)
            self.issued.append(None)
        return place

    def add_script(
        self, person: Person, issued: Version | None, attempts: Sequence[Submission]
    ) -> None:
        student = person.key
        chosen = choose_attempt(
            student, attempts, self.assignment, self.overrides.setting("attempt", student)
        )
        self.result.review += chosen.review
        self.result.notes += chosen.notes
        submission = chosen.submission
        typed, version = submission.version, self._typed_version(submission)
        if ruled := self.overrides.setting("version", student):
            version = self.versions.get(squeezed(ruled))
            if version is None:
                raise InputError(f"overrides.csv: There is no version {ruled!r}.")
        elif issued:
            if typed and version is not issued:
                reason = f"The work says version {typed}, but was marked on {issued.id}, as issued."
                self._report(student, "version", reason, submission)
            version = issued
        elif not typed and len(self.versions) == 1:
            version = self.assignment.versions[0]
        if version is None:
            what = f"There is no version {typed}" if typed else "No version is given"
            self._report(student, "version", f"{what}, so the work was not marked.", submission)
        else:
            self.result.scripts.append(Script(person, version, submission))


def _missing_columns(scripts: Sequence[Script], asked: Sequence[str]) -> list[Item]:
    missing: dict[tuple[str, str], None] = {}
    for script in scripts:
        if len(script.submission.answers) < len(asked):
            file = script.submission.source.rpartition(", row ")[0] or script.submission.source
            missing |= {
                (step, file): None for step in asked if step not in script.submission.answers
            }
    return [
        Item("", f"column {step}", f"No column is {step}, so it was marked blank.", source=file)
        for step, file in missing
    ]


def _attach_rulings(scripts: Sequence[Script], overrides: Overrides) -> None:
    if not overrides.rulings:
        return
    directory = Directory([script.person for script in scripts])
    for override in overrides.rulings:
        fits, _ = directory.find(described(override.student))
        place = f"overrides.csv: row {override.row}"
        if len(fits) != 1:
            raise InputError(f"{place}: {override.student!r} is not one student with marked work.")
        if scripts[min(fits)].rulings.setdefault(override.step, override.ruling) != override.ruling:
            raise InputError(f"{place}: An earlier row decides {override.step} differently.")
