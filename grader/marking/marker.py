"""Marks the asked steps of one problem."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, structs

from generator.engine.answers import Names, Quantity
from generator.engine.solution import Solution
from generator.settings import Marking, Verdict
from grader.marking.choices import judge_choice
from grader.marking.feedback import as_read, explain
from grader.marking.findings import Finding, OwnValues, count_slips
from grader.marking.values import Claim, judge_value
from grader.typed.numbers import Reading
from grader.typed.options import chosen_option
from grader.typed.reader import read
from grader.typed.readings import LONGEST_ANSWER, Figure, Unreadable


class Ruling(Struct, frozen=True):
    """An instructor's decision on one step: how to read it, its verdict, or its credit."""

    answer: str | None = None
    verdict: Verdict | None = None
    credit: float | None = None
    note: str = ""


class Mark(Struct, frozen=True, gc=False):
    """The mark for one step."""

    verdict: Verdict
    mistakes: tuple[str, ...]
    credit: float  # the share of the step's points, from 0 to 1
    answer: str  # as it was typed
    said: Figure | Names | None  # as it was read
    cause: str
    remedy: str
    advice: str

    @property
    def feedback(self) -> str:
        return f"{self.cause} {self.remedy}" if self.remedy else self.cause

    @property
    def read_as(self) -> str:
        if isinstance(self.said, Figure):
            return str(as_read(self.said))
        return "" if self.said is None else " and ".join(sorted(self.said)) or "none"

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "mistakes": list(self.mistakes),
            "credit": self.credit,
            "feedback": self.feedback,
            "answer": self.answer,
        }


_NO_RULING = Ruling()
_Reading = Figure | Names | Unreadable | None


def mark_problem(
    solution: Solution,
    answers: Mapping[str, str],
    marking: Marking,
    rulings: Mapping[str, Ruling] | None = None,
) -> dict[str, Mark]:
    """Mark each step in `answers`, which are the asked ones, in the solution's order."""
    rulings = rulings or {}
    readings: dict[str, _Reading] = {}
    for step in solution.steps:
        if step in answers:
            text = rulings.get(step, _NO_RULING).answer or answers[step]
            readings[step] = _reading(solution, step, text, marking)

    found = _findings(solution, readings, marking, rulings, trust_slip=True)
    # One slip is carried. Several unexplained numbers may be made up, and none of them is.
    if count_slips(solution, found) > 1:
        found = _findings(solution, readings, marking, rulings, trust_slip=False)

    marks = {}
    for step, finding in found.items():
        ruling = rulings.get(step, _NO_RULING)
        told = explain(solution, step, found)
        marks[step] = Mark(
            finding.verdict,
            tuple([mistake.id for mistake in finding.mistakes]),
            marking.credit_for(finding.verdict) if ruling.credit is None else ruling.credit,
            answers[step][: 2 * LONGEST_ANSWER],
            finding.said,
            told.cause,
            f"{told.remedy} {ruling.note}".strip() if ruling.note else told.remedy,
            told.advice,
        )
    return marks


def _reading(solution: Solution, step: str, text: str, marking: Marking) -> _Reading:
    problem, answer = solution.problem, solution.steps[step].answer
    try:
        if problem.options and len(text) <= LONGEST_ANSWER:
            return read(chosen_option(text, problem.options, answer), answer)
        said = read(text, answer, Reading(problem.log_base, marking.slack))
    except Unreadable as error:
        return error
    if isinstance(said, Figure) and marking.accept != "any":
        if said.shape == "working":
            return Unreadable("Give the number alone, with no working.")
        needed = marking.accept == "fraction" and isinstance(answer, Quantity)
        if needed and not said.lowest and solution.fraction(step) is not None:
            return Unreadable("Give an exact fraction in lowest terms.")
    return said


def _findings(
    solution: Solution,
    readings: Mapping[str, _Reading],
    marking: Marking,
    rulings: Mapping[str, Ruling],
    *,
    trust_slip: bool,
) -> dict[str, Finding]:
    found: dict[str, Finding] = {}
    for step, said in readings.items():
        if said is None:
            finding = Finding("blank")
        elif isinstance(said, Unreadable):
            finding = Finding("unreadable", reason=str(said))
        else:
            finding = _judge(solution, step, said, marking, found, trust_slip)
        if step in rulings:
            finding = _ruled(finding, rulings[step], solution.values[step])
        found[step] = finding
    return found


def _judge(
    solution: Solution,
    step: str,
    said: Figure | Names,
    marking: Marking,
    found: Mapping[str, Finding],
    trust_slip: bool,
) -> Finding:
    def own() -> OwnValues:
        return OwnValues(solution, step, found, trust_slip=trust_slip)

    claim = Claim(solution, step, said, marking)
    if claim.answer.decides:
        # With every earlier answer right, the key is the only choice that can follow.
        if all(f.verdict == "correct" for f in found.values()) and claim.is_key():
            return Finding("correct", said, solution.key(step))
        return judge_choice(claim, own())
    finding = judge_value(claim, own)
    if solution.problem.options and (finding.verdict == "imprecise" or finding.unsure):
        return Finding("wrong", said)  # an option is right or it isn't
    if isinstance(said, Figure) and said.restated is not None and finding.verdict != "correct":
        last = judge_value(Claim(solution, step, Figure(said.restated), marking), own)
        if marking.credit_for(last.verdict) > marking.credit_for(finding.verdict):
            return last
    return finding


def _ruled(finding: Finding, ruling: Ruling, key: Any) -> Finding:
    verdict = ruling.verdict
    if verdict is None and ruling.credit is not None:
        unsettled = finding.verdict in ("blank", "unreadable", "wrong", "unsupported")
        if ruling.credit == 1 and finding.verdict != "carried":
            verdict = "correct"
        elif unsettled:
            verdict = "imprecise" if ruling.credit else "wrong"
        else:
            verdict = finding.verdict
    if verdict is None:
        return finding
    matched = key if verdict in ("correct", "imprecise") else finding.matched
    mistakes = finding.mistakes if verdict == finding.verdict else ()
    return structs.replace(finding, verdict=verdict, matched=matched, mistakes=mistakes, ruled=True)
