"""One student's answers, as saved by the HTML handout or typed into the PDF one."""

import io
import logging
from collections.abc import Mapping

import msgspec
from msgspec import Struct, structs

from generator.errors import InputError
from grader.intake.columns import described, squeezed
from grader.intake.submissions import Submission
from grader.intake.tables import decoded
from grader.intake.times import read_times


class NoAnswers(InputError):
    """A sound file with nothing in it that we can read, which a person may be able to."""


class _Saved(Struct):
    splitgain: int
    version: str
    answers: dict[str, str | int | float | None]
    student: str = ""
    name: str = ""
    saved: str = ""


def read_saved(source: str, data: bytes, steps: Mapping[str, str]) -> Submission:
    try:
        saved = msgspec.json.decode(decoded(data), type=_Saved)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"It is not an answers file saved by a handout: {error}.") from None
    fields = {name: "" if text is None else str(text) for name, text in saved.answers.items()}
    fields |= {"student": saved.student, "name": saved.name, "version": saved.version}
    return structs.replace(_submission(source, fields, steps), times=read_times([saved.saved])[0])


def read_filled_pdf(source: str, data: bytes, steps: Mapping[str, str]) -> Submission:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        fields = pypdf.PdfReader(io.BytesIO(data)).get_form_text_fields()
    except Exception as error:  # pypdf has many ways to fail on a damaged file
        raise InputError(f"It is damaged, or not a PDF: {error}.") from None
    if not fields:
        raise NoAnswers(
            "The PDF has no form fields left, as when it is printed or scanned. Read it yourself "
            "and type its answers into a sheet."
        )
    return _submission(source, {name: str(text or "") for name, text in fields.items()}, steps)


def _submission(source: str, fields: Mapping[str, str], steps: Mapping[str, str]) -> Submission:
    answers = {steps[n]: text for name, text in fields.items() if (n := squeezed(name)) in steps}
    if not any(text.strip() for text in answers.values()):
        raise NoAnswers("No box of this assignment is filled in.")
    person = described(fields.get("student", "").strip())
    return Submission(
        source=source,
        answers=answers,
        person=structs.replace(person, name=fields.get("name", "").strip() or person.name),
        version=fields.get("version", ""),
    )
