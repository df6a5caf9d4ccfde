"""An answer that is right but for its rounding, and what was really done to it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain

from generator.engine.arithmetic import Hand
from generator.engine.precision import DUST
from generator.engine.slips import EARLY_ROUNDING
from generator.text.wording import listed, spelt_out
from grader.marking.claims import Claim
from grader.marking.findings import KEY, Finding, Lead, OwnValues, Route, zero_shows_no_work

NEAR = 0.001
_USUAL_WAYS = ((3, False), (2, False), (2, True))  # places, and whether they are cut

type _Routes = Sequence[tuple[Route, float]]


def plainly_rounded(claim: Claim, own: OwnValues) -> Finding | None:
    """To fewer places, or worked with its main intermediates rounded, or very near."""
    key, unmatched = claim.solution.values[claim.step], _unmatched(claim, own)
    routes, finer = [(KEY, key), *unmatched], range(claim.precision.working_places - 1, 2, -1)
    if reason := _shortened(claim, routes, finer, cut=False):
        return _imprecise(claim, reason)
    early = _on_the_way(claim, unmatched, usual=True)
    reason = (
        _shortened(claim, routes, [2], cut=False)
        or _shortened(claim, routes, [*finer, 2], cut=True)
        or _to_few_figures(claim, routes)
    )
    if early or reason:
        return _imprecise(claim, reason, early.leads if early else ())
    near = abs(claim.value - key) <= NEAR + DUST
    return _imprecise(claim, "This is close, but not close enough.") if near else None


def oddly_rounded(claim: Claim, own: OwnValues) -> Finding | None:
    """Worked with any of its intermediates rounded, or cut, to two or three places."""
    return _on_the_way(claim, _unmatched(claim, own), usual=False)


def _imprecise(claim: Claim, reason: str = "", leads: tuple[Lead, ...] = ()) -> Finding:
    key = claim.solution.values[claim.step]
    return Finding("imprecise", claim.said, key, leads=leads, reason=reason)


def _unmatched(claim: Claim, own: OwnValues) -> _Routes:
    """The sound routes that don't give the answer as it stands. The key's is known not to."""
    # A gain that rounding has wiped out is no half of an answer.
    if not claim.value and zero_shows_no_work(claim.answer):
        return []
    values = ((r, r.value(claim.solution, claim.step)) for r in map(Route, own.mixes))
    theirs = [(r, value) for r, value in values if not (value is None or claim.matches(r, value))]
    return [(KEY, claim.solution.values[claim.step]), *theirs]


def _whose(route: Route) -> str:
    return "the right value" if route is KEY else "what your own numbers give,"


def _shortened(claim: Claim, routes: _Routes, lengths: Sequence[int], *, cut: bool) -> str:
    for route, value in routes:
        for places in lengths:
            if claim.rounds(value, places, cut=cut):
                how = "cut" if cut else "rounded"
                return f"This is {_whose(route)} {how} to {spelt_out(places)} places."
    return ""


def _to_few_figures(claim: Claim, routes: _Routes) -> str:
    """A large value to one place or none, as a calculator may show it."""
    assert claim.figure
    said, unit = Fraction(claim.figure.value), Fraction(1, 10)
    while said % unit == 0 and abs(said) >= 100 * unit:  # it keeps three figures or more
        for route, value in routes:
            if abs(said - Fraction(value)) <= unit / 2:
                return f"This is {_whose(route)} rounded to too few figures."
        unit *= 10
    return ""


def _on_the_way(claim: Claim, routes: _Routes, *, usual: bool) -> Finding | None:
    for route, value in routes:
        # Rounding is likelier than cutting, and three places than two.
        ways = [
            (n, cut) for cut in (False, True) for n in (3, 2) if claim.could_drift_from(value, n)
        ]
        hands = (
            (
                Hand(places, "major", cut)
                for places, cut in _USUAL_WAYS
                if places == 2 or (places, cut) in ways
            )
            if usual
            else chain.from_iterable(claim.partial_hands(route, n, cut=cut) for n, cut in ways)
        )
        if found := claim.rounded_by(route, hands):
            hand, sorts = found
            verb, what = "cut" if hand.cut else "round", listed(f"each {sort}" for sort in sorts)
            question = f"Did you {verb} {what} to {spelt_out(hand.places)} places?"
            return _imprecise(claim, leads=(Lead(EARLY_ROUNDING, "rough", question=question),))
    return None
