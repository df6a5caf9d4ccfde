"""From the scanned pages of a pile to submissions, and to an item for each page in doubt."""

from collections.abc import Iterable, Iterator

from generator.answer_sheet import AnswerSheet
from generator.assignment import Assignment, Person, Version
from generator.text.wording import counted
from grader.intake.submissions import PAGE, Intake, Item, Submission
from grader.scans.pile import PaperScript, sorted_pile
from grader.scans.readings import OtherPage, ReadPage


def handed_in(
    pages: Iterable[ReadPage | OtherPage], assignment: Assignment, sheet: AnswerSheet
) -> Intake:
    pile, intake = sorted_pile(pages, sheet), Intake()
    versions = {version.id: version for version in assignment.versions}
    for page in pile.troubles:
        ours = versions.get(page.code.version) if page.code and page.sort != "foreign" else None
        reason = f"{page.reason} It was not marked."
        intake.review.append(_about(ours, page, reason, page.picture))
    for script in pile.scripts:
        version = versions[script.version]
        intake.review += _doubtful_pages(script, version)
        if not all(box.empty for box in script.boxes.values()):
            intake.submissions.append(_submission(script, version))
    if pile.passed_over:
        what = f"Passed over as no answer sheet: {counted(pile.passed_over, 'scanned page')}."
        intake.notes.append(Item("", PAGE, what))
    return intake


def _about(
    version: Version | None, page: ReadPage | OtherPage, reason: str, picture: bytes
) -> Item:
    student = version.student or "" if version else ""
    step = f"{PAGE} {page.source}"
    return Item(student, step, reason, source=page.source, topic=PAGE, picture=picture)


def _doubtful_pages(script: PaperScript, version: Version) -> Iterator[Item]:
    for number in script.doubled:
        *others, last = (page for page in script.pages if page.code.page == number)
        reason = (
            f"Page {number} of version {version.id} is in the pile more than once, also as "
            f"{others[0].source}. Any box in which the copies differ is asked about."
        )
        yield _about(version, last, reason, last.picture)
    for number in set(script.blank) - set(script.doubled):
        page = next(page for page in script.pages if page.code.page == number)
        reason = f"Page {number} of version {version.id} is empty, or the scan lost pale writing."
        yield _about(version, page, reason, page.picture)


def _submission(script: PaperScript, version: Version) -> Submission:
    written = script.signed.student_id
    return Submission(
        source=script.pages[0].source,
        answers={step: box.text for step, box in script.boxes.items()},
        person=version.owner or Person(id=written.text if written else ""),
        version=version.id,
        handwriting=script.boxes,
        head=script.signed.picture,
        signed_by_hand=version.owner is None,
    )
