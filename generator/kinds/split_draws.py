"""Draws fair candidate splits of one parent, plain or with a twist."""

from collections.abc import Callable
from functools import lru_cache
from math import gcd
from random import Random

from msgspec import Struct

from generator.errors import InputError
from generator.fairness import CLEAR, hand_sized, is_clear, least_lead, lies_apart
from generator.kinds.counts import CountsProblem, partition
from generator.kinds.node import is_fair_node
from generator.mistakes import UNWEIGHTED_AVERAGE
from generator.precision import DUST, Precision, same
from generator.recipe import Recipe
from generator.solution import Solution
from generator.splits import Counts, Split, candidate_steps, parent_step
from generator.steps import Step

_TRIES_PER_PARENT = 12


class _Level(Struct, frozen=True):
    records: tuple[int, int]
    denominator: int
    children: int
    classes: int
    candidates: int


_LEVELS = (
    _Level(records=(6, 14), denominator=200, children=2, classes=2, candidates=2),
    _Level(records=(10, 30), denominator=1000, children=2, classes=2, candidates=2),
    _Level(records=(18, 30), denominator=1000, children=3, classes=3, candidates=3),
)


class _Candidate(Struct, frozen=True):
    split: Split
    scores: tuple[float, ...]  # under each criterion asked
    averaged_score: float

    @property
    def score(self) -> float:
        return self.scores[0]

    @property
    def has_pure_child(self) -> bool:
        return any(max(child) == sum(child) for child in self.split)


# What each twist wants of the winner and its chief rival, given the least clear lead.
_Rivalry = Callable[[_Candidate, _Candidate, float], bool]


def _beats(winner: _Candidate, rival: _Candidate, lead: float) -> bool:
    return winner.score - rival.score >= lead


_RIVALRIES: dict[str | None, _Rivalry] = {
    None: _beats,
    "no-gain": lambda a, b, lead: _beats(a, b, lead) and same(b.score, 0),
    "equal-sizes": _beats,
    "tie": lambda a, b, lead: same(a.score, b.score),
    "pure-child-loses": lambda a, b, lead: (
        _beats(a, b, lead) and b.has_pure_child and not a.has_pure_child
    ),
    "trap-picks-wrong": lambda a, b, lead: (
        _beats(a, b, lead) and b.averaged_score - a.averaged_score >= lead
    ),
    "criteria-disagree": lambda a, b, lead: (
        _beats(a, b, lead) and any(y - x >= lead for x, y in zip(a.scores, b.scores, strict=True))
    ),
}
TWISTS = tuple(twist for twist in _RIVALRIES if twist)


def draw_candidates(
    rng: Random,
    recipe: Recipe,
    precision: Precision,
    *,
    compare: bool,
) -> tuple[Split, ...] | None:
    """Pick a parent and try splits of it until some make a fair problem."""
    level = _LEVELS[recipe.difficulty]
    classes, children = recipe.classes or level.classes, recipe.children or level.children
    wanted = (recipe.candidates or level.candidates) if compare else 1
    least, most = level.records
    # More cells need more records, and so larger denominators, than the easy level has.
    if classes * children > 6:
        least, most, level = max(least, 2 * max(classes, children) + 4), 30, _LEVELS[1]
    parent = _parent(rng, rng.randint(least, most), classes, children, recipe.twist)
    criteria = recipe.criterion.split("+")
    if recipe.twist == "criteria-disagree" and len(criteria) < 2:
        raise InputError("The twist criteria-disagree needs two criteria or more.")
    if parent is None or not all(is_fair_node(parent, c, recipe.log, precision) for c in criteria):
        return None

    lead = least_lead(precision)
    found: dict[Split, _Candidate] = {}
    for attempt in range(_TRIES_PER_PARENT * wanted * (3 if recipe.twist else 1)):
        twist = None if recipe.twist == "no-gain" and attempt else recipe.twist
        split = tuple(sorted(_split_of(rng, parent, children, twist)))
        if split in found:
            continue
        candidate = _candidate(split, recipe, twist, precision, level.denominator)
        if candidate is None:
            if twist == "no-gain":
                return None
            continue
        found[split] = candidate
        field = _field([*found.values()], wanted, recipe.twist, lead) if compare else [candidate]
        if field:
            rng.shuffle(field)
            return tuple(tuple(rng.sample(each.split, children)) for each in field)
    return None


