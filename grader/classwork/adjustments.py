"""Changes to a score that judge no answer: late work, a question's own mark, excusal, credit."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from generator.engine.precision import DUST, tidy
from generator.engine.steps import StepId
from generator.errors import InputError
from generator.text.wording import counted
from grader.classwork.decisions import Decision, number_in

LATE, BONUS, ABSENT = "late", "bonus", "absent"
# A "floor" is the least that everyone gets for a step or a question.
type Kind = Literal["late", "bonus", "mark", "floor", "excused", "zero"]
type Points = tuple[float, float]  # earned, and out of


def total_of(points: Iterable[Points]) -> Points:
    earned, worth = map(sum, zip((0, 0), *points, strict=True))
    return earned, worth


class Adjustment(Struct, frozen=True, gc=False):
    kind: Kind
    question: int = 0
    step: str = ""
    share: float = 0  # of the step, the question or the whole paper
    points: float = 0
    note: str = ""

    def covers(self, step: StepId) -> bool:
        """Whether the step's own mark no longer matters."""
        decides = self.kind in ("mark", "excused") or (self.kind == "floor" and self.share == 1)
        return decides and self.question == step.question and self.step in ("", step.step)


def to_the_total(kind: Literal["late", "bonus"], row: Decision) -> Adjustment:
    """An amount in points, or as a percentage of all the paper's points."""
    percent = number_in(row.read_as[:-1].strip()) if row.read_as.endswith("%") else math.nan
    points = number_in(row.points) if row.points else math.nan
    alone = not (row.credit or row.verdict or (row.read_as and row.points))
    if alone and 0 <= percent <= 100:
        return Adjustment(kind, share=percent / 100, note=row.note)
    if alone and 0 <= points < math.inf:
        return Adjustment(kind, points=points, note=row.note)
    raise InputError(f"For {kind}, give points, or a percentage such as 10% in read_as.")


class Adjusted(Struct, frozen=True):
    questions: dict[int, Points]
    extra: float  # added to their sum
    told: tuple[str, ...]  # a sentence on each adjustment, for the student


def adjusted(steps: Mapping[StepId, Points], adjustments: Sequence[Adjustment]) -> Adjusted:
    """`steps` are all that count, so they leave out a question that is voided or excused."""
    steps, told = dict(steps), []

    def of(kind: Kind) -> list[Adjustment]:
        return [each for each in adjustments if each.kind == kind]

    def tell(each: Adjustment, sentence: str) -> None:
        told.append(f"{sentence} {each.note}".strip())

    def floored(each: Adjustment, name: object, points: Points) -> Points:
        least, worth = each.share * points[1], points[1]
        tell(each, f"{name}: everyone gets at least {tidy(least)} of {tidy(worth)}.")
        return max(points[0], least), worth

    for each in of("excused"):
        tell(each, f"Q{each.question} is excused, and left out of your score and its total.")
    for each in of("floor"):
        if (step := StepId(each.question, each.step)) in steps:
            steps[step] = floored(each, step, steps[step])
    questions: dict[int, Points] = {}
    for step, (earned, worth) in steps.items():
        so_far = questions.get(step.question, (0, 0))
        questions[step.question] = so_far[0] + earned, so_far[1] + worth
    for each in of("mark"):
        if (number := each.question) in questions:
            worth = questions[number][1]
            questions[number] = each.share * worth, worth
            mark = f"{tidy(each.share * worth)} of {tidy(worth)}"
            tell(each, f"Q{number}: your instructor gave the whole question {mark}.")
    for each in of("floor"):
        if not each.step and (number := each.question) in questions:
            questions[number] = floored(each, f"Q{number}", questions[number])

    earned, worth = total_of(questions.values())
    extra: float = 0
    for each in of("bonus"):
        extra += (gain := min(each.points + each.share * worth, worth - earned - extra))
        tell(each, f"Extra credit, up to full marks: {counted(tidy(gain), 'point')} added.")
    for each in of("late"):
        extra -= (loss := min(each.points + each.share * worth, earned + extra))
        size = f" of {tidy(100 * each.share)}%" if each.share else ""
        if each.points + each.share > DUST:
            tell(each, f"Late penalty{size}: {counted(tidy(loss), 'point')} taken off.")
        else:
            tell(each, "No late penalty applies.")
    return Adjusted(questions, extra, tuple(told))
