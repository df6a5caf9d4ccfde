"""The verdict on a step whose answer is worked out: the first that fits, in order."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import structs

from generator.engine.answers import Quantity
from generator.engine.precision import WORKING_PLACES, same, short_decimal
from generator.settings import Verdict
from grader.marking.claims import Claim
from grader.marking.findings import Finding, Lead, OwnValues, Route, zero_shows_no_work
from grader.marking.leads import Suspects, slips
from grader.marking.rounding import NEAR, oddly_rounded, plainly_rounded

NOT_RIGHT = "This is not right."
FOLLOWS = "This follows from your own earlier answers, but"
LIMIT = (
    "more than one of your numbers is wrong with no known cause, and then none of those is "
    "followed through."
)
_NO_ZERO = f"{FOLLOWS} a 0 takes no working, so neither it nor what uses it is carried."
_WIPED_OUT = "Your rounded numbers leave nothing here."
_IMPOSSIBLE = f"{FOLLOWS} nothing is carried from an impossible value with no known cause."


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
    routes = [Route(known, variant) for known in own.mixes if not rough for variant in sound]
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
    astray = [s for s in own.given if s in own.inputs and own.found[s].verdict != "correct"]
    unused = [step for step in astray if step not in own.usable]
    zero = zero_shows_no_work(claim.answer) and not claim.value
    denied = unused or (zero and astray)
    if not (denied and claim.matches(route, route.value(solution, claim.step))):
        return None
    if zero and all(own.found[step].is_rounded for step in astray):
        return Finding("imprecise", claim.said, 0, reason=_WIPED_OUT)
    if not zero and claim.is_decimal and (imprecise := plainly_rounded(claim, own)):
        return imprecise
    wrong = [step for step in unused if own.found[step].verdict == "wrong" and own.given[step]]
    if not all(solution.steps[step].answer.possible(own.given[step]) for step in wrong):
        return Finding("wrong", claim.said, reason=_IMPOSSIBLE)
    if wrong and not zero:
        return Finding("wrong", claim.said, reason=f"{FOLLOWS} {LIMIT}")
    causes = [step for step, finding in own.found.items() if finding.verdict == "mistake"]
    causes.sort(key=lambda step: step in astray)
    if causes:
        return Finding("mistake", claim.said, claim.value, reason=_NO_ZERO, echoes=causes[-1])
    return Finding("wrong", claim.said, reason=_NO_ZERO)


def _explained(claim: Claim, own: OwnValues) -> Finding | None:
    suspects = Suspects(claim, own)
    matching = suspects.matching()
    rounds = claim.rough or any(finding.is_rounded for finding in own.found.values())
    # A mistake outranks rounding, unless the student rounds all their work or it is a rare one,
    # from which no draw keeps the key apart.
    if claim.is_decimal and (rounds or all(lead.is_rare for lead in matching)):
        imprecise = plainly_rounded(claim, own)
        if not imprecise and rounds and not matching:
            imprecise = oddly_rounded(claim, own)
        if imprecise:
            return structs.replace(imprecise, leads=(*imprecise.leads, *matching))
    if leads := matching or suspects.in_the_working() or suspects.rounded():
        return _mistaken(claim, leads, partial(slips, claim, own) if claim.figure else list)
    leads = slips(claim, own) if claim.figure else []
    if claim.is_decimal and not rounds and (imprecise := oddly_rounded(claim, own)):
        return structs.replace(imprecise, leads=(*imprecise.leads, *leads))
    return _mistaken(claim, leads, list) if leads else None


def _mistaken(claim: Claim, leads: Sequence[Lead], more: Callable[[], list[Lead]]) -> Finding:
    return Finding("mistake", claim.said, leads[0].value, leads=tuple(leads), slips=more)


def _wrong(claim: Claim) -> Finding:
    answer, reason = claim.answer, NOT_RIGHT
    if isinstance(answer, Quantity) and not answer.possible(claim.value):
        side, bound = ("less", answer.low) if claim.value < answer.low else ("more", answer.high)
        reason = f"This can't be {side} than {short_decimal(float(bound), 4)}."
    elif claim.exact and abs(claim.value - claim.solution.values[claim.step]) <= NEAR:
        reason = "This is close, but a fraction must be exact."
    return Finding("wrong", claim.said, reason=reason)
