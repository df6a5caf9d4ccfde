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
from generator.engine.answers import Choice, Cut
from generator.engine.arithmetic import Work
from generator.engine.precision import Precision, short_decimal
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Role, Step, Variant
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.kinds.shared.recorded import RecordsProblem, class_count, draw_target
from generator.kinds.shared.remarks import CUT_CONVENTION
from generator.kinds.shared.split_draws import fair_scores
from generator.text.stories import SETTINGS, tell
from generator.text.wording import listed
from generator.trees.records import Column, Records, Rows, numeric_column
from generator.trees.scoring import Place, Scorer
from generator.trees.search import Search, lowest
from generator.trees.splits import choice_steps, ranking

_CUTS = (3, 4, 5)
_RECORDS = ((6, 8), (8, 10), (10, 12))


class Division(Struct, frozen=True):
    """The rows on either side of each cut, and which cut this is."""

    cuts: Sequence[Sequence[Rows]]
    index: int


DIVIDE: Role[Division] = Role("divide")


def _unsorted(w: Work, at: Division) -> Sequence[Rows]:
    left, right = at.cuts[at.index]
    rows = range(len(left) + len(right))
    return rows[: len(left)], rows[len(left) :]


def wrong_side(variant: Variant) -> Mistake:
    return Mistake(
        "wrong-side",
        "Put a record on the wrong side",
        "Sent the records at a threshold, or just above it, to the left.",
        (variant,),
    )


_MISTAKES = (
    Mistake(
        "unsorted-records",
        "Didn't sort the records",
        "Cut the records in the order of the table, without sorting them by the attribute.",
        (
            Variant(
                DIVIDE,
                _unsorted,
                "cut|cut the records in the order of the table",
                "Sort them by the attribute first",
            ),
        ),
    ),
    wrong_side(
        Variant(
            DIVIDE,
            lambda w, at: at.cuts[at.index + 1] if at.cuts[at.index + 1 :] else None,
            "sent|send the records just above the cut to the left",
            "Only values below the threshold go left",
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
        classes, setting = class_count(recipe), rng.choice(SETTINGS)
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
        problem = cls(records=records, criterion=recipe.criterion, log=recipe.log)

        # The cheap tests first: most draws fail them.
        lead, rows = least_lead(precision), records.rows
        tried = list(Search(problem.measure, target, rows).cuts(column))
        if not is_clear([-after for _, after in tried], lead):
            return None
        groups = column.by_cut(rows, column.floats[lowest(tried)[1]])
        split = tuple(sorted(map(target.counts, groups)))
        if classes and not fair_scores(split, recipe.criterion, recipe.log, precision):
            return None
        solution = Solution(problem)
        scores = [solution.floats[f"{n}.{problem.measure.ranks_by}"] for n in problem._cuts]
        winner = min(solution.floats["best"])
        apart = lies_apart(solution, precision, steps=(f"{winner}.after", f"{winner}.gain"))
        return problem if apart and is_clear(scores, lead) else None

    def validate(self) -> None:
        super().validate()
        if self._column.values or not 2 <= len(set(self._column.floats)) - 1 <= len(
            ascii_uppercase
        ):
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
        steps = scorer.node_steps(lambda w: rows, rows)
        for index, (name, cut) in enumerate(cuts.items()):
            steps += _cut_steps(scorer, Division(divisions, index), name, self._column.name, cut)
        ranked = ranking(self.measure, {name: (name, 2) for name in cuts})
        best, score = choice_steps(self.measure, Choice(tuple(cuts)), lambda w: ranked)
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
        measure = self.measure
        return (
            f"Using {measure.title}, find the {measure.rank_noun} for each candidate, and give the "
            "value of the best threshold."
        )

    def conventions(self) -> list[str]:
        return [*super().conventions(), CUT_CONVENTION]

    def remarks(self, solution: Solution) -> list[Block]:
        return self.averaging(solution, sorted(solution.key("best")))


def _cut_steps(
    scorer: Scorer, at: Division, name: str, attribute: str, cut: Fraction
) -> list[Step]:
    section = f"{name}: {attribute} < {short_decimal(cut)}"
    place = Place(prefix=name, name=name, children=("left", "right"), section=section)
    return scorer.split_steps(
        lambda w: w.apply(DIVIDE, lambda w, at: at.cuts[at.index], at), at.cuts[at.index], place
    )
