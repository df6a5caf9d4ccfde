"""A class across assignments: each student's total, and the mistakes that last."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from generator.assignment import Person
from generator.engine.precision import tidy
from grader.classwork.adjustments import Points
from grader.classwork.identity import Directory, spelling_free
from grader.intake.columns import described


class Result(Struct, frozen=True):
    """One student's, in one assignment."""

    person: Person
    status: str  # "absent", "to review", or empty
    points: Points | None  # None if there is no grade yet, which is not 0
    mistakes: list[str] | None  # None if no work was marked


class Week(Struct, frozen=True):
    label: str
    title: str
    folder: Path
    out_of: float
    possible: set[str]  # the mistakes that its questions leave room for
    results: list[Result]


class Record(Struct, frozen=True):
    """One student's results, by the label of the week."""

    person: Person
    results: dict[str, Result]

    @property
    def student(self) -> str:
        return self.person.key

    @property
    def score(self) -> float:
        return tidy(sum(each.points[0] for each in self.results.values() if each.points))

    @property
    def out_of(self) -> float:
        return tidy(sum(each.points[1] for each in self.results.values() if each.points))

    @property
    def percent(self) -> float | None:
        return tidy(100 * self.score / self.out_of) if self.out_of else None

    @property
    def repeated(self) -> dict[str, list[str]]:
        """The weeks of each mistake that was made in more than one."""
        weeks: dict[str, list[str]] = {}
        for label, result in self.results.items():
            for mistake in result.mistakes or ():
                weeks.setdefault(mistake, []).append(label)
        return {mistake: labels for mistake, labels in weeks.items() if labels[1:]}


class Showing(Struct, frozen=True):
    """A mistake in one week."""

    made: int
    marked: int
    before: int  # of those marked, how many made it the last time that they could
    again: int  # and how many of those made it again


class Term(Struct, frozen=True):
    weeks: list[Week]
    students: list[Record]
    warnings: list[str]

    def course_of(self, mistake: str) -> dict[str, Showing]:
        """By week, leaving out those in which it couldn't be made."""
        course, last = {}, dict[int, bool]()
        for week in self.weeks:
            if mistake in week.possible:
                results = enumerate(each.results.get(week.label) for each in self.students)
                now = {n: mistake in r.mistakes for n, r in results if r and r.mistakes is not None}
                before = [now[n] for n in now if last.get(n)]
                course[week.label] = Showing(sum(now.values()), len(now), len(before), sum(before))
                last |= now
        return course


def term_of(weeks: list[Week]) -> Term:
    """A student is known by their key, or else by an address or a name that fits only them."""
    students: list[Record] = []
    warnings = []
    for week in weeks:
        known = list(students)
        directory = Directory([each.person for each in known])
        places = {each.student: place for place, each in enumerate(known)}
        # Those whose keys are known go first, so that no namesake can take their place.
        for result in sorted(week.results, key=lambda each: each.person.key not in places):
            person = result.person
            place = places.get(person.key)
            if place is None:
                place = _alike(person, directory, known, week.label)
            if place is None:
                students.append(Record(person, {week.label: result}))
                continue
            known[place].results[week.label] = result
            if spelling_free(known[place].student) != spelling_free(person.key):
                warnings.append(
                    f"{person.key} in {week.label} was taken for {known[place].student}."
                )
    return Term(weeks, students, warnings)


def _alike(person: Person, directory: Directory, known: Sequence[Record], label: str) -> int | None:
    fits, _ = directory.find(person)
    if len(fits) != 1 or label in known[place := fits.pop()].results:
        return None
    # Two IDs, or else two addresses, that differ are two students, whatever their names.
    ours, theirs = (described(each.key) for each in (person, known[place].person))
    pairs = (ours.id, theirs.id), (ours.email, theirs.email)
    differ = any(a and b and spelling_free(a) != spelling_free(b) for a, b in pairs)
    return None if differ else place
