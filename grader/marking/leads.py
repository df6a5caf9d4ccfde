"""The causes that fit one answer. None changes a step that the student gave."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from generator.engine.arithmetic import Hand, Traced
from generator.engine.precision import differs, rounded, same
from generator.engine.slips import DECIMAL_SLIP, DIGIT_SLIP, is_digit_slip
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE, Mistake
from grader.marking.claims import Claim
from grader.marking.findings import Fit, Lead, OwnValues, Route

_ROUNDED = 0.0101  # how far a number in typed working may lie from the value that it stands for
_MOST_PARTS = 40
_DIGITS = "Did you miswrite a digit? This is the right answer with one changed, or two exchanged."

_Suspect = tuple[Mistake, Route, Any]


class Suspects:
    """What each mistake gives at one step."""

    def __init__(self, claim: Claim, own: OwnValues) -> None:
        self._claim, self._own = claim, own
        self._upstream, self._settled = own.trace.upstream_roles(), own.settled
        self._grounds = [self._settled | dict(mix) for mix in own.mixes()] or [self._settled]

    @cached_property
    def _usual(self) -> list[_Suspect]:
        return [each for known in self._grounds for each in self._from(known, rare=False)]

    @cached_property
    def _rare(self) -> list[_Suspect]:
        return [each for known in self._grounds for each in self._from(known, rare=True)]

    @cached_property
    def _on_the_truth(self) -> list[_Suspect]:
        """A student may have put an earlier error right without changing its box."""
        true = {step: self._claim.solution.values[step] for step in self._settled}
        return list(self._from(true, rare=False)) if self._own.astray else []

    def _from(self, known: Mapping[str, Any], *, rare: bool) -> Iterator[_Suspect]:
        solution, step = self._claim.solution, self._claim.step
        sound, upstream = solution.work(None, known), self._upstream
        try:
            right = sound[step]
        except UNWORKABLE:
            return
        untouched = {
            role: {
                s: value
                for s, value in sound.items()
                if s in known or role not in upstream.get(s, (role,))
            }
            for role in upstream.get(step, ())
        }
        for mistake in solution.mistakes:
            for variant in mistake.variants:
                if variant.role in untouched and variant.rare == rare:
                    value = (route := Route(untouched[variant.role], variant)).value(solution, step)
                    if value is not None and differs(value, right):
                        yield mistake, route, value

    def matching(self) -> list[Lead]:
        """Those that give the answer, within the tolerance."""
        claim = self._claim
        own = [each for each in self._usual if claim.matches(*each[1:])]
        # A rare one is no rival to the headline, which draws keep apart, or to a proven habit.
        habits = {
            f.leads[0].mistake for f in self._own.found.values() if f.leads and not f.leads[1:]
        }
        if not any(mistake.headline or mistake in habits for mistake, *_ in own):
            own += [each for each in self._rare if claim.matches(*each[1:])]
        if own:
            return [self._lead(e, "exact" if claim.is_exactly(*e[1:]) else "rough") for e in own]
        return [self._lead(e, "rough") for e in self._on_the_truth if claim.matches(*e[1:])]

    def rounded(self) -> list[Lead]:
        """Those that give the answer to the few places that it has."""
        claim = self._claim
        if claim.figure is None or claim.exact or claim.figure.places is None:
            return []
        places = max(2, claim.figure.places)
        hands = Hand(places), Hand(places, "major")

        def fits(route: Route, value: Any) -> bool:
            if places == 2:
                return claim.rounds(value, places)
            near = places == 3 and claim.could_drift_from(value, places)
            return claim.rounds(value, places) or bool(
                near and claim.rounded_by(route, iter(hands))
            )

        suspects = (*self._usual, *(self._rare if places > 2 else ()), *self._on_the_truth)
        return [self._lead(each, "rough") for each in suspects if fits(*each[1:])]

    def in_the_working(self) -> list[Lead]:
        """Those that typed working shows, on numbers of its own for steps that weren't asked."""
        claim, settled = self._claim, self._settled
        solution, parts = claim.solution, set(claim.figure.parts if claim.figure else ())
        if not 0 < len(parts) <= _MOST_PARTS:
            return []
        inputs = self._own.trace.inputs.get(claim.step, ())
        free = [s for s in inputs if s not in settled and solution.is_worked(s)]
        near = [[p for p in parts if abs(p - solution.values[s]) <= _ROUNDED] for s in free]
        # With more than one of them astray, any working could be read as any formula.
        if not free or sum(not each for each in near) > (len(free) > 1) or len(free) > 4:
            return []
        return [
            Lead(mistake, "shown", route, value)
            for values in product(*(each[:2] or parts for each in near))
            for mistake, route, value in self._from(
                settled | dict(zip(free, values, strict=True)), rare=False
            )
            if same(float(claim.value), float(value), 1e-9) and self._shows(route)
        ]

    def slips(self) -> list[Lead]:
        claim, solution = self._claim, self._claim.solution
        routes = [
            (mistake, Route(self._grounds[0], variant))
            for mistake in solution.mistakes
            if mistake.nearby
            for variant in mistake.nearby(self._own.trace.records)
        ]
        found = [
            Lead(mistake, "slip", route, value, f"{route.variant.asked}?")
            for mistake, route in routes
            if route.variant
            and claim.matches(route, value := route.value(solution, claim.step))
            and claim.is_exactly(route, value)
        ]
        return found + _slips_of_the_pen(claim)

    def _lead(self, suspect: _Suspect, fit: Fit) -> Lead:
        mistake, route, value = suspect
        return Lead(mistake, "shown" if self._shows(route) else fit, route, value)

    def _shows(self, route: Route) -> bool:
        """Whether typed working has all the numbers that the mistake is made with."""
        claim = self._claim
        if claim.figure is None or not claim.figure.parts:
            return False
        step, _ = origin(claim.solution, claim.step, route)
        working = claim.solution.working(step, route.work(claim.solution))[0]
        needed = set(working.literals() if working is not None else ()) - {0, 1, 2}
        return bool(needed) and all(
            any(abs(number - abs(part)) <= _ROUNDED for part in claim.figure.parts)
            for number in needed
        )


