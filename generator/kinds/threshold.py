"""`threshold`: the best cut on a numeric attribute."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from string import ascii_uppercase
from typing import ClassVar, Self

from msgspec import Struct, structs

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Cut
from generator.engine.key import Key
from generator.engine.precision import Precision, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Role, Step, Variant, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.kinds.shared.columns import CUT_CONVENTION, among_cuts
from generator.kinds.shared.counts import MOST_CANDIDATES
from generator.kinds.shared.recorded import RecordsProblem, class_count, draw_target
from generator.kinds.shared.scored import pitfall
from generator.kinds.shared.split_draws import fair_scores
from generator.text.stories import any_setting, tell
from generator.text.wording import listed
from generator.trees.criterion import Place
from generator.trees.mistakes import wrong_side
from generator.trees.records import Column, Records, Rows, numeric_column
from generator.trees.scoring import RowScorer
from generator.trees.search import Search
from generator.trees.splits import candidate

_CUTS = (3, 4, 5)
_RECORDS = ((6, 8), (8, 10), (10, 12))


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


class ThresholdProblem(RecordsProblem, frozen=True, kw_only=True, tag="threshold"):
    topic: ClassVar[str] = "The best threshold"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "candidates")
    own_mistakes: ClassVar[tuple[Mistake, ...]] = _MISTAKES
    card_steps: ClassVar[tuple[str, ...]] = ("B.child1",)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        classes, setting = class_count(recipe), any_setting(rng)
        cuts = recipe.candidates or _CUTS[recipe.difficulty]
        size = (
            max(rng.randint(*_RECORDS[recipe.difficulty]), 2 * classes + 2) if classes else cuts + 3
        )
        story = tell(rng, classes, (), setting)
        target = draw_target(rng, size, story, setting, recipe, precision)
        if target is None:
            return None
        name, low, high = setting.measurement
        levels = rng.sample(range(low, high + 1), cuts + 1)
        column = numeric_column(
            name, rng.sample(levels + rng.choices(levels, k=size - len(levels)), size)
        )
        records = Records((column,), target, story.opening, story.unit)
        problem = cls(records=records, criterion_id=recipe.criterion, log=recipe.log)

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
        solution = Solution(problem)
        scores = [solution.values[f"{n}.{problem.criterion.ranks_by}"] for n in problem._cuts]
        winner = min(solution.values["best"])
        apart = lies_apart(solution, precision, steps=(f"{winner}.after", f"{winner}.gain"))
        return problem if apart and is_clear(scores, lead) else None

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
        return [*super().conventions(), CUT_CONVENTION]

    def remarks(self, key: Key) -> list[Block]:
        return pitfall(key, self.criterion, sorted(key.key("best")))


def _cut_steps(scorer: RowScorer, at: Cuts, place: Place) -> list[Step]:
    key = dict(zip(("left", "right"), at.cuts[at.index], strict=True))
    return scorer.split_steps(
        lambda w: w.apply(DIVIDE, lambda w, at: at.cuts[at.index], at), key, place
    )
