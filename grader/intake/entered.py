"""Papers that were typed in at the desk: `entered.csv`. A student's last row is the one read."""

from generator.assignment import Assignment
from generator.errors import at_place
from grader.intake.columns import described
from grader.intake.ledger import read_ledger
from grader.intake.submissions import Submission

ENTERED = "entered.csv"
WITHDRAWN = "withdrawn"


def entered_titles(assignment: Assignment) -> list[str]:
    written = assignment.written
    return ["student", "version", *(s for s in assignment.asked if s not in written), "status"]


def read_entered(data: bytes, assignment: Assignment) -> dict[str, Submission]:
    """By student, as the file spells them."""
    titles, papers = entered_titles(assignment), {}
    with at_place(ENTERED):
        for _, (student, version, *answers, status) in read_ledger(data, titles).entries(titles):
            papers[student] = Submission(
                source=f"{ENTERED} ({student})",  # not by row, which a correction would change
                answers=dict(zip(titles[2:-1], answers, strict=True)),
                person=described(student),
                version=version,
                from_cells=True,
            )
            if status.casefold() == WITHDRAWN:
                del papers[student]
    return papers
