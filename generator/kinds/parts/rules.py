"""A tree that is given by its rules, such as "Age <= 30" or "Region in North, South"."""

import operator
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from generator.engine.steps import Role, one_way
from generator.errors import InputError, unknown

_SIGNS = {
    "<=": "≤",
    ">=": "≥",
    "==": "in",
    "=": "in",
    "is": "in",
    "∈": "in",
    "!=": "not in",
    "≠": "not in",
    "is not": "not in",
}
_TESTS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
_AT_EQUALITY = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}
_RULE = re.compile(r"(.+?)\s*(<=|>=|==|!=|[<>≤≥=≠∈]|\b(?:not in|is not|in|is)\b)\s*(.+)")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{0,12})?|\.\d{1,12})")

type Record = Mapping[str, str]


class Rule(Struct, frozen=True):
    attribute: str
    sign: str
    values: tuple[str, ...]

    @staticmethod
    def read(text: str) -> Rule:
        # A sign outranks a word, as in "Years in force < 3".
        found = re.fullmatch(r"([^<>≤≥=!≠∈]+?)\s*(<=|>=|==|!=|[<>≤≥=≠∈])\s*(.+)", text.strip())
        if not (found := found or _RULE.fullmatch(text.strip())):
            raise InputError(f'{text!r} is no rule. Write "Age <= 30" or "Region in North, South".')
        sign = _SIGNS.get(found[2], found[2])
        if sign in _TESTS:
            _number(found[3], found[1])
            return Rule(found[1], sign, (found[3],))
        return Rule(found[1], sign, tuple(re.split(r"\s*,\s*|\s+or\s+", found[3].strip("{}() "))))

    def __str__(self) -> str:
        if self.sign in _TESTS:
            return f"{self.attribute} {self.sign} {self.values[0]}"
        return f"{self.attribute} is {'not ' * (self.sign != 'in')}{' or '.join(self.values)}"

    @property
    def is_numeric(self) -> bool:
        return self.sign in _TESTS

    def holds(self, record: Record, *, other_way_at_equality: bool = False) -> bool:
        cells = {name.casefold(): cell for name, cell in record.items()}
        if (cell := cells.get(self.attribute.casefold())) is None:
            raise unknown("attribute of a record", self.attribute, record)
        if not self.is_numeric:
            return (cell.casefold() in map(str.casefold, self.values)) == (self.sign == "in")
        test = _TESTS[_AT_EQUALITY[self.sign] if other_way_at_equality else self.sign]
        return bool(test(_number(cell, self.attribute), _number(self.values[0], self.attribute)))


def _number(text: str, attribute: str) -> Fraction:
    if not _NUMBER.fullmatch(text):
        raise InputError(f"{attribute} is compared with a threshold, so {text!r} must be a number.")
    return Fraction(text)


_Leaf = Annotated[float, Meta(ge=-1e9, le=1e9)] | Annotated[str, Meta(min_length=1, max_length=40)]


class Branch(Struct, frozen=True, forbid_unknown_fields=True):
    """A leaf is its prediction. A node is named by its turns, as "yn"."""

    rule: Annotated[str, Meta(max_length=200)]
    yes: Branch | _Leaf
    no: Branch | _Leaf

    def leaves(self, turns: str = "") -> Iterator[tuple[str, float | str]]:
        for turn, child in (("y", self.yes), ("n", self.no)):
            if isinstance(child, Branch):
                yield from child.leaves(turns + turn)
            else:
                yield turns + turn, child

    def route(
        self, record: Record, *, other_way_at_equality: bool = False, subsets_flipped: bool = False
    ) -> str:
        node, turns = self, ""
        while True:
            rule = Rule.read(node.rule)
            yes = rule.holds(record, other_way_at_equality=other_way_at_equality)
            yes ^= subsets_flipped and not rule.is_numeric
            child, turns = node.yes if yes else node.no, turns + "ny"[yes]
            if not isinstance(child, Branch):
                return turns
            node = child


class Walk(Struct, frozen=True):
    tree: Branch
    record: Record

    def leaf(self, **astray: bool) -> frozenset[str]:
        turns = [turns for turns, _ in self.tree.leaves()]
        return frozenset({f"R{turns.index(self.tree.route(self.record, **astray)) + 1}"})


WALK: Role[Walk] = Role("walk", regroups=True)

WALK_MISTAKES = (
    one_way(
        "wrong-at-equality",
        "Went the wrong way at a threshold",
        "Read ≤ as <, or the like, for a record that lies on the threshold.",
        WALK,
        lambda w, at: at.leaf(other_way_at_equality=True),
        "You sent a value equal to the threshold the wrong way",
        "Did you send a value equal to the threshold the wrong way",
        "≤ and ≥ hold at the threshold, and < and > don't",
        headline=True,
    ),
    one_way(
        "outside-the-subset",
        "Took the other set of categories",
        "Followed “no” where a record's category is among those in the rule, or the reverse.",
        WALK,
        lambda w, at: at.leaf(subsets_flipped=True),
        "You went the wrong way at a rule on categories",
        "Did you go the wrong way at a rule on categories",
        "Follow “yes” where the rule holds for the record",
    ),
)
