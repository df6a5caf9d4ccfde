"""Says what happened, in the student's own numbers."""

from fractions import Fraction

from msgspec import Struct

from generator.engine.answers import Quantity
from generator.engine.precision import WORKING_PLACES, decimal, differs, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE, Work
from generator.engine.terms import Term, fraction, term
from grader.marking.findings import Finding, Found, Route
from grader.marking.leads import origin
from grader.typed.readings import Figure


def as_read(figure: Figure) -> Term:
    """A student's number, as the marker took it."""
    if figure.exact and isinstance(figure.value, Fraction):
        return fraction(figure.value.numerator, figure.value.denominator)
    return term(short_decimal(figure.value, 6 if figure.places is None else 12))


class Explanation(Struct, frozen=True, gc=False):
    cause: str  # gives nothing away
    remedy: str = ""  # holds the right answer
    advice: str = ""  # how to put a mistake right, for one who may try again


_CORRECT = Explanation("Correct.")


def explain(solution: Solution, step: str, found: Found) -> Explanation:
    finding = found[step]
    if finding.verdict == "correct":
        return _CORRECT
    if finding.verdict == "unreadable" and not finding.ruled:
        return Explanation(f"This could not be read. {finding.reason}")
    right = f"The right answer is {solution.answer(step)}."
    if finding.verdict == "mistake" and finding.leads and not finding.echoes:
        if not finding.leads[0].question:
            return _mistake(solution, step, found, right)
        return Explanation(f"{finding.leads[0].question}{_others(finding)}", right)
    return Explanation(_cause(solution, step, found), right)


def _cause(solution: Solution, step: str, found: Found) -> str:
    finding = found[step]
    if finding.verdict == "blank":
        return "No answer was given."
    if finding.verdict == "carried" and not finding.ruled:
        working = _worked(solution, step, finding.route, finding.route.work(solution), found)
        return f"This follows from your own earlier answers{working}."
    if not finding.is_rounded:
        return finding.reason
    sentences = [finding.reason or finding.leads[0].question]
    sentences += [f"Keep {max(solution.places, WORKING_PLACES)} places as you work."]
    sentences += ["Rounding costs marks only once in a problem."] * finding.forgiven
    return " ".join(sentences) + _others(finding, first=0 if finding.reason else 1)


def _others(finding: Finding, first: int = 1) -> str:
    titles = "; ".join(f"“{lead.mistake.title}”" for lead in finding.leads[first:])
    return f" It would also fit: {titles}." if titles else ""


def _mistake(solution: Solution, step: str, found: Found, right: str) -> Explanation:
    finding = found[step]
    route = finding.leads[0].route
    assert route.variant is not None
    mistaken = route.work(solution)
    place, at = origin(solution, step, route, mistaken)
    working = _worked(solution, place, route, mistaken, found)
    if finding.certain:
        cause = f"{route.variant.told.format(at=at)}{working}."
    else:
        cause = f"{route.variant.asked.format(at=at)}?"
        cause += f" That gives{working}." if working else ""
    if place != step:
        yours = f"your {as_read(finding.said)}" if isinstance(finding.said, Figure) else "yours"
        label = solution.steps[place].wording or solution.steps[place].label
        free = solution.rests_on(step) - (route.known or {}).keys()
        others = any(route.variant.role in solution.trace.roles[s] for s in free - {place})
        where = f"in “{label}”, and in each step like it," if others else f"in “{label}”"
        cause += f" That error {where} {'leads' if finding.certain else 'would lead'} to {yours}."
    advice = route.variant.fix.format(at=at)
    remedy = f"{advice}{_worked(solution, place, route, solution.work(None, route.known), found)}."
    remedy = remedy if remedy.endswith(f" {solution.answer(step)}.") else f"{remedy} {right}"
    return Explanation(cause + _others(finding), remedy, f"{advice}.")


def _worked(solution: Solution, step: str, route: Route, work: Work, found: Found) -> str:
    """ ": working = value" for a step along a route, or nothing where there is no working."""
    known = route.known or {}
    typed = {
        earlier: as_read(finding.said)
        for earlier, finding in found.items()
        if earlier in known and isinstance(finding.said, Figure)
        if differs(known[earlier], solution.values[earlier])
        if known[earlier] == solution.real(finding.value)
    }
    try:
        working, value = solution.working(step, work, typed)[0], work[step]
    except UNWORKABLE:
        return ""
    answer = solution.steps[step].answer
    if working is None or (answer.decides and working.is_literal):
        return ""
    if answer.decides or working.is_literal:
        return f": {working}"
    if not differs(value, solution.values[step]):
        result = solution.answer(step)
    elif isinstance(answer, Quantity):
        result = decimal(value, max(solution.places, WORKING_PLACES))
    else:
        result = solution.typed(step, value)
    return f": {working} = {result}"
