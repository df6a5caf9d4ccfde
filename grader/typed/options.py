"""Finds the option that an answer to a multiple-choice question names."""

import re
from collections.abc import Sequence
from typing import Any

from generator.engine.answers import Answer, Choice, Members, Quantity
from generator.engine.precision import decimal
from generator.engine.problem import OPTION_LETTERS
from grader.typed.reader import NUMERAL, read
from grader.typed.readings import Figure, Unreadable

_BEFORE_A_NUMBER = re.compile(rf"(.*?)((?:[-−.]?{NUMERAL}.*)?)", re.DOTALL)
_BEFORE_NAMES = re.compile(r"(\W*(?:option )?[a-e](?:[.):] |\W*$))?(.*)", re.DOTALL | re.IGNORECASE)


def chosen_option(text: str, options: Sequence[str], answer: Answer) -> str:
    """The option behind a chosen letter. Its value will do, or both if they agree."""
    parts = (_BEFORE_NAMES if isinstance(answer, Members) else _BEFORE_A_NUMBER).fullmatch(text)
    assert parts
    letter, value = parts.groups("")
    said: Any = read(value.rstrip(") "), Quantity() if isinstance(answer, Quantity) else answer)
    named = set() if said is None else {_option_with(said, options, answer)}
    if said is None or any(map(str.isalpha, letter)):
        by_letter = dict(zip(OPTION_LETTERS, options, strict=False))
        letters: Any = read(letter.rstrip("(=: "), Choice(tuple(by_letter)))
        named |= {by_letter.get(each, "") for each in letters or ()}
    if len(named) > 1 or "" in named:
        raise Unreadable("It doesn't name one of the options.")
    return named.pop() if named else ""


def _option_with(said: Any, options: Sequence[str], answer: Answer) -> str:
    if isinstance(answer, Quantity):
        text = decimal(said.value, len(options[0].partition(".")[2]))
        return text if text in options else ""

    def value(reading: Any) -> Any:
        return reading.value if isinstance(reading, Figure) else reading

    fitting = (each for each in options if answer.agree(value(said), value(read(each, answer))))
    return next(fitting, "")
