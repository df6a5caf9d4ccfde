"""A problem's steps, evaluated: the key, each mistake's values, and the printed working."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import Struct

from generator.answers import Members, Quantity
from generator.arithmetic import UNWORKABLE, Traced, Work, Written
from generator.precision import WORKING_PLACES, decimal, same, short_decimal
from generator.problem import Problem
from generator.steps import Mistake, Role, Step, Variant
from generator.terms import Term, equation, fraction, term

# Past this a fraction tells a reader less than its decimal does.
_READABLE_DENOMINATOR = 100_000


class Line(Struct, frozen=True):
    """One step of a worked solution."""

    step: Step
    equation: Term | None  # the working, and for a number its value
    conclusion: str  # an answer that the equation doesn't end in, such as a choice


class Solution:
    """Everything is worked on first use and kept, so hold on to one for as long as it is needed."""

    def __init__(self, problem: Problem, places: int = 4) -> None:
        self.problem = problem
        self.places = places
        self.steps: dict[str, Step] = {step.id: step for step in problem.steps()}
        self.floats = Work(self.steps)
        self._fractions: dict[str, Fraction | None] = {}
        self._shown: dict[str, Any] = {}
        self._workings: dict[str, Term | None] = {}
        self._mistaken: dict[Variant, Work] = {}
        self._untouched: dict[Role[Any], dict[str, Any]] = {}

    @cached_property
    def exact(self) -> Work:
        from generator.exact import Exact

        return Exact(self.steps)

    @cached_property
    def trace(self) -> Traced:
        trace = Traced(self.steps)
        for step in self.steps:
            trace[step]
        self.floats.update(trace)
        return trace

    @cached_property
    def upstream_roles(self) -> dict[str, set[Role[Any]]]:
        """For each step, the roles played in it or in any step that it rests on."""
        roles: dict[str, set[Role[Any]]] = {}
        for step in self.steps:
            inputs = [roles[earlier] for earlier in self.trace.inputs[step]]
            roles[step] = set(self.trace.roles[step]).union(*inputs)
        return roles

    def key(self, step: str) -> Any:
        """The right answer, as a float or a set of names. A near tie is decided exactly."""
        value = self.floats[step]
        return self.exact[step] if isinstance(value, frozenset) and len(value) > 1 else value

    def fraction(self, step: str) -> Fraction | None:
        """A number's exact value, or None if it is irrational."""
        if step not in self._fractions:
            from generator.exact import rational

            self._fractions[step] = rational(self.exact[step])
        return self._fractions[step]

    def decimal(self, step: str) -> str:
        exact = self.fraction(step)
        return decimal(float(self.floats[step]) if exact is None else exact, self.places)

    def answer(self, step: str) -> str:
        """The key for people: "49/300 = 0.1633", "7", "A and B"."""
        answer = self.steps[step].answer
        if isinstance(answer, Quantity):
            return str(equation(*self._sides(step)))
        return answer.show(self.key(step))

    def typed(self, step: str, value: Any = None) -> str:
        """The key, or another value of the step, as a student would type it."""
        answer = self.steps[step].answer
        if isinstance(answer, Quantity):
            return self.decimal(step) if value is None else decimal(float(value), self.places)
        return answer.show(self.key(step) if value is None else value)

    def mistaken(self, variant: Variant) -> Work:
        """The steps with one mistake made throughout."""
        if variant not in self._mistaken:
            role = variant.role
            if role not in self._untouched:
                self._untouched[role] = {
                    step: self.floats[step]
                    for step, roles in self.upstream_roles.items()
                    if role not in roles
                }
            self._mistaken[variant] = Work(self.steps, variant, self._untouched[role])
        return self._mistaken[variant]

    def traps(self, step: str) -> Iterator[tuple[Mistake, Variant, Any]]:
        """Each mistake that reaches a step, with the value that it gives there."""
        roles = self.upstream_roles[step]
        for mistake in self.problem.mistakes():
            for variant in mistake.variants:
                if variant.role in roles:
                    work = self.mistaken(variant)
                    try:
                        value = work[step]
                    except UNWORKABLE:
                        continue
                    if work.erred_at is not None:
                        yield mistake, variant, value

    def working(
        self, step: str, values: Work | None = None, typed: Mapping[str, Term] | None = None
    ) -> tuple[Term | None, object]:
        """A step's formula written out, and the record on which a mistake took effect in it.

        By default it is the key's. `values` is another pass, with a mistake or a student's own
        numbers, and `typed` holds those numbers as the student wrote them.
        """

        def shown(earlier: str) -> Any:
            if values is None or not differs(values[earlier], self.floats[earlier]):
                return self.shown(earlier)
            if typed and earlier in typed:
                return typed[earlier]
            return self._literal(earlier, values[earlier])

        pen = Written(self.floats if values is None else values, shown, self.places)
        written = self.steps[step].formula(pen)
        return written if isinstance(written, Term) else None, pen.erred_at

    def shown(self, step: str) -> Any:
        """A step's key as it appears in later working."""
        if step not in self._shown:
            self._shown[step] = self._show(step)
        return self._shown[step]

    @cached_property
    def lines(self) -> Sequence[Line]:
        """The worked solution. A tally or an unasked weight shows only where it is used."""
        lines = []
        for name, step in self.steps.items():
            asked = name in self.problem.asked
            if step.ask is None and not asked:
                continue
            working = self._key_working(name)
            if step.answer.decides:
                reason = None if working is None or working.is_literal else working
                lines.append(Line(step, reason, self.answer(name)))
            elif working is not None and not working.is_literal:
                lines.append(Line(step, equation(working, *self._sides(name)), ""))
            elif (asked and working is not None) or step.note or step.ask in ("final", None):
                lines.append(Line(step, equation(*self._sides(name, working)), ""))
        return lines

    def is_worked(self, step: str) -> bool:
        """Whether a step takes working, and isn't just read off the data."""
        working = self._key_working(step)
        return working is not None and not working.is_literal

    def _key_working(self, step: str) -> Term | None:
        if step not in self._workings:
            self._workings[step] = self.working(step)[0]
        return self._workings[step]

    def _show(self, step: str) -> Any:
        if not isinstance(self.steps[step].answer, Quantity):
            return self._literal(step, self.key(step))
        working = self._key_working(step)
        if working is not None and working.is_literal:
            return working  # a weight stays 4/12
        neat = self._neat(step)
        return self._literal(step, self.floats[step]) if neat is None else neat

    def _neat(self, step: str) -> Term | None:
        exact, answer = self.fraction(step), self.steps[step].answer
        if exact is None or exact.denominator > _READABLE_DENOMINATOR:
            return None
        if isinstance(answer, Quantity) and not answer.as_fraction:
            return None if 10**self.places % exact.denominator else term(short_decimal(exact))
        return fraction(exact.numerator, exact.denominator)

    def _sides(self, step: str, written: Term | None = None) -> list[Term]:
        """A value as a fraction, where that helps, and as a decimal."""
        neat = written if written is not None and written.op == "/" else self._neat(step)
        if neat is None:
            return [term(self.decimal(step))]
        return [neat] if neat.op == "number" else [neat, term(self.decimal(step))]

    def _literal(self, step: str, value: Any) -> Any:
        answer = self.steps[step].answer
        if isinstance(answer, Quantity):
            spell = decimal if answer.as_fraction else short_decimal
            return term(spell(float(value), max(self.places, WORKING_PLACES)))
        if isinstance(answer, Members):
            return value
        return int(value) if value == int(value) else value


def differs(a: Any, b: Any) -> bool:
    return bool(a != b) if isinstance(a, frozenset) else not same(a, b)
