"""The instructor's own decisions: `overrides.csv`."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import cast, get_args

from msgspec import Struct

from generator.assignment import Assignment
from generator.errors import InputError, at_place, unknown
from generator.settings import Verdict
from grader.intake.columns import plain, squeezed
from grader.intake.submissions import Item
from grader.intake.tables import cell, read_bytes, read_sheets
from grader.marking.marker import Ruling
from grader.typed.numbers import read_number
from grader.typed.readings import Unreadable

DECISIONS = ("read_as", "verdict", "credit", "note")
_SETTINGS = ("student", "version", "attempt")


class Override(Struct, frozen=True):
    row: int
    student: str
    step: str
    ruling: Ruling


class Overrides(Struct):
    rulings: list[Override] = []
    # By ("student" | "version" | "attempt", student as written, case-folded): what to use instead.
    settings: dict[tuple[str, str], Override] = {}
    voided: set[int] = set()
    seen: set[tuple[str, str]] = set()

    def setting(self, what: str, student: str) -> str | None:
        override = self.settings.get((what, student.casefold()))
        return override.ruling.answer if override else None

    def settles(self, item: Item) -> bool:
        return (item.student.casefold(), squeezed(item.step)) in self.seen


def read_overrides(path: Path, assignment: Assignment) -> Overrides:
    overrides = Overrides()
    if not path.exists():
        return overrides
    with at_place(path.name):
        rows = read_sheets(path.name, read_bytes(path))[""]
        start = next((i for i, (_, row) in enumerate(rows) if "step" in map(plain, row)), None)
        if start is None:
            if not rows:
                return overrides
            raise InputError(f"It needs a header: student, step, {', '.join(DECISIONS)}.")
        columns = {squeezed(title): i for i, title in enumerate(rows[start][1])}
        if not {"readas", "verdict", "credit"} & set(columns):
            raise InputError("It needs a column for the decision: read_as, verdict or credit.")
        for number, row in rows[start + 1 :]:
            with at_place(f"row {number}"):
                if len(row) > len(rows[start][1]):
                    raise InputError("It has more cells than the header. Is a comma unquoted?")
                titles = ("student", "step", *map(squeezed, DECISIONS))
                cells = [cell(row, columns.get(title)).removeprefix("'") for title in titles]
                _add(overrides, number, cells, assignment)
    return overrides


def _add(overrides: Overrides, row: int, cells: Sequence[str], assignment: Assignment) -> None:
    student, step, answer, verdict, credit, note = cells
    verdict, name = verdict.casefold(), squeezed(step)
    if verdict == "void":
        questions = [f"q{n + 1}" for n in range(len(assignment.versions[0].problems))]
        if name not in questions or student not in ("", "*", "all"):
            raise InputError("To void, leave the student empty and name a question, such as Q3.")
        overrides.voided.add(questions.index(name) + 1)
    elif verdict == "seen":
        overrides.seen.add((student.casefold(), name))
    elif name in _SETTINGS and answer:
        overrides.settings[name, student.casefold()] = Override(row, student, name, Ruling(answer))
    elif answer or verdict or credit:
        steps = {squeezed(each): each for each in assignment.asked}
        if name not in steps:
            raise unknown("step", step, assignment.asked)
        if verdict and verdict not in get_args(Verdict):
            raise unknown("verdict", verdict, (*get_args(Verdict), "void", "seen"))
        ruling = Ruling(answer or None, cast(Verdict, verdict) or None, _credit(credit), note)
        overrides.rulings.append(Override(row, student, steps[name], ruling))


def _credit(text: str) -> float | None:
    if not text:
        return None
    try:
        credit = float(read_number(text).value)
    except Unreadable:
        credit = math.nan
    if not 0 <= credit <= 1:
        raise InputError(f"Credit is a share of the step's points, from 0 to 1, not {text!r}.")
    return credit
