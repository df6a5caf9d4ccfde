"""Which of a student's attempts counts."""

from collections.abc import Sequence

from msgspec import Struct, structs

from generator.assignment import Assignment
from generator.errors import InputError
from grader.intake.submissions import Item, Submission
from grader.intake.times import is_after


class Chosen(Struct, frozen=True):
    submission: Submission
    review: list[Item]
    notes: list[Item]


def choose_attempt(
    student: str, attempts: Sequence[Submission], assignment: Assignment, ruled: str | None
) -> Chosen:
    """`ruled` is the source of the attempt that the instructor picked, if they did."""
    attempts = _joined(attempts)
    review = []
    if ruled is not None:
        named = [attempt for attempt in attempts if attempt.source.casefold() == ruled.casefold()]
        if not named:
            sources = "; ".join(attempt.source for attempt in attempts)
            raise InputError(f"overrides.csv: {student} has no attempt {ruled!r}, only: {sources}.")
        chosen = named[0]
    else:
        late = [attempt for attempt in attempts if _is_late(attempt, assignment)]
        timely = [attempt for attempt in attempts if attempt not in late] or late
        chosen, sure = _by_time(timely, latest=assignment.attempt == "latest")
        for attempt in late:
            fate = "was marked all the same" if attempt is chosen else "was not counted"
            reason = f"This attempt{_when(attempt)} is, or may be, after the due time. It {fate}."
            review.append(Item(student, "attempt", reason, source=attempt.source))
        if not sure:
            others = "; ".join(attempt.source for attempt in timely if attempt is not chosen)
            reason = (
                f"Attempts differ, and their times don't show which is the {assignment.attempt}. "
                f"This one was marked, and not: {others}."
            )
            review.append(Item(student, "attempt", reason, source=chosen.source))
    notes = [
        Item(
            student,
            "attempt",
            f"This attempt{_when(attempt)} was not counted; {chosen.source} was.",
            source=attempt.source,
        )
        for attempt in attempts
        if attempt is not chosen
    ]
    return Chosen(chosen, review, notes)


def _joined(attempts: Sequence[Submission]) -> list[Submission]:
    """Files that hold different steps are parts of one attempt."""
    joined: list[Submission] = []
    for attempt in attempts:
        if joined and not joined[-1].answers.keys() & attempt.answers.keys():
            part = joined.pop()
            later = _by_time([part, attempt], latest=True)[0]
            attempt = structs.replace(
                later,
                source=f"{part.source} + {attempt.source}",
                answers=part.answers | attempt.answers,
                version=part.version or attempt.version,
            )
        joined.append(attempt)
    return joined


def _is_late(attempt: Submission, assignment: Assignment) -> bool:
    due = assignment.due
    return attempt.late or (due is not None and any(is_after(t, due) for t in attempt.times))


def _by_time(attempts: Sequence[Submission], *, latest: bool) -> tuple[Submission, bool]:
    """The latest or the first, and whether the times leave no doubt that matters."""
    ordered = list(attempts if latest else reversed(attempts))

    def beats(a: Submission, b: Submission, reading: int) -> bool:
        if not (a.times and b.times):
            return False
        one, other = a.times[reading], b.times[reading]
        return is_after(one, other) if latest else is_after(other, one)

    chosen = ordered[0]
    for attempt in ordered[1:]:
        if not beats(chosen, attempt, 0):
            chosen = attempt
    sure = all(
        other.answers == chosen.answers or (beats(chosen, other, 0) and beats(chosen, other, -1))
        for other in attempts
    )
    return chosen, sure


def _when(attempt: Submission) -> str:
    times = dict.fromkeys(f"{time:%Y-%m-%d %H:%M}" for time in attempt.times)
    return f" ({' or '.join(times)})" if times else ""