def _parent(
    rng: Random, records: int, classes: int, children: int, twist: str | None
) -> Counts | None:
    if twist == "no-gain":  # a multiple of the mix that every child will have
        times = rng.randint(children, children + 3)
        if records // times < classes:
            return None
        return tuple(times * n for n in partition(rng, records // times, classes))
    if twist == "equal-sizes" and records % children:
        return None
    return partition(rng, records, classes, least=2)


def _split_of(rng: Random, parent: Counts, children: int, twist: str | None) -> list[Counts]:
    if twist == "no-gain":
        unit = gcd(*parent)
        return [tuple(n // unit * k for n in parent) for k in partition(rng, unit, children)]
    if twist == "equal-sizes":
        sizes = (sum(parent) // children,) * children
    else:
        sizes = partition(rng, sum(parent), children, least=2)
    # Each class leans toward a place in the line, which is then cut into children.
    leanings = [rng.random() for _ in parent]
    line = sorted((leanings[k] + rng.random(), k) for k, n in enumerate(parent) for _ in range(n))
    classes = [k for _, k in line]
    split = []
    for size in sizes:
        child, classes = classes[:size], classes[size:]
        split.append(tuple(map(child.count, range(len(parent)))))
    return split


def _candidate(
    split: Split, recipe: Recipe, twist: str | None, precision: Precision, denominator: int
) -> _Candidate | None:
    waiving = twist if twist in ("no-gain", "equal-sizes") else None
    scores = []
    for criterion in recipe.criterion.split("+"):
        pair = fair_scores(split, criterion, recipe.log, precision, denominator, waiving)
        if pair is None:
            return None
        scores.append(pair)
    return _Candidate(split, tuple(score for score, _ in scores), scores[0][1])


class _Trial(CountsProblem, frozen=True, kw_only=True):
    """One split, with only the steps that fairness looks at."""

    def steps(self) -> list[Step]:
        split, parent = self.candidates[0], self.parent
        return [
            parent_step(self.measure, len(parent), lambda w: parent),
            *candidate_steps(
                self.measure,
                len(parent),
                lambda w: split,
                prefix="A",
                name="A",
                notes=" " * len(split),
            ),
        ]


@lru_cache(maxsize=50_000)
def fair_scores(
    split: Split,
    criterion: str,
    log: str,
    precision: Precision,
    denominator: int = 1000,
    twist: str | None = None,
) -> tuple[float, float] | None:
    """A split's true score and its unweighted one, if it is fair. The cheap tests come first."""
    problem = _Trial(candidates=(split,), criterion=criterion, log=log)
    solution = Solution(problem)
    if problem.measure.rational and not hand_sized(solution, denominator):
        return None
    if twist != "no-gain":
        if solution.floats["A.gain"] < CLEAR + DUST:
            return None
        waived = ("unweighted-average", "swapped-weights") if twist == "equal-sizes" else ()
        if not lies_apart(solution, precision, steps=("A.after", "A.gain"), waived=waived):
            return None
    rank = f"A.{problem.measure.ranks_by}"
    return solution.floats[rank], solution.mistaken(UNWEIGHTED_AVERAGE.variants[0])[rank]


def _field(
    found: list[_Candidate], wanted: int, twist: str | None, lead: float
) -> list[_Candidate] | None:
    """A winner, its rival and clear losers to make up the number, if `found` holds them."""
    if len(found) < wanted:
        return None
    for winner in found:
        for rival in found:
            if rival is not winner and _RIVALRIES[twist](winner, rival, lead):
                losers = [c for c in found if c is not rival and _beats(winner, c, lead)]
                field = [winner, rival, *losers[: wanted - 2]]
                others = list(zip(*(c.scores for c in field), strict=True))[1:]
                if len(field) == wanted and all(is_clear(scores, lead) for scores in others):
                    return field
    return None
