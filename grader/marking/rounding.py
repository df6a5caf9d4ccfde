"""An answer that is right but for its rounding, and what was really done to it."""

from collections.abc import Iterator, Sequence
from itertools import chain

from generator.engine.arithmetic import Hand
from generator.engine.precision import DUST
from generator.engine.slips import EARLY_ROUNDING
from generator.text.wording import listed, spelt_out
from grader.marking.claims import Claim
from grader.marking.findings import KEY, Finding, Lead, OwnValues, Route, zero_shows_no_work

NEAR = 0.001
_USUAL_WAYS = ((3, False), (2, False), (2, True))  # places, and whether they are cut


def plainly_rounded(claim: Claim, own: OwnValues) -> Finding | None:
    """The value to fewer places, or worked with its main intermediates rounded, or very near."""
    key = claim.solution.values[claim.step]
    finer = range(claim.precision.working_places - 1, 2, -1)
    return (
        _shortened(claim, own, finer)
        or _on_the_way(claim, own, usual=True)
        or _shortened(claim, own, [2])
        or (
            _imprecise(claim, "This is close, but not close enough.")
            if abs(claim.value - key) <= NEAR + DUST
            else None
        )
    )


def oddly_rounded(claim: Claim, own: OwnValues) -> Finding | None:
    """Worked with any of its intermediates rounded, or cut, to two or three places."""
    return _on_the_way(claim, own, usual=False)


def _imprecise(claim: Claim, reason: str = "", leads: tuple[Lead, ...] = ()) -> Finding:
    key = claim.solution.values[claim.step]
    return Finding("imprecise", claim.said, key, leads=leads, reason=reason)


def _routes(claim: Claim, own: OwnValues) -> Iterator[tuple[Route, float]]:
    # A gain that rounding has wiped out is no half of an answer.
    if claim.value or not zero_shows_no_work(claim.answer):
        for route in (KEY, *map(Route, own.mixes())):
            value = route.value(claim.solution, claim.step)
            if value is not None and not claim.matches(route, value):
                yield route, value


def _shortened(claim: Claim, own: OwnValues, lengths: Sequence[int]) -> Finding | None:
    values = [(KEY, claim.solution.values[claim.step]), *_routes(claim, own)] if lengths else []
    for route, value in values:
        what = "the right value" if route is KEY else "what your own numbers give,"
        for places in lengths:
            for cut in (False, True):
                if claim.rounds(value, places, cut=cut):
                    how = "cut" if cut else "rounded"
                    return _imprecise(claim, f"This is {what} {how} to {spelt_out(places)} places.")
    return None


def _on_the_way(claim: Claim, own: OwnValues, *, usual: bool) -> Finding | None:
    for route, value in _routes(claim, own):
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
