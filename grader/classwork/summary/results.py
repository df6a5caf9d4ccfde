"""A graded class: the record behind `results.json`."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from generator.assignment import Version
from grader.classwork.adjustments import ABSENT
from grader.classwork.identity import Directory
from grader.classwork.overrides import Overrides
from grader.classwork.papers import Paper
from grader.classwork.rulings import Ruled
from grader.classwork.shifts import SHIFT
from grader.classwork.summary.copying import Resemblance
from grader.intake.columns import described
from grader.intake.submissions import Item

_FEWEST_FOR_A_CLASS = 3


class Results(Struct, frozen=True):
    papers: list[Paper]
    absent: list[Version]
    review: list[Item]  # what needs a person
    notes: list[Item]  # what was settled by rule, and is only for the record
    copying: list[Resemblance]
    voided: list[int]
    pending: list[str]  # the students whose marks may still change in review
    out_of: float  # for a student with no question excused
    zeroed: list[str]  # the absentees who are given 0
    warnings: list[str] = []

    def to_dict(self) -> dict[str, Any]:
        return {"students": [paper.to_dict() for paper in self.papers], **self.remainder()}

    def remainder(self) -> dict[str, Any]:
        """All of `to_dict` but the students, which a large class writes one at a time."""
        return {
            "review": [item.to_dict() for item in self.review],
            "notes": [item.to_dict() for item in self.notes],
            "absent": [version.student for version in self.absent],
            "zeroed": self.zeroed,
            "copying": msgspec.to_builtins(self.copying),
            "voided": [f"Q{number}" for number in self.voided],
            "pending": self.pending,
        }


def pending(papers: Sequence[Paper], review: Sequence[Item]) -> list[str]:
    """The marked students whom an open item may concern."""
    keys = {paper.student for paper in papers}
    directory = Directory([paper.person for paper in papers] if review else [])
    found = {item.student for item in review}
    for item in review:
        unsure = item.student not in keys and item.step != ABSENT
        for person in item.concerns or [described(item.student)] * unsure:
            fits, near = (set(), set()) if person.key in keys else directory.find(person)
            found |= {person.key, *(papers[place].student for place in fits or near)}
    return [paper.student for paper in papers if paper.student in found]


def open_items(
    ruled: Ruled, papers: Sequence[Paper], copying: Sequence[Resemblance], overrides: Overrides
) -> list[Item]:
    """All that needs a person."""
    shifted = {item.student for paper in papers for item in paper.review if item.step == SHIFT}
    spilt = [script for script in ruled.scripts if script.submission.overflow]

    def is_explained(column: Item) -> bool:
        """Whether all that a column with no title holds is the ends of shifted rows."""
        rows = [each for each in spilt if each.submission.source.startswith(f"{column.source}, ")]
        return bool(rows) and all(each.realigned or each.person.key in shifted for each in rows)

    items = [
        *(item for item in ruled.review if item.topic != "overflow" or not is_explained(item)),
        *_astray(papers),
        *(item for paper in papers for item in paper.review),
        *(Item(case.student, "copying", case.evidence) for case in copying),
    ]
    return [item for item in items if not overrides.settles(item)]


def _astray(papers: Sequence[Paper]) -> list[Item]:
    """A file with no versions in it can't be told for another week's until it is marked."""
    unexplained = sum(len(paper.unexplained) for paper in papers)
    correct = (1 for paper in papers for each in paper.outcomes if each.verdict == "correct")
    most = 10 * max(1, sum(islice(correct, unexplained)))
    if len(papers) < _FEWEST_FOR_A_CLASS or unexplained <= most:
        return []
    reason = "Hardly any number fits its sheet. Are these another assignment's answers?"
    return [Item("", "file", reason, concerns=tuple(paper.person for paper in papers))]
