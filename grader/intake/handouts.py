"""One student's answers, as saved by the HTML handout or typed into the PDF one."""

import io
import logging
from collections.abc import Mapping
from datetime import datetime

import msgspec
from msgspec import Struct, structs

from generator.errors import InputError
from grader.intake.columns import described, squeezed
from grader.intake.submissions import Submission
from grader.intake.tables import decoded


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
    submission = _submission(source, fields, steps)
    try:
        return structs.replace(submission, times=(datetime.fromisoformat(saved.saved),))
    except ValueError:
        return structs.replace(submission, unread_time=saved.saved)


def read_filled_pdf(source: str, data: bytes, steps: Mapping[str, str]) -> Submission:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        fields = reader.get_form_text_fields()
        # macOS Preview can leave a filled box on its page, but out of the form's list of fields.
        for page in reader.pages:
            for box in (each.get_object() for each in page.annotations or ()):
                if box.get("/Subtype") == "/Widget" and (text := box.get_inherited("/V")):
                    fields[str(box.get_inherited("/T"))] = text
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
