"""A problem's key with its printed working."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from generator.engine.answers import Quantity
from generator.engine.arithmetic import Printed
from generator.engine.key import Key
from generator.engine.precision import WORKING_PLACES, differs
from generator.engine.problem import Problem
from generator.engine.steps import Step, Work
from generator.engine.terms import Term, equation, term
from generator.errors import unknown
from generator.figures.blocks import Block, text_of


class Line(NamedTuple):
    """One step of a worked solution."""

    step: Step
    equation: Term | None  # the working, and for a number its value
    conclusion: str = ""  # an answer that the equation doesn't end in, such as a choice


class Solution(Key):
    def __init__(self, problem: Problem, places: int = WORKING_PLACES) -> None:
        super().__init__(problem.steps(), problem.mistakes(), places)
        self.problem = problem
        for step in problem.asked:
            if step not in self.steps:
                raise unknown(f"step of a {problem.kind} problem", step, self.steps)
        self._workings: dict[str, Term | None] = {}

    def working(
        self, step: str, values: Work, typed: Mapping[str, Term] | None = None
    ) -> tuple[Term | None, object]:
        """A step's formula written out, and the record on which a mistake took effect in it.

        `values` is a pass with the key, a mistake or a student's own numbers, and `typed` holds
        those numbers as the student wrote them.
        """

        def shown(earlier: str) -> Any:
            if not differs(values[earlier], self.values[earlier]):
                return self.shown(earlier)
            if typed and earlier in typed:
                return typed[earlier]
            return self.literal(earlier, values[earlier])

        if values is self.values:
            return self._key_working(step), None
        pen = Printed(values, shown, self.places)
        printed = self.steps[step].formula(pen)
        return printed if isinstance(printed, Term) else None, pen.erred_at

    def _key_working(self, step: str) -> Term | None:
        if step not in self._workings:
            printed = self.steps[step].formula(Printed(self.exact, self.shown, self.places))
            self._workings[step] = printed if isinstance(printed, Term) else None
        return self._workings[step]

    def shown(self, step: str) -> Any:
        """A step's key as it appears in later working."""
        if not isinstance(self.steps[step].answer, Quantity):
            return self.literal(step, self.key(step))
        working = self._key_working(step)  # a weight stays 4/12
        return working if working is not None and working.is_literal else self.quoted(step)

    def is_worked(self, step: str) -> bool:
        """Whether a step takes working, and isn't just read off the data."""
        working = self._key_working(step)
        return working is not None and not working.is_literal

    def premises(self, step: str) -> list[str]:
        """The nearest results and choices that a step rests on: all that isn't in the data."""
        found: dict[str, None] = {}
        for earlier in self.trace.inputs[step]:
            result = self.steps[earlier].answer.decides or self.is_worked(earlier)
            found |= dict.fromkeys([earlier] if result else self.premises(earlier))
        return list(found)

    @cached_property
    def statement(self) -> list[Block]:
        return [*self.problem.preface(), *self.problem.statement()]

    @cached_property
    def printed_numbers(self) -> list[float]:
        """The decimals that the question itself shows."""
        text = " ".join([*map(text_of, self.statement), *self.problem.options])
        return list(map(float, re.findall(r"\d+\.\d+", text)))

    @cached_property
    def lines(self) -> Sequence[Line]:
        """The worked solution. A tally or an unasked weight shows only where it is used."""
        lines, asked = [], self.problem.asked
        for name, step in self.steps.items():
            if step.ask is None and name not in asked:
                continue
            working, worked = self._key_working(name), self.is_worked(name)
            if step.answer.decides:
                lines.append(Line(step, working if worked else None, self.answer(name)))
            elif working is not None and worked:
                lines.append(Line(step, equation(working, *self.sides(name))))
            elif working is not None and working.op == "/" and name in asked:
                lines.append(Line(step, equation(working, term(self.typed(name)))))
            elif step.note or step.ask in ("final", None):
                lines.append(Line(step, equation(*self.sides(name))))
        return lines
