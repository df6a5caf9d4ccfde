"""Wrong numbers to set beside a key, so that the options alone don't give it away.

The options form two clusters, one about the key and one about a mistake's value. Where they part
and where the key stands are drawn apart from each other, so the pattern says nothing of the key.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random

from msgspec import Struct

from generator.engine.answers import Quantity
from generator.engine.precision import Precision, is_fraction, same, short_decimal
from generator.engine.problem import OPTION_LETTERS
from generator.engine.solution import Solution
from generator.engine.steps import Mistake

_MANY = len(OPTION_LETTERS)
# Distances are on a scale that stretches the ends of the step's range, so that none falls outside.
_FARTHEST = 0.16  # a mistake beyond this would stand out
_FARTHEST_HEADLINE = 0.5  # problems are picked so that it lies on each side as often
_WIDEST_GAP = 0.06  # within a cluster
_TRIES = 90
_COARSE = 100  # the largest denominator of a simple fraction
# A mistake that scales the key by one of these would point at it.
_TELLING = (2, math.log(2), math.log10(2), math.log(10))


class Pattern(Struct, frozen=True):
    rank: int  # how many options lie below the key
    parting: int  # how many are in the lower cluster

    @staticmethod
    def drawn(rng: Random) -> Pattern:
        return Pattern(rng.randrange(_MANY), rng.randrange(1, _MANY))

    @property
    def side(self) -> int:
        """1 if the mistake's cluster lies above the key's, and otherwise -1."""
        return 1 if self.rank < self.parting else -1


class Distractors:
    def __init__(self, solution: Solution, precision: Precision) -> None:
        self._solution, self._places = solution, precision.places
        step = solution.problem.sole_step()
        answer = solution.steps[step].answer
        assert isinstance(answer, Quantity)
        self._step, self._answer, self._key = step, answer, float(solution.values[step])
        # No option may pass for another, or for a mistake that it isn't.
        self._gap = 2 * precision.margin + 10.0**-precision.places
        self._low = answer.low if answer.low > -math.inf else self._key - 4 * (abs(self._key) or 1)

    @cached_property
    def _made(self) -> list[tuple[Mistake, float]]:
        return [(each, float(value)) for each, _, value in self._solution.mistakes_at(self._step)]

    def _inside(self, value: float) -> bool:
        return self._low + self._gap <= value <= self._answer.high - self._gap

    def _stretched(self, value: float) -> float:
        room = self._answer.high - value if self._answer.high < math.inf else 1
        return math.log(max(value - self._low, self._gap) / max(room, self._gap))

    def _at(self, distance: float) -> float:
        odds, span = math.exp(self._stretched(self._key) + distance), self._answer.high - self._low
        return self._low + (span * odds / (1 + odds) if span < math.inf else odds)

    def _distance(self, value: float) -> float:
        return self._stretched(value) - self._stretched(self._key)

    def _length(self, value: float) -> int:
        return len(short_decimal(value, self._places).partition(".")[2])

    @property
    def is_coarse(self) -> bool:
        """Whether the key is so simple a fraction that any number near it would look unlike it."""
        simple = is_fraction(self._key, _COARSE)
        return self._answer.as_fraction and abs(self._key) < 2 and simple

    def is_apart(self, value: float, others: Iterable[float]) -> bool:
        return all(abs(value - other) > self._gap for other in others)

    def suit(self, pattern: Pattern, *, choosy: bool) -> bool:
        """Whether the key has room about it, and the headline mistake can be offered.

        Unless it is `choosy`, a problem suits if that mistake gives no possible value.
        """
        room = _MANY * self._gap
        if self.is_coarse or not all(map(self._inside, (self._key - room, self._key + room))):
            return False
        made = self._solution.mistakes_at(self._step)
        headline = next((value for mistake, _, value in made if mistake.either_side), None)
        if headline is None or not self._answer.possible(headline) or same(headline, self._key):
            return headline is None or not choosy
        return 0 < pattern.side * self._distance(headline) <= _FARTHEST_HEADLINE

    def options(self, pattern: Pattern, rng: Random) -> list[str]:
        key, side = self._key, pattern.side
        mistaken, distance = self._anchor(side, rng)
        theirs = range(pattern.parting, _MANY) if side > 0 else range(pattern.parting)
        anchor, step = rng.choice(theirs), min(abs(distance) / _MANY, _WIDEST_GAP)
        offsets = [step * (index + rng.uniform(-0.3, 0.3)) for index in range(_MANY)]
        chosen = [key] if mistaken is None else [key, mistaken]
        for index in sorted(range(_MANY), key=lambda index: abs(index - pattern.rank)):
            if index != pattern.rank and (index != anchor or mistaken is None):
                start, origin = (distance, anchor) if index in theirs else (0, pattern.rank)
                chosen += self._filler(start + offsets[index] - offsets[origin], chosen, rng)
        return [self._solution.typed(self._step, None if v == key else v) for v in sorted(chosen)]

    def among(self, keys: Sequence[float], rng: Random) -> list[str]:
        """A few keys, of which this is one, and their neighbours at the same spacing."""
        exact = [Fraction(key).limit_denominator(_COARSE) for key in keys]
        gaps = [b - a for a, b in pairwise(exact)] or [Fraction(1, exact[0].denominator)]
        values = list(map(float, exact))
        for steps in range(1, _MANY):
            near = [float(key + side * steps * min(gaps)) for key in exact for side in (-1, 1)]
            for value in rng.sample(near, len(near)):
                plausible = value > self._low and self._answer.possible(value)
                if len(values) < _MANY and plausible and self.is_apart(value, values):
                    values.append(value)
        return [self._solution.typed(self._step, value) for value in sorted(values)]

    def _anchor(self, side: int, rng: Random) -> tuple[float | None, float]:
        """A mistake's value on that side and its distance or, failing one, a like distance."""
        key = self._key
        usable = [
            (mistake, value)
            for mistake, value in rng.sample(self._made, len(self._made))
            if self._answer.possible(value) and abs(value - key) > self._gap
            if mistake.either_side or abs(self._distance(value)) <= _FARTHEST
            if not same(value + key, 1)
            and not any(same(value, key * n) or same(value * n, key) for n in _TELLING)
        ]
        usable.sort(key=lambda each: not each[0].headline)
        for _, value in usable:
            if side * (value - key) > 0:
                return value, self._distance(value)
        distance = -self._distance(usable[0][1]) if usable else side * rng.uniform(0.04, _FARTHEST)
        return None, distance

    def _filler(self, distance: float, chosen: list[float], rng: Random) -> list[float]:
        """A value near that distance from the key, as round a number as the key is."""
        exact, key = self._solution.fraction(self._step), self._key
        taken = [*chosen, *(value for _, value in self._made)]
        for attempt in range(_TRIES):
            strict, desperate = attempt < _TRIES / 2, attempt > 0.8 * _TRIES
            value = self._at(distance + rng.gauss(0, 0.0004 * attempt**2))
            if exact and not desperate:
                octaves = rng.uniform(-0.8, 1.2) if self._answer.as_fraction else 0
                grid = max(1, round(exact.denominator * 2**octaves))
                value = round(value * grid) / grid
            alike = not strict or self._length(value) == self._length(key)
            on_its_side = desperate or (value - key) * distance > 0
            if alike and on_its_side and self._inside(value) and self.is_apart(value, taken):
                return [value]
        return []
