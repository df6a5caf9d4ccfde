"""The functions that a formula may call. One entry serves every arithmetic, notation and reader."""

import math
from collections.abc import Callable
from typing import Any

from msgspec import Struct


class Function(Struct, frozen=True, eq=False):
    name: str
    rough: Callable[[float], float]
    exact: Callable[[Any, Any], Any]  # from the sympy module, which is slow to import, and a value
    spelling: str  # a pattern for the ways in which people type it
    base: str = ""  # printed below the name
    radical: bool = False  # printed as a root sign, where the notation has one


def _logarithm(base: str, rough: Callable[[float], float]) -> Function:
    def exact(sympy: Any, value: Any) -> Any:
        """As a sum over primes, so that equal values come out in the same form."""
        unit = 1 if base == "e" else sympy.log(int(base))
        powers = sympy.factorrat(value) if value.is_Rational else {value: 1}
        return sympy.Add(*(power * sympy.log(prime) / unit for prime, power in powers.items()))

    spelling = rf"log(?:_\(?{base}\)?|{base}(?=\s*[(#]|\s+[\d.]))"
    if base == "e":
        return Function("ln", rough, exact, rf"{spelling}|ln(?![a-z])")
    return Function("log", rough, exact, spelling, base)


LOGS = {
    base: _logarithm(base, rough)
    for base, rough in (("2", math.log2), ("e", math.log), ("10", math.log10))
}
EXP = Function("exp", math.exp, lambda sympy, x: sympy.exp(x), r"exp(?![a-z])|e ?\^")
SQRT = Function("sqrt", math.sqrt, lambda sympy, x: sympy.sqrt(x), "sqrt|√", radical=True)
FUNCTIONS = {each.name + each.base: each for each in (*LOGS.values(), EXP, SQRT)}
