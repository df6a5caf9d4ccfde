"""The verdict on a step whose answer is worked out: the first that fits, in order."""

from collections.abc import Callable, Sequence

from msgspec import structs

from generator.engine.answers import Quantity
from generator.engine.precision import WORKING_PLACES, same, short_decimal
from generator.settings import Verdict
from grader.marking.claims import Claim
from grader.marking.findings import Finding, Lead, OwnValues, Route, zero_shows_no_work
from grader.marking.leads import Suspects
from grader.marking.rounding import NEAR, oddly_rounded, plainly_rounded

_FOLLOWS = "This follows from your own earlier answers, but"
LIMIT = (
    "more than one of your numbers is wrong with no known cause, and then none of those is "
    "followed through."
)
_NO_ZERO = (
    f"{_FOLLOWS} a gain of 0 takes no working, so it is not carried, and nor is what uses it."
)


def judge_value(claim: Claim, own_values: Callable[[], OwnValues]) -> Finding:
    if claim.is_key():
        return Finding("correct", claim.said, claim.solution.values[claim.step])
    own = own_values()
    return _carried(claim, own) or _blocked(claim, own) or _explained(claim, own) or _wrong(claim)


def _carried(claim: Claim, own: OwnValues) -> Finding | None:
    # On a branch of the student's own, a gain of 0 can be the true one.
    no_zero = zero_shows_no_work(claim.answer) and not own.on_a_branch
    # Right answers to fewer places than the working needs are no base to work on from.
    rough = not own.astray and claim.precision.places < WORKING_PLACES
    if no_zero and not claim.value:
        return None
    sound = (None, *claim.solution.problem.sound_variants())
    routes = [Route(known, variant) for known in own.mixes() if not rough for variant in sound]
    # Counts that were misread once are misread in every step that uses them.
    misread = [
        Route(own.usable, lead.route.variant)
        for finding in own.found.values()
        for lead in finding.leads
        if lead.mistake.nearby
    ]
    for route in (*routes, *misread):
        value = route.value(claim.solution, claim.step)
        if claim.matches(route, value) and not (no_zero and same(value, 0)):
            verdict: Verdict = "carried" if own.astray or route in misread else "correct"
            # A later step may go on from the unrounded value.
            finest = Route(own.finest, route.variant).value(claim.solution, claim.step)
            matched = finest if claim.matches(route, finest) else value
            return Finding(verdict, claim.said, matched, route, branch=own.on_a_branch)
    return None


def _blocked(claim: Claim, own: OwnValues) -> Finding | None:
    """A value that follows from the student's own, where a rule denies it the credit."""
    solution, route = claim.solution, Route(own.given)
    astray = [s for s in own.settled if s in own.given and own.found[s].verdict != "correct"]
    if not astray or not claim.matches(route, route.value(solution, claim.step)):
        return None
    unused = [s for s in astray if s not in own.usable and own.found[s].verdict == "wrong"]
    if not all(solution.steps[s].answer.possible(own.given[s]) for s in unused):
        reason = f"{_FOLLOWS} nothing is carried from a value that is impossible."
    else:
        reason = f"{_FOLLOWS} {LIMIT}" if unused and claim.value else _NO_ZERO
    if (
        claim.value
        and claim.figure
        and not claim.exact
        and (imprecise := plainly_rounded(claim, own))
    ):
        return imprecise
    causes = [s for s, finding in own.found.items() if finding.verdict == "mistake"]
    causes.sort(key=lambda step: step in astray)
    if reason == _NO_ZERO and causes:
        return Finding("mistake", claim.said, claim.value, reason=reason, echoes=causes[-1])
    return Finding("wrong", claim.said, reason=reason)


def _explained(claim: Claim, own: OwnValues) -> Finding | None:
    suspects = Suspects(claim, own)
    matching = suspects.matching()
    if not all(lead.is_rare for lead in matching):
        return _mistaken(claim, matching, suspects)
    decimal = claim.figure is not None and not claim.exact
    # No draw keeps the key away from a rare mistake, which therefore can't outrank rounding.
    if decimal and (imprecise := plainly_rounded(claim, own)):
        return structs.replace(imprecise, leads=(*imprecise.leads, *matching))
    if leads := matching or suspects.in_the_working():
        return _mistaken(claim, leads, suspects)
    rounds = any(finding.is_rounded for finding in own.found.values())
    if decimal and rounds and (imprecise := oddly_rounded(claim, own)):
        return imprecise
    if leads := suspects.rounded():
        return _mistaken(claim, leads, suspects)
    slips = suspects.slips() if claim.figure else []
    if decimal and not rounds and (imprecise := oddly_rounded(claim, own)):
        return structs.replace(imprecise, leads=(*imprecise.leads, *slips))
    return _mistaken(claim, slips) if slips else None


def _mistaken(claim: Claim, leads: Sequence[Lead], suspects: Suspects | None = None) -> Finding:
    slips = suspects.slips if suspects and claim.figure else list
    return Finding("mistake", claim.said, leads[0].value, leads=tuple(leads), slips=slips)


def _wrong(claim: Claim) -> Finding:
    answer, reason = claim.answer, "This is not right."
    if isinstance(answer, Quantity) and not answer.possible(claim.value):
        side, bound = ("less", answer.low) if claim.value < answer.low else ("more", answer.high)
        reason = f"This can't be {side} than {short_decimal(float(bound), 4)}."
    elif claim.exact and abs(claim.value - claim.solution.values[claim.step]) <= NEAR:
        reason = "This is close, but a fraction must be exact."
    return Finding("wrong", claim.said, reason=reason)
