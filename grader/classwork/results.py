"""A graded class: the record behind `results.json`."""

from typing import Any

import msgspec
from msgspec import Struct

from generator.assignment import Version
from grader.classwork.copying import Resemblance
from grader.classwork.papers import Paper
from grader.intake.submissions import Item


class Results(Struct, frozen=True):
    papers: list[Paper]
    absent: list[Version]
    review: list[Item]  # what needs a person
    notes: list[Item]  # what was settled by rule, and is only for the record
    copying: list[Resemblance]
    voided: list[int]

    def to_dict(self) -> dict[str, Any]:
        return {"students": [paper.to_dict() for paper in self.papers], **self.remainder()}

    def remainder(self) -> dict[str, Any]:
        """All of `to_dict` but the students, which a large class writes one at a time."""
        return {
            "review": msgspec.to_builtins(self.review),
            "notes": msgspec.to_builtins(self.notes),
            "absent": [version.student for version in self.absent],
            "copying": msgspec.to_builtins(self.copying),
            "voided": [f"Q{number}" for number in self.voided],
        }
