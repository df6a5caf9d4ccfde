"""Reads one typed answer for one step."""

import re
from fractions import Fraction
from itertools import pairwise

from generator.engine.answers import Answer, Choice, Count, Cut, Members, Names
from grader.typed.names import read_names
from grader.typed.numbers import PLAINLY, Conventions, read_number
from grader.typed.readings import LONGEST_ANSWER, Figure, Unreadable
from grader.typed.spelling import visible

_RULE = re.compile(r"(?![\d.])[^<>≤≥=]*(<=|>=|=<|[<>≤≥])([^<>≤≥]+)")
_OUT_OF = re.compile(r"(\d{1,9}) ?(?:/|(?:[a-z]+ )?(?:out )?of) ?(\d{1,9})(?: [a-z]+)?", re.I)
NUMERAL = r"\d(?!st|nd|rd|th)"  # and no ordinal
_BETWEEN = re.compile(r"(?:(?:the )?midpoint |halfway |anywhere )?between (.+) and (.+)", re.I)


def read(
    text: str, answer: Answer, how: Conventions = PLAINLY, order: tuple[str, ...] = ()
) -> Figure | Names | None:
    """What was given, or None if nothing was. Raises `Unreadable`."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(f"It is longer than {LONGEST_ANSWER} characters.")
    text = visible(text)
    if not text.strip("-–—−_ "):
        return None
    if isinstance(answer, Members):
        return read_names(text, answer, order)
    if isinstance(answer, Cut):
        return _threshold(text, answer)
    share = _OUT_OF.fullmatch(text) if isinstance(answer, Count) else None
    if share and answer.high == int(share[2]):
        text = share[1]
    large = isinstance(answer, Count) or answer.high >= 1000
    return read_number(text, Conventions(how.log, how.agree, large))


def _threshold(text: str, answer: Cut) -> Figure:
    """A number, a cut's name, a rule such as "Age <= 37", or "between 37 and 40"."""
    values = answer.values

    def number(part: str) -> Figure:
        return read_number(part.strip(), Conventions(large=values[-1] >= 1000))

    def above(index: int) -> Figure:
        return Figure(
            Fraction(str(round(sum((*values, values[-1] + 2)[index : index + 2]) / 2, 9)))
        )

    if answer.names and not re.search(NUMERAL, text):
        name, *others = read_names(text, Choice(answer.names))
        if others or name not in answer.names:
            raise Unreadable("Give one threshold.")
        return above(answer.names.index(name))
    if between := _BETWEEN.fullmatch(text):
        low, high = sorted(float(number(part).value) for part in between.groups())
        if (low, high) not in pairwise(values):
            raise Unreadable("Those are not neighbouring values. Give one threshold.")
        return above(values.index(low))
    if rule := _RULE.fullmatch(text):
        cut = number(rule[2])
        # "<= 37" and "> 37" keep 37 itself on the low side.
        keeps_it_low = rule[1] in ("<=", "≤", "=<", ">") and float(cut.value) in values
        return above(values.index(float(cut.value))) if keeps_it_low else cut
    return number(text)
