"""Multiple choice: five options in ascending order, as exams print them."""

import math
from random import Random

from msgspec import structs

from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision
from generator.engine.problem import OPTION_LETTERS, Problem
from generator.engine.solution import Solution

_DISTRACTORS = len(OPTION_LETTERS) - 1
_FILLER_TRIES = 60
_ROOM = 0.015  # for each option between the key and the most that is possible
_SCALED = 0.45
_TOO_LARGE = 0.3  # the share of questions that offer an impossible mistake


def posed(
    problem: Problem, recipe: Recipe, precision: Precision, rng: Random, rank: int | None = None
) -> Problem:
    """The problem with the steps that the recipe asks for, or with its options."""
    if not recipe.choices:
        return problem.asking(recipe.ask)
    rank = rng.randint(0, _DISTRACTORS) if rank is None else rank
    return _with_options(problem, precision, rng, rank)


def suits_rank(problem: Problem, rank: int) -> bool:
    """Whether, with so many options below the key, there is room above it and for the headline."""
    solution, step = Solution(problem), problem.last_number()
    key, answer = solution.floats[step], solution.steps[step].answer
    assert isinstance(answer, Quantity)
    if answer.high - key < _ROOM * (_DISTRACTORS - rank):
        return False
    if 0 < rank < _DISTRACTORS:
        return True
    headlines = [value for mistake, _, value in solution.traps(step) if mistake.headline]
    return not headlines or (0 <= headlines[0] <= key if rank else headlines[0] >= key)


def _with_options(problem: Problem, precision: Precision, rng: Random, rank: int) -> Problem:
    """`rank` options lie below the key. It is drawn first, so the key's place tells nothing."""
    solution, step = Solution(problem, precision.places), problem.last_number()
    key, answer = float(solution.floats[step]), solution.steps[step].answer
    assert isinstance(answer, Quantity)
    found = list(solution.traps(step))
    # A mistake in the impurity itself scales the key, as by 1/2 or ln 2, so it isn't always there.
    traps = [
        (mistake.headline, value)
        for mistake, variant, value in found
        if mistake.headline or variant.role is not problem.measure.role or rng.random() < _SCALED
    ]
    rng.shuffle(traps)
    traps.sort(key=lambda trap: not trap[0])
    # No option may pass for another, or for a mistake that it isn't.
    gap = 2 * precision.margin + 10.0**-precision.places
    chosen = [key]

    def take(values: list[float], wanted: int) -> None:
        for value in values:
            if len(chosen) < wanted and all(abs(value - other) > gap for other in chosen):
                chosen.append(value)

    def fillers(side: int) -> list[float]:
        values = [_filler(solution, step, side, rng, wide=n) for n in range(_FILLER_TRIES)]
        return [v for v in values if v >= 0 and all(abs(v - trap) > gap for *_, trap in found)]

    # A negative option would point at its positive twin. One that is too large is rarely tempting.
    high = answer.high if rng.random() > _TOO_LARGE else math.inf
    values = [value for headline, value in traps if value >= 0 and (headline or value <= high)]
    # Some mistakes are a fixed multiple or offset of the key, so a decoy gets such a partner too.
    decoys = _decoys(answer, key, values if answer.as_fraction else values[:1], rng)
    values[1:1] = [v for v in decoys if all(abs(v - trap) > gap for *_, trap in found)][:1]
    take([value for value in values if value < key], 1 + rank)
    if len(chosen) <= rank:
        take(fillers(-1), 1 + rank)
    take([value for value in values if value > key], 1 + _DISTRACTORS)
    while len(chosen) <= _DISTRACTORS:
        take([*fillers(+1), max(chosen) + rng.uniform(2, 6) * gap], 1 + _DISTRACTORS)
    options = [solution.typed(step, None if value == key else value) for value in sorted(chosen)]
    return structs.replace(problem, asked=(step,), options=tuple(options))


def _decoys(answer: Quantity, key: float, traps: list[float], rng: Random) -> list[float]:
    """Values that stand to a trap as the key does to it, from its other side."""
    if not key:
        return []
    values = [t * t / key if answer.as_fraction else 2 * t - key for t in traps]
    values += [key * key / t if answer.as_fraction else 2 * key - t for t in traps if t]
    rng.shuffle(values)
    return [value for value in values if value > 0 and answer.possible(value)]


def _filler(solution: Solution, step: str, side: int, rng: Random, wide: int) -> float:
    """A plausible value on one side of the key, as round a number as the key is."""
    key, answer = float(solution.floats[step]), solution.steps[step].answer
    assert isinstance(answer, Quantity)
    room = key - max(0, answer.low) if side < 0 else answer.high - key
    reach = min(abs(key) or 0.2, room) if wide < _FILLER_TRIES / 2 else abs(key) or 0.2
    value = key + side * reach * rng.uniform(0.08, 0.9)
    if exact := solution.fraction(step):
        grid = exact.denominator * (1 + wide // 8)
        value = round(value * grid) / grid
    return value if (value - key) * side > 0 else key
