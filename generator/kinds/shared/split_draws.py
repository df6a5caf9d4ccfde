"""Draws fair candidate splits of one parent, plain or with a twist."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain, combinations_with_replacement
from math import gcd, lcm
from random import Random

from msgspec import Struct

from generator.dealing.fairness import CLEAR, is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.key import Key
from generator.engine.precision import DUST, Precision, is_fraction, same
from generator.errors import InputError
from generator.kinds.shared.counts import partition
from generator.trees.criterion import Criterion, rough_impurity
from generator.trees.nodes import Counts, Split, Tally, tallies, totals
from generator.trees.search import impurity_after
from generator.trees.splits import Scorer, candidate

_TRIES_PER_PARENT = 12
_MAY_BE_PURE = 0.15


class _Level(Struct, frozen=True):
    records: tuple[int, int]
    denominator: int
    children: int
    classes: int
    candidates: int


_LEVELS = (
    _Level(records=(6, 16), denominator=300, children=2, classes=2, candidates=2),
    _Level(records=(10, 30), denominator=1000, children=2, classes=2, candidates=2),
    _Level(records=(18, 30), denominator=1000, children=3, classes=3, candidates=3),
)


class _Candidate(Struct, frozen=True):
    split: Split
    scores: tuple[float, ...]  # under each criterion asked
    mistaken_score: float

    @property
    def score(self) -> float:
        return self.scores[0]


def _has_pure_child(split: Split) -> bool:
    return any(max(child) == sum(child) for child in split)


@cache
def _richness(records: int) -> float:
    """More records, and more divisors, give more splits with small denominators."""
    return records / 3 + sum(records % n == 0 for n in range(1, records))


# What each twist wants of the winner and its chief rival, given the least clear lead.
type _Rivalry = Callable[[_Candidate, _Candidate, float], bool]


def _beats(winner: _Candidate, rival: _Candidate, lead: float) -> bool:
    return winner.score - rival.score >= lead


_RIVALRIES: dict[str | None, _Rivalry] = {
    None: _beats,
    "no-gain": lambda a, b, lead: _beats(a, b, lead) and same(b.score, 0),
    "equal-sizes": _beats,
    "tie": lambda a, b, lead: same(a.score, b.score),
    "pure-child-loses": lambda a, b, lead: (
        _beats(a, b, lead) and _has_pure_child(b.split) and not _has_pure_child(a.split)
    ),
    "trap-picks-wrong": lambda a, b, lead: (
        _beats(a, b, lead) and b.mistaken_score - a.mistaken_score >= lead
    ),
    "criteria-disagree": lambda a, b, lead: (
        _beats(a, b, lead) and any(y - x >= lead for x, y in zip(a.scores, b.scores, strict=True))
    ),
}
TWISTS = tuple(twist for twist in _RIVALRIES if twist)


def sizes_for(recipe: Recipe, *, compare: bool) -> tuple[int, tuple[int, ...]]:
    """How many classes there are, and how many children each candidate has."""
    level = _LEVELS[recipe.difficulty]
    usual = (level.children,) * (level.candidates if compare else 1)
    return recipe.class_count(level.classes), recipe.shape(usual)


def draw_candidates(
    rng: Random, recipe: Recipe, precision: Precision, *, compare: bool, evenly: bool = False
) -> tuple[Split, ...] | None:
    """Pick a parent and try splits of it until some make a fair problem.

    It favours the problems that make the best practice, unless it is to cover the pool `evenly`.
    """
    level = _LEVELS[recipe.difficulty]
    classes, shape = sizes_for(recipe, compare=compare)
    wanted = len(shape)
    least, most = level.records
    # More cells need more records, and so larger denominators, than the easy level has.
    if classes * max(shape) > 6:
        least, most, level = max(least, 2 * max(classes, *shape) + 4), 30, _LEVELS[1]
    records = max(
        rng.randint(least, most), rng.randint(least, most), key=int if evenly else _richness
    )
    parent = _parent(rng, records, classes, shape, recipe.twist)
    # Splits are tried in one order of classes and children, so that more are already scored.
    parent = parent and tuple(sorted(parent))
    criteria = recipe.criteria
    if recipe.twist == "criteria-disagree" and len(criteria) < 2:
        raise InputError("The twist criteria-disagree needs two criteria or more.")
    if parent is None or not all(is_fair_node(parent, c, precision) for c in criteria):
        return None

    lead = least_lead(precision) * (1 if criteria[0].per_record else records)
    found: dict[Split, _Candidate] = {}
    # With few tries, a parent comes up about as often as it has fair problems.
    plain = wanted <= 2 and len(criteria) == 1 and not recipe.twist
    tries = (2 if evenly else 4) if plain else _TRIES_PER_PARENT * (3 if recipe.twist else 1)
    for attempt in range(tries * wanted):
        twist = None if recipe.twist == "no-gain" and attempt else recipe.twist
        split = tuple(sorted(_split_of(rng, parent, shape[attempt % wanted], twist, evenly)))
        if split in found:
            continue
        scored = _candidate(split, recipe, twist, precision, level.denominator)
        if scored is None:
            if twist == "no-gain":
                return None
            continue
        found[split] = scored
        field = _field([*found.values()], shape, recipe.twist, lead) if compare else [scored]
        if field:
            rng.shuffle(field)
            order = rng.sample(range(classes), classes)
            splits = {n: [each.split for each in field if len(each.split) == n] for n in shape}
            return tuple(
                tuple(tuple(child[k] for k in order) for child in rng.sample(splits[n].pop(0), n))
                for n in shape
            )
    return None


def _parent(
    rng: Random, records: int, classes: int, shape: tuple[int, ...], twist: str | None
) -> Counts | None:
    if twist == "no-gain":  # a multiple of the mix that every child will have
        times = rng.randint(max(shape), max(shape) + 3)
        if records // times < classes:
            return None
        return tuple(times * n for n in partition(rng, records // times, classes))
    if not all(records % n == 0 if twist == "equal-sizes" else _sizes(records, n) for n in shape):
        return None
    # The more even of two, since a class of two or three records leaves few splits.
    return max((partition(rng, records, classes, least=2) for _ in range(2)), key=min)


@cache
def _sizes(records: int, children: int) -> list[Counts]:
    """The unequal sizes that children can have, those that give small denominators first."""
    firsts = combinations_with_replacement(range(2, records // 2 + 1), children - 1)
    ways = [(*some, records - sum(some)) for some in firsts if records - sum(some) >= some[-1]]
    unequal = [way for way in ways if way[0] < way[-1]]
    return sorted(unequal, key=lambda way: (lcm(records, *way), -way[0]))


def _split_of(
    rng: Random, parent: Counts, children: int, twist: str | None, evenly: bool
) -> list[Counts]:
    if twist == "no-gain":
        unit = gcd(*parent)
        return [tuple(n // unit * k for n in parent) for k in partition(rng, unit, children)]
    if twist == "equal-sizes":
        sizes = (sum(parent) // children,) * children
    else:
        ways = _sizes(sum(parent), children)
        sizes = ways[int(len(ways) * rng.random() ** (1 if evenly else 2))]
    # A pure child is easy to work and keeps denominators small, so it would turn up too often.
    inset = not evenly and twist != "pure-child-loses" and rng.random() > _MAY_BE_PURE
    left, split = list(parent), []
    for size in sizes[:-1]:
        child, later = [], sum(left)
        for available in left:
            later -= available
            least, most = max(0, size - later), min(available, size)
            edge = inset and most - least > 1
            child.append(least + edge + int(rng.random() * (most - least + 1 - 2 * edge)))
            size -= child[-1]
        split.append(tuple(child))
        left = [a - b for a, b in zip(left, child, strict=True)]
    return [*split, tuple(left)]


def _candidate(
    split: Split, recipe: Recipe, twist: str | None, precision: Precision, denominator: int
) -> _Candidate | None:
    waiving = twist if twist in ("no-gain", "equal-sizes") else None
    scores = []
    for criterion in recipe.criteria:
        pair = fair_scores(split, criterion, precision, denominator, waiving)
        if pair is None:
            return None
        scores.append(pair)
    return _Candidate(split, tuple(score for score, _ in scores), scores[0][1])


@lru_cache(maxsize=4096)
def is_fair_node(counts: Counts, criterion: Criterion, precision: Precision) -> bool:
    node = Tally(counts)
    steps = Scorer(criterion, node).parent_steps(lambda w: node)
    return lies_apart(Key(steps, criterion.mistakes), precision)


@lru_cache(maxsize=50_000)
def fair_scores(
    split: Split,
    criterion: Criterion,
    precision: Precision,
    denominator: int = 1000,
    twist: str | None = None,
) -> tuple[float, float] | None:
    """A fair split's score, and what the headline mistake makes it. The cheap tests come first."""
    whole, nodes = Tally(totals(split)), list(map(Tally, split))
    parent, after = rough_impurity(criterion, whole), impurity_after(criterion, nodes)
    least = CLEAR * (1 if criterion.per_record else whole.size) + DUST
    if twist != "no-gain" and parent - after < least:
        return None
    # In floats, so that drawing needn't wait for sympy. The gain is the likeliest to fail.
    values = chain((parent - after, after, parent), (rough_impurity(criterion, n) for n in nodes))
    if criterion.rational and not all(is_fraction(value, denominator) for value in values):
        return None
    scorer, children = Scorer(criterion, whole), tallies(split)
    own = scorer.candidate_steps(lambda w: children, candidate("A"), [""] * len(split))
    key = Key([*scorer.parent_steps(lambda w: whole), *own], criterion.mistakes)
    waived = (criterion.mistakes[0].id, "swapped-weights") if twist == "equal-sizes" else ()
    apart = [step.id for step in own if step.apart]
    if twist != "no-gain" and not lies_apart(key, precision, steps=apart, waived=waived):
        return None
    rank = f"A.{criterion.ranks_by}"
    return key.values[rank], key.mistaken(criterion.mistakes[0].variants[0])[rank]


def _field(
    found: list[_Candidate], shape: tuple[int, ...], twist: str | None, lead: float
) -> list[_Candidate] | None:
    """A winner, its rival and clear losers to make up the shape, if `found` holds them."""
    if len(found) < len(shape):
        return None
    for winner in found:
        for rival in found:
            if rival is not winner and _RIVALRIES[twist](winner, rival, lead):
                losers = [c for c in found if c is not rival and _beats(winner, c, lead)]
                field = _filled(shape, [winner, rival, *losers])
                others = list(zip(*(c.scores for c in field), strict=True))[1:]
                whole = len(field) == len(shape) and field[:2] == [winner, rival]
                if whole and all(is_clear(scores, lead) for scores in others):
                    return field
    return None


def _filled(shape: tuple[int, ...], offered: list[_Candidate]) -> list[_Candidate]:
    """The first of those offered that have a place in the shape."""
    places, field = list(shape), []
    for each in offered:
        if len(each.split) in places:
            places.remove(len(each.split))
            field.append(each)
    return field
