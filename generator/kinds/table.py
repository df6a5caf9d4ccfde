"""`table`: tally a table of records, and choose the best attribute."""

from collections.abc import Sequence
from random import Random
from string import ascii_uppercase
from typing import ClassVar, Self

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Step, Variant
from generator.errors import InputError
from generator.figures.blocks import Block, Gallery
from generator.kinds.shared.columns import Trial, try_column
from generator.kinds.shared.counts import partition
from generator.kinds.shared.recorded import RecordsProblem, class_count, draw_target
from generator.kinds.shared.remarks import CUT_CONVENTION
from generator.kinds.shared.split_draws import fair_scores
from generator.text.stories import SETTINGS, Attribute, tell
from generator.text.wording import listed
from generator.trees.criteria import criterion_named
from generator.trees.mistakes import over_known_total
from generator.trees.records import Column, Records
from generator.trees.scoring import Place
from generator.trees.search import Search, lowest
from generator.trees.splits import choice_steps, ranking

_RECORDS = ((8, 10), (10, 14), (14, 16))
_VALUES = ((2, 2), (3, 2, 2), (3, 3, 2))
_TRIES_PER_COLUMN = 25
_DAMP_FIRST = 0.6


class TableProblem(RecordsProblem, frozen=True, kw_only=True, tag="table"):
    form: str | None = None

    topic: ClassVar[str] = "The best attribute of a table"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children", "candidates")
    forms: ClassVar[tuple[str, ...]] = ("binary",)
    card_steps: ClassVar[tuple[str, ...]] = ("A.child1",)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        values = (*_VALUES[recipe.difficulty], 2, 2)[
            : recipe.candidates or len(_VALUES[recipe.difficulty])
        ]
        values = (recipe.children,) * len(values) if recipe.children else values
        values = (max(3, values[0]), *values[1:]) if recipe.form == "binary" else values
        least, most = _RECORDS[recipe.difficulty]
        classes, setting = class_count(recipe), rng.choice(SETTINGS)
        size = max(rng.randint(least, most), 2 * max(*values, classes) + 2) - (0 if classes else 2)
        story = tell(rng, classes, values, setting)
        target = draw_target(rng, max(8, size), story, setting, recipe, precision)
        if target is None:
            return None
        columns = []
        for attribute in story.attributes:
            tries = (
                _column(rng, attribute, target, recipe, precision) for _ in range(_TRIES_PER_COLUMN)
            )
            if (column := next(filter(None, tries), None)) is None:
                return None
            columns.append(column)
        records = Records(tuple(columns), target, story.opening, story.unit)
        problem = cls(records=records, criterion=recipe.criterion, log=recipe.log, form=recipe.form)
        solution = Solution(problem)
        scores = [solution.floats[f"{name}.{problem.measure.ranks_by}"] for name in problem._names]
        # More values mean more gain, which would make the first attribute a good guess.
        if max(scores) == scores[0] and values[0] > values[-1] and rng.random() < _DAMP_FIRST:
            return None
        # Class counts were judged a column at a time.
        fair = is_clear(scores, least_lead(precision)) and (
            classes or lies_apart(solution, precision)
        )
        return problem if fair else None

    def validate(self) -> None:
        super().validate()
        columns = self.records.attributes
        if len(columns) > len(ascii_uppercase) or any(len(set(c.cells)) < 2 for c in columns):
            raise InputError("Each of at most 26 attributes must take two values or more.")

    @property
    def _names(self) -> str:
        return ascii_uppercase[: len(self.records.attributes)]

    def _trials(self) -> dict[str, Trial]:
        scorer, rows = self.scorer, self.records.rows
        return {
            name: try_column(
                scorer,
                column,
                rows,
                Place(prefix=name, name=name, children=(), section=f"{name}: {column.name}"),
                binary=self.form == "binary",
                tallied=True,
            )
            for name, column in zip(self._names, self.records.attributes, strict=True)
        }

    def sound_variants(self) -> Sequence[Variant]:
        return (over_known_total(self.records.size),)

    def steps(self) -> list[Step]:
        rows, trials = self.records.rows, self._trials()
        ranked = ranking(self.measure, {n: (n, len(trial.groups)) for n, trial in trials.items()})
        among = Choice(tuple(trials), tuple((t.column.name, n) for n, t in trials.items()))
        return [
            *self.scorer.node_steps(lambda w: rows, rows),
            *(step for trial in trials.values() for step in trial.steps),
            *choice_steps(self.measure, among, lambda w: ranked),
        ]

    def statement(self) -> list[Block]:
        columns = zip(self._names, self.records.attributes, strict=True)
        candidates = listed(
            f"{name}: {column.name}" + (f" ({', '.join(column.values)})" if column.values else "")
            for name, column in columns
        )
        order = "Children are numbered in the order listed."
        if self.form == "binary":
            order = "Child 1 is the side that has the value listed first."
        return [*self.introduction(), f"The candidates are {candidates}. {order}"]

    def task(self) -> str:
        measure = self.measure
        find = "find" if measure.numeric else "tally the records, find"
        return (
            f"Using {measure.title}, {find} the {measure.rank_noun} for each attribute, and say "
            "which one the tree should split on."
        )

    def conventions(self) -> list[str]:
        return [*super().conventions(), *division_conventions(self.records, self.form == "binary")]

    def remarks(self, solution: Solution) -> list[Block]:
        searched = self.form == "binary" or not all(c.values for c in self.records.attributes)
        tables = [
            table
            for trial in (self._trials().values() if searched else ())
            for table in trial.comparison(self.measure.noun, solution.places)
        ]
        return [*[Gallery(tuple(tables))] * bool(tables), *self.averaging(solution, self._names)]


def division_conventions(records: Records, binary: bool) -> list[str]:
    rules = []
    if any(column.values for column in records.attributes):
        rules.append(
            "An attribute's values are put in two groups, in the way that leaves the least "
            "impurity (CART)."
            if binary
            else "An attribute makes one child for each of its values (ID3)."
        )
    if not all(column.values for column in records.attributes):
        rules += [
            "A numeric attribute is cut at the midpoint that leaves the least impurity; of equals, "
            "the lowest.",
            CUT_CONVENTION,
        ]
    return rules


def _column(
    rng: Random, attribute: Attribute, target: Column, recipe: Recipe, precision: Precision
) -> Column | None:
    """A random column, if it makes a fair split."""
    rows = range(len(target.cells))
    sizes = partition(rng, len(rows), len(attribute.values), least=2)
    cells = [value for value, n in zip(attribute.values, sizes, strict=True) for _ in range(n)]
    column = Column(attribute.name, tuple(rng.sample(cells, len(cells))), attribute.values)
    groups = column.by_value(rows)
    if recipe.form == "binary" and len(groups) > 2:
        measure = criterion_named(recipe.criterion, recipe.log)
        sides = list(Search(measure, target, rows).sides(column))
        if not is_clear([-after for _, after in sides], least_lead(precision)):
            return None
        groups = column.by_side(rows, lowest(sides))
    if not target.values:
        return column if len(set(map(len, groups))) > 1 else None
    split = tuple(sorted(map(target.counts, groups)))
    return column if fair_scores(split, recipe.criterion, recipe.log, precision) else None
