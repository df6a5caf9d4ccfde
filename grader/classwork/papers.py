"""Marks one student's whole script."""

import zlib
from collections.abc import Collection, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct, structs

from generator.assignment import Person
from generator.engine.precision import tidy
from generator.engine.solution import Solution
from generator.engine.steps import StepId
from generator.settings import Marking, Verdict
from grader.classwork.adjustments import Points, adjusted, total_of
from grader.classwork.questions import Marked, mark_question
from grader.classwork.scripts import Script
from grader.classwork.shifts import SHIFT, Shift, find_shift
from grader.intake.columns import squeezed
from grader.intake.submissions import Item
from grader.marking.causes import borne_out, counted_cause
from grader.marking.marker import Mark
from grader.typed.readings import Figure


class Outcome(Struct, frozen=True, gc=False):
    """What the class's statistics need to know of one mark."""

    verdict: Verdict
    mistake: str  # the likeliest, if the paper bears one out
    credit: float


class Paper(Struct, frozen=True):
    """A marked script. Every total that is reported anywhere is this one."""

    person: Person
    version: str
    questions: dict[int, Points]  # none for one that is voided or excused
    outcomes: tuple[Outcome, ...]  # for the steps that aren't voided, in order
    unexplained: dict[StepId, float]  # the wrong numbers that no mistake explains, by step
    review: list[Item]
    notes: list[Item]
    packed: bytes  # the marks as compressed JSON, so that a class of thousands stays small
    extra: float = 0  # points added to the questions', or taken off them
    adjustments: tuple[str, ...] = ()  # a sentence on each
    unmarked: tuple[int, ...] = ()  # the written questions that a person has yet to mark

    @property
    def student(self) -> str:
        return self.person.key

    @property
    def score(self) -> float:
        return tidy(sum(earned for earned, _ in self.questions.values()) + self.extra)

    @property
    def out_of(self) -> float:
        return tidy(sum(worth for _, worth in self.questions.values()))

    @property
    def percent(self) -> float | None:
        earned, worth = total_of(self.questions.values())
        return tidy(100 * (earned + self.extra) / worth) if worth else None

    def scaled_to(self, out_of: float) -> float | None:
        """The score out of the class's total, which an excused question makes another."""
        if self.out_of == out_of:
            return self.score
        return tidy(self.score * out_of / self.out_of) if self.out_of else None

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(each.mistake for each in self.outcomes if each.mistake))

    def to_json(self) -> bytes:
        head = {"student": self.student, "name": self.person.name, "version": self.version}
        steps = msgspec.Raw(zlib.decompress(self.packed))
        total = {"score": self.score, "out_of": self.out_of, "mistakes": self.mistakes}
        return msgspec.json.encode(
            {**head, **total, "adjustments": self.adjustments, "steps": steps}
        )

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])


_outcome = cache(Outcome)
_NOT_JUDGED = Outcome("unmarked", "", 0)
_OUT_OF_PLACE = "This may be under the wrong step, so your instructor will look at it."


def mark_script(
    script: Script, solutions: Sequence[Solution], marking: Marking, voided: Collection[int]
) -> tuple[Paper, dict[StepId, Mark]]:
    marked, adjustments = Marked(), script.adjustments
    excused = {each.question for each in adjustments if each.kind == "excused"}
    marks, order = marked.marks, list[StepId]()
    for number, solution in enumerate(solutions, 1):
        if number not in voided:
            order += (steps := [StepId(number, step) for step in solution.problem.asked])
            if number not in excused:
                mark_question(marked, script, steps, solution, marking)
    in_doubt = not (script.realigned or SHIFT in script.seen or script.submission.handwriting)
    if in_doubt and (shift := find_shift(script.submission, solutions, marks, marking)):
        _hold_back(marked, script, shift)
    covered = {step for each in adjustments for step in marks if each.covers(step)}
    worth = {step: marking.points_for(step) for step in marks}
    total = adjusted({s: (marks[s].credit * worth[s], worth[s]) for s in marks}, adjustments)
    told = total.told
    if script.extension:
        told = (f"Your due time was extended to {script.extension:%Y-%m-%d %H:%M}.", *told)
    for step in covered:
        if marks[step].verdict == "unmarked":
            credit = total.questions[step.question][0] / (total.questions[step.question][1] or 1)
            marks[step] = structs.replace(marks[step], verdict="marked", credit=credit, cause="")
    by_question = groupby(marks, lambda step: step.question)
    habits = borne_out([marks[step] for step in steps] for _, steps in by_question)
    outcomes = [
        _outcome(m.verdict, counted_cause(m, habits), m.credit) if m else _NOT_JUDGED
        for m in map(marks.get, order)
    ]
    unexplained = {
        step: float(mark.said.value)
        for step, mark in marks.items()
        if mark.verdict == "wrong" and isinstance(mark.said, Figure)
    }
    plain = {str(step): mark.to_dict() for step, mark in marks.items()}
    packed = zlib.compress(msgspec.json.encode(plain), 1)
    settled = script.seen | {squeezed(str(step)) for step in covered}
    paper = Paper(
        script.person,
        script.version.id,
        total.questions,
        tuple(outcomes),
        unexplained,
        [item for item in marked.review if squeezed(item.step) not in settled],
        marked.notes,
        packed,
        total.extra,
        told,
        tuple(
            step.question
            for step, mark in marks.items()
            if mark.verdict == "unmarked" and solutions[step.question - 1].problem.is_written
        ),
    )
    return paper, marks


def _hold_back(marked: Marked, script: Script, shift: Shift) -> None:
    """One item stands for all the answers of a shifted row, and none of them is diagnosed."""
    submission, columns = script.submission, list(script.submission.answers)
    moved = set(columns[columns.index(shift.start) :])
    for step, mark in marked.marks.items():
        if str(step) in moved and str(step) not in script.rulings:
            marked.marks[step] = mark.held(_OUT_OF_PLACE)
    side = "right" if shift.way == "left" else "left"
    reason = (
        f"The row seems shifted by one cell: from {shift.start} on, its answers lie one cell too "
        f"far to the {side}. To move them back, put “{shift}” in read_as."
    )
    quoted, proposals = shift.quoted(submission), (str(shift),)
    marked.review = [
        Item(script.person.key, SHIFT, reason, quoted, submission.source, proposals=proposals),
        *(item for item in marked.review if item.step not in moved),
    ]
