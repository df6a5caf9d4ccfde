"""Deals fair problems to versions, with no twins while the pool lasts."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from msgspec import structs

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import exposing_steps
from generator.dealing.multiple_choice import best_posed, few_keys, posed, with_any_of
from generator.dealing.recipe import Recipe
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.errors import InputError

_MOST_FAILURES = 1500  # in a row, before settings count as impossible
_FEW_TWINS = 30
_TRIES_FOR_NEW = 20
_TRIES_TO_EXPOSE = 8

type Offers = Mapping[str, Drawable]


def places[T](version: int, questions: Iterable[T]) -> list[tuple[str, T]]:
    return [(f"{version}/{index}", each) for index, each in enumerate(questions)]


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


class Dealer:
    """Draws for one assignment or deck. The same seed and calls give the same problems anywhere."""

    def __init__(
        self,
        kinds: Mapping[str, type[Drawable]],
        seed: int | str,
        precision: Precision | None = None,
        issued: Iterable[Drawable] = (),
        *,
        thorough: bool = True,
    ) -> None:
        """A dealer that isn't `thorough` reuses problems rather than hunt for a pool's last."""
        self._kinds, self._thorough = kinds, thorough
        self._twins = Counter[Recipe]()
        self._seed = seed
        self._precision = precision or Precision()
        self._uses = Counter(problem.twin() for problem in issued)
        self._pools: dict[Recipe, dict[Hashable, Drawable]] = defaultdict(dict)
        self._queues: dict[Recipe, list[Hashable]] = defaultdict(list)
        self._used_up: set[Recipe] = set()
        self._reused = 0

    @property
    def warnings(self) -> list[str]:
        if not self._reused:
            return []
        return [
            f"The pool of different problems ran out, so {self._reused:,} reuse the numbers of "
            "another, spread evenly. A harder level or more classes gives a larger pool."
        ]

    def version(
        self, number: int, questions: Sequence[Recipe | Drawable], offers: Offers | None = None
    ) -> tuple[Drawable, ...]:
        """A problem for each recipe, no two of them twins. A fixed problem stays as it is."""
        problems, used = [], set[Hashable]()
        twins = {each.twin() for each in questions if isinstance(each, Drawable)}
        for place, each in places(number, questions):
            problem = self.deal(each, place, twins, offers) if isinstance(each, Recipe) else each
            for attempt in range(_TRIES_FOR_NEW):
                if isinstance(each, Recipe) and used & problem.ingredients():
                    problem = self.deal(each, f"{place}/{attempt}", twins)
            problems.append(problem)
            twins.add(problem.twin())
            used |= problem.ingredients()
        return tuple(problems)

    def offers(self, wanted: Iterable[tuple[str, Recipe | Drawable]]) -> Offers:
        """The draws that dealing these places will begin with. They can be made in any process."""
        found, twins = {}, set()
        for place, recipe in wanted:
            for name, problem in (
                self._offered(recipe, place, {}) if isinstance(recipe, Recipe) else ()
            ):
                found[name] = problem
                if (twin := problem.twin()) not in twins:
                    twins.add(twin)
                    break
        return found

    def deal(
        self,
        recipe: Recipe,
        place: str,
        avoid: Collection[Hashable] = (),
        offers: Offers | None = None,
    ) -> Drawable:
        """A problem for one `place`, which seeds it, that is no twin of those to `avoid`."""
        offered = () if recipe in self._used_up else self._offered(recipe, place, offers or {})
        problem = next((each for _, each in offered if not self._uses[each.twin()]), None)
        problem = problem or self._draw(recipe, f"{place}/more", avoid)
        self._pools[recipe].setdefault(twin := problem.twin(), problem)
        self._uses[twin] += 1
        return problem

    def _offered(
        self, recipe: Recipe, place: str, offers: Offers
    ) -> Iterator[tuple[str, Drawable]]:
        """A place's first two draws, which depend on nothing else that was dealt."""
        for name in (place, f"{place}/again"):
            fresh = Dealer(self._kinds, self._seed, self._precision)
            yield name, offers.get(name) or fresh._draw(recipe, name, ())

    def _draw(self, recipe: Recipe, place: str, avoid: Collection[Hashable]) -> Drawable:
        rng = Random(f"{self._seed}/{place}")
        draws, kind = self._draws(recipe, rng), self._kinds[recipe.kind]
        keys = _few_keys(kind, recipe, self._precision) if recipe.choices else ()
        if keys:
            problem = with_any_of(keys, draws, rng)
        elif not recipe.choices:
            problem = next(draws, None)
        elif problem := best_posed(draws, recipe, self._precision, rng):
            return problem
        if problem is None:
            self._used_up.add(recipe)
            problem = self._least_used(recipe, rng, avoid)
            self._reused += 1
        return posed(problem, recipe, self._precision, rng, keys)

    def _draws(self, recipe: Recipe, rng: Random) -> Iterator[Drawable]:
        return iter(lambda: None if recipe in self._used_up else self._unused(recipe, rng), None)

    def exposing(self, recipe: Recipe, mistake: str, place: str) -> Drawable:
        """A problem on which this mistake gives another answer, if the recipe has such problems."""
        rng = Random(f"{self._seed}/{place}")
        if made := self._kinds[recipe.kind].draw_exposing(rng, mistake):
            return posed(made, recipe, self._precision, rng)
        for attempt in range(_TRIES_TO_EXPOSE):
            problem = self.deal(recipe, f"{place}/{attempt}")
            # A slip has no set form, so no problem shows it better than another.
            aimable = any(each.id == mistake and each.variants for each in problem.mistakes())
            if not aimable or set(exposing_steps(Solution(problem), mistake)) & {*problem.asked}:
                break
        return problem

    def _unused(self, recipe: Recipe, rng: Random) -> Drawable | None:
        kind, pool, failures = self._kinds[recipe.kind].in_form(recipe.form), self._pools[recipe], 0
        draw = kind.draw
        while failures < _MOST_FAILURES and self._twins[recipe] < self._patience(len(pool)):
            problem = draw(rng, recipe, self._precision)
            if problem is None:
                failures += 1
                continue
            problem = structs.replace(problem, text=recipe.text) if recipe.text else problem
            twin = problem.twin()
            pool.setdefault(twin, problem)
            if not self._uses[twin]:
                return problem
            self._twins[recipe] += 1
            draw, failures = kind.redraw if self._twins[recipe] > _FEW_TWINS else kind.draw, 0
        return None

    def _patience(self, pool: int) -> int:
        """How many twins to draw, in all, before a pool of this size counts as used up."""
        return min(500 + 30 * pool, 12_000) + 5 * pool if self._thorough else 20 + 2 * pool

    def _least_used(self, recipe: Recipe, rng: Random, avoid: Collection[Hashable]) -> Drawable:
        pool = self._pools[recipe]
        if not pool and recipe.data:
            raise InputError(
                f"No sample of {recipe.rows} rows makes a fair {recipe.kind} problem, with one "
                "clear winner and the usual mistakes apart from the key. Try more rows, or other "
                "attributes."
            )
        if not pool:
            raise InputError(
                f"No fair {recipe.kind} problem fits these settings. Try fewer classes, children "
                "or candidates, a harder level, more rows or decimal places, or no twist."
            )
        # The pool is gone round in turn, the least used first, so that reuse stays even.
        queue = self._queues[recipe]
        for refill in (False, True):
            if refill:
                uses = {twin: self._uses[twin] for twin in pool}
                fewest = min((uses[twin] for twin in pool if twin not in avoid), default=0)
                queue[:] = [twin for twin in pool if uses[twin] <= fewest]
                rng.shuffle(queue)
            for index in reversed(range(len(queue))):
                if queue[index] not in avoid:
                    return pool[queue.pop(index)]
        raise InputError(
            f"Only {len(pool)} different {recipe.kind} problems fit these settings, too few for "
            "one version. Ask for fewer, or for a harder level."
        )


@lru_cache(maxsize=256)
def _few_keys(kind: type[Drawable], recipe: Recipe, precision: Precision) -> tuple[float, ...]:
    return few_keys(Dealer({recipe.kind: kind}, 0, precision)._draws(recipe, Random(0)), precision)
