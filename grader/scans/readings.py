"""What is read from paper, and when it needs no person. It loads no image library."""

from typing import Literal

from msgspec import Struct

from generator.answer_sheet import Code
from grader.marking.marker import Mark

SUFFIXES = (".pdf", ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".heic", ".heif")

# Why a reading isn't sure, in words for an instructor.
CROSSED_OUT = "It is crossed out."
OVERWRITTEN = "A character is overwritten."
OUTSIDE = "There is ink outside the cells."
AROUND = "There is ink around the bubbles: one may be crossed out or circled."
TWO_BUBBLES = "More than one bubble is marked."
HALF_MARKED = "A bubble is only partly marked, or was rubbed out."
FAINT = "The writing is faint."
VANISHED = "It looks empty, but the scan may have lost faint writing."
ELSEWHERE = "It is empty, but there is writing on the page outside the boxes."
AMBIGUOUS = "A character could be read in more than one way."
STRANGE = "A cell holds something that is no part of a number."
GAP = "There is an empty cell before or within the number."
MALFORMED = "It isn't a whole number, a decimal or a fraction."
ASTRAY = "The printed box isn't where it should be: the page may be folded or covered."
DOUBLED = "The page was scanned more than once, and the copies differ here."
WORDS = "It is marked by hand."


class BoxReading(Struct, frozen=True, gc=False):
    text: str  # the likeliest answer, as a student would type it
    doubt: str  # why it isn't sure, if it isn't
    picture: bytes  # a JPEG of the box and its margins or, if the doubt lies elsewhere, the page

    @property
    def sure(self) -> bool:
        return not self.doubt

    @property
    def empty(self) -> bool:
        """Whether there is surely nothing in the box or its margins."""
        return self.sure and not self.text


class ReadPage(Struct, frozen=True, tag=True):
    """A page of this assignment's answer sheet."""

    source: str  # such as "scans.pdf, page 3"
    code: Code
    boxes: dict[str, BoxReading]  # by step
    # On a version that belongs to nobody. No marker bears it out, so a person should.
    student_id: BoxReading | None
    picture: bytes  # a small JPEG of the page's head, with the name


class OtherPage(Struct, frozen=True, tag=True):
    """Any other page. Those that are `passed-over` need no person."""

    source: str
    sort: Literal["passed-over", "unplaced", "foreign", "damaged"]
    reason: str
    picture: bytes  # a small JPEG of the page, unless it is damaged
    code: Code | None = None


def stands_alone(reading: BoxReading, mark: Mark) -> bool:
    """Whether a mark on this reading needs no person.

    A misreading almost never lands on the key or on a mistake's value, so one that does is trusted.
    """
    earned = mark.verdict in ("correct", "carried") or (
        mark.verdict == "imprecise" and mark.credit == 1
    )
    asserted = mark.verdict == "mistake" and mark.certain
    return reading.empty or (reading.sure and (earned or asserted))
