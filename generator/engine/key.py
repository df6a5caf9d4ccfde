"""Some steps, evaluated: the exact key, and the value that each mistake gives."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from generator.engine.answers import Members, Quantity
from generator.engine.arithmetic import ByHand, Hand, Traced
from generator.engine.precision import WORKING_PLACES, decimal, is_fraction, short_decimal
from generator.engine.steps import UNWORKABLE, Mistake, Role, Step, Variant, Work
from generator.engine.terms import Term, equation, fraction, term

if TYPE_CHECKING:
    from generator.engine.exact import Exact

EXACT_MODULE = "generator.engine.exact"  # for a process that has time to load it beforehand
# Past this a fraction tells a reader less than its decimal does.
_READABLE_DENOMINATOR = 100_000
# Where values can be this large, floats lose places that an answer must have.
_LARGE = 1000
_NEAR = 1e-9  # of the largest value: far above float error


class Key:
    """Everything is worked on first use and kept, so hold on to one for as long as it is needed."""

    def __init__(
        self, steps: Iterable[Step], mistakes: Sequence[Mistake] = (), places: int = WORKING_PLACES
    ) -> None:
        self.steps = {step.id: step for step in steps}
        self.mistakes, self.places = mistakes, places
        scale = max(step.answer.scale for step in self.steps.values())
        self.real: type = float if scale < _LARGE else Fraction
        self.near = _NEAR * scale  # what the quick values can't tell apart
        self.values = self.work()  # quick, for screening and for all that isn't the key
        self._fractions: dict[str, Fraction | None] = {}
        self._sides: dict[str, Sequence[Term]] = {}
        self._mistaken: dict[Variant, Work] = {}
        self._untouched: dict[Role[Any], dict[str, Any]] = {}

    def work(self, variant: Variant | None = None, known: Mapping[str, Any] | None = None) -> Work:
        return Work(self.steps, variant, known, self.real)

    @cached_property
    def _calls_functions(self) -> bool:
        for step in self.steps:
            self.values[step]
        return self.values.called

    @cached_property
    def exact(self) -> Exact:
        from generator.engine.exact import Exact

        return Exact(self.steps, self.values if self._calls_functions else None, self.near)

    @cached_property
    def trace(self) -> Traced:
        trace = Traced(self.work())
        for step in self.steps:
            trace[step]
        self.values.update(trace)
        self.values.called |= trace.called
        return trace

    @cached_property
    def upstream_roles(self) -> dict[str, set[Role[Any]]]:
        return self.trace.upstream_roles()

    @cached_property
    def by_hand(self) -> list[Work]:
        """The key as it comes out for those who round to the working places as they go."""
        places = max(self.places, WORKING_PLACES)
        return [ByHand(self.work(), hand) for hand in (Hand(places), Hand(places, "major"))]

    def rests_on(self, step: str) -> set[str]:
        """Every step that the key reads on its way to this one."""
        inputs = self.trace.inputs[step]
        return set(inputs).union(*map(self.rests_on, set(inputs)))

    def key(self, step: str) -> Any:
        """The right answer: names, a fraction, or an irrational value to ample places."""
        if isinstance(self.steps[step].answer, Members):
            return self.exact[step]
        if (exact := self.fraction(step)) is not None:
            return exact
        if self.real is float:
            return self.values[step]
        return self.exact.approximated(step)

    def fraction(self, step: str) -> Fraction | None:
        """A number's exact value, or None if it is irrational."""
        if step not in self._fractions:
            # Sums of logarithms are slow in sympy, so it is asked only if one looks rational.
            screened = self._calls_functions and self.real is float
            hopeless = screened and not is_fraction(self.values[step], _READABLE_DENOMINATOR)
            self._fractions[step] = None if hopeless else self.exact.rational(step)
        return self._fractions[step]

    def sides(self, step: str) -> Sequence[Term]:
        """A number's key as a fraction, where that helps, and as a decimal."""
        if step not in self._sides:
            exact, answer = self.fraction(step), self.steps[step].answer
            as_fraction = isinstance(answer, Quantity) and answer.as_fraction
            self._sides[step] = (
                [term(self.typed(step))]
                if exact is None
                else _sides(*exact.as_integer_ratio(), self.places, as_fraction)
            )
        return self._sides[step]

    def answer(self, step: str) -> str:
        """The key for people: "49/300 = 0.1633", "7", "A and B"."""
        numeric = isinstance(self.steps[step].answer, Quantity)
        return str(equation(*self.sides(step))) if numeric else self.typed(step)

    def quoted(self, step: str) -> Term:
        """A quantity's key, fit to work on from."""
        first = self.sides(step)[0]
        rough = self.places < WORKING_PLACES and "." in first.text
        return self.literal(step, self.key(step)) if rough else first

    def literal(self, step: str, value: Any) -> Any:
        """Some value of a step, as it appears in later working."""
        answer = self.steps[step].answer
        if isinstance(answer, Quantity):
            spell = decimal if answer.as_fraction else short_decimal
            return term(spell(value, max(self.places, WORKING_PLACES)))
        if isinstance(answer, Members):
            return value
        return int(value) if value == int(value) else float(value)

    def typed(self, step: str, value: Any = None) -> str:
        """The key, or another value of the step, as a student would type it."""
        answer, value = self.steps[step].answer, self.key(step) if value is None else value
        return decimal(value, self.places) if isinstance(answer, Quantity) else answer.show(value)

    def mistaken(self, variant: Variant) -> Work:
        """The steps with one mistake made throughout."""
        if variant not in self._mistaken:
            self._mistaken[variant] = self.work(variant, self._untouched.get(variant.role))
        return self._mistaken[variant]

    def mistakes_at(
        self, step: str, *, rare: bool = False
    ) -> Iterator[tuple[Mistake, Variant, Any]]:
        """Each mistake that reaches a step, with the value that it gives there."""
        upstream = self.upstream_roles
        played = upstream[step]
        for role in played.difference(self._untouched):
            self._untouched[role] = {
                name: self.values[name] for name, roles in upstream.items() if role not in roles
            }
        for mistake in self.mistakes:
            for variant in mistake.variants:
                if variant.role in played and (rare or not variant.rare):
                    work = self.mistaken(variant)
                    try:
                        value = work[step]
                    except UNWORKABLE:
                        continue
                    if work.erred_at is not None:
                        yield mistake, variant, value


@lru_cache(maxsize=8192)
def _sides(top: int, bottom: int, places: int, as_fraction: bool) -> Sequence[Term]:
    exact = Fraction(top, bottom)
    if as_fraction and 1 < bottom <= _READABLE_DENOMINATOR:
        return fraction(top, bottom), term(decimal(exact, places))
    ends = 10**places % bottom == 0
    return (term(short_decimal(exact) if ends else decimal(exact, places)),)
