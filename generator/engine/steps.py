"""The one idea: a solution is named steps, and a mistake replaces one role in their formulas."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, get_args

from msgspec import Struct

from generator.engine.answers import Answer
from generator.engine.functions import Function
from generator.engine.precision import ties

# A value in whichever arithmetic a formula is run: a float, a sympy value or a printed term.
type Number = Any
Ask = Literal["all", "key", "final"]
ASKS: tuple[Ask, ...] = get_args(Ask)
# What a formula may raise on a student's own numbers, such as a child of no records.
UNWORKABLE = (ArithmeticError, ValueError)


class StepId(Struct, frozen=True, gc=False):
    """A step on a sheet, which people see as Q3.A.gain. A problem that stands alone is number 0."""

    question: int
    step: str

    def __str__(self) -> str:
        return f"Q{self.question}.{self.step}" if self.question else self.step

    @property
    def endings(self) -> list[str]:
        """What a setting may call it, the most specific first: Q3.A.gain, A.gain, gain."""
        parts = str(self).split(".")
        return [".".join(parts[start:]) for start in range(len(parts))]


class Role[At](Struct, frozen=True, eq=False):
    """A part of a formula that can be done wrongly. `At` is the record that its rules read."""

    name: str
    # Its mistakes give sound working on other data, as any misreading of the data does too.
    regroups: bool = False


class Step(Struct, frozen=True, eq=False):
    """One value of a solution."""

    id: str  # positional, so that all versions share it and it gives nothing away; never parsed
    label: str
    answer: Answer
    formula: Callable[[Work], Number]
    # The narrowest `ask` setting that still asks for it. None: only as a problem's one question.
    ask: Ask | None = "all"
    section: str = ""  # its heading in the worked solution
    note: str = ""  # what it is worked on, such as "North (4, 2)"
    apart: bool = False  # a fair draw keeps its key away from its mistakes' values
    immune: tuple[str, ...] = ()  # mistakes that cancel out here, and so can't lie apart
    wording: str = ""  # the label in this version's own words, where that is clearer
    brief: str = ""  # the label under its section's heading, where less will do
    # Where its box stands in a grid that has a row for each candidate.
    row: str = ""
    column: str = ""
    cell: str = ""  # the column in this version's own words, where that is clearer
    group: str = ""  # the steps of one group bear out those among them that could be guessed
    # What "the first" and "the second" mean, where that follows an earlier choice.
    listed: Callable[[Work], Sequence[str]] | None = None

    def is_asked(self, ask: Ask) -> bool:
        return self.ask is not None and ASKS.index(ask) <= ASKS.index(self.ask)


class Variant(Struct, frozen=True, eq=False):
    """One way to make a mistake: the rule that takes a role's place, and what to say about it.

    The rule returns None where it doesn't apply. The sentences may have gaps such as `{at.size}`,
    and have no closing stop, since working may follow.
    """

    role: Role[Any]
    rule: Callable[[Work, Any], Number | None]
    told: str = ""
    asked: str = ""  # the same as a question, for when the evidence is weak
    fix: str = ""
    id: str = ""  # stored, so never changed. It tells the variants of one mistake apart
    rare: bool = False  # it is named when it is met, but never planted, offered or drawn around
    also: Variant | None = None  # what it leads to in a later role


class Mistake(Struct, frozen=True, eq=False):
    """A catalogued error. The id is a stable code."""

    id: str
    title: str  # a few words, for reports
    summary: str  # what the student did, for the docs and for cards
    variants: tuple[Variant, ...] = ()
    headline: bool = False  # a fair draw also keeps it away from every other mistake
    either_side: bool = False  # its value may lie above the key or below it
    # For a slip in reading the data: its variants, given the records that a step's roles read.
    nearby: Callable[[Sequence[Any]], Iterable[Variant]] | None = None


def one_way(id: str, title: str, summary: str, *variant: Any, headline: bool = False) -> Mistake:
    """A mistake with a single variant, given by that variant's fields."""
    return Mistake(id, title, summary, (Variant(*variant),), headline)


class Work(dict[str, Any]):
    """One pass through the steps. `work[id]` is a step's value, worked when needed.

    A formula is plain Python over a `Work`. This one is the quick arithmetic, in floats or, where
    they would lose digits, in fractions. Each other arithmetic is a subclass.
    """

    abridges = False  # it has no use for a long formula where a short one gives the same

    def __init__(
        self,
        steps: Mapping[str, Step],
        variant: Variant | None = None,
        known: Mapping[str, Any] | None = None,
        real: type = float,
    ) -> None:
        if known:
            self.update(known)
        self.steps, self.variant, self.real = steps, variant, real
        self.erred_at: object = None  # the record on which the variant first took effect
        # The roles that must be played as such. For any other, a formula may take a short cut.
        self.heeded: Container[Role[Any]] = () if variant is None else (variant.role,)
        self.called = False  # whether it has called a function, and so may be irrational

    def __missing__(self, step: str) -> Any:
        value = self[step] = self.steps[step].formula(self)
        return value

    def apply[At](self, role: Role[At], rule: Callable[[Work, At], Number], at: At) -> Number:
        """Play a role by its right rule, unless this pass makes a mistake in it."""
        variant = self.variant
        if variant is not None and variant.role is not role:
            variant = variant.also
        if variant is not None and variant.role is role:
            value = variant.rule(self, at)
            if value is not None:
                if self.erred_at is None:
                    self.erred_at = at
                return value
        return rule(self, at)

    @classmethod
    def blank(cls, variant: Variant | None, real: type) -> Work:
        """A pass in this arithmetic that has no steps."""
        return Work({}, variant, None, real)

    def alone[At](self, formula: Callable[[Work, At], Number], at: At) -> Number:
        """A part that reads no step. It is worked on a blank pass, so it is pure and is cached."""
        value, erred_at, called = _alone(self.blank, self.variant, self.real, formula, at)
        self.called |= called
        if self.erred_at is None:
            self.erred_at = erred_at
        return value

    def amount(self, step: str) -> Number:
        """A step's value as a plain number in any arithmetic, for a formula that branches on it."""
        return self[step]

    def ratio(self, top: Number, bottom: Number, what: str = "proportion") -> Number:
        """One count over another."""
        return self.real(top) / bottom

    def number(self, value: int | Fraction) -> Number:
        """A figure from the problem's data; it prints as a decimal."""
        return self.real(value)

    def call(self, function: Function, value: Number) -> Number:
        self.called = True
        return function.rough(value)

    def largest(self, values: Iterable[Number]) -> Number:
        return max(values)

    def noted(self, value: Number, what: str, *, minor: bool = False) -> Number:
        """Marks an intermediate that a person may round. Few write a `minor` one down."""
        return value

    def best(self, scores: Mapping[str, str], *, smallest: bool = False) -> Number:
        """The names with the largest, or smallest, score. `scores` gives each name's step."""
        values = {name: self[step] for name, step in scores.items()}
        top = (min if smallest else max)(values.values())
        return frozenset(name for name, value in values.items() if ties(value, top))


@lru_cache(maxsize=20_000)
def _alone(blank: Any, variant: Any, real: type, formula: Any, at: Any) -> tuple[Any, Any, bool]:
    w = blank(variant, real)
    return formula(w, at), w.erred_at, w.called
