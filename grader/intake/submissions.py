"""What comes out of a file of answers."""

import zlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from generator.assignment import Person
from grader.scans.readings import BoxReading

# The topics of the items that come from scans.
PAGE, HANDWRITTEN = "page", "handwritten"
NO_ANSWER = "(blank)"
JOIN = " + "  # between sources


class Item(Struct, frozen=True):
    """Something to tell the instructor. `student` and `step` are how an override refers to it."""

    student: str
    step: str  # a step's id, or what else it is about: "student", "version", "attempt", "file"
    reason: str
    answer: str = ""
    source: str = ""
    concerns: tuple[Person, ...] = ()  # whose mark it may change, if not only the `student`'s
    topic: str = ""  # what sort of item it is, where `step` doesn't tell
    proposals: tuple[str, ...] = ()  # what its `read_as` may be, the likeliest first
    picture: bytes = b""  # a JPEG of what was scanned

    def to_dict(self) -> dict[str, str]:
        shown = "student", "step", "reason", "answer", "source"
        return {name: getattr(self, name) for name in shown}


class Slot(Struct, frozen=True):
    """Where an LMS filed an upload. Feedback whose name begins the same way goes back there."""

    lms: str
    prefix: str


class Submission(Struct, frozen=True, kw_only=True):
    """One attempt by one student, as it was written."""

    source: str  # the file, and the row
    answers: dict[str, str]  # by step; a step with no column is missing, not blank
    person: Person
    uploader: Person | None = None  # whom the LMS or the form filed it under
    hearsay: bool = False  # the uploader may be no person, and counts only if on the roster
    version: str = ""
    # More than one where the day and the month could be either way round.
    times: tuple[datetime, ...] = ()
    unread_time: str = ""  # a time that was given but could not be read
    late: bool = False  # so the LMS says
    from_cells: bool = False  # a spreadsheet may have changed what was typed
    overflow: str = ""  # the cell after its last answer, if that column has no title
    slot: Slot | None = None
    handwriting: dict[str, BoxReading] = {}  # the boxes that its answers were read from
    head: bytes = b""  # a JPEG of the top of its first page
    signed_by_hand: bool = False  # so only a person can tell that the ID was read rightly

    @property
    def sources(self) -> list[str]:
        """More than one, if it was put together from several attempts."""
        return self.source.split(JOIN)

    # A decision records what it was made on, so that it lapses if something else is handed in.
    @property
    def fingerprint(self) -> str:
        """Tells this work from another that comes to have its row or page."""
        work = ascii((self.person, self.version, sorted(self.answers.items())))
        return f"work {zlib.crc32(work.encode()):08x}"

    def recorded(self, step: str) -> str:
        """The answer, or what stands for one that has no text."""
        box = self.handwriting.get(step)
        unread = f"(on paper, {self.version})" if box and not box.empty else NO_ANSWER
        return self.answers.get(step) or unread


class ScanFile(Struct, frozen=True):
    name: str
    load: Callable[[], bytes | Path]
    pages: int
    digest: str


class Intake(Struct):
    submissions: list[Submission] = []
    review: list[Item] = []
    unanswered: list[Submission] = []  # rows with a name and no answers
    notes: list[Item] = []
    scans: list[ScanFile] = []  # which are read apart, since that is slow

    def add(self, other: Intake) -> None:
        self.submissions += other.submissions
        self.review += other.review
        self.unanswered += other.unanswered
        self.notes += other.notes
