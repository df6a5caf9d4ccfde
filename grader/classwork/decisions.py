"""The rows of `overrides.csv`. None is ever changed: a later row undoes or clears an earlier."""

import math
import re
from collections.abc import Sequence

from msgspec import Struct

from generator.engine.precision import tidy
from generator.errors import InputError, at_place, unknown
from grader.classwork.identity import spelling_free
from grader.intake.columns import squeezed
from grader.intake.ledger import read_ledger
from grader.intake.tables import cell
from grader.typed.numbers import read_number
from grader.typed.readings import Unreadable

DECISIONS = ("read_as", "verdict", "credit", "note", "points")
TITLES = ("student", "step", *DECISIONS, "answer", "name", "decision")
UNDO, CLEAR = "undo", "clear"
EVERYONE = ("*", "all")
_COLUMNS = {"reason", "source", *map(squeezed, TITLES)}


class Decision(Struct, frozen=True, gc=False):
    """One row, as text."""

    student: str = ""
    step: str = ""
    read_as: str = ""
    verdict: str = ""
    credit: str = ""
    note: str = ""
    points: str = ""
    answer: str = ""  # the one that was decided on. The row lapses if another is handed in
    name: str = ""  # for whoever reads the file
    decision: str = ""  # the desk numbers the rows that it adds together, to undo them together
    row: int = 0

    @property
    def subject(self) -> tuple[str, str]:
        return spelling_free(self.student), squeezed(self.step)

    @property
    def is_undo(self) -> bool:
        return squeezed(self.step) == UNDO

    def share_of(self, worth: float) -> float | None:
        """From the credit, or from points given as "4" or "4 of 5"."""
        if self.credit and self.points:
            raise InputError("Give credit or points, not both.")
        if self.credit and not 0 <= number_in(self.credit) <= 1:
            raise InputError(
                f"Credit is a share of the points, from 0 to 1, not {self.credit!r}. "
                "Points go in the column points."
            )
        if not self.points:
            return number_in(self.credit) if self.credit else None
        given, _, whole = self.points.partition(" of ")
        points, most = number_in(given), number_in(whole) if whole else tidy(worth)
        if not 0 <= points <= most:
            raise InputError(f"Points must be from 0 to {most:g}, not {given!r}.")
        # "4 of 5" keeps its share if the step is later made worth 10.
        return 1 if points == most else min(1, points / (worth if most == tidy(worth) else most))


def number_in(text: str) -> float:
    """NaN, which is in no range, if it is no number."""
    try:
        return float(text if re.fullmatch(r"\d+(\.\d+)?", text) else read_number(text).value)
    except Unreadable:
        return math.nan


def read_decisions(data: bytes) -> list[Decision]:
    ledger = read_ledger(data, TITLES[:-3])
    columns = ledger.columns
    if columns and not {"readas", "verdict", "credit", "points"} & set(columns):
        raise InputError("It needs a column for the decision: read_as, verdict, credit or points.")
    strays = {title: index for title, index in columns.items() if title not in _COLUMNS}
    for number, row in ledger.rows:
        for title, index in strays.items():
            if cell(row, index):
                with at_place(f"row {number}"):
                    raise unknown("column", title, DECISIONS)
    return [
        Decision(**dict(zip(TITLES, cells, strict=True)), row=number)
        for number, cells in ledger.entries(TITLES)
    ]


def not_undone(rows: Sequence[Decision]) -> list[Decision]:
    undone = {row.read_as for row in rows if row.is_undo and row.read_as}
    return [row for row in rows if not row.is_undo and row.decision not in undone]


def in_force(rows: Sequence[Decision]) -> list[Decision]:
    """A row with the verdict "clear" cancels those above it for the same student and step."""
    cleared, kept = set(), []
    for row in reversed(not_undone(rows)):
        if row.verdict.casefold() == CLEAR:
            cleared.add(row.subject)
        elif not cleared or row.subject not in cleared:
            kept.append(row)
    return kept[::-1]


def next_number(rows: Sequence[Decision]) -> str:
    used = {row.read_as if row.is_undo else row.decision for row in rows}
    return str(1 + max((int(text) for text in used if text.isdecimal()), default=0))
