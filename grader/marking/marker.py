"""Marks the asked steps of one problem: each verdict, with its credit and its feedback."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, structs

from generator.engine.answers import Names
from generator.engine.precision import tidy
from generator.engine.solution import Solution
from generator.settings import Marking, Verdict
from grader.marking.feedback import as_read, explain
from grader.marking.verdicts import NO_RULING, Ruling, judged
from grader.typed.readings import LONGEST_ANSWER, Figure


class Mark(Struct, frozen=True, gc=False):
    """The mark for one step."""

    verdict: Verdict
    mistakes: tuple[str, ...]  # the likeliest first
    certain: bool  # whether the first is asserted, or put as a question
    credit: float  # the share of the step's points, from 0 to 1
    answer: str  # as it was typed
    said: Figure | Names | None  # as it was read
    cause: str
    remedy: str
    advice: str

    @property
    def feedback(self) -> str:
        return f"{self.cause} {self.remedy}".strip()

    @property
    def read_as(self) -> str:
        if isinstance(self.said, Figure):
            return str(as_read(self.said))
        return "" if self.said is None else " and ".join(sorted(self.said)) or "none"

    def held(self, why: str) -> Mark:
        """No cause is named, and no mark is called lost, until a person has looked."""
        if self.credit == 1:
            return self
        return Mark("unmarked", (), False, self.credit, self.answer, None, why, "", "")

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "mistakes": list(self.mistakes),
            "certain": self.certain,
            "credit": self.credit,
            "feedback": self.feedback,
            "answer": self.answer,
        }


def mark_problem(
    solution: Solution,
    answers: Mapping[str, str],
    marking: Marking,
    rulings: Mapping[str, Ruling] | None = None,
) -> dict[str, Mark]:
    """Mark each step in `answers`, which are the asked ones, in the solution's order."""
    rulings = rulings or {}
    if solution.problem.is_written:
        return {
            step: _written(text, marking, rulings.get(step, NO_RULING))
            for step, text in answers.items()
        }
    marks = _marks(solution, answers, marking, rulings)
    if (other := solution.problem.other_reading()) and _credit(marks) < len(marks):
        problem, how = other
        theirs = _marks(Solution(problem, solution.places), answers, marking, rulings)
        if _credit(theirs) > _credit(marks):
            return {
                step: structs.replace(mark, remedy=f"{mark.remedy} {how}".strip())
                if mark.verdict != marks[step].verdict
                else mark
                for step, mark in theirs.items()
            }
    return marks


def _credit(marks: Mapping[str, Mark]) -> float:
    return sum(mark.credit for mark in marks.values())


def _marks(
    solution: Solution, answers: Mapping[str, str], marking: Marking, rulings: Mapping[str, Ruling]
) -> dict[str, Mark]:
    found, marks = judged(solution, answers, marking, rulings), {}
    for step, finding in found.items():
        told, ruling = explain(solution, step, found), rulings.get(step, NO_RULING)
        usual = marking.credit_for("correct" if finding.forgiven else finding.verdict)
        marks[step] = Mark(
            finding.verdict,
            tuple([lead.mistake.id for lead in finding.leads]),
            finding.certain,
            usual if ruling.credit is None else ruling.credit,
            answers[step][: 2 * LONGEST_ANSWER],
            finding.said,
            told.cause,
            _with_decisions(told.remedy, ruling) if step in rulings else told.remedy,
            told.advice,
        )
    return marks


def _written(answer: str, marking: Marking, ruling: Ruling) -> Mark:
    verdict: Verdict = ruling.verdict or ("unmarked" if ruling.credit is None else "marked")
    credit = marking.credit_for(verdict) if ruling.credit is None else ruling.credit
    cause = "Your instructor has yet to mark this." if verdict == "unmarked" else ""
    return Mark(verdict, (), False, credit, answer, None, cause, ruling.note, "")


def _with_decisions(remedy: str, ruling: Ruling) -> str:
    sentences = [remedy]
    if ruling.answer:
        sentences.append(f"Your instructor read this as “{ruling.answer}”.")
    if ruling.verdict:
        sentences.append(f"Your instructor marked this as {ruling.verdict}.")
    if ruling.credit is not None:
        sentences.append(f"Your instructor gave this {tidy(100 * ruling.credit)}% of its points.")
    return " ".join(filter(None, (*sentences, ruling.note)))
