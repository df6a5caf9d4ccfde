"""What the kinds that can be set on the instructor's own data share."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Self

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.multiple_choice import sole_key
from generator.dealing.recipe import Recipe
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.errors import InputError
from generator.kinds.shared.recorded import RecordsProblem
from generator.trees.records import Records

_PROBES, _MOST_PROBES = 60, 800
_KEYS_COMPARED, _PLENTY_OF_KEYS, _MOST_ALIKE = 20, 5, 0.8
_MOST_EXTRA_ROWS = 10
_LOOKED_AT = 400  # rows, in the search for one of each value


class SampledProblem(RecordsProblem, frozen=True, kw_only=True):
    """Its records are made up, or are a sample of a recipe's `data`."""

    @classmethod
    def usual_rows(cls, recipe: Recipe) -> int:
        raise NotImplementedError

    @classmethod
    def invent(cls, rng: Random, size: int, recipe: Recipe, precision: Precision) -> Self | None:
        raise NotImplementedError

    @classmethod
    def prepared(cls, data: Records, recipe: Recipe) -> tuple[Records, list[str]]:
        """The data as this kind needs it, and a note of each change. Raises `InputError`."""
        return data, []

    @classmethod
    def of(cls, records: Records, recipe: Recipe) -> Self:
        return cls(records=records, criterion_id=recipe.criterion, log=recipe.log)

    def is_fair_sample(self, recipe: Recipe, precision: Precision) -> bool:
        raise NotImplementedError

    def check_whole(self, precision: Precision) -> None:
        """Raise `InputError` if a table that is set whole leaves the task unclear."""

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        size = recipe.rows or _workable_rows(cls, recipe, precision)
        if recipe.data is None:
            return cls.invent(rng, size, recipe, precision)
        records = sample_of(rng, recipe.data, size)
        problem = records and cls.of(records, recipe)
        return problem if problem and problem.is_fair_sample(recipe, precision) else None

    def has_fair_winner(self, names: Iterable[str], precision: Precision) -> bool:
        """Whether one candidate is clearly best, and its mistakes lie apart from its key."""
        solution = Solution(self)
        scores = {name: solution.values[f"{name}.{self.criterion.ranks_by}"] for name in names}
        winner = max(scores, key=scores.__getitem__)
        steps = f"{winner}.after", f"{winner}.gain"
        clear = is_clear([0, *scores.values()], least_lead(precision))
        return clear and lies_apart(solution, precision, steps=steps)


@lru_cache(maxsize=256)
def _workable_rows(kind: type[SampledProblem], recipe: Recipe, precision: Precision) -> int:
    """One size for all of a recipe's draws: the usual one, or the next that has fair problems.

    They must differ in their keys, which under classification error a small table's may not.
    """
    usual, rng, workable = kind.usual_rows(recipe), Random(0), []
    for size in range(usual, usual + _MOST_EXTRA_ROWS):
        draws = (kind.invent(rng, size, recipe, precision) for _ in range(_MOST_PROBES))
        if any(islice(draws, _PROBES)):
            if _keys_vary(filter(None, draws)):
                return size
            workable.append(size)
    return min(workable, default=usual)


def _keys_vary(problems: Iterable[SampledProblem]) -> bool:
    keys = Counter[float]()
    for problem in islice(problems, _KEYS_COMPARED):
        keys[sole_key(Solution(problem))] += 1
        if len(keys) == _PLENTY_OF_KEYS:
            return True
    return max(keys.values(), default=0) <= _MOST_ALIKE * keys.total()


def sample_of(rng: Random, data: Records, size: int) -> Records | None:
    """Rows with each value once and each class twice, so that all samples ask the same steps."""
    pool = rng.sample(data.rows, min(data.size, _LOOKED_AT), counts=data.target.weights or None)
    needed: set[int] = set()
    for column, times in ((data.target, 2), *((each, 1) for each in data.attributes)):
        wanted = dict.fromkeys(column.values, times)
        for place, row in enumerate(pool if wanted else ()):
            if wanted[column.cells[row]]:
                wanted[column.cells[row]] -= 1
                needed.add(place)
                if not any(wanted.values()):
                    break
        if any(wanted.values()):
            return None
    if len(needed) > size:
        return None
    places = sorted(range(len(pool)), key=lambda place: place not in needed)[:size]
    rows = [pool[place] for place in rng.sample(places, size)]
    target, *attributes = (column.taken(rows) for column in (data.target, *data.attributes))
    varied = all(len(set(column.cells)) > 1 for column in (target, *attributes))
    return Records(tuple(attributes), target, data.opening, data.unit) if varied else None


def check_sampling(data: Records, size: int) -> None:
    """Raise `InputError` where no sample of this size can do."""
    if size >= data.size:
        raise InputError(
            f"The table has only {data.size} rows, so rows must be fewer. Without rows, every "
            "student gets the whole table."
        )
    for value, count in zip(data.target.values, data.target.counts(data.rows), strict=True):
        if count < 2:
            raise InputError(f"A sample has each class twice, but “{value}” is in one row only.")
    for column in (data.target, *data.attributes):
        if 2 * len(column.values) > size:
            raise InputError(
                f"{column.name} has {len(column.values)} values, too many for a sample of {size} "
                "rows. Take more rows, or name the attributes to use."
            )
