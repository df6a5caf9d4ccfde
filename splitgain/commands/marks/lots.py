"""Marks the scripts on one version together, so that it is solved once. Any process can do it."""

import math
from array import array
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from generator.assignment import Assignment, Version
from generator.engine.answers import Quantity
from grader.classwork.papers import Paper, mark_script
from grader.classwork.scripts import Script
from splitgain.outputs.questions import Sheet
from splitgain.outputs.reports import feedback_page


class Feedback(Struct, frozen=True):
    """Where a student's page goes, and the handwriting that it may show."""

    path: Path
    pictures: Mapping[str, bytes]


class Lot(Struct, frozen=True):
    version: Version
    scripts: Sequence[tuple[Script, Feedback | None]]


class MarkedLot(Struct, frozen=True):
    version: str
    papers: list[Paper]
    keys: Sequence[float]  # of each asked step; NaN for one that is no quantity


def mark_lots(
    assignment: Assignment, voided: Collection[int], lots: Sequence[Lot]
) -> list[MarkedLot]:
    """The assignment need not hold its versions."""
    return [_marked(assignment, voided, lot) for lot in lots]


def _marked(assignment: Assignment, voided: Collection[int], lot: Lot) -> MarkedLot:
    sheet, papers = Sheet(assignment, lot.version), []
    for script, feedback in lot.scripts:
        paper, marks = mark_script(script, sheet.solutions, assignment.marking, voided)
        papers.append(paper)
        if feedback:
            page = feedback_page(assignment, sheet, paper, marks, voided, feedback.pictures)
            feedback.path.write_bytes(page.encode())
    keys = (
        each.values[step] if isinstance(each.steps[step].answer, Quantity) else math.nan
        for each in sheet.solutions
        for step in each.problem.asked
    )
    return MarkedLot(lot.version.id, papers, array("d", keys))
