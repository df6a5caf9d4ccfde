"""Reads the times of submissions."""

import re
import warnings
from collections.abc import Sequence
from datetime import datetime, timedelta

TIMESTAMP = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*\d:\d\d")
WEEKS_APART = timedelta(days=27)
_SERIAL = re.compile(r"[45]\d{4}(\.\d+)?")  # a spreadsheet's days since 1899-12-30
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d")


def read_times(column: Sequence[str]) -> list[tuple[datetime, ...]]:
    """Each cell's time; two times, month first and day first, where the column allows both."""
    dates = [found for text in column if (found := _DAY_AND_MONTH.match(text))]
    day_first = []
    if not any(int(found[1]) > 12 or found[2] == "." for found in dates):
        day_first.append(False)
    if dates and not any(int(found[3]) > 12 for found in dates):
        day_first.append(True)
    times = [[_parse(text, order) for order in day_first] for text in column]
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


def _parse(text: str, day_first: bool) -> datetime | None:
    from dateutil import parser

    if _SERIAL.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(days=float(text))
    text = re.sub(r" (\d\d?)\.(\d\d)\.(\d\d)$", r" \1:\2:\3", text)
    if not re.search(r"\d{4}|\d[-/.]\d+[-/.]\d", text):
        return None
    # dateutil reads GMT+8 the POSIX way, as eight hours behind.
    text = re.sub(r"(?:GMT|UTC)(?=[-+]\d)", "", text)
    try:
        with warnings.catch_warnings(action="ignore"):  # a zone known only by name is left off
            return parser.parse(text, dayfirst=day_first and bool(_DAY_AND_MONTH.match(text)))
    except (ValueError, OverflowError):
        return None


def is_after(a: datetime, b: datetime) -> bool:
    """Where either time has no zone, the two are compared as their clocks read."""
    if a.tzinfo is None or b.tzinfo is None:
        return a.replace(tzinfo=None) > b.replace(tzinfo=None)
    return a > b
