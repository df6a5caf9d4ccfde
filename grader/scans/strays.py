"""Finds writing that lies in no box, and so may be the answer that an empty one lacks."""

from collections.abc import Sequence

import cv2
import numpy as np

from generator.answer_sheet import (
    FOOT,
    HEADING_HEIGHT,
    LABEL_HEIGHT,
    PAGE_SIZES,
    WIDTH,
    AnswerBox,
    left_edge,
)
from grader.scans.cutting import jpeg, longest_stroke, span, straightened
from grader.scans.network import SCALE, Pixels

_INK = 70  # darker than a shadow, or than what shows through from the back
_OVER = LABEL_HEIGHT + HEADING_HEIGHT  # over a box, where its label and heading may be printed
# In points.
_BEND, _STROKE, _TALLER_THAN_PRINT = 3, 6, 12


def stray_writing(lit: Pixels, homography: Pixels, boxes: Sequence[AnswerBox], paper: str) -> bytes:
    """A picture of all the page's boxes, if there is writing between or below them."""
    left, top = left_edge(paper), min(box.surround[1] for box in boxes) - _OVER
    body = straightened(lit, homography, (left, top, WIDTH, PAGE_SIZES[paper][1] - FOOT - top))
    unboxed, unprinted = 255 - body, 255 - body
    for x, y, w, h in (box.surround for box in boxes):
        x, y = x - left, y - top
        unboxed[span((x, y, w, h))] = 0
        unprinted[span((0, y - _OVER, WIDTH, _OVER), -_BEND)] = 0
        unprinted[span((x, y, w, h), -_BEND)] = 0
    outlines = cv2.findContours(
        (unboxed > _INK).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    tall = any(cv2.boundingRect(each)[3] >= _TALLER_THAN_PRINT * SCALE for each in outlines)
    if tall or longest_stroke(unprinted, _INK) >= _STROKE:
        return jpeg(cv2.resize(body, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA))
    return b""
