"""Undoes what a spreadsheet does to a typed answer, judging by the step's range and not its key."""

import re

from msgspec import Struct

from generator.engine.answers import Answer, Members, Quantity

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_NAMED = re.compile(rf"(\d\d?)\.?[- ]{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ](\d\d?)", re.I)
_ISO = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)(?:[ T]00:00:00)?")
_NUMERIC = re.compile(r"(\d\d?)([/.])(\d\d?)\2(\d{4}|\d\d)(?: 0?0:00(?::00)?)?")
# A spreadsheet gives 1/8 the current year; any other year was typed, as in 7/36.
_CURRENT_YEARS = range(2020, 2040)


class Mangled(Struct, frozen=True):
    readings: tuple[str, ...]  # what may have been typed
    doubt: str = ""  # why a person must say which, unless there is no doubt

    @property
    def recovered(self) -> str:
        return "" if self.doubt else self.readings[0]


def mangled(text: str, answer: Answer) -> Mangled | None:
    """None if there is no sign that a spreadsheet changed it."""
    if text.startswith("0.") or isinstance(answer, Members):
        return None
    if (readings := _date_readings(text, answer)) is not None:
        maybe = f" It may have been {' or '.join(readings)}." if readings else ""
        doubt = f"A spreadsheet seems to have turned this into a date.{maybe}"
        return Mangled(tuple(readings), "" if len(readings) == 1 else doubt)
    # An English spreadsheet reads 0,125 as 125.
    whole = 1 < len(text) < 12 and text.isdecimal()
    if whole and isinstance(answer, Quantity) and not answer.possible(int(text)):
        return Mangled((f"0.{text}",), "A spreadsheet may have dropped a decimal comma from this.")
    return None


def _date_readings(text: str, answer: Answer) -> list[str] | None:
    """What may have been typed to give this date, among possible answers. None if it is no date."""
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
