"""The answer sheet that is written on by hand and scanned."""

from collections.abc import Iterator

from msgspec import Struct

from generator import answer_sheet as geometry
from generator.answer_sheet import AnswerBox, AnswerSheet, Asked, Code, Rect, asked_on_paper
from generator.assignment import Assignment, Version
from generator.engine.answers import Choice
from generator.errors import InputError
from splitgain.outputs.questions import Sheet
from splitgain.outputs.rendering import rendered


class _Labelled(Struct, frozen=True):
    box: AnswerBox
    heading: str  # over the first of a question's boxes on a page
    label: str
    bubbles: list[tuple[Rect, str]]


class _Page(Struct, frozen=True):
    number: int
    code: str  # as SVG
    boxes: list[_Labelled]


def answer_sheet_source(
    assignment: Assignment, version: Version, sheet: Sheet, layout: AnswerSheet
) -> str:
    """One version's, in Typst. An instructor's own templates can't move what is on it."""
    boxes = list(_labelled(sheet, asked_on_paper(version.problems), layout))
    pages = [
        _Page(
            number,
            _qr_code(Code(layout.tag, version.id, number)),
            [each for each in boxes if each.box.page == number],
        )
        for number in layout.pages
    ]
    return rendered(
        "pdf/answer-sheet.typ.j2",
        None,
        title=assignment.title,
        paper=layout.paper,
        sheet=sheet,
        pages=pages,
        geometry=geometry,
    )


def _labelled(sheet: Sheet, asked: list[Asked], layout: AnswerSheet) -> Iterator[_Labelled]:
    labels = {box.name: box.label for question in sheet.questions for box in question.boxes}
    question, page = 0, 0
    for each, box in zip(asked, layout.boxes, strict=True):
        if len(each.names) > len(box.bubbles) or (box.bubbles and not each.names):
            raise InputError(
                f"{box.step} of version {sheet.version} doesn't fit the answer sheet that is "
                "already printed."
            )
        heading = ""
        if each.id.question != question:
            heading = f"Question {each.id.question}"
        elif box.page != page:
            heading = f"Question {question}, continued"
        question, page = each.id.question, box.page
        label = labels[box.step]
        if each.takes_several:
            label += " (if tied, fill each)" if isinstance(each.answer, Choice) else " (fill each)"
        yield _Labelled(box, heading, label, list(zip(box.rects, each.names, strict=False)))


def _qr_code(code: Code) -> str:
    import zxingcpp

    symbol = zxingcpp.create_barcode(str(code), zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    return str(zxingcpp.write_barcode_to_svg(symbol, add_quiet_zones=False))
