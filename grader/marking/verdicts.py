"""Reads each answer to one problem and gives its verdict, in the order of the solution."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct, structs

from generator.engine.answers import Names, Quantity
from generator.engine.precision import WORKING_PLACES
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE
from generator.settings import Marking, Verdict
from grader.marking.causes import weighed
from grader.marking.choices import judge_choice
from grader.marking.claims import Claim
from grader.marking.findings import Finding, Found, OwnValues, count_unexplained
from grader.marking.rules import (
    with_guesses_unpaid,
    with_miscounts_named,
    with_rounding_charged_once,
)
from grader.marking.values import NOT_RIGHT, judge_value
from grader.typed.names import TIE
from grader.typed.numbers import Conventions
from grader.typed.options import chosen_option
from grader.typed.reader import read
from grader.typed.readings import LONGEST_ANSWER, Figure, Unreadable


class Ruling(Struct, frozen=True):
    """An instructor's decision on one step: how to read it, its verdict, or its credit."""

    answer: str | None = None
    verdict: Verdict | None = None
    credit: float | None = None
    note: str = ""

    @property
    def decides(self) -> bool:
        return self.verdict is not None or self.credit is not None


NO_RULING = Ruling()
type _Reading = Figure | Names | Unreadable | None


def judged(
    solution: Solution, answers: Mapping[str, str], marking: Marking, rulings: Mapping[str, Ruling]
) -> Found:
    readings: dict[str, _Reading] = {}
    for step in solution.steps:
        if step in answers:
            text = rulings.get(step, NO_RULING).answer or answers[step]
            readings[step] = _reading(solution, step, text, marking, readings)

    found = _findings(solution, readings, marking, rulings)
    # One unexplained number is carried. Several may be made up, and none of them is.
    if count_unexplained(solution, found) > 1:
        found = _findings(solution, readings, marking, rulings, trusted=found)
    if any(finding.verdict != "correct" for finding in found.values()):
        found = with_miscounts_named(solution, found, marking)
        found = weighed(solution, with_rounding_charged_once(found), marking)
        found = with_guesses_unpaid(solution, found) if marking.corroborate else found
    return found


def _order(solution: Solution, step: str, readings: Mapping[str, _Reading]) -> tuple[str, ...]:
    """What "the first" and "the second" mean, after the choices that the student made."""
    listed = solution.steps[step].listed
    if listed is None:
        return ()
    chosen = {
        s: said for s, said in readings.items() if isinstance(said, frozenset) and said != TIE
    }
    try:
        return tuple(listed(solution.work(None, chosen)))
    except UNWORKABLE:
        return tuple(listed(solution.values))


def _reading(
    solution: Solution, step: str, text: str, marking: Marking, earlier: Mapping[str, _Reading]
) -> _Reading:
    problem, answer = solution.problem, solution.steps[step].answer
    try:
        if problem.options and len(text) <= LONGEST_ANSWER:
            return read(chosen_option(text, problem.options, answer), answer)
        how = Conventions(problem.log_base, marking.slack)
        said = read(text, answer, how, _order(solution, step, earlier))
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
    trusted: Found | None = None,
) -> dict[str, Finding]:
    """Given what was found by trusting every number, it trusts none that is unexplained."""
    found: dict[str, Finding] = {}
    rough = _is_rough(readings.values())
    for step, said in readings.items():
        if trusted and not solution.rests_on(step) & found.keys():
            found[step] = trusted[step]
            continue
        if said is None:
            finding = Finding("blank")
        elif isinstance(said, Unreadable):
            finding = Finding("unreadable", reason=str(said))
        else:
            claim = Claim(solution, step, said, marking, rough=rough)
            finding = _judge(claim, marking, found, trusting=not trusted)
        if step in rulings:
            finding = _ruled(finding, rulings[step], solution.values[step])
        found[step] = finding
    return found


def _is_rough(readings: Iterable[_Reading]) -> bool:
    decimals = 0
    for said in readings:
        if isinstance(said, Figure) and said.value % 1:
            if said.shape != "decimal" or (said.places or WORKING_PLACES) >= WORKING_PLACES:
                return False
            decimals += 1
    return decimals > 1


def _judge(claim: Claim, marking: Marking, found: Found, trusting: bool) -> Finding:
    solution, step, said = claim.solution, claim.step, claim.said

    def own() -> OwnValues:
        return OwnValues(solution, step, found, trusting=trusting)

    if claim.answer.decides:
        # With every earlier answer right, the key is the only choice that can follow.
        if all(f.verdict == "correct" for f in found.values()) and claim.is_key():
            return Finding("correct", said, solution.key(step))
        return judge_choice(claim, own())
    finding = judge_value(claim, own)
    if solution.problem.options and finding.verdict != "correct":
        return _for_an_option(claim, finding)
    if isinstance(said, Figure) and said.restated is not None and finding.verdict != "correct":
        last = judge_value(Claim(solution, step, Figure(said.restated), marking), own)
        if marking.credit_for(last.verdict) > marking.credit_for(finding.verdict):
            return last
    return finding


def _for_an_option(claim: Claim, finding: Finding) -> Finding:
    """An option is right or it isn't, and stands for a mistake only if it is just that value."""
    leads = tuple(lead for lead in finding.leads if lead.fit == "exact")
    if finding.verdict == "mistake" and leads:
        return structs.replace(finding, leads=leads, slips=list)
    return Finding("wrong", claim.said, reason=NOT_RIGHT)


def _ruled(finding: Finding, ruling: Ruling, key: Any) -> Finding:
    if not ruling.decides:
        return finding
    verdict = ruling.verdict or finding.verdict
    if ruling.verdict is None and ruling.credit == 1 and verdict != "carried":
        verdict = "correct"
    elif ruling.verdict is None and verdict in ("blank", "unreadable", "wrong", "unsupported"):
        verdict = "imprecise" if ruling.credit else "wrong"
    matched = key if verdict in ("correct", "imprecise") else finding.matched
    if verdict == finding.verdict == "mistake":
        return structs.replace(finding, ruled=True)
    return Finding(verdict, finding.said, matched, ruled=True, branch=finding.branch)
