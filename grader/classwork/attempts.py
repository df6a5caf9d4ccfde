"""Which of a student's attempts counts."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct, structs

from generator.assignment import Assignment
from generator.errors import InputError
from grader.classwork.adjustments import LATE
from grader.classwork.identity import folded
from grader.intake.submissions import JOIN, Item, Submission
from grader.intake.times import WEEKS_APART, is_after, time_from

MERGED = "merged"  # as a ruling: each step's latest answer, from whichever attempt


class Chosen(Struct, frozen=True):
    submission: Submission
    review: list[Item]
    notes: list[Item]
    days_late: int = 0  # counted only where the assignment has a late penalty


def choose_attempt(
    student: str, attempts: Sequence[Submission], assignment: Assignment, ruled: str | None
) -> Chosen:
    """`ruled` is the source of the attempt that the instructor picked, if they did."""
    attempts = [_near_due(attempt, assignment.due) for attempt in attempts]
    known = [MERGED, *(folded(each.source) for each in attempts)]
    if ruled is not None and folded(ruled) not in known:
        sources = "; ".join(attempt.source for attempt in attempts)
        raise InputError(f"overrides.csv: {student} has no attempt {ruled!r}, only: {sources}.")
    # Files that hold different steps are parts of the work, each with attempts of its own.
    parts: list[list[Submission]] = []
    for attempt in attempts:
        steps = attempt.answers.keys()
        shared = [part for part in parts if any(steps & each.answers.keys() for each in part)]
        parts = [part for part in parts if part not in shared]
        parts.append([*(each for part in shared for each in part), attempt])
    chosen = [_choose(student, part, assignment, ruled) for part in parts]
    picks = [each.submission for each in chosen]
    return Chosen(
        structs.replace(
            picks[0],
            source=JOIN.join(pick.source for pick in picks),
            answers={step: text for pick in picks for step, text in pick.answers.items()},
            version=next((pick.version for pick in picks if pick.version), ""),
        ),
        [item for each in chosen for item in each.review],
        [item for each in chosen for item in each.notes],
        max(each.days_late for each in chosen),
    )


def _near_due(attempt: Submission, due: datetime | None) -> Submission:
    """Of 12 January and 1 December, work due in January was handed in on the first."""
    if due is None or len(attempt.times) < 2:
        return attempt
    day = due.replace(tzinfo=None)
    near = [t for t in attempt.times if abs(t.replace(tzinfo=None) - day) < 2 * WEEKS_APART]
    return structs.replace(attempt, times=tuple(near)) if near else attempt


def _choose(
    student: str, attempts: Sequence[Submission], assignment: Assignment, ruled: str | None
) -> Chosen:
    review = []
    if named := [each for each in attempts if folded(each.source) == folded(ruled or "")]:
        chosen = named[0]
    elif folded(ruled or "") == MERGED:
        chosen, attempts = _merged(attempts), []
    else:
        late = [attempt for attempt in attempts if _is_late(attempt, assignment)]
        timely = [attempt for attempt in attempts if attempt not in late] or late
        chosen, sure = _by_time(timely, latest=assignment.attempt == "latest")
        for attempt in late:
            if attempt is not chosen:
                review.append(_late(student, attempt, "was not counted"))
            elif not assignment.late_penalty:
                review.append(_late(student, attempt, "was marked all the same", LATE))
        if assignment.due and chosen.unread_time:
            reason = (
                f"The time {chosen.unread_time} can't be read, so it may be after the due time."
            )
            review.append(Item(student, "attempt", reason, source=chosen.source, topic=LATE))
        if fuller := [each.source for each in timely if _answered(each) - _answered(chosen)]:
            reason = (
                f"This attempt was marked, but it leaves out answers given in {'; '.join(fuller)}. "
                f"To take each step's latest answer, put {MERGED} in read_as."
            )
            review.append(Item(student, "attempt", reason, source=chosen.source))
        elif not sure:
            others = "; ".join(attempt.source for attempt in timely if attempt is not chosen)
            reason = (
                f"Attempts differ, and their times don't show which is the {assignment.attempt}. "
                f"This one was marked, and not: {others}."
            )
            review.append(Item(student, "attempt", reason, source=chosen.source))
    notes = []
    for attempt in attempts:
        if attempt is not chosen:
            note = f"This attempt{_when(attempt)} was not counted; {chosen.source} was."
            notes.append(Item(student, "attempt", note, source=attempt.source))
    days = _days_late(chosen, assignment.due) if assignment.late_penalty else 0
    if days is None:
        review.append(_late(student, chosen, "has no penalty yet, as its days are in doubt", LATE))
    return Chosen(chosen, review, notes, days or 0)


def _late(student: str, attempt: Submission, fate: str, topic: str = "") -> Item:
    reason = f"This attempt{_when(attempt)} is, or may be, after the due time. It {fate}."
    return Item(student, "attempt", reason, source=attempt.source, topic=topic)


def _days_late(attempt: Submission, due: datetime | None) -> int | None:
    """Each day begun counts. None if its times disagree, with each other or with the LMS."""
    spans = [time_from(due, time) for time in attempt.times] if due else []
    days = {max(0, math.ceil(span / timedelta(days=1))) for span in spans} or {0}
    return None if len(days) > 1 or (attempt.late and days == {0}) else days.pop()


def _answered(attempt: Submission) -> set[str]:
    return {step for step, text in attempt.answers.items() if text.strip()}


def _merged(attempts: Sequence[Submission]) -> Submission:
    """Where times don't tell, the attempt that was named later is the later one."""
    left, newest_first = list(attempts), []
    while left:
        newest_first.append(_by_time(left, latest=True)[0])
        left.remove(newest_first[-1])
    answers = {step: "" for each in attempts for step in each.answers}
    for each in reversed(newest_first):
        answers |= {step: each.answers[step] for step in _answered(each)}
    source = JOIN.join(each.source for each in newest_first)
    return structs.replace(newest_first[0], answers=answers, source=source)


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
