"""Says what happened, in the student's own numbers."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from generator.engine.answers import Choice, Quantity
from generator.engine.arithmetic import Traced
from generator.engine.precision import WORKING_PLACES, decimal, differs, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE
from generator.engine.terms import Term, fraction, term
from generator.text.wording import listed
from grader.marking.findings import Finding, Route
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


def explain(solution: Solution, step: str, found: Mapping[str, Finding]) -> Explanation:
    finding = found[step]
    if finding.verdict == "correct":
        return _CORRECT
    if finding.verdict == "unreadable" and not finding.ruled:
        return Explanation(f"This could not be read. {finding.reason}")
    right = f"The right answer is {solution.answer(step)}."
    if finding.verdict == "mistake" and not finding.ruled:
        return _mistake(solution, step, found, right)
    return Explanation(_cause(solution, step, found), right)


def _cause(solution: Solution, step: str, found: Mapping[str, Finding]) -> str:
    finding = found[step]
    if finding.ruled:
        return "Your instructor marked this answer."
    match finding.verdict:
        case "blank":
            return "No answer was given."
        case "unsupported":
            return "A choice earns credit only when your own numbers lead to it, and these don't."
        case "carried":
            working = _worked(solution, step, finding.route, found)
            return f"This follows from your own earlier answers{working}."
        case "imprecise":
            return _imprecision(solution, step, finding)
    answer, value = solution.steps[step].answer, finding.value
    if (
        isinstance(answer, Quantity)
        and isinstance(finding.said, Figure)
        and not answer.possible(value)
    ):
        side, bound = ("less", answer.low) if value < answer.low else ("more", answer.high)
        return f"This can't be {side} than {short_decimal(float(bound), 4)}."
    return "This is not right."


def _imprecision(solution: Solution, step: str, finding: Finding) -> str:
    if isinstance(solution.steps[step].answer, Choice):
        return "There is a tie, and you named only part of it."
    places = max(solution.places, WORKING_PLACES)
    if finding.mistakes:
        return f"This is what rounding to two places gives. Keep {places} places as you work."
    return f"This is close, but not close enough. Keep {places} places as you work."


def _mistake(
    solution: Solution, step: str, found: Mapping[str, Finding], right: str
) -> Explanation:
    finding = found[step]
    route = finding.route
    assert route.variant is not None
    origin, at = _origin(solution, step, route)
    working = _worked(solution, origin, route, found)
    if not finding.unsure:
        cause = f"{route.variant.told.format(at=at)}{working}."
    else:
        cause = f"{route.variant.asked.format(at=at)}?"
        cause += f" That gives{working}." if working else ""
    if origin != step:
        yours = f"your {as_read(finding.said)}" if isinstance(finding.said, Figure) else "yours"
        cause += f" That error in “{solution.steps[origin].label}” leads to {yours}."
    if others := [mistake.title.lower() for mistake in finding.mistakes[1:]]:
        cause += f" You would get the same if you {listed(others, 'or')}."
    sound = Route(route.known)
    advice = route.variant.fix.format(at=at)
    remedy = f"{advice}{_worked(solution, origin, sound, found)}."
    astray = differs(sound.value(solution, origin), solution.values[origin])
    shown = origin == step and not astray and isinstance(solution.steps[step].answer, Quantity)
    return Explanation(cause, remedy if shown else f"{remedy} {right}", f"{advice}.")


def _origin(solution: Solution, step: str, route: Route) -> tuple[str, object]:
    """The first step, on the way to this one, that the mistake changed, and its record there."""
    assert route.variant is not None
    trace = Traced(solution.work(None, route.known))
    trace[step]
    mistaken, sound = route.work(solution), Route(route.known).work(solution)
    # Back from this step, along only the values that the mistake changed.
    changed = [step]
    for later in changed:
        inputs = trace.inputs.get(later, ())
        changed += [s for s in inputs if s not in changed and differs(mistaken[s], sound[s])]
    for earlier in solution.steps:
        if route.variant.role in trace.roles.get(earlier, ()) and earlier in changed:
            at = solution.working(earlier, mistaken)[1]
            if at is not None:
                return earlier, at
    return step, mistaken.erred_at


def _worked(solution: Solution, step: str, route: Route, found: Mapping[str, Finding]) -> str:
    """ ": working = value" for a step along a route, or nothing where there is no working."""
    work = route.work(solution)
    typed = {
        earlier: as_read(finding.said)
        for earlier, finding in found.items()
        if route.known and isinstance(finding.said, Figure)
        if route.known.get(earlier) == solution.real(finding.value)
    }
    try:
        working, value = solution.working(step, work, typed)[0], work[step]
    except UNWORKABLE:
        return ""
    answer = solution.steps[step].answer
    if working is None:
        return ""
    if answer.decides:
        return "" if working.is_literal else f": {working}"
    if not differs(value, solution.values[step]):
        result = solution.answer(step)
    elif isinstance(answer, Quantity):
        result = decimal(value, max(solution.places, WORKING_PLACES))
    else:
        result = solution.typed(step, value)
    if working.is_literal:
        return f": {working}"
    return f": {working} = {result}"
