"""Whose work a submission is. Where that is in doubt, it is asked."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import structs

from generator.assignment import Assignment, Person, Version, is_version_id
from generator.errors import InputError
from generator.text.wording import listed
from grader.classwork.enrolment import Enrolment
from grader.classwork.identity import Directory
from grader.classwork.overrides import Overrides
from grader.intake.columns import described, squeezed
from grader.intake.submissions import Item, Submission

# The desk sorts one class many times.
_directory = lru_cache(maxsize=1)(Directory)


class Owners:
    """Students are known by their place in `people`. Each doubt is added to `review`."""

    def __init__(self, assignment: Assignment, overrides: Overrides, review: list[Item]) -> None:
        self._overrides, self._review = overrides, review
        self.versions = {squeezed(version.id): version for version in assignment.versions}
        self.issued = [version for version in assignment.versions if version.owner]
        self._places = {version.id: place for place, version in enumerate(self.issued)}
        roster = [version.owner for version in self.issued if version.owner]
        self._directory, self.enrolment = _directory(tuple(roster)), Enrolment()
        self.people = roster or self.enrolment.people
        self.doubtful: set[str] = set()  # the sources of work that may be someone else's

    def attempts(self, submissions: Sequence[Submission]) -> dict[int, list[Submission]]:
        """Each student's. With no roster, this fills `people`."""
        attempts: dict[int, list[Submission]] = {}
        for each in submissions:
            if each.hearsay and not self._directory.knows(each.uploader or Person()):
                each = structs.replace(each, uploader=None)
            place = self._on_roster(each) if self.issued else self._enrol(each)
            if place is not None:
                attempts.setdefault(place, []).append(each)
                self._query_signature(each, place)
        return attempts

    def typed_version(self, submission: Submission) -> Version | None:
        return self.versions.get(squeezed(submission.version))

    def ruled_student(self, submission: Submission) -> str | None:
        setting = self._overrides.setting
        by_place = setting("student", submission.source, work=submission)
        return by_place or setting("student", _label(submission))

    def report(
        self, student: str, about: str, reason: str, submission: Submission, *concerns: Person
    ) -> None:
        source, head = submission.source, submission.head
        work = submission.fingerprint if about == "student" else ""
        item = Item(student, about, reason, work, source, concerns, picture=head)
        self._review.append(item)

    def _query_signature(self, submission: Submission, place: int) -> None:
        """No marker bears out a handwritten ID, and one digit misread may be a classmate's."""
        if submission.signed_by_hand and not self.ruled_student(submission):
            person = self.people[place]
            self.doubtful.add(submission.source)
            read = f"was read as {submission.person.id}" if submission.person.id else "is missing"
            reason = f"The handwritten ID {read}. Is this the work of {person.name or person.key}?"
            self.report(submission.source, "student", reason, submission, person)

    def _on_roster(self, submission: Submission) -> int | None:
        # A misread ID must not be set right for every paper that bears it.
        label = "" if submission.signed_by_hand else _label(submission)
        version = self.typed_version(submission)
        hint = self._places.get(version.id) if version else None
        if ruled := self.ruled_student(submission):
            by_name = not self._overrides.setting("student", submission.source, work=submission)
            if by_name and len(self._directory.find(described(label))[0]) == 1:
                raise InputError(
                    f"overrides.csv: {label} is on the roster, so that would move all their work. "
                    f"In the student column, name the one attempt, as in {submission.source!r}."
                )
            fits, _ = self._directory.find(described(ruled))
            if len(fits) != 1:
                raise InputError(f"overrides.csv: {ruled!r} is not one student on the roster.")
            return fits.pop()
        if not label and hint is not None:
            return hint
        fits, near = self._directory.find(submission.person, submission.uploader, hint=hint)
        if len(fits) == 1:
            self._weigh(submission, self.people[min(fits)])
            return fits.pop()
        if near:
            maybe = [self.people[place] for place in sorted(fits or near)]
            reason = f"This could be {listed((p.key for p in maybe), 'or')}, so it was not marked."
            label = submission.source  # the name alone would settle other rows too
        else:
            guess = (
                self._directory.nearest(submission.person) if hint is None else self.people[hint]
            )
            maybe = [guess] if guess else []
            reason = "This student is not on the roster, so the work was not marked."
            reason += f" Is it {guess.key}?" if guess else ""
        reason = f"{_signed(submission)} {reason}"
        self.report(label or submission.source, "student", reason, submission, *maybe)
        return None

    def _weigh(self, submission: Submission, student: Person) -> None:
        """A nickname or a private address is usual. Another ID, or another uploader, is not."""
        knows, signed, uploader = self._directory.knows, submission.person, submission.uploader
        odd_id = student.id and not knows(Person(id=signed.id))
        odd_uploader = uploader and student.name and not knows(uploader)
        foreign = is_version_id(submission.version) and not self.typed_version(submission)
        if odd_id or odd_uploader or foreign or not knows(signed):
            self.doubtful.add(submission.source)
        if odd_id or odd_uploader:
            reason = f"{_signed(submission)} Only part of that fits {student.key}. Is it theirs?"
            self.report(submission.source, "student", reason, submission, student)

    def _enrol(self, submission: Submission) -> int | None:
        person = submission.person if submission.person.key else submission.uploader or Person()
        if ruled := self.ruled_student(submission):
            person = described(ruled)
        version = self.typed_version(submission)
        if not person.key and version and len(self.versions) > 1:
            person = Person(name=version.id)
        if not person.key:
            reason = "This work has no name on it, so it was not marked."
            self.report(submission.source, "student", reason, submission)
            return None
        place, doubt, others = self.enrolment.place(person, version.id if version else "")
        if doubt and not ruled:
            people = [self.people[each] for each in (place, *others)]
            self.report(people[0].key, "student", doubt, submission, *people)
        return place

    def query_strangers(
        self, student: str, attempts: Sequence[Submission], chosen: Submission
    ) -> None:
        """Attempts that weren't counted, and that may be another person's."""
        for each in attempts:
            if each.source in chosen.sources:
                continue
            differently = _sender(each) != _sender(chosen)
            if each.source in self.doubtful or (
                not self.issued and (differently or not _label(each))
            ):
                reason = (
                    f"{_signed(each)} It was not counted, and may not be theirs for this sheet."
                )
                self.report(student, "attempt", reason, each)


def _label(submission: Submission) -> str:
    return submission.person.key or (submission.uploader or Person()).key


def _sender(submission: Submission) -> tuple[str, Person | None]:
    return (submission.person.email or submission.person.id).casefold(), submission.uploader


def _signed(submission: Submission) -> str:
    signed, uploader = submission.person, submission.uploader
    who = ", ".join(filter(None, (signed.id, signed.name, signed.email))) or "by nobody"
    return f"Signed {who}{f', and uploaded by {uploader.name}' if uploader else ''}."
