"""Multiple choice: five options in order, as exams print them, or as many as there can be."""

import math
from random import Random
from typing import Any, TypeVar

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

P = TypeVar("P", bound=Problem)


def posed(
    problem: P, recipe: Recipe, precision: Precision, rng: Random, rank: int | None = None
) -> P:
    """The problem with the steps that the recipe asks for, or with its options."""
    if not recipe.choices:
        return problem.asking(recipe.ask)
    rank = rng.randint(0, _DISTRACTORS) if rank is None else rank
    solution, step = Solution(problem, precision.places), problem.sole_step()
    numeric = isinstance(solution.steps[step].answer, Quantity)
    options = _numbers(solution, precision, rng, rank) if numeric else _listed(solution, rng, rank)
    return structs.replace(problem, asked=(step,), options=tuple(options))


def suits_rank(problem: Problem, rank: int) -> bool:
    """Whether, with so many options below the key, there is room above it and for the headline."""
    solution, step = Solution(problem), problem.sole_step()
    key, answer = solution.values[step], solution.steps[step].answer
    if not isinstance(answer, Quantity):
        return True
    if answer.high - key < _ROOM * (_DISTRACTORS - rank):
        return False
    if 0 < rank < _DISTRACTORS:
        return True
    headlines = [value for mistake, _, value in solution.mistakes_at(step) if mistake.headline]
    return not headlines or (0 <= headlines[0] <= key if rank else headlines[0] >= key)


def _listed(solution: Solution, rng: Random, rank: int) -> list[str]:
    """The key among its alternatives: `rank` before it if there are so many, mistakes first."""
    step = solution.problem.sole_step()
    answer, key = solution.steps[step].answer, solution.key(step)
    assert not isinstance(answer, Quantity)
    pool: list[Any] = answer.alternatives(key)
    at = next(index for index, each in enumerate(pool) if answer.agree(each, key))
    made = [value for *_, value in solution.mistakes_at(step)]
    order = rng.sample(range(len(pool)), len(pool))
    order.sort(key=lambda index: not any(answer.agree(pool[index], value) for value in made))
    before, after = [i for i in order if i < at], [i for i in order if i > at]
    chosen = [at, *before[:rank], *after, *before[rank:]][: len(OPTION_LETTERS)]
    return [solution.typed(step, pool[index]) for index in sorted(chosen)]


def _numbers(solution: Solution, precision: Precision, rng: Random, rank: int) -> list[str]:
    """`rank` options lie below the key. It is drawn first, so the key's place tells nothing."""
    step = solution.problem.sole_step()
    key, answer = float(solution.values[step]), solution.steps[step].answer
    assert isinstance(answer, Quantity)
    found = [(mistake, variant, float(v)) for mistake, variant, v in solution.mistakes_at(step)]
    # A mistake in the impurity itself scales the key, as by 1/2 or ln 2, so it isn't always there.
    made = [
        (mistake.headline, value)
        for mistake, variant, value in found
        if mistake.headline or not variant.role.scales or rng.random() < _SCALED
    ]
    rng.shuffle(made)
    made.sort(key=lambda each: not each[0])
    # No option may pass for another, or for a mistake that it isn't.
    gap = 2 * precision.margin + 10.0**-precision.places
    chosen = [key]

    def take(values: list[float], wanted: int) -> None:
        for value in values:
            if len(chosen) < wanted and all(abs(value - other) > gap for other in chosen):
                chosen.append(value)

    def fillers(side: int) -> list[float]:
        values = [_filler(solution, step, side, rng, wide=n) for n in range(_FILLER_TRIES)]
        return [v for v in values if v >= 0 and all(abs(v - wrong) > gap for *_, wrong in found)]

    # A negative option would point at its positive twin. One that is too large is rarely tempting.
    high = answer.high if rng.random() > _TOO_LARGE else math.inf
    values = [value for headline, value in made if value >= 0 and (headline or value <= high)]
    # Some mistakes are a fixed multiple or offset of the key, so a decoy gets such a partner too.
    decoys = _decoys(answer, key, values if answer.as_fraction else values[:1], rng)
    values[1:1] = [v for v in decoys if all(abs(v - wrong) > gap for *_, wrong in found)][:1]
    take([value for value in values if value < key], 1 + rank)
    if len(chosen) <= rank:
        take(fillers(-1), 1 + rank)
    take([value for value in values if value > key], 1 + _DISTRACTORS)
    while len(chosen) <= _DISTRACTORS:
        take([*fillers(+1), max(chosen) + rng.uniform(2, 6) * gap], 1 + _DISTRACTORS)
    return [solution.typed(step, None if value == key else value) for value in sorted(chosen)]


def _decoys(answer: Quantity, key: float, made: list[float], rng: Random) -> list[float]:
    """Values that stand to a mistake's as the key does to it, from its other side."""
    if not key:
        return []
    values = [t * t / key if answer.as_fraction else 2 * t - key for t in made]
    values += [key * key / t if answer.as_fraction else 2 * key - t for t in made if t]
    rng.shuffle(values)
    return [value for value in values if value > 0 and answer.possible(value)]


def _filler(solution: Solution, step: str, side: int, rng: Random, wide: int) -> float:
    """A plausible value on one side of the key, as round a number as the key is."""
    key, answer = float(solution.values[step]), solution.steps[step].answer
    assert isinstance(answer, Quantity)
    room = key - max(0, answer.low) if side < 0 else answer.high - key
    reach = min(abs(key) or 0.2, room) if wide < _FILLER_TRIES / 2 else abs(key) or 0.2
    value = key + side * reach * rng.uniform(0.08, 0.9)
    if exact := solution.fraction(step):
        grid = exact.denominator * (1 + wide // 8)
        value = round(value * grid) / grid
    return value if (value - key) * side > 0 else key
