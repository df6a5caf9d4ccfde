"""Which handwritten answers stand as they were read, and which a person must look at."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from generator.assignment import Assignment
from grader.intake.submissions import HANDWRITTEN, PAGE, Item, Submission
from grader.scans import readings

# What was read there is what the student took back, so Enter must not accept it.
_SPOILT = (
    readings.CROSSED_OUT,
    readings.OVERWRITTEN,
    readings.OUTSIDE,
    readings.AROUND,
    readings.TWO_BUBBLES,
    readings.DOUBLED,
)
_UNEXPLAINED = "It earns no full mark and is no known mistake, so it may be misread."
AWAITED = "Your instructor has yet to check how this was read."


def query(student: str, step: str, submission: Submission) -> Item:
    box, answer, source = submission.handwriting[step], submission.recorded(step), submission.source
    proposals = (box.text,) if box.text and box.doubt not in _SPOILT else ()
    reason = box.doubt or _UNEXPLAINED
    return Item(student, step, reason, answer, source, (), HANDWRITTEN, proposals, box.picture)


def with_handwriting(chosen: Submission, attempts: Sequence[Submission]) -> Submission:
    """With the boxes from which the answers that count were read, in whichever attempt."""
    boxes = (box for a in attempts if a.source in chosen.sources for box in a.handwriting.items())
    counted = {step: box for step, box in boxes if box.text == chosen.answers.get(step)}
    return structs.replace(chosen, handwriting=counted)


def missing_pages(student: str, submission: Submission, assignment: Assignment) -> Iterator[Item]:
    absent = (box.page for box in assignment.answer_sheet if box.step not in submission.answers)
    for page in dict.fromkeys(absent):
        reason = (
            f"Page {page} of the answer sheet is not in the pile, so its boxes were marked blank. "
            "Scan it, and grade again with both files."
        )
        source, head = submission.source, submission.head
        yield Item(student, f"{PAGE} {page}", reason, source=source, topic=PAGE, picture=head)
