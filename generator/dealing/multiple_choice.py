"""Multiple choice: five options in order, as exams print them, or as many as there can be."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random
from typing import Any

from msgspec import structs

from generator.dealing.distractors import Distractors, Pattern
from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity, Subset
from generator.engine.precision import MOST_PLACES, Precision
from generator.engine.problem import OPTION_LETTERS
from generator.engine.solution import Solution

_TRIES = 60
_USUAL_KEY = 0.05  # of the draws: a rarer one would take too many to find
_ALL_COARSE = 9  # so many simple keys in a row show that there is hardly any other sort


def posed[P: Drawable](
    problem: P, recipe: Recipe, precision: Precision, rng: Random, keys: Sequence[float] = ()
) -> P:
    """The problem with the steps that the recipe asks for, or with its options.

    Where the recipe's problems have only a few `keys`, each offers them all.
    """
    if not recipe.choices:
        return problem.asking(recipe.ask)
    pattern = Pattern.drawn(rng)
    solution, step = Solution(problem, precision.places), problem.sole_step()
    if keys and sole_key(solution) in keys:
        return _with(problem, Distractors(solution, precision).among(keys, rng))
    if isinstance(solution.steps[step].answer, Quantity):
        return _with(problem, Distractors(solution, precision).options(pattern, rng))
    return _with(problem, _listed(solution, rng, pattern.rank))


def best_posed[P: Drawable](
    draws: Iterable[P], recipe: Recipe, precision: Precision, rng: Random
) -> P | None:
    """The first of some problems that suits its options' pattern, or failing that the last.

    Where few would suit, the options are five problems' keys, and any of those is the one.
    """
    pattern, problem, all_coarse = Pattern.drawn(rng), None, True
    passed_over: dict[str, P] = {}  # by their keys
    for tries, problem in enumerate(islice(draws, _TRIES), 1):
        solution, step = Solution(problem, precision.places), problem.sole_step()
        if not isinstance(solution.steps[step].answer, Quantity):
            break
        distractors = Distractors(solution, precision)
        if distractors.suit(pattern, choosy=not problem.quick_to_draw):
            return _with(problem, distractors.options(pattern, rng))
        all_coarse &= distractors.is_coarse
        if distractors.is_apart(solution.values[step], map(float, passed_over)):
            passed_over[solution.typed(step)] = problem
        enough = (all_coarse and tries >= _ALL_COARSE) or not problem.quick_to_draw
        if enough and len(passed_over) >= len(OPTION_LETTERS):
            options = sorted(list(passed_over)[: len(OPTION_LETTERS)], key=float)
            return _with(passed_over[options[pattern.rank]], options)
    return problem and posed(problem, recipe, precision, rng)


def few_keys(draws: Iterable[Drawable], precision: Precision) -> tuple[float, ...]:
    """These problems' usual keys, if none of them could suit and they are too few for options."""
    keys = Counter[float]()
    for problem in islice(draws, _TRIES):
        solution, step = Solution(problem, precision.places), problem.sole_step()
        if not isinstance(solution.steps[step].answer, Quantity):
            return ()
        distractors, key = Distractors(solution, precision), sole_key(solution)
        # Two keys that could pass for each other can't both be options.
        if not (distractors.is_coarse and distractors.is_apart(key, keys.keys() - {key})):
            return ()
        keys[key] += 1
        if len(keys) == len(OPTION_LETTERS):
            return ()
    return tuple(sorted(key for key in keys if keys[key] >= _USUAL_KEY * keys.total()))


def with_any_of[P: Drawable](keys: Sequence[float], draws: Iterable[P], rng: Random) -> P | None:
    """A problem whose key is as likely to be one of these as another, or failing that the last."""
    wanted, problem = rng.choice(keys), None
    for problem in islice(draws, _TRIES):
        if sole_key(Solution(problem)) == wanted:
            break
    return problem


def sole_key(solution: Solution) -> float:
    """Without a float's error, so that equal keys of two problems compare equal."""
    return round(float(solution.values[solution.problem.sole_step()]), MOST_PLACES)


def _with[P: Drawable](problem: P, options: list[str]) -> P:
    return structs.replace(problem, asked=(problem.sole_step(),), options=tuple(options))


def _listed(solution: Solution, rng: Random, rank: int) -> list[str]:
    """The key among its alternatives: `rank` before it if there are so many, mistakes first."""
    step = solution.problem.sole_step()
    answer, key = solution.steps[step].answer, solution.key(step)
    assert not isinstance(answer, Quantity)
    pool: list[Any] = answer.alternatives(key)
    at = next(index for index, each in enumerate(pool) if answer.agree(each, key))
    if isinstance(answer, Subset):  # mistakes would ring the key, and so point at it
        others = rng.sample(range(len(pool)), len(pool))
        chosen = sorted(others, key=lambda index: index != at)[: len(OPTION_LETTERS)]
        return [solution.typed(step, pool[index]) for index in sorted(chosen)]
    made = [value for *_, value in solution.mistakes_at(step)]
    order = rng.sample(range(len(pool)), len(pool))
    order.sort(key=lambda index: not any(answer.agree(pool[index], value) for value in made))
    before, after = [i for i in order if i < at], [i for i in order if i > at]
    chosen = [at, *before[:rank], *after, *before[rank:]][: len(OPTION_LETTERS)]
    return [solution.typed(step, pool[index]) for index in sorted(chosen)]
