"""The one idea: a solution is named steps, and a mistake replaces one role in their formulas."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from msgspec import Struct

from generator.engine.answers import Answer

if TYPE_CHECKING:
    from generator.engine.arithmetic import Work

# A number in whichever arithmetic a formula is run: a float, a sympy value or a written term.
Number = Any
At = TypeVar("At")
Ask = Literal["all", "key", "final"]
ASKS: tuple[Ask, ...] = ("all", "key", "final")


class Role(Struct, Generic[At], frozen=True, eq=False):
    """A part of a formula that can be done wrongly. `At` is the record that its rules read."""

    name: str


class Step(Struct, frozen=True, eq=False):
    """One value of a solution."""

    id: str  # positional, so that all versions share it and it gives nothing away
    label: str
    answer: Answer
    formula: Callable[[Work], Number]
    # The narrowest `--ask` that still asks for it. None: only as a problem's one question.
    ask: Ask | None = "all"
    section: str = ""  # its heading in the worked solution
    note: str = ""  # what it is worked on, such as "North (4, 2)"
    apart: bool = False  # a fair draw keeps its key away from its mistakes' values
    immune: tuple[str, ...] = ()  # mistakes that cancel out here, and so can't lie apart
    wording: str = ""  # the label in this version's own words, where that is clearer
    brief: str = ""  # the label under its section's heading, where less will do
    # Steps with one identity have the same value and working, which are then worked once.
    identity: Hashable = None
    isolated: bool = False  # no other step feeds its counts, so its traps go by its identity too

    def is_asked(self, ask: Ask) -> bool:
        return self.ask is not None and ASKS.index(ask) <= ASKS.index(self.ask)


class Variant(Struct, frozen=True, eq=False):
    """One way to make a mistake: the rule that takes a role's place, and what to say about it.

    The rule returns None where it doesn't apply. `did` follows "You" and "Did you", so it is given
    in both forms, as "averaged|average the impurities". `did` and `fix` may use `{at.field}`.
    """

    role: Role[Any]
    rule: Callable[[Work, Any], Number | None]
    did: str
    fix: str

    def said(self, at: object, *, asking: bool = False) -> str:
        past, rest = self.did.format(at=at).split("|")
        return rest if asking else f"{past} {rest.partition(' ')[2]}".rstrip()


class Mistake(Struct, frozen=True, eq=False):
    """A catalogued error. The id is a stable code."""

    id: str
    title: str  # a few words, for reports
    summary: str  # what the student did, for the docs and for cards
    variants: tuple[Variant, ...] = ()
    headline: bool = False  # a fair draw also keeps it away from every other mistake
