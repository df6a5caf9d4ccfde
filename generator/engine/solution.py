"""A problem's steps, evaluated: the key, each mistake's values, and the printed working."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from generator.engine.answers import Members, Quantity
from generator.engine.arithmetic import UNWORKABLE, Noting, Rounding, Traced, Work, Written
from generator.engine.precision import WORKING_PLACES, decimal, is_fraction, same, short_decimal
from generator.engine.problem import Problem
from generator.engine.steps import Mistake, Role, Step, Variant
from generator.engine.terms import Term, equation, fraction, term
from generator.errors import unknown

# Past this a fraction tells a reader less than its decimal does.
_READABLE_DENOMINATOR = 100_000

Trap = tuple[Mistake, Variant, Any]


class Line(Struct, frozen=True, gc=False):
    """One step of a worked solution."""

    step: Step
    equation: Term | None  # the working, and for a number its value
    conclusion: str  # an answer that the equation doesn't end in, such as a choice


class _Known(Struct, gc=False):
    """What has been worked out about one step so far."""

    fraction: Fraction | UnsetType | None = UNSET
    working: Term | UnsetType | None = UNSET
    sides: Sequence[Term] = ()  # its value as a fraction, where that helps, and as a decimal
    answer: str = ""
    equation: Term | None = None
    traps: list[Trap] | None = None


@lru_cache(maxsize=16_000)
def _shared(identity: Hashable, places: int) -> _Known:
    """The pool of hand-sized splits is small, so a class's problems repeat one another's steps."""
    return _Known()


class Solution:
    """Everything is worked on first use and kept, so hold on to one for as long as it is needed."""

    def __init__(self, problem: Problem, places: int = WORKING_PLACES) -> None:
        self.problem = problem
        self.places = places
        self.steps: dict[str, Step] = {step.id: step for step in problem.steps()}
        for step in problem.asked:
            if step not in self.steps:
                raise unknown(f"step of a {problem.kind} problem", step, self.steps)
        self.floats = Work(self.steps)
        self._known = {
            name: _Known() if step.identity is None else _shared(step.identity, places)
            for name, step in self.steps.items()
        }
        self._mistaken: dict[Variant, Work] = {}
        self._untouched: dict[Role[Any], dict[str, Any]] = {}

    @cached_property
    def exact(self) -> Work:
        from generator.engine.exact import Exact

        return Exact(self.steps, logarithms=not self.problem.measure.rational)

    @cached_property
    def by_hand(self) -> list[Work]:
        """The key as it comes out for someone who rounds to the working places as they go."""
        return [
            hand(self.steps).to(max(self.places, WORKING_PLACES)) for hand in (Rounding, Noting)
        ]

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
        trace = self.trace
        roles: dict[str, set[Role[Any]]] = {}
        for step in self.steps:
            roles[step] = set(trace.roles[step]).union(*map(roles.__getitem__, trace.inputs[step]))
        return roles

    def key(self, step: str) -> Any:
        """The right answer, as a float or a set of names. A near tie is decided exactly."""
        value = self.floats[step]
        return self.exact[step] if isinstance(value, frozenset) and len(value) > 1 else value

    def fraction(self, step: str) -> Fraction | None:
        """A number's exact value, or None if it is irrational."""
        known = self._known[step]
        if known.fraction is UNSET:
            known.fraction = None
            # Sums of logarithms are slow in sympy, so it is asked only if one looks rational.
            if self.problem.measure.rational or is_fraction(
                self.floats[step], _READABLE_DENOMINATOR
            ):
                from generator.engine.exact import rational

                known.fraction = rational(self.exact[step])
        return known.fraction

    def decimal(self, step: str) -> str:
        exact = self.fraction(step)
        return decimal(float(self.floats[step]) if exact is None else exact, self.places)

    def answer(self, step: str) -> str:
        """The key for people: "49/300 = 0.1633", "7", "A and B"."""
        known, answer = self._known[step], self.steps[step].answer
        if not known.answer:
            numeric = isinstance(answer, Quantity)
            known.answer = str(equation(*self._sides(step))) if numeric else self.typed(step)
        return known.answer

    def typed(self, step: str, value: Any = None) -> str:
        """The key, or another value of the step, as a student would type it."""
        answer = self.steps[step].answer
        if isinstance(answer, Quantity):
            return self.decimal(step) if value is None else decimal(float(value), self.places)
        return answer.show(self.key(step) if value is None else value)

    def mistaken(self, variant: Variant) -> Work:
        """The steps with one mistake made throughout."""
        if variant not in self._mistaken:
            self._mistaken[variant] = Work(self.steps, variant, self._untouched.get(variant.role))
        return self._mistaken[variant]

    def traps(self, step: str) -> Iterable[Trap]:
        """Each mistake that reaches a step, with the value that it gives there."""
        if not self.steps[step].isolated:
            return self._traps(step)
        known = self._known[step]
        if known.traps is None:
            known.traps = list(self._traps(step))
        return known.traps

    def _traps(self, step: str) -> Iterator[Trap]:
        upstream = self.upstream_roles
        for role in upstream[step] - self._untouched.keys():
            self._untouched[role] = {
                name: self.floats[name] for name, roles in upstream.items() if role not in roles
            }
        for mistake in self.problem.mistakes():
            for variant in mistake.variants:
                if variant.role in upstream[step]:
                    work = self.mistaken(variant)
                    try:
                        value = work[step]
                    except UNWORKABLE:
                        continue
                    if work.erred_at is not None:
                        yield mistake, variant, value

    def working(
        self, step: str, values: Work, typed: Mapping[str, Term] | None = None
    ) -> tuple[Term | None, object]:
        """A step's formula written out, and the record on which a mistake took effect in it.

        `values` is a pass with the key, a mistake or a student's own numbers, and `typed` holds
        those numbers as the student wrote them.
        """

        def shown(earlier: str) -> Any:
            if values is self.floats or not differs(values[earlier], self.floats[earlier]):
                return self.shown(earlier)
            if typed and earlier in typed:
                return typed[earlier]
            return self._literal(earlier, values[earlier])

        pen = Written(values, shown, self.places)
        written = self.steps[step].formula(pen)
        return written if isinstance(written, Term) else None, pen.erred_at

    def shown(self, step: str) -> Any:
        """A step's key as it appears in later working."""
        if not isinstance(self.steps[step].answer, Quantity):
            return self._literal(step, self.key(step))
        working = self._key_working(step)
        if working is not None and working.is_literal:
            return working  # a weight stays 4/12
        first = self._sides(step)[0]
        rough = self.places < WORKING_PLACES and "." in first.text
        return self._literal(step, self.floats[step]) if rough else first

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
    def lines(self) -> Sequence[Line]:
        """The worked solution. A tally or an unasked weight shows only where it is used."""
        lines, asked = [], self.problem.asked
        for name, step in self.steps.items():
            if step.ask is None and name not in asked:
                continue
            known = self._known[name]
            if known.equation is not None:
                lines.append(Line(step, known.equation, ""))
                continue
            working, worked = self._key_working(name), self.is_worked(name)
            if step.answer.decides:
                lines.append(Line(step, working if worked else None, self.answer(name)))
            elif working is not None and worked:
                known.equation = equation(working, *self._sides(name))
                lines.append(Line(step, known.equation, ""))
            elif working is not None and working.op == "/" and name in asked:
                lines.append(Line(step, equation(working, term(self.decimal(name))), ""))
            elif step.note or step.ask in ("final", None):
                lines.append(Line(step, equation(*self._sides(name)), ""))
        return lines

    def _key_working(self, step: str) -> Term | None:
        known = self._known[step]
        if known.working is UNSET:
            known.working = self.working(step, self.floats)[0]
        return known.working

    def _sides(self, step: str) -> Sequence[Term]:
        known = self._known[step]
        if not known.sides:
            exact, answer = self.fraction(step), self.steps[step].answer
            as_fraction = isinstance(answer, Quantity) and answer.as_fraction
            if exact is None or exact.denominator > _READABLE_DENOMINATOR:
                known.sides = [term(self.decimal(step))]
            elif as_fraction and exact.denominator > 1:
                neat = fraction(exact.numerator, exact.denominator)
                known.sides = [neat, term(self.decimal(step))]
            else:
                ends = 10**self.places % exact.denominator == 0
                known.sides = [term(short_decimal(exact) if ends else self.decimal(step))]
        return known.sides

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
