"""The causes that fit one answer. None changes a step that the student gave."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from msgspec import Struct, structs

from generator.engine.arithmetic import Traced
from generator.engine.precision import differs, rounded, same
from generator.engine.slips import DECIMAL_SLIP, DIGIT_SLIP, is_digit_slip
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE, Role, Work
from grader.marking.claims import Claim, usual_hands
from grader.marking.findings import Fit, Lead, OwnValues, Route

_ROUNDED = 0.0101  # how far a number in typed working may lie from the value that it stands for
_MOST_PARTS = 40
_DIGITS = "Did you miswrite a digit? This is the right answer with one changed, or two exchanged."


class _Ground(Struct, frozen=True):
    """Earlier values that a mistake may have been made from."""

    right: Any  # what sound work gives from them, or None if it can't be worked
    untouched: dict[Role[Any], dict[str, Any]]  # by role, the steps that a mistake in it leaves


class Suspects:
    """What each mistake gives at one step."""

    def __init__(self, claim: Claim, own: OwnValues) -> None:
        self._claim, self._own = claim, own
        self._upstream, self._settled = own.trace.upstream_roles(), own.settled
        roles, mistakes = self._upstream.get(claim.step, ()), claim.solution.mistakes
        self._variants = [(m, v) for m in mistakes for v in m.variants if v.role in roles]
        self._grounds = [self._ground(self._settled | mix) for mix in own.mixes or [{}]]
        self._usual = self._made(self._grounds)

    @cached_property
    def _rare(self) -> list[Lead]:
        return self._made(self._grounds, rare=True)

    @cached_property
    def _on_the_truth(self) -> list[Lead]:
        """A student may have put an earlier error right without changing its box."""
        true = {step: self._claim.solution.values[step] for step in self._settled}
        return self._made([self._ground(true)]) if self._own.astray else []

    def _ground(self, known: Mapping[str, Any]) -> _Ground:
        step, upstream = self._claim.step, self._upstream
        sound = self._claim.solution.work(None, known)
        try:
            right = sound[step]
        except UNWORKABLE:
            return _Ground(None, {})
        untouched = {
            role: {
                s: value
                for s, value in sound.items()
                if s in known or role not in upstream.get(s, (role,))
            }
            for role in upstream.get(step, ())
        }
        return _Ground(right, untouched)

    def _made(self, grounds: Iterable[_Ground], *, rare: bool = False) -> list[Lead]:
        solution, step, made = self._claim.solution, self._claim.step, []
        for ground, (mistake, variant) in product(grounds, self._variants):
            if variant.rare == rare and ground.right is not None:
                route = Route(ground.untouched[variant.role], variant)
                value = route.value(solution, step)
                if value is not None and differs(value, ground.right):
                    made.append(Lead(mistake, "rough", route, value))
        return made

    def matching(self) -> list[Lead]:
        """Those that give the answer, within the tolerance."""
        claim = self._claim

        def among(leads: Iterable[Lead]) -> list[Lead]:
            return [lead for lead in leads if claim.matches(lead.route, lead.value)]

        leads = among(self._usual)
        # A rare one is no rival to the headline, which draws keep apart, or to a proven habit.
        habits = {f.leads[0].mistake for f in self._own.found.values() if len(f.leads) == 1}
        if not any(lead.mistake.headline or lead.mistake in habits for lead in leads):
            leads += among(self._rare)
        if not leads:
            return [self._fitted(lead, "rough") for lead in among(self._on_the_truth)]
        return [
            self._fitted(lead, "exact" if claim.is_exactly(lead.route, lead.value) else "rough")
            for lead in leads
        ]

    def rounded(self) -> list[Lead]:
        """Those that give the answer to the few places that it has."""
        claim = self._claim
        if claim.figure is None or claim.exact or claim.figure.places is None:
            return []
        places = max(2, claim.figure.places)

        def fits(lead: Lead) -> bool:
            return claim.rounds(lead.value, places) or (
                places == 3
                and claim.could_drift_from(lead.value, places)
                and claim.rounded_by(lead.route, usual_hands(places)) is not None
            )

        suspects = (*self._usual, *(self._rare if places > 2 else ()), *self._on_the_truth)
        return [self._fitted(lead, "rough") for lead in suspects if fits(lead)]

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
        grounds = (
            self._ground(settled | dict(zip(free, values, strict=True)))
            for values in product(*(each[:2] or parts for each in near))
        )
        return [
            structs.replace(lead, fit="shown")
            for lead in self._made(grounds)
            if same(float(claim.value), float(lead.value), 1e-9) and self._shows(lead.route)
        ]

    def _fitted(self, lead: Lead, fit: Fit) -> Lead:
        return structs.replace(lead, fit="shown" if self._shows(lead.route) else fit)

    def _shows(self, route: Route) -> bool:
        """Whether typed working has all the numbers that the mistake is made with."""
        claim = self._claim
        if claim.figure is None or not claim.figure.parts:
            return False
        mistaken = route.work(claim.solution)
        step, _ = origin(claim.solution, claim.step, route, mistaken)
        working = claim.solution.working(step, mistaken)[0]
        needed = set(working.literals() if working is not None else ()) - {0, 1, 2}
        return bool(needed) and all(
            any(abs(number - abs(part)) <= _ROUNDED for part in claim.figure.parts)
            for number in needed
        )


def slips(claim: Claim, own: OwnValues) -> list[Lead]:
    """The slips, in reading the data or in writing the answer, that give every digit of it."""
    solution, known, found = claim.solution, own.settled, []
    for mistake in solution.mistakes:
        for variant in mistake.nearby(own.trace.records) if mistake.nearby else ():
            value = (route := Route(known, variant)).value(solution, claim.step)
            if claim.matches(route, value) and claim.is_exactly(route, value):
                found.append(Lead(mistake, "slip", route, value, f"{variant.asked}?"))
    return found + _slips_of_the_pen(claim)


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


def origin(solution: Solution, step: str, route: Route, mistaken: Work) -> tuple[str, object]:
    """The first step, on the way to this one, that a mistake changed, and its record there.

    `mistaken` is a new pass along the route, which the caller can then print from.
    """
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