def _slips_of_the_pen(claim: Claim) -> list[Lead]:
    figure = claim.figure
    if figure is None or figure.shape != "decimal" or figure.places is None or not figure.value:
        return []
    key, said, found = claim.solution.key(claim.step), Fraction(figure.value), []
    # Most small whole numbers are a digit away from one another.
    telling, places = figure.places or abs(said) >= 100, claim.precision.places
    if telling and figure.places <= places and is_digit_slip(said, key, places):
        found.append(Lead(DIGIT_SLIP, "slip", question=_DIGITS))
    rough = abs(said) * 10**figure.places >= 10  # with two digits or more, it may have been rounded
    shown = rounded(key, places)
    for moved in (shown * 10, shown / 10, key * 10, key / 10):
        if same(claim.value, moved) or (rough and claim.rounds(moved, figure.places)):
            found.append(
                Lead(DECIMAL_SLIP, "slip", question="Did you put the point one place out?")
            )
    return found


def origin(solution: Solution, step: str, route: Route) -> tuple[str, object]:
    """The first step, on the way to this one, that a mistake changed, and its record there."""
    assert route.variant is not None
    mistaken = route.work(solution)
    mistaken[step]
    # The way back follows the choices that the mistake led to.
    chosen = {s: v for s, v in mistaken.items() if solution.steps[s].answer.decides and s != step}
    trace = Traced(solution.work(None, {**(route.known or {}), **chosen}))
    try:
        trace[step]
    except UNWORKABLE:
        return step, mistaken.erred_at
    changed = [step]
    for later in changed:
        inputs = trace.inputs.get(later, ())
        changed += [s for s in inputs if s not in changed and differs(mistaken[s], trace.get(s))]
    free = [s for s in solution.steps if s not in (route.known or {})]
    for earlier in (*(s for s in free if s in changed), *(s for s in free if s in mistaken)):
        if (at := solution.working(earlier, mistaken)[1]) is not None:
            return earlier, at
    return step, mistaken.erred_at
