"""The functions that a formula may call. One entry serves every arithmetic, notation and reader."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import Struct


class Function(Struct, frozen=True, eq=False):
    name: str
    noun: str
    rough: Callable[[float], float]
    exact: Callable[[Any, Any], Any]  # from the sympy module, which is slow to import, and a value
    spelling: str  # a pattern for the ways in which people type it
    base: str = ""  # printed below the name
    radical: bool = False  # printed as a root sign, where the notation has one


@cache
def logarithm(base: str) -> Function:
    usual: dict[str, Callable[[float], float]] = {"2": math.log2, "e": math.log, "10": math.log10}
    rough = usual.get(base, lambda value: math.log(value, int(base)))

    def exact(sympy: Any, value: Any) -> Any:
        """As a sum over primes, so that equal values come out in the same form."""
        unit = 1 if base == "e" else sympy.log(int(base))
        powers = sympy.factorrat(value) if value.is_Rational else {value: 1}
        return sympy.Add(*(power * sympy.log(prime) / unit for prime, power in powers.items()))

    spelling = rf"log(?:_\(?{base}\)?|{base}(?=\s*[(#]|\s+[\d.]))"
    if base == "e":
        return Function("ln", "logarithm", rough, exact, rf"{spelling}|ln(?![a-z])")
    return Function("log", "logarithm", rough, exact, spelling, base)


LOGS = {base: logarithm(base) for base in ("2", "e", "10")}
EXP = Function("exp", "exponential", math.exp, lambda sympy, x: sympy.exp(x), r"exp(?![a-z])|e ?\^")
SQRT = Function("sqrt", "root", math.sqrt, lambda sympy, x: sympy.sqrt(x), "sqrt|√", radical=True)
FUNCTIONS = {each.name + each.base: each for each in (*LOGS.values(), EXP, SQRT)}
