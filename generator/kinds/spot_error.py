"""`spot-error`: find the first faulty line in someone's working, and correct it."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import ClassVar, Self

from msgspec import structs

from generator.dealing.fairness import APART, least_lead
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Quantity
from generator.engine.arithmetic import Work, Written
from generator.engine.precision import WORKING_PLACES, Precision, decimal
from generator.engine.solution import Solution
from generator.engine.steps import Ask, Mistake, Role, Step, Variant
from generator.engine.terms import Term, term
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.split import SplitProblem
from generator.text.wording import lowered

BLAME: Role[tuple[int, int]] = Role("blame")  # the faulty line and the last

_BLAMED_THE_RESULT = Mistake(
    "blamed-the-result",
    "Blamed the last line",
    "Picked the last line, which is worked soundly from an earlier error.",
    (
        Variant(
            BLAME,
            lambda w, at: frozenset({str(at[1])}) if at[0] != at[1] else None,
            "picked|pick the last line, which is worked soundly from the lines above it",
            "Look for the first line that goes wrong",
        ),
    ),
)


class SpotErrorProblem(SplitProblem, frozen=True, kw_only=True, tag="spot-error"):
    fault: str = "A.after"  # the step that is worked wrongly
    planted: tuple[str, int] = ("unweighted-average", 0)  # the mistake, and which variant

    topic: ClassVar[str] = "Spot the error"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (_BLAMED_THE_RESULT,)
    forms: ClassVar[tuple[str, ...]] = ()
    twists: ClassVar[tuple[str, ...]] = ()
    card_steps: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def draw(
        cls, rng: Random, recipe: Recipe, precision: Precision, *, evenly: bool = False
    ) -> Self | None:
        drawn = super().draw(rng, recipe, precision, evenly=evenly)
        if drawn is None:
            return None
        solution = Solution(drawn)
        # The line is picked first, so that no line is the likely answer.
        lines = [step.id for step in drawn._lines()]
        fault = rng.choice(lines)
        own = set(solution.trace.roles[fault])
        own |= {
            r
            for s in solution.trace.inputs[fault]
            if s not in lines
            for r in solution.trace.roles[s]
        }
        options = []
        for mistake in drawn.measure.mistakes:
            for index, variant in enumerate(mistake.variants):
                planted = structs.replace(drawn, fault=fault, planted=(mistake.id, index))
                if variant.role in own and planted._shows(solution, least_lead(precision) + APART):
                    options += [planted] * (3 if mistake.headline else 1)
        if not options:
            return None
        # No line above the fault may look wrong for a last digit that rounding moved.
        problem = structs.replace(rng.choice(options), layout="table")
        above = islice(problem._printed(), lines.index(fault))
        return (
            problem
            if all(
                text == decimal(solution.floats[step.id], WORKING_PLACES) for step, _, text in above
            )
            else None
        )

    def _shows(self, solution: Solution, gap: float) -> bool:
        try:
            return bool(abs(self._faulty()[self.fault] - solution.floats[self.fault]) > gap)
        except ZeroDivisionError:
            return False

    def validate(self) -> None:
        super().validate()
        variants = {mistake.id: mistake.variants for mistake in self.measure.mistakes}
        name, index = self.planted
        if self.fault not in [s.id for s in self._lines()] or not 0 <= index < len(
            variants.get(name, ())
        ):
            raise InputError("The planted error is not one that this working can have.")

    def _lines(self) -> list[Step]:
        return [step for step in super().steps() if ".weight" not in step.id]

    @property
    def _mistake(self) -> Mistake:
        return next(each for each in self.measure.mistakes if each.id == self.planted[0])

    def _faulty(self) -> Work:
        """The working with the mistake made in one line; the lines above it are right."""
        steps = {step.id: step for step in super().steps()}
        right, lines = Work(steps), [step.id for step in self._lines()]
        above = {step: right[step] for step in lines[: lines.index(self.fault)]}
        return Work(steps, self._mistake.variants[self.planted[1]], above)

    def asking(self, ask: Ask) -> Self:
        return structs.replace(self, asked=("line", "corrected"))

    def last_number(self) -> str:
        return "corrected"

    def steps(self) -> list[Step]:
        lines = [step.id for step in self._lines()]
        numbers = tuple(str(n + 1) for n in range(len(lines)))
        at = lines.index(self.fault) + 1, len(lines)
        steps = super().steps()
        most = max(step.answer.high for step in steps if isinstance(step.answer, Quantity))
        return [
            *steps,
            Step(
                "line",
                "First faulty line",
                Choice(numbers),
                lambda w: w.apply(BLAME, lambda w, at: frozenset({str(at[0])}), at),
                "final",
                "The error",
                lowered(self._mistake.title),
            ),
            Step(
                "corrected",
                "Right value for the first faulty line",
                Quantity(0, most),
                lambda w: w[self.fault],
                "final",
                "The error",
            ),
        ]

    def _printed(self) -> Iterator[tuple[Step, Work, str]]:
        """Each line, worked from the rounded values printed above it."""
        steps = {step.id: step for step in super().steps()}
        variant, printed = self._mistake.variants[self.planted[1]], dict[str, float]()
        for step in self._lines():
            work = Work(steps, variant if step.id == self.fault else None, printed)
            text = decimal(float(work[step.id]), WORKING_PLACES)
            yield step, work, text
            printed[step.id] = float(text)

    def statement(self) -> list[Block]:
        rows = []
        for number, (step, work, value) in enumerate(self._printed(), 1):
            working = _written(work, step)
            rows.append(
                (f"{number}.", step.label, value if working.is_literal else f"{working} = {value}")
            )
        header = ("Line", "Step", "Working")
        working_table = Table(header, tuple(rows), "A colleague's working", flush=True)
        return [*super().statement(), working_table]

    def task(self) -> str:
        return (
            f"The working should use {self.measure.title}. Find the first line that is wrong, and "
            "give the right value for that line."
        )

    def recap(self) -> list[Block]:
        return [*super().recap(), self.statement()[-1]]

    def remarks(self, solution: Solution) -> list[Block]:
        return [f"The colleague {lowered(self._mistake.summary)}"]


def _written(work: Work, step: Step) -> Term:
    """All in decimals, since a lone fraction would mark a line as right."""

    def shown(earlier: str) -> Term:
        if ".weight" in earlier:
            return _written(work, work.steps[earlier])
        return term(decimal(float(work[earlier]), WORKING_PLACES))

    written: Term = step.formula(Written(work, shown, WORKING_PLACES))
    return written
