"""`threshold`: the best cut on a numeric attribute."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random
from statistics import mode
from string import ascii_uppercase
from typing import ClassVar, Self

from msgspec import Struct, structs

from generator.dealing.fairness import is_clear, least_lead
from generator.dealing.recipe import Recipe
from generator.engine.answers import Cut
from generator.engine.key import Key
from generator.engine.precision import Precision, short_decimal
from generator.engine.steps import Mistake, Number, Role, Step, Variant, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.kinds.shared.columns import CUT_CONVENTION, among_cuts
from generator.kinds.shared.counts import MOST_CANDIDATES
from generator.kinds.shared.recorded import draw_levels, draw_target
from generator.kinds.shared.samples import SampledProblem, sample_of
from generator.kinds.shared.scored import pitfall
from generator.kinds.shared.split_draws import fair_scores
from generator.text.wording import listed
from generator.trees.criterion import Place
from generator.trees.mistakes import wrong_side
from generator.trees.records import Column, Records, Rows, numeric_column
from generator.trees.scoring import RowScorer
from generator.trees.search import Search
from generator.trees.splits import candidate

_CUTS = (3, 4, 5)
_RECORDS = (8, 10, 12)
_SAMPLED = (8, 9, 11)  # in real data, nearly every row adds a cut


class Cuts(Struct, frozen=True):
    """The rows on either side of each cut, and which cut this is."""

    cuts: Sequence[Sequence[Rows]]
    index: int


DIVIDE: Role[Cuts] = Role("divide", regroups=True)


def _unsorted(w: Work, at: Cuts) -> Sequence[Rows]:
    left, right = at.cuts[at.index]
    rows = range(len(left) + len(right))
    return rows[: len(left)], rows[len(left) :]


_MISTAKES = (
    one_way(
        "unsorted-records",
        "Didn't sort the records",
        "Cut the records in the order of the table, without sorting them by the attribute.",
        DIVIDE,
        _unsorted,
        "You cut the records in the order of the table",
        "Did you cut the records in the order of the table",
        "Sort them by the attribute first",
    ),
    wrong_side(
        Variant(
            DIVIDE,
            lambda w, at: at.cuts[at.index + 1] if at.cuts[at.index + 1 :] else None,
            "You sent the records just above the cut to the left",
            "Did you send the records just above the cut to the left",
            "Only values below the threshold go left",
            "cut",
        )
    ),
)


class ThresholdProblem(SampledProblem, frozen=True, kw_only=True, tag="threshold"):
    topic: ClassVar[str] = "The best threshold"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "candidates", "rows")
    own_mistakes: ClassVar[tuple[Mistake, ...]] = _MISTAKES
    card_steps: ClassVar[tuple[str, ...]] = ("threshold", "B.child1")

    @classmethod
    def usual_rows(cls, recipe: Recipe) -> int:
        if recipe.numeric:
            return (recipe.candidates or _CUTS[recipe.difficulty]) + 3
        usual = _SAMPLED if recipe.data else _RECORDS
        return max(usual[recipe.difficulty], 2 * recipe.class_count() + 2)

    @classmethod
    def prepared(cls, data: Records, recipe: Recipe) -> tuple[Records, list[str]]:
        numeric = tuple(column for column in data.attributes if not column.values)
        if len(numeric) != 1:
            has = listed([column.name for column in numeric] or ["none"])
            raise InputError(
                f"A threshold question cuts one numeric attribute, and the table has {has}. Name "
                "one in attributes."
            )
        return structs.replace(data, attributes=numeric), []

    def is_fair_sample(self, recipe: Recipe, precision: Precision) -> bool:
        usual = len(set(self._column.floats)) == _usual_levels(recipe)
        return usual and self.has_fair_winner(self._cuts, precision)

    @classmethod
    def invent(cls, rng: Random, size: int, recipe: Recipe, precision: Precision) -> Self | None:
        classes, setting = recipe.class_count(), recipe.setting(rng)
        cuts = recipe.candidates or _CUTS[recipe.difficulty]
        story = setting.tell(rng, classes)
        target = draw_target(rng, size, story, setting, recipe, precision)
        if target is None or size <= cuts:
            return None
        name, levels = setting.measurement[0], draw_levels(rng, setting, cuts + 1)
        column = numeric_column(
            name, rng.sample(levels + rng.choices(levels, k=size - len(levels)), size)
        )
        records = Records((column,), target, story.opening, story.unit)
        problem = cls.of(records, recipe)

        # The cheap tests first: most draws fail them.
        lead, rows = least_lead(precision), records.rows
        search = Search(problem.criterion, target, rows)
        tried = list(search.cuts(column))
        if not is_clear([-cut.after for cut in tried], lead):
            return None
        groups = column.by_cut(rows, column.floats[search.lowest(tried)[1]])
        split = tuple(sorted(map(target.counts, groups)))
        if classes and not fair_scores(split, problem.criterion, precision):
            return None
        return problem if problem.has_fair_winner(problem._cuts, precision) else None

    def validate(self) -> None:
        super().validate()
        if self._column.values or not 3 <= len(set(self._column.floats)) <= MOST_CANDIDATES + 1:
            raise InputError("A threshold problem needs a numeric attribute with 3 to 27 values.")

    @property
    def _column(self) -> Column:
        return self.records.attributes[0]

    @property
    def _cuts(self) -> dict[str, Fraction]:
        levels = self._column.levels(self.records.rows)
        return dict(zip(ascii_uppercase, [(a + b) / 2 for a, b in pairwise(levels)], strict=False))

    def steps(self) -> list[Step]:
        scorer, rows, cuts = self.scorer, self.records.rows, self._cuts
        divisions = [self._column.by_cut(rows, float(cut)) for cut in cuts.values()]
        sizes = [tuple(map(len, groups)) for groups in divisions]
        steps, places = scorer.node_steps(lambda w: rows, rows, sizes=sizes), {}
        for index, (name, cut) in enumerate(cuts.items()):
            place = candidate(name, f"{name}: {self._column.name} < {short_decimal(cut)}")
            steps += _cut_steps(scorer, Cuts(divisions, index), place)
            places[name] = place, 2
        ranked = scorer.ranking(places)
        best, score = scorer.choice_steps(among_cuts(self._column, cuts), lambda w: ranked)
        threshold = Step(
            "threshold",
            "Best threshold",
            Cut(tuple(sorted(set(self._column.floats))), tuple(cuts)),
            lambda w: w.number(cuts[min(w["best"])]),
            "final",
            best.section,
        )
        return [*steps, structs.replace(best, ask="all"), score, threshold]

    def statement(self) -> list[Block]:
        name = self._column.name
        return [
            *self.introduction(),
            f"The candidate thresholds are the midpoints between neighbouring values of {name}. "
            f"Call them {listed(self._cuts)}, from the lowest up. Child 1 is the left one.",
        ]

    def task(self) -> str:
        criterion = self.criterion
        return (
            f"Using {criterion.title}, find the {criterion.rank_noun} for each candidate, and "
            "give the value of the best threshold."
        )

    def conventions(self) -> list[str]:
        tie = [] if self.records.opening else ["Of equally good thresholds, take the lowest."]
        return [*super().conventions(), CUT_CONVENTION, *tie]

    def remarks(self, key: Key) -> list[Block]:
        return pitfall(key, self.criterion, sorted(key.key("best")))


@lru_cache(maxsize=64)
def _usual_levels(recipe: Recipe) -> int:
    """How many different values most samples have. All versions have as many."""
    assert recipe.data and recipe.rows
    rng = Random(0)
    samples = filter(None, (sample_of(rng, recipe.data, recipe.rows) for _ in range(50)))
    levels = mode([len(set(each.attributes[0].floats)) for each in samples] or [3])
    return min(max(3, levels), MOST_CANDIDATES + 1)


def _cut_steps(scorer: RowScorer, at: Cuts, place: Place) -> list[Step]:
    def groups(w: Work) -> Number:
        return w.apply(DIVIDE, lambda w, at: at.cuts[at.index], at)

    return scorer.split_steps(groups, at.cuts[at.index], ("left", "right"), place)
