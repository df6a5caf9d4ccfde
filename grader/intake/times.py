"""Reads the times of submissions."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import TYPE_CHECKING

from generator.errors import InputError

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

TIMESTAMP = re.compile(r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\b20\d\d(?!\d)).*\d(:|\.\d\d\.)\d\d")
WEEKS_APART = timedelta(days=27)
_SERIAL = re.compile(r"[45]\d{4}(\.\d+)?")  # a spreadsheet's days since 1899-12-30
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d")

# CST is a zone in China and in America, so such a time is taken as its clock reads.
_ZONE_BY_NAME = re.compile(r" (?!UTC|GMT)[A-Z]{3,4}$")
_LONGEST = 80


def read_times(column: Sequence[str]) -> list[tuple[datetime, ...]]:
    """Each cell's time; two times, month first and day first, where the column allows both."""
    dates = [found for text in column if (found := _DAY_AND_MONTH.match(text))]
    day_first = []
    if not any(int(found[1]) > 12 or found[2] == "." for found in dates):
        day_first.append(False)
    if dates and not any(int(found[3]) > 12 for found in dates):
        day_first.append(True)
    parse = cache(_parse)  # a row for each answer repeats its time
    times = [[parse(text, order) for order in day_first] for text in column]
    times = [both if all(both) else [] for both in times]
    # Work comes in over days. Read the wrong way round, those days become months.
    columns = [
        [t.replace(tzinfo=None) for t in each if t]
        for each in zip(*filter(None, times), strict=True)
    ]
    brief = [index for index, each in enumerate(columns) if max(each) - min(each) < WEEKS_APART]
    return [
        tuple(filter(None, [both[brief[0]]] if both and len(brief) == 1 else both))
        for both in times
    ]


@cache
def _parser(day_first: bool) -> DateDataParser:
    from dateparser.date import DateDataParser

    # A time such as "yesterday" would move with the day of grading.
    return DateDataParser(
        settings={
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["day", "month", "year"],
            "DATE_ORDER": "DMY" if day_first else "MDY",
        }
    )


def _parse(text: str, day_first: bool) -> datetime | None:
    if not text or len(text) > _LONGEST:
        return None
    if _SERIAL.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(days=float(text))
    text = re.sub(r" (\d\d?)\.(\d\d)\.(\d\d)\b", r" \1:\2:\3", text)  # as in Italy
    text = re.sub(r"\b([ap])\.\sm\.", r"\1m", text)  # as in Spain
    text = _ZONE_BY_NAME.sub("", text)
    found: datetime | None = (
        _parser(day_first and bool(_DAY_AND_MONTH.match(text))).get_date_data(text).date_obj
    )
    return found


def read_deadline(given: str | date) -> datetime:
    """A day with no time means the end of that day."""
    if isinstance(given, str):
        try:
            given = datetime.fromisoformat(given) if ":" in given else date.fromisoformat(given)
        except ValueError:
            raise InputError(f"due must be like 2027-01-15 17:00, not {given!r}.") from None
    return given if isinstance(given, datetime) else datetime.combine(given, time(23, 59, 59))


def time_from(b: datetime, a: datetime) -> timedelta:
    """Where either time has no zone, the two are compared as their clocks read."""
    if a.tzinfo is None or b.tzinfo is None:
        return a.replace(tzinfo=None) - b.replace(tzinfo=None)
    return a - b


def is_after(a: datetime, b: datetime) -> bool:
    return time_from(b, a) > timedelta()
