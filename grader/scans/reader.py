"""Reads one scanned page. The job is pure, and all that it takes and gives can be pickled."""

from collections.abc import Mapping, Sequence
from functools import partial

import cv2
import numpy as np
from msgspec import Struct, structs

from generator.answer_sheet import (
    PAGE_SIZES,
    AnswerBox,
    AnswerSheet,
    Asked,
    Code,
    asked_on_paper,
    id_box,
)
from generator.assignment import Version
from generator.engine.answers import Count, Cut, Quantity
from grader.scans import readings
from grader.scans.bubbles import read_bubbles
from grader.scans.cutting import Cutout, cut_out, jpeg, straightened
from grader.scans.likeness import in_this_hand
from grader.scans.network import VIEW, Pixels, look_at
from grader.scans.numbers import Range, read_cells, views_of
from grader.scans.pages import ScannedPage, decoded
from grader.scans.placing import evenly_lit, find_codes, has_marks, place
from grader.scans.readings import BoxReading, OtherPage, ReadPage
from grader.scans.strays import stray_writing

_THUMBNAIL = 520  # pixels along a page
_WEAK = (readings.FAINT, readings.AMBIGUOUS, readings.GAP, readings.MALFORMED, readings.HALF_MARKED)
_HEAD = 30, 112  # the top and the height of the strip with the name, in points


class Printed(Struct, frozen=True):
    """What one version's answer sheet shows."""

    names: dict[str, tuple[str, ...]]  # beside each step's bubbles
    asks_for_id: bool


class Form(Struct, frozen=True):
    """All that the reader knows of an assignment. No key can be worked out from it."""

    sheet: AnswerSheet
    versions: dict[str, Printed]
    ranges: dict[str, Range]
    take_several: frozenset[str]


def form_of(sheet: AnswerSheet, versions: Sequence[Version]) -> Form:
    printed: dict[str, Printed] = {}
    ranges: dict[str, Range] = {}
    several: set[str] = set()
    for version in versions:
        asked = {str(each.id): each for each in asked_on_paper(version.problems)}
        names = {step: each.names for step, each in asked.items() if each.names}
        printed[version.id] = Printed(names, not version.student)
        several |= {step for step, each in asked.items() if each.takes_several}
        for step, each in asked.items():
            if own := _range(each):
                known = ranges.get(step, own)
                ranges[step] = Range(min(own.low, known.low), max(own.high, known.high), own.whole)
    return Form(sheet, printed, ranges, frozenset(several))


def _range(asked: Asked) -> Range | None:
    answer = asked.answer
    if isinstance(answer, Cut):
        return Range(answer.values[0], answer.values[-1])
    if isinstance(answer, Quantity | Count):
        return Range(answer.low, answer.high, isinstance(answer, Count))
    return None


def read_page(form: Form, page: ScannedPage) -> ReadPage | OtherPage:
    """Whatever the page holds, it raises nothing."""
    cv2.setNumThreads(1)  # pages are shared among the cores, and OpenCV's threads would contend
    grey = decoded(page)
    if grey is None:
        return OtherPage(
            page.source, "damaged", "Its picture is damaged, or past the limit on pixels.", b""
        )
    other = partial(OtherPage, page.source)
    lit = evenly_lit(grey)
    found = find_codes(lit)
    if not found and not has_marks(lit):
        return other("passed-over", "It is no answer sheet.", _thumbnail(grey))
    if len(found) != 1:
        reason = "It shows more than one sheet." if found else "Its QR code can't be read."
        return other("unplaced", reason, _thumbnail(grey))
    code, sheet = found[0].code, form.sheet
    if code.tag != sheet.tag or code.version not in form.versions or code.page not in sheet.pages:
        return other("foreign", "It is another assignment's answer sheet.", _thumbnail(grey), code)
    homography = place(lit, found[0], sheet.paper)
    read = None if homography is None else _read(form, page.source, code, lit, homography)
    reason = "It can't be lined up. It may be too coarse, crumpled, mirrored or cut off."
    return read or other("unplaced", reason, _thumbnail(grey), code)


def _thumbnail(grey: Pixels) -> bytes:
    share = min(1, _THUMBNAIL / max(grey.shape))
    size = [max(1, round(side * share)) for side in grey.shape[::-1]]
    return jpeg(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))


def _read(form: Form, source: str, code: Code, lit: Pixels, homography: Pixels) -> ReadPage | None:
    """None if too few of the boxes are where the marks put them."""
    printed = form.versions[code.version]
    boxes = [box for box in form.sheet.boxes if box.page == code.page]
    boxes += [id_box(code.page)] if printed.asks_for_id else []
    cutouts = [
        cut_out(lit, homography, box, len(printed.names[box.step]) if box.bubbles else None)
        for box in boxes
    ]
    if 2 * sum(cutout.found for cutout in cutouts) < len(cutouts):
        return None
    views = [
        views_of(cutout) if box.cells else np.zeros((0, *VIEW[::-1]), np.uint8)
        for box, cutout in zip(boxes, cutouts, strict=True)
    ]
    chances = in_this_hand(*look_at(np.concatenate(views)))
    seen = np.split(chances, np.cumsum(list(map(len, views)))[:-1])
    read = {
        box.step: _box(form, printed, box, cutout, each)
        for box, cutout, each in zip(boxes, cutouts, seen, strict=True)
    }
    student_id = read.pop(boxes[-1].step) if printed.asks_for_id else None
    empty = [step for step, box in read.items() if box.empty]
    answered = [box for box in boxes if box.step in read]
    if empty and (picture := stray_writing(lit, homography, answered, form.sheet.paper)):
        read |= dict.fromkeys(empty, BoxReading("", readings.ELSEWHERE, picture))
    top, height = _HEAD
    head = straightened(
        lit, homography, (30, top, PAGE_SIZES[form.sheet.paper][0] - 60, height), 1.2
    )
    return ReadPage(source, code, _wary_of_blanks(read), student_id, jpeg(head))


def _box(form: Form, printed: Printed, box: AnswerBox, cutout: Cutout, seen: Pixels) -> BoxReading:
    if box.cells:
        text, doubt = read_cells(cutout, seen, form.ranges.get(box.step, Range(0, whole=True)))
    elif box.bubbles:
        several = box.step in form.take_several
        text, doubt = read_bubbles(cutout, printed.names[box.step], box.pitch, several=several)
    else:
        text, doubt = "", readings.WORDS
    if not cutout.found and doubt != readings.CROSSED_OUT:  # a scribble hides the borders too
        doubt = readings.ASTRAY
    return BoxReading(text, doubt, cutout.picture)


def _wary_of_blanks(read: Mapping[str, BoxReading]) -> dict[str, BoxReading]:
    """A scanner that breaks up pencil in most boxes may have wiped it out in the rest."""
    weak = sum(box.doubt in _WEAK for box in read.values())
    if weak < max(2, sum(box.sure and not box.empty for box in read.values())):
        return dict(read)
    return {
        step: structs.replace(box, doubt=readings.VANISHED) if box.empty else box
        for step, box in read.items()
    }
