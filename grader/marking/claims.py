"""Holds what a student gave against a value that it might be."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

from generator.engine.answers import Names, Quantity
from generator.engine.arithmetic import ByHand, Hand
from generator.engine.precision import DUST, Precision, rounded, same
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE
from grader.marking.findings import KEY, Route, as_worked
from grader.typed.readings import Figure

# In units of the last place kept, for each unit of a step's range: the most that rounding on the
# way can move a result, as in a ratio of small numbers, and the most that it usually does.
_MOST_DRIFT = 50
_USUAL_DRIFT = 5


def usual_hands(places: int) -> tuple[Hand, Hand]:
    """Most people round every intermediate, or all but the minor ones."""
    return Hand(places), Hand(places, "major")


class Claim:
    def __init__(
        self,
        solution: Solution,
        step: str,
        said: Figure | Names,
        precision: Precision,
        *,
        rough: bool = False,
    ) -> None:
        """It is `rough` if the student gives all their numbers to few places."""
        self.rough = rough
        self.solution, self.step, self.said, self.precision = solution, step, said, precision
        self.answer, self._margin = solution.steps[step].answer, precision.margin
        self.value: Any = (
            as_worked(solution, step, said.value) if isinstance(said, Figure) else said
        )
        self.figure = (
            said if isinstance(said, Figure) and isinstance(self.answer, Quantity) else None
        )
        # A fraction can't be exact about an irrational value, so there it is a decimal.
        self.exact = isinstance(said, Figure) and said.exact and solution.fraction(step) is not None
        self.is_decimal = self.figure is not None and not self.exact

    def is_key(self) -> bool:
        solution, step = self.solution, self.step
        if self.figure is None:
            return self.matches(KEY, solution.key(step))
        if self.exact:
            return self.figure.value == solution.fraction(step)
        gap = abs(self.value - solution.values[step])
        if abs(gap - self._margin) <= solution.near:  # too close for the quick values to call
            gap = float(abs(self.figure.value - solution.key(step)))
        return self._is_within(KEY, gap)

    def matches(self, route: Route, value: Any) -> bool:
        """Whether it is within the tolerance of a value, or of its working to the places asked."""
        if value is None:
            return False
        if not isinstance(self.answer, Quantity):
            return self.answer.agree(self.value, value)
        if self.exact:
            return same(self.value, value)
        return self._is_within(route, abs(self.value - value))

    def _is_within(self, route: Route, gap: float) -> bool:
        margin = self._margin + DUST
        if gap <= margin:
            return True
        places, unit = self._working
        if gap > margin + (_MOST_DRIFT if route.variant is None else 2 * _USUAL_DRIFT) * unit:
            return False
        for hand in usual_hands(places):
            result = self._by_hand(route, hand)[0]
            if result is not None and abs(self.value - result) <= margin:
                return True
        # Only sound working is worth the search through every other way to round.
        near = route.variant is None and gap <= margin + _USUAL_DRIFT * unit
        return near and self.rounded_by(route, self.partial_hands(route, places)) is not None

    @cached_property
    def _working(self) -> tuple[int, float]:
        """The places to which honest work is done, and a unit of the last."""
        return self.precision.working_places, self._unit(self.precision.working_places)

    def _unit(self, places: int) -> float:
        return self.answer.scale / 10.0**places

    def is_exactly(self, route: Route, value: Any) -> bool:
        """Whether a value that it matches gives every digit of it, with or without rounding."""
        places, half = self.precision.working_places, 0.5 / 10**self.precision.places
        if not self.is_decimal or abs(self.value - value) <= half + DUST:
            return True
        return self.rounded_by(route, usual_hands(places)) is not None

    def rounds(self, value: Any, places: int, *, cut: bool = False) -> bool:
        return same(self.value, rounded(value, places, cut=cut))

    def could_drift_from(self, value: Any, places: int) -> bool:
        return bool(abs(self.value - value) <= _USUAL_DRIFT * self._unit(places))

    def partial_hands(self, route: Route, places: int, *, cut: bool = False) -> Iterator[Hand]:
        """Each way to round some sorts of intermediate and not others, the fewest first."""
        sorts = tuple(self._by_hand(route, Hand(places))[1].met)
        for size in range(1, len(sorts) + 1):
            yield from (Hand(places, some, cut) for some in combinations(sorts, size))

    def rounded_by(self, route: Route, hands: Iterable[Hand]) -> tuple[Hand, list[str]] | None:
        """The first hand whose result this is, and the sorts of intermediate that it changed."""
        typed = self.figure.places if self.figure else None
        for hand in hands:
            result, work = self._by_hand(route, hand)
            if result is None or not work.changed:
                continue
            ends = {hand.places, self.precision.places, max(typed or 0, hand.places)}
            # The commonest way of all is allowed the tolerance, as an answer to four places is.
            slack = self._margin if (hand.places, hand.rounds) == (2, "major") else 0
            if abs(self.value - result) <= slack + DUST or any(
                self.rounds(result, n, cut=hand.cut) for n in ends
            ):
                return hand, list(work.changed)
        return None

    def _by_hand(self, route: Route, hand: Hand) -> tuple[Any, ByHand]:
        work = ByHand(self.solution.work(route.variant, route.known), hand)
        try:
            return work[self.step], work
        except UNWORKABLE:
            return None, work
