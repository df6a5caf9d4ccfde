"""More arithmetics for a formula: one that traces it, one that rounds, and one that prints it."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct

from generator.engine.functions import Function
from generator.engine.precision import decimal, rounded, same, short_decimal, ties
from generator.engine.steps import Number, Role, Variant, Work
from generator.engine.terms import Term, called, term, word

_RANKED = 4  # more would not fit on a line


class _EveryRole:
    def __contains__(self, role: object) -> bool:
        return True


class Traced(Work):
    """A pass that records, for each step worked, the steps that it read and its roles."""

    def __init__(self, start: Work) -> None:
        super().__init__(start.steps, None, start, start.real)
        self.heeded = _EveryRole()
        self.inputs: dict[str, list[str]] = {}
        self.roles: dict[str, list[Role[Any]]] = {}
        self.records: list[Any] = []  # all that the roles read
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

    def alone[At](self, formula: Callable[[Work, At], Number], at: At) -> Number:
        return formula(self, at)

    def apply[At](self, role: Role[At], rule: Callable[[Work, At], Number], at: At) -> Number:
        self._playing.append(role)
        self.records.append(at)
        return rule(self, at)

    def upstream_roles(self) -> dict[str, set[Role[Any]]]:
        """For each step worked, the roles played in it or in any step that it rests on."""
        roles: dict[str, set[Role[Any]]] = {}
        for step in filter(self.roles.__contains__, self):  # each was finished after its inputs
            roles[step] = set(self.roles[step]).union(
                *[roles.get(s, ()) for s in self.inputs[step]]
            )
        return roles


class Hand(Struct, frozen=True):
    """A way of rounding: every intermediate, all but the minor ones, or those of these names."""

    places: int
    rounds: Literal["all", "major"] | tuple[str, ...] = "all"
    cut: bool = False


class ByHand(Work):
    """A pass that rounds as a person does."""

    def __init__(self, start: Work, hand: Hand) -> None:
        super().__init__(start.steps, start.variant, start, start.real)
        self._hand = hand
        self.met: dict[str, None] = {}  # what the intermediates are called
        self.changed: dict[str, None] = {}  # those of them that rounding changed

    def alone[At](self, formula: Callable[[Work, At], Number], at: At) -> Number:
        return formula(self, at)

    def ratio(self, top: Number, bottom: Number, what: str = "proportion") -> Number:
        return self.noted(super().ratio(top, bottom), what, minor=True)

    def call(self, function: Function, value: Number) -> Number:
        return self.noted(function.rough(value), function.noun, minor=True)

    def noted(self, value: Number, what: str, *, minor: bool = False) -> Number:
        self.met[what], rounds = None, self._hand.rounds
        if not (rounds == "all" or (not minor if rounds == "major" else what in rounds)):
            return value
        kept = rounded(value, self._hand.places, cut=self._hand.cut)
        if not same(kept, value):
            self.changed[what] = None
        return kept


class Printed(Work):
    """A pass that writes one formula out. Earlier steps appear as `shown` gives them."""

    def __init__(self, values: Work, shown: Callable[[str], Any], places: int) -> None:
        super().__init__(values.steps, values.variant)
        self._values, self._shown, self._places = values, shown, places
        self.abridges = values.abridges

    def __missing__(self, step: str) -> Any:
        return self._shown(step)

    @classmethod
    def blank(cls, variant: Variant | None, real: type) -> Work:
        return Printed(Work({}, variant), term, 0)

    def amount(self, step: str) -> Number:
        return self._values.amount(step)

    def ratio(self, top: Number, bottom: Number, what: str = "") -> Number:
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
