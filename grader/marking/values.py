"""The verdict on a step whose answer is worked out: the first that fits, in order."""

from collections.abc import Callable, Iterator
from typing import Any

from generator.engine.answers import Names, Quantity
from generator.engine.arithmetic import EARLY_ROUNDING, ByHand, Hand
from generator.engine.precision import DUST, WORKING_PLACES, Precision, differs, rounded, same
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE, Mistake
from generator.settings import Verdict
from grader.marking.findings import KEY, Finding, OwnValues, Route, zero_shows_no_work
from grader.typed.readings import Figure

NEAR = 0.001
# Rounding on the way moves no result by more than this many tolerances for each unit of its range.
_DRIFT = 50

_Lead = tuple[Mistake, Route, Any]


class Claim:
    """What a student gave for one step, to hold against the values that it might be."""

    def __init__(
        self, solution: Solution, step: str, said: Figure | Names, precision: Precision
    ) -> None:
        self.solution, self.step, self.said, self.precision = solution, step, said, precision
        self.answer = solution.steps[step].answer
        self.value: Any = solution.real(said.value) if isinstance(said, Figure) else said
        # A fraction can't be exact about an irrational value, so there it is a decimal.
        self.exact = isinstance(said, Figure) and said.exact and solution.fraction(step) is not None

    def is_key(self) -> bool:
        solution, step = self.solution, self.step
        if not (isinstance(self.said, Figure) and isinstance(self.answer, Quantity)):
            return self.matches(KEY, solution.key(step))
        if self.exact:
            return self.said.value == solution.fraction(step)
        clearly = abs(self.value - solution.values[step]) + solution.near < self.precision.margin
        return clearly or self._is_within(KEY, float(abs(self.said.value - solution.key(step))))

    def matches(self, route: Route, value: Any) -> bool:
        if value is None:
            return False
        if not isinstance(self.answer, Quantity):
            return self.answer.agree(self.value, value)
        if self.exact:
            return same(self.value, value)
        return self._is_within(route, abs(self.value - value))

    def _is_within(self, route: Route, gap: float) -> bool:
        margin = self.precision.margin + DUST
        if gap <= margin or gap > _DRIFT * margin * self.answer.scale:
            return gap <= margin
        return any(self._by_hand(route, hand) for hand in self.solution.hands)

    def rounds(self, value: float, places: int, *, cut: bool = False) -> bool:
        return same(self.value, rounded(value, places, cut=cut))

    def rounded_early(self, route: Route) -> bool:
        sound = route.value(self.solution, self.step)
        if sound is None or self.matches(route, sound):
            return False
        return any(self._by_hand(route, Hand(2, cut=cut)) for cut in (False, True))

    def _by_hand(self, route: Route, hand: Hand) -> bool:
        work = ByHand(self.solution.work(route.variant, route.known), hand)
        try:
            return bool(abs(self.value - work[self.step]) <= self.precision.margin + DUST)
        except UNWORKABLE:
            return False


def judge_value(claim: Claim, own_values: Callable[[], OwnValues]) -> Finding:
    solution, step, said = claim.solution, claim.step, claim.said
    key = solution.values[step]
    if claim.is_key():
        return Finding("correct", said, key)

    own = own_values()
    if carried := _carried(claim, own):
        return carried

    leads = list(_leads(claim, own))
    if fitting := [lead for lead in leads if claim.matches(lead[1], lead[2])]:
        return _mistaken(said, fitting, own)

    if isinstance(claim.answer, Quantity) and isinstance(said, Figure) and not claim.exact:
        if imprecise := _imprecise(claim, own):
            return imprecise
        if said.places is not None:
            places = max(2, said.places)
            if fitting := [lead for lead in leads if claim.rounds(lead[2], places)]:
                return _mistaken(said, fitting, own, unsure=True)
    return Finding("wrong", said)


def _carried(claim: Claim, own: OwnValues) -> Finding | None:
    # On a branch of the student's own, a gain of 0 can be the true one.
    no_zero = zero_shows_no_work(claim.answer) and not own.on_a_branch
    # Right answers to fewer places than the working needs are no base to work on from.
    rough = not own.astray and claim.precision.places < WORKING_PLACES
    if rough or (no_zero and not claim.value):
        return None
    for known in own.mixes():
        for variant in (None, *claim.solution.problem.sound_variants()):
            route = Route(known, variant)
            value = route.value(claim.solution, claim.step)
            if claim.matches(route, value) and not (no_zero and same(value, 0)):
                verdict: Verdict = "carried" if own.astray else "correct"
                return Finding(verdict, claim.said, value, route, branch=own.on_a_branch)
    return None


def _leads(claim: Claim, own: OwnValues) -> Iterator[_Lead]:
    """What each mistake gives at this step, on the student's own values and on the true ones."""
    solution, step = claim.solution, claim.step
    roles = {role for roles in own.trace.roles.values() for role in roles}
    for known in own.mixes():
        sound = Route(known).value(solution, step)
        for mistake in solution.problem.mistakes():
            for variant in mistake.variants:
                if variant.role in roles:
                    route = Route(known, variant)
                    value = route.value(solution, step)
                    if value is not None and sound is not None and differs(value, sound):
                        yield mistake, route, value
    for mistake, variant, value in solution.mistakes_at(step):
        if differs(value, solution.values[step]):
            yield mistake, Route(None, variant), value


def _mistaken(
    said: Figure | Names, fitting: list[_Lead], own: OwnValues, *, unsure: bool = False
) -> Finding:
    # The likeliest cause is one that the student has already shown, and then the headline.
    habits = {finding.mistakes[0].id for finding in own.found.values() if finding.mistakes}
    fitting.sort(key=lambda lead: (lead[0].id not in habits, not lead[0].headline))
    _, route, value = fitting[0]
    mistakes = tuple({mistake.id: mistake for mistake, _, _ in fitting}.values())
    return Finding("mistake", said, value, route, mistakes, unsure)


def _imprecise(claim: Claim, own: OwnValues) -> Finding | None:
    key = claim.solution.values[claim.step]
    routes = [KEY, *map(Route, own.mixes())]
    # A gain that rounding has wiped out is no half of an answer.
    wiped_out = zero_shows_no_work(claim.answer) and not claim.value
    if not wiped_out and any(map(claim.rounded_early, routes)):
        return Finding("imprecise", claim.said, key, mistakes=(EARLY_ROUNDING,))
    if abs(claim.value - key) <= NEAR + DUST or any(
        claim.rounds(key, places, cut=cut)
        for places in range(2, claim.precision.working_places)
        for cut in (False, True)
    ):
        return Finding("imprecise", claim.said, key)
    return None
