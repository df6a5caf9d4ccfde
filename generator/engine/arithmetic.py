"""More arithmetics for a formula: one that traces it, one that rounds, and one that prints it."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

from msgspec import Struct

from generator.engine.functions import Function
from generator.engine.precision import decimal, rounded, short_decimal, ties
from generator.engine.steps import At, Mistake, Number, Role, Variant, Work
from generator.engine.terms import Term, called, term, word

_RANKED = 4  # more would not fit on a line
OPERATORS = ("add", "sub", "mul", "truediv", "pow")

# It changes the arithmetic and no role, so it has no variant; its verdict is `imprecise`.
EARLY_ROUNDING = Mistake(
    "early-rounding",
    "Rounded too early",
    "Rounded, or cut, each impurity and each weighted term to two places on the way.",
)


class Traced(Work):
    """A pass that records, for each step worked, the steps that it read and its roles."""

    def __init__(self, start: Work) -> None:
        super().__init__(start.steps, None, start, start.real)
        self.inputs: dict[str, list[str]] = {}
        self.roles: dict[str, list[Role[Any]]] = {}
        self._reading: list[str] = []
        self._playing: list[Role[Any]] = []

    def __getitem__(self, step: str) -> Any:
        self._reading.append(step)
        if step not in self:
            outer = self._reading, self._playing
            self._reading = self.inputs[step] = []
            self._playing = self.roles[step] = []
            try:
                self[step] = self.steps[step].formula(self)
            finally:
                self._reading, self._playing = outer
        return self.get(step)

    def alone(self, formula: Callable[[Work, At], Number], at: At) -> Number:
        return formula(self, at)

    def heeds(self, role: Role[Any]) -> bool:
        return True

    def apply(self, role: Role[At], rule: Callable[[Work, At], Number], at: At) -> Number:
        self._playing.append(role)
        return rule(self, at)


class Hand(Struct, frozen=True):
    """A way of rounding: what is noted down, and the results of these operations."""

    places: int
    rounds: tuple[str, ...] = ()  # of "ratio", "call" and Python's names for the operators
    cut: bool = False


@cache
def _rounding_type(real: type, hand: Hand) -> type:
    """A kind of number whose operators round as the hand does."""

    def operator(name: str, rounds: bool) -> Callable[..., Number]:
        plain = getattr(real, name)
        if rounds:
            return lambda *parts: kind(rounded(plain(*parts), hand.places, cut=hand.cut))
        return lambda *parts: kind(plain(*parts))

    if not set(hand.rounds) & set(OPERATORS):
        return real
    names = {f"__{side}{op}__": op in hand.rounds for op in OPERATORS for side in ("", "r")}
    methods = {name: operator(name, rounds) for name, rounds in names.items()}
    kind = type("Rounding", (real,), methods | {"__neg__": operator("__neg__", False)})
    return kind


class ByHand(Work):
    """A pass that rounds as a person does."""

    def __init__(self, start: Work, hand: Hand) -> None:
        super().__init__(start.steps, start.variant, start, start.real)
        self._hand, self._type = hand, _rounding_type(start.real, hand)

    def alone(self, formula: Callable[[Work, At], Number], at: At) -> Number:
        return formula(self, at)

    def _after(self, operation: str, value: Number) -> Number:
        return self.noted(value) if operation in self._hand.rounds else self._type(value)

    def ratio(self, top: Number, bottom: Number) -> Number:
        return self._after("ratio", super().ratio(top, bottom))

    def number(self, value: int | Fraction) -> Number:
        return self._after("ratio", self.real(value))

    def call(self, function: Function, value: Number) -> Number:
        return self._after("call", function.rough(value))

    def noted(self, value: Number) -> Number:
        return self._type(rounded(value, self._hand.places, cut=self._hand.cut))


class Printed(Work):
    """A pass that writes one formula out. Earlier steps appear as `shown` gives them."""

    def __init__(self, values: Work, shown: Callable[[str], Any], places: int) -> None:
        super().__init__(values.steps, values.variant)
        self._values, self._shown, self._places = values, shown, places

    def __missing__(self, step: str) -> Any:
        return self._shown(step)

    @classmethod
    def blank(cls, variant: Variant | None, real: type) -> Work:
        return Printed(Work({}, variant), term, 0)

    def amount(self, step: str) -> Number:
        return self._values.amount(step)

    def ratio(self, top: Number, bottom: Number) -> Number:
        return Term("/", (term(top), term(bottom)))

    def number(self, value: int | Fraction) -> Number:
        return term(short_decimal(value))

    def call(self, function: Function, value: Number) -> Number:
        return called(function, term(value))

    def largest(self, values: Iterable[Number]) -> Number:
        return Term("max", tuple(map(term, values)))

    def best(self, scores: Mapping[str, str], *, smallest: bool = False) -> Number:
        """The leading scores in order, as in 0.1600 (A) > 0.1157 (B)."""
        winners = self._values.best(scores, smallest=smallest)
        values = {name: self.amount(step) for name, step in scores.items()}
        others = sorted(values, key=values.__getitem__, reverse=not smallest)
        order = list(dict.fromkeys([*filter(winners.__contains__, scores), *others]))[:_RANKED]
        entries = [
            Term("tagged", (term(decimal(values[name], self._places)), word(name)))
            for name in order
        ]
        chain = entries[0]
        for (ahead, name), entry in zip(pairwise(order), entries[1:], strict=True):
            level = name in winners if ahead in winners else ties(values[ahead], values[name])
            chain = Term("=" if level else "<" if smallest else ">", (chain, entry))
        return chain
