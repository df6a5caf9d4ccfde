"""Working as a person writes it: nothing is reduced or reordered, so 4/12 stays 4/12."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from generator.engine.functions import Function

# How one format spells each operation, given its parts already spelt.
type Notation = Mapping[str, Callable[..., str]]

PLAIN: Notation = {
    "number": str,
    "word": str,
    "+": "{} + {}".format,
    "-": "{} - {}".format,
    "*": "{} × {}".format,
    "/": "{}/{}".format,
    "^": lambda base, power: f"{base}²" if power == "2" else f"{base}^{power}",
    "neg": "-{}".format,
    "()": "({})".format,
    "call": "{}{}({})".format,
    "root": "√({})".format,
    "max": lambda *parts: f"max({', '.join(parts)})",
    "=": lambda *parts: " = ".join(parts),
    "<": "{} < {}".format,
    ">": "{} > {}".format,
    "tagged": "{} ({})".format,
}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_IN_PRINT: Notation = {
    **PLAIN,
    # Isolated, or names that read from the right would turn round the comparison between them.
    "word": lambda name: name if name.isascii() else f"\N{FSI}{name}\N{PDI}",
    "-": "{} − {}".format,
    "neg": "−{}".format,
    # A line may break within brackets only if they hold a long sum.
    "()": lambda inner: f"({inner if len(inner) > 20 else inner.replace(' ', '\N{NBSP}')})",
    "call": lambda name, base, of: f"{name}{base.translate(_LOWERED)}({of})",
}

_BINDS = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 3, "^": 4, "call": 4}
_ATOM = 5
# The weakest binding that each operand may have without brackets.
_NEEDS = {"+": (1, 2), "-": (1, 2), "neg": (2,), "*": (1.5, 2), "/": (4, 4), "^": (_ATOM, _ATOM)}


class Term(Struct, frozen=True, cache_hash=True, gc=False):
    """One operation and its parts. A number, a word or a function's name is its `text`."""

    op: str
    parts: tuple[Term, ...] = ()
    text: str = ""
    base: str = ""  # of a logarithm

    def __add__(self, other: Term | int) -> Term:
        return Term("+", (self, term(other)))

    def __radd__(self, other: int) -> Term:
        return Term("+", (term(other), self)) if other else self  # sum() starts from 0

    def __sub__(self, other: Term | int) -> Term:
        return Term("-", (self, term(other)))

    def __rsub__(self, other: int) -> Term:
        return Term("-", (term(other), self))

    def __mul__(self, other: Term | int) -> Term:
        return Term("*", (self, term(other)))

    def __rmul__(self, other: int) -> Term:
        return Term("*", (term(other), self))

    def __truediv__(self, other: Term | int) -> Term:
        return Term("/", (self, term(other)))

    def __rtruediv__(self, other: int) -> Term:
        return Term("/", (term(other), self))

    def __pow__(self, power: int) -> Term:
        return Term("^", (self, term(power)))

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __bool__(self) -> bool:
        """False for a written zero, such as 0/5, so that `if p` holds in every arithmetic."""
        if self.op == "/":
            return bool(self.parts[0])
        return self.op != "number" or float(self.text) != 0

    def __str__(self) -> str:
        return _plain(self)

    @property
    def in_print(self) -> str:
        """On one line, as `str` has it, but with a printer's signs."""
        return _in_print(self)

    @property
    def is_literal(self) -> bool:
        """A number or a bare fraction: there is nothing to work out."""
        if self.op != "/":
            return (self.parts[0] if self.op == "neg" else self).op == "number"
        return self.parts[0].text.isdigit() and self.parts[1].text.isdigit()

    def literals(self) -> Iterator[float]:
        """The numbers and bare fractions in it."""
        if self.op == "number":
            yield float(self.text)
        elif self.op == "/" and self.is_literal:
            yield int(self.parts[0].text) / int(self.parts[1].text)
        else:
            for part in self.parts:
                yield from part.literals()

    def write(self, notation: Notation) -> str:
        """Spell the term. A notation with a "stacked" entry draws fractions over a bar."""
        op = self.op
        if not self.parts:
            return notation[op](self.text)
        if op == "/" and "stacked" in notation:
            top, bottom = self.parts
            return notation["stacked"](top.write(notation), bottom.write(notation))
        spelt = [part.write(notation) for part in self.parts]
        for index, need in enumerate(_NEEDS.get(op, ())):
            if _BINDS.get(self.parts[index].op, _ATOM) < need:
                spelt[index] = notation["()"](spelt[index])
        if op != "call":
            return notation[op](*spelt)
        (inner,) = self.parts
        bare = "stacked" not in notation or (inner.is_literal and inner.op != "neg")  # log 3/4
        return notation[op](self.text, self.base, spelt[0] if bare else notation["()"](spelt[0]))


@lru_cache(maxsize=8192)
def _plain(formula: Term) -> str:
    return formula.write(PLAIN)


@lru_cache(maxsize=8192)
def _in_print(formula: Term) -> str:
    return formula.write(_IN_PRINT)


@lru_cache(maxsize=8192, typed=True)
def term(value: Term | int | str) -> Term:
    """A whole number or a decimal's text, as a term."""
    if isinstance(value, Term):
        return value
    text = str(value)
    return -Term("number", (), text[1:]) if text[0] == "-" else Term("number", (), text)


def fraction(top: int, bottom: int) -> Term:
    if bottom == 1:
        return term(top)
    return -(term(-top) / bottom) if top < 0 else term(top) / bottom


def called(function: Function, value: Term) -> Term:
    return Term("root" if function.radical else "call", (value,), function.name, function.base)


def word(text: str) -> Term:
    return Term("word", (), text)


def equation(*sides: Term) -> Term:
    return Term("=", sides) if len(sides) > 1 else sides[0]
