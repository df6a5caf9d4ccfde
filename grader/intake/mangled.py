"""Undoes what a spreadsheet does to a typed answer, judging by the step's range and not its key."""

import re

from generator.engine.answers import Answer, Members, Quantity

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_NAMED = re.compile(rf"(\d\d?)\.?[- ]{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ](\d\d?)", re.I)
_ISO = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)(?:[ T]00:00:00)?")
_NUMERIC = re.compile(r"(\d\d?)([/.])(\d\d?)\2(\d{4}|\d\d)(?: 0?0:00(?::00)?)?")
# A spreadsheet gives 1/8 the current year; any other year was typed, as in 7/36.
_CURRENT_YEARS = range(2020, 2040)


def date_readings(text: str, answer: Answer) -> list[str] | None:
    """What may have been typed to give this date, among possible answers. None if it is no date."""
    if text.startswith("0.") or isinstance(answer, Members):
        return None
    if named := _NAMED.fullmatch(text):
        month = _MONTHS.index((named[2] or named[3]).lower()) + 1
        pair = month, int(named[1] or named[4])
    elif iso := _ISO.fullmatch(text):
        pair = _typed_pair(int(iso[2]), int(iso[3]), int(iso[1]))
    elif numeric := _NUMERIC.fullmatch(text):
        year = int(numeric[4]) + (0 if len(numeric[4]) == 4 else 2000)
        pair = _typed_pair(int(numeric[1]), int(numeric[3]), year)
    else:
        return None
    if not isinstance(answer, Quantity):
        return []
    # Where the decimal sign is a comma, 1.5 becomes a date too.
    values: dict[str, float] = {}
    for a, b in (pair, pair[::-1]):
        values |= {f"{a}/{b}": a / b} if b else {}
        values |= {f"{a}.{b}": float(f"{a}.{b}")} if a else {}
    return [typed for typed, value in values.items() if answer.possible(value)]


def _typed_pair(first: int, second: int, year: int) -> tuple[int, int]:
    if year in _CURRENT_YEARS or 1 not in (first, second):
        return first, second
    return first * second, year % 100


def lost_its_comma(text: str, answer: Answer) -> bool:
    """An English spreadsheet reads 0,125 as 125."""
    return (
        isinstance(answer, Quantity)
        and 1 < len(text) < 12
        and text.isdecimal()
        and not answer.possible(int(text))
    )
