"""A small grammar for typed working, evaluated exactly. Nothing typed is ever run as code."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import accumulate

from lark import Lark, LarkError, Token, Tree

from generator.engine.functions import FUNCTIONS, LOGS
from generator.engine.precision import Real
from grader.typed.readings import Unreadable

_GRAMMAR = r"""
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed
    | product "*" signed -> multiply
    | product "/" signed -> divide
    | product beside -> multiply
?signed: power | "-" signed -> negate | "+" signed
?power: atom | atom "^" signed -> power
?beside: closed | closed "^" signed -> power
?atom: closed | NUMBER -> number | NUMBER "%" -> percent
?closed: group | fraction | CALL (group | fraction) -> call
?group: "(" sum ")"
fraction: "#" group group -> divide

CALL: /@\w+:/
NUMBER: /(\d*[.,])?\d+([eE][-+]?\d+)?/
%ignore " "
"""
_DEEPEST = 20
_LARGEST_POWER = 100
_MOST_BITS = 2000
_TOO_LARGE = "It holds a number too large or too small to work with."


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


def evaluate(text: str, log: str) -> tuple[Real, bool, tuple[float, ...]]:
    """The value of respelt working, whether it claims to be exact, and its pieces' values.

    A bare "log" has the question's base.
    """
    if max(accumulate((c == "(") - (c == ")") for c in text), default=0) > _DEEPEST:
        raise Unreadable("Its brackets are nested too deeply.")
    # After a closing bracket a number can only be a factor: (4/10) 0.375.
    text = re.sub(r"\) ?(?=\d|\.\d)", ")*", text)
    try:
        tree = _parser().parse(text)
        parts: list[float] = []
        value = _value(tree, log, parts)
    except LarkError:
        raise Unreadable("It is not one number, or working that comes to one.") from None
    except ZeroDivisionError:
        raise Unreadable("It divides by zero.") from None
    except OverflowError, RecursionError:
        raise Unreadable(_TOO_LARGE) from None
    except ValueError:
        raise Unreadable("It takes a logarithm or a root that doesn't exist.") from None
    divisors = [part.children[1] for part in tree.find_data("divide")]
    whole = isinstance(value, Fraction) and not re.search(r"[.,%eE]", text)
    return value, whole and not all(map(_is_power_of_ten, divisors)), tuple(parts[:-1])


def _is_power_of_ten(tree: Tree[Token] | Token) -> bool:
    return isinstance(tree, Tree) and bool(re.fullmatch("10*", str(tree.children[0])))


def _value(tree: Tree[Token] | Token, log: str, parts: list[float]) -> Real:
    assert isinstance(tree, Tree)
    value = _worked(tree, log, parts)
    parts.append(float(value))
    return value


def _worked(tree: Tree[Token], log: str, parts: list[float]) -> Real:
    first = tree.children[0]
    if tree.data in ("number", "percent"):
        return _bounded(_number(str(first)) / (100 if tree.data == "percent" else 1))
    if tree.data == "call":
        function = FUNCTIONS.get(str(first)[1:-1], LOGS[log])
        return _bounded(function.rough(float(_value(tree.children[1], log, parts))))
    a = _value(first, log, parts)
    if tree.data == "negate":
        return -a
    second = tree.children[1]
    if tree.data == "multiply" and a == 0 and isinstance(second, Tree) and second.data == "call":
        return a  # 0 log 0 = 0, as the sheet says
    b = _value(second, log, parts)
    match tree.data:
        case "add":
            return _bounded(a + b)
        case "subtract":
            return _bounded(a - b)
        case "multiply":
            return _bounded(a * b)
        case "divide":
            return _bounded(a / b)
    if not -_LARGEST_POWER <= b <= _LARGEST_POWER:
        raise OverflowError
    return _bounded(a ** int(b) if b == int(b) else math.pow(a, b))


def _number(text: str) -> Fraction:
    if abs(int(text.lower().partition("e")[2] or 0)) > _LARGEST_POWER:
        raise OverflowError
    return Fraction(text.replace(",", "."))


def _bounded(value: Real) -> Real:
    long = isinstance(value, Fraction) and value.denominator.bit_length() > _MOST_BITS
    if long or not -(10**30) < value < 10**30:
        raise OverflowError
    return value
