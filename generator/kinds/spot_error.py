"""`spot-error`: find the first faulty line in someone's working, and correct it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, ClassVar, Self

from msgspec import structs

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import APART, least_lead
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Quantity
from generator.engine.arithmetic import Printed
from generator.engine.key import Key
from generator.engine.precision import WORKING_PLACES, Precision, decimal
from generator.engine.steps import UNWORKABLE, Ask, Mistake, Role, Step, Variant, Work, one_way
from generator.engine.terms import Term, term
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.split import SplitProblem
from generator.text.wording import lowered
from generator.trees.splits import candidate

BLAME: Role[tuple[int, int]] = Role("blame")  # the faulty line and the last
# Format 1 stored a variant's place among those of its mistake, which stood in this order.
_FORMAT_1_ORDER = (
    *("", "children", "weights", "parent-size", "class-totals"),
    *("gini", "entropy-2", "entropy-e", "error", "2", "e", "10"),
)

_BLAMED_THE_RESULT = one_way(
    "blamed-the-result",
    "Blamed the last line",
    "Picked the last line, which is worked soundly from an earlier error.",
    BLAME,
    lambda w, at: frozenset({str(at[1])}) if at[0] != at[1] else None,
    "You picked the last line, which is worked soundly from the lines above it",
    "Did you pick the last line, which is worked soundly from the lines above it",
    "Look for the first line that goes wrong",
)


class SpotErrorProblem(SplitProblem, frozen=True, kw_only=True, tag="spot-error"):
    fault: str = "A.after"  # the step that is worked wrongly
    planted: tuple[str, str | int] = ("unweighted-average", "children")  # mistake and variant

    topic: ClassVar[str] = "Spot the error"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (_BLAMED_THE_RESULT,)
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {}
    forms: ClassVar[tuple[str, ...]] = ()
    given_keys: ClassVar[tuple[str, ...]] = ("splits", "fault", "mistake")
    shaped_by_splits: ClassVar[bool] = False
    twists: ClassVar[tuple[str, ...]] = ()
    card_steps: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def fitting_presentations(cls, recipe: Recipe) -> tuple[str, ...]:
        return ("table",)

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        """The `mistake` is planted in the step that is the `fault`, in the first way that shows."""
        keys = dict(keys)
        splits, name = keys.pop("splits", ()), keys.pop("mistake", "unweighted-average")
        problem = super().given(keys | {"candidates": splits})
        SplitProblem.validate(problem)
        ways = [
            v.id for each in problem.criterion.mistakes if each.id == name for v in each.variants
        ]
        right = [text for *_, text in structs.replace(problem, fault="")._printed()]
        for way in ways:
            planted = structs.replace(problem, planted=(name, way))
            with suppress(*UNWORKABLE):
                if [text for *_, text in planted._printed()] != right:
                    return planted
        raise InputError(f"The mistake {name} changes nothing in the step {problem.fault}.")

    @classmethod
    def draw(
        cls, rng: Random, recipe: Recipe, precision: Precision, *, evenly: bool = False
    ) -> Self | None:
        drawn = super().draw(rng, recipe, precision, evenly=evenly)
        if drawn is None:
            return None
        solution = Key(SplitProblem.steps(drawn))
        # The line is picked first, so that no line is the likely answer.
        lines = [step.id for step in drawn._lines()]
        fault = rng.choice(lines)
        inside = [step for step in solution.trace.inputs[fault] if step not in lines]
        own = {role for step in (fault, *inside) for role in solution.trace.roles[step]}
        # The mistake is made in that line alone; those above it are right.
        right = {step: solution.values[step] for step in lines[: lines.index(fault)]}
        plants, gap = [], least_lead(precision) + APART
        for mistake in drawn.criterion.mistakes:
            for variant in mistake.variants:
                if variant.rare or variant.role not in own:
                    continue
                with suppress(ZeroDivisionError):
                    if abs(solution.work(variant, right)[fault] - solution.values[fault]) > gap:
                        plants += [(mistake.id, variant.id)] * (3 if mistake.headline else 1)
        if not plants:
            return None
        # No line above the fault may look wrong for a last digit that rounding moved.
        problem = structs.replace(drawn, fault=fault, planted=rng.choice(plants))
        above = islice(problem._printed(), lines.index(fault))
        sound = (text == decimal(solution.values[s.id], WORKING_PLACES) for s, _, text in above)
        return problem if all(sound) else None

    def validate(self) -> None:
        super().validate()
        if self.fault not in [step.id for step in self._lines()] or self._variant is None:
            raise InputError("The planted error is not one that this working can have.")

    def _lines(self) -> list[Step]:
        weights = candidate("A").each("weight", len(self.candidates[0]))
        return [step for step in super().steps() if step.id not in weights]

    @property
    def _mistake(self) -> Mistake:
        return next(each for each in self.criterion.mistakes if each.id == self.planted[0])

    @property
    def _variant(self) -> Variant | None:
        name, stored = self.planted
        found = {v.id: v for m in self.criterion.mistakes if m.id == name for v in m.variants}
        by_place = dict(enumerate(found[id] for id in _FORMAT_1_ORDER if id in found))
        return by_place.get(stored) if isinstance(stored, int) else found.get(stored)

    def asking(self, ask: Ask) -> Self:
        return structs.replace(self, asked=("line", "corrected"))

    def sole_step(self) -> str:
        return "corrected"

    def steps(self) -> list[Step]:
        worked = self._lines()
        lines = [step.id for step in worked]
        numbers = tuple(str(n + 1) for n in range(len(lines)))
        labels = tuple(zip([step.label for step in worked], numbers, strict=True))
        at = lines.index(self.fault) + 1, len(lines)
        steps = super().steps()
        most = max(s.answer.high for s in steps if s.id in lines and isinstance(s.answer, Quantity))
        return [
            *steps,
            Step(
                "line",
                "First faulty line",
                Choice(numbers, labels),
                lambda w: w.apply(BLAME, lambda w, at: frozenset({str(at[0])}), at),
                "final",
                "The error",
                lowered(self._mistake.title),
                group="error",
            ),
            Step(
                "corrected",
                "Right value for the first faulty line",
                Quantity(0, most),
                lambda w: w[self.fault],
                "final",
                "The error",
                group="error",
            ),
        ]

    def _printed(self) -> Iterator[tuple[Step, Work, str]]:
        """Each line, worked from the rounded values printed above it."""
        steps = {step.id: step for step in super().steps()}
        variant, printed = self._variant, dict[str, float]()
        for step in self._lines():
            work = Work(steps, variant if step.id == self.fault else None, printed)
            text = decimal(float(work[step.id]), WORKING_PLACES)
            yield step, work, text
            printed[step.id] = float(text)

    def statement(self) -> list[Block]:
        rows, lines = [], [step.id for step in self._lines()]
        for number, (step, work, value) in enumerate(self._printed(), 1):
            working = _working(work, step, lines)
            rows.append(
                (f"{number}.", step.label, value if working.is_literal else f"{working} = {value}")
            )
        header = ("Line", "Step", "Working")
        working_table = Table(header, tuple(rows), "A colleague's working", flush=True)
        return [*super().statement(), working_table]

    def task(self) -> str:
        return (
            f"The working should use {self.criterion.title}. Find the first line that is wrong, "
            "and give the right value for that line."
        )

    def recap(self) -> list[Block]:
        return [*super().recap(), self.statement()[-1]]

    def remarks(self, key: Key) -> list[Block]:
        return [f"The colleague {lowered(self._mistake.summary)}"]


def _working(work: Work, step: Step, lines: Sequence[str]) -> Term:
    """All in decimals, since a lone fraction would mark a line as right."""

    def shown(earlier: str) -> Term:
        if earlier not in lines:
            return _working(work, work.steps[earlier], lines)
        return term(decimal(float(work[earlier]), WORKING_PLACES))

    working: Term = step.formula(Printed(work, shown, WORKING_PLACES))
    return working
