"""Writes answers on a rendered answer sheet in a simulated hand, and scans it."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from random import Random

import cv2
import numpy as np
import pypdfium2

from generator.answer_sheet import AnswerBox, AnswerSheet, Rect, asked_on_paper, id_box
from generator.assignment import Assignment, Version
from splitgain.outputs.pdf import typeset
from splitgain.outputs.questions import Sheet
from splitgain.outputs.sheets.answer_sheet import answer_sheet_source
from splitgain.outputs.simulated.pen import FINENESS, Ink, add, draw, drawn, some_style

Page = Ink  # but light on paper and dark on print, at the same fineness
type Hand = Callable[[str], Ink]  # a character on its patch


def simulated_scan(
    assignment: Assignment,
    sheet: AnswerSheet,
    scripts: Iterable[tuple[Version, Mapping[str, str]]],
    rng: Random,
) -> bytes:
    """A PDF as from an office scanner. Each script is a version, and its answers by step."""
    return pdf_of(
        scanned(page, rng)
        for version, answers in scripts
        for page in filled_in(assignment, sheet, version, answers, rng)
    )


def blank_sheet(assignment: Assignment, version: Version, sheet: AnswerSheet) -> bytes:
    """A version's answer sheet alone, as a PDF."""
    return typeset(answer_sheet_source(assignment, version, Sheet(assignment, version), sheet)).data


def filled_in(
    assignment: Assignment,
    sheet: AnswerSheet,
    version: Version,
    answers: Mapping[str, str],
    rng: Random,
) -> Iterator[Page]:
    """The answer for "student" goes in the cells for an ID."""
    style = some_style(rng)
    names = {str(asked.id): asked.names for asked in asked_on_paper(version.problems)}
    for number, page in enumerate(printed(blank_sheet(assignment, version, sheet)), 1):
        ink = np.zeros_like(page)
        for box in (id_box(number), *sheet.boxes):
            if box.page == number and (text := answers.get(box.step)):
                write(ink, box, names.get(box.step, ()), text, lambda c: drawn(c, style, rng), rng)
        yield inked(page, ink, rng.uniform(0.7, 0.95))


def printed(pdf: bytes) -> Iterator[Page]:
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        for page in document:
            bitmap = page.render(FINENESS, grayscale=True)
            yield bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()


def write(
    ink: Ink, box: AnswerBox, names: Sequence[str], text: str, hand: Hand, rng: Random
) -> None:
    """`names` are those beside the box's bubbles, of which the text joins some with "and"."""
    if box.bubbles:
        for name in [text] if text in names else text.split(" and "):
            fill(ink, box.rects[names.index(name)], rng)
    elif len(text) > len(box.cells):
        raise ValueError(f"{text} doesn't fit the cells of {box.step}.")
    for character, (x, y, w, h) in zip(text, box.cells, strict=False):
        add(ink, hand(character), x + w / 2, y + h / 2)


def fill(ink: Ink, bubble: Rect, rng: Random) -> None:
    """In a spiral, from the middle out."""
    x, y, w, h = bubble
    turns = np.linspace(0, 2 * np.pi * rng.uniform(4, 6), 50)
    radii = np.linspace(0.3, w / 2 + rng.uniform(-1.2, 0.5), len(turns))
    middle = x + w / 2 + rng.gauss(0, 0.4), y + h / 2 + rng.gauss(0, 0.4)
    draw(ink, np.column_stack([np.cos(turns), np.sin(turns)]) * radii[:, None] + middle, 1.4)


def inked(page: Page, ink: Ink, strength: float) -> Page:
    return cv2.multiply(page, 255 - cv2.convertScaleAbs(ink, alpha=strength), scale=1 / 255)


def scanned(page: Page, rng: Random, dpi: int = 200, askew: float = 1) -> Page:
    """In grey, turned by up to so many degrees."""
    scale = dpi / 72 / FINENESS
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-askew, askew), 1)
    turn = turn + np.array([(0, 0, rng.uniform(-4, 4) * FINENESS) for _ in "xy"])
    page = cv2.warpAffine(page, turn, (width, height), borderValue=(255,))
    way = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    page = cv2.resize(page, None, fx=scale, fy=scale, interpolation=way)
    return cv2.convertScaleAbs(cv2.GaussianBlur(page, (0, 0), 0.5), alpha=0.9, beta=14)


def pdf_of(pages: Iterable[Page]) -> bytes:
    """Each as a JPEG, on a page about as wide as A4."""
    with closing(pypdfium2.PdfDocument.new()) as document:
        for pixels in pages:
            size = 595, 595 * len(pixels) / pixels.shape[1]
            data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()
            image = pypdfium2.PdfImage.new(document)
            image.load_jpeg(io.BytesIO(data), inline=True)
            image.set_matrix(pypdfium2.PdfMatrix().scale(*size))
            page = document.new_page(*size)
            page.insert_obj(image)
            page.gen_content()
        document.save(whole := io.BytesIO())
    return whole.getvalue()
