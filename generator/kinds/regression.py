"""`regression`: leaf means, RSS, and the best of a few proposed cuts."""

from collections.abc import Hashable, Mapping
from random import Random
from string import ascii_uppercase
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, convert, field

from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Step
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.kinds.shared.columns import CUT_CONVENTION, among_cuts
from generator.kinds.shared.decimals import Signed, exact, printed
from generator.kinds.shared.recorded import RecordsProblem, draw_levels
from generator.kinds.shared.scored import pitfall
from generator.text.wording import listed
from generator.trees.criterion import Place
from generator.trees.records import Records, numeric_column

_RECORDS = (5, 6, 8)
_CUTS = (2, 2, 3)
_TRIES_FOR_ROUND_MEANS = 200


class RegressionProblem(RecordsProblem, frozen=True, kw_only=True, tag="regression"):
    cuts: tuple[float, ...]
    criterion_id: str = field(default="rss", name="criterion")

    shaped_by_splits: ClassVar[bool] = True
    topic: ClassVar[str] = "A regression split"
    sizes: ClassVar[tuple[str, ...]] = ("candidates", "rows")
    outcomes: ClassVar[tuple[str, ...]] = ("numbers",)
    usual_criterion: ClassVar[str] = "rss"
    card_steps: ClassVar[tuple[str, ...]] = ("A.child1",)
    given_keys: ClassVar[tuple[str, ...]] = ("x", "y", "cuts")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        few = Annotated[list[Signed], Meta(min_length=2, max_length=30)]
        x, y, cuts = (convert(keys.get(name, ()), few) for name in cls.given_keys)
        records = Records((numeric_column("x", map(exact, x)),), numeric_column("y", map(exact, y)))
        return cls(records=records, cuts=tuple(cuts))

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        wanted = recipe.candidates or _CUTS[recipe.difficulty]
        size = max(recipe.rows or _RECORDS[recipe.difficulty], wanted + 3)
        lefts = sorted(rng.sample(range(2, size - 1), wanted))
        parts = [part for n in (*lefts, size) for part in (slice(n), slice(n, size))][:-1]
        for _ in range(_TRIES_FOR_ROUND_MEANS):
            slope = rng.choice((-1, 1))
            ys = [rng.randint(1, 9) + (i if slope > 0 else size - i) for i in range(size)]
            if all(100 * sum(ys[part]) % len(ys[part]) == 0 for part in parts):
                break
        else:
            return None
        setting = recipe.setting(rng)
        story = setting.tell(rng, 0)
        xs = sorted(draw_levels(rng, setting, size))
        records = Records(
            (numeric_column(setting.measurement[0], xs),),
            numeric_column(setting.outcome(0), ys),
            story.opening,
            story.unit,
        )
        cuts = tuple((xs[n - 1] + xs[n]) / 2 for n in lefts)
        problem = cls(records=records, cuts=cuts, criterion_id=recipe.criterion)
        solution = Solution(problem)
        gains = [solution.values[f"{name}.gain"] for name in problem._names]
        if not is_clear(gains, 10 * least_lead(precision)):
            return None
        # Two records have their mean for a median, so that slip can't always show.
        return problem if lies_apart(solution, precision, waived=("median-for-mean",)) else None

    def validate(self) -> None:
        super().validate()
        column = self.records.attributes[0]
        if column.values or not 1 < len(self.cuts) <= len(ascii_uppercase):
            raise InputError("A regression problem needs a numeric attribute and 2 to 26 cuts.")
        if not all(all(column.by_cut(self.records.rows, cut)) for cut in self.cuts):
            raise InputError("A cut leaves one side empty.")

    def twin(self) -> Hashable:
        column, rows = self.records.attributes[0], self.records.rows
        return self.records.target.cells, tuple(len(column.by_cut(rows, c)[0]) for c in self.cuts)

    @property
    def _names(self) -> str:
        return ascii_uppercase[: len(self.cuts)]

    def _rule(self, cut: float) -> str:
        return f"{self.records.attributes[0].name} < {printed(cut)}"

    def steps(self) -> list[Step]:
        scorer, rows = self.scorer, self.records.rows
        steps, places = scorer.node_steps(lambda w: rows, rows), {}
        for name, cut in zip(self._names, self.cuts, strict=True):
            section = f"Split {name}: {self._rule(cut)}"
            place = Place(prefix=f"{name}.", name=name, section=section, row=name, detail="key")
            sides = self.records.attributes[0].by_cut(rows, cut)
            steps += scorer.fixed_steps(sides, ("left", "right"), place)
            places[name] = place, 2
        ranked = scorer.ranking(places)
        among = among_cuts(self.records.attributes[0], dict(zip(places, self.cuts, strict=True)))
        return steps + scorer.choice_steps(among, lambda w: ranked)

    def statement(self) -> list[Block]:
        rules = listed(f"{n}: {self._rule(c)}" for n, c in zip(self._names, self.cuts, strict=True))
        return [*self.introduction(), f"The proposed splits are {rules}. Child 1 is the left one."]

    def task(self) -> str:
        return "Find the fall in RSS from each split, and say which split the tree should make."

    def conventions(self) -> list[str]:
        return [*super().conventions(), CUT_CONVENTION]

    def remarks(self, key: Key) -> list[Block]:
        return pitfall(key, self.criterion, self._names)
