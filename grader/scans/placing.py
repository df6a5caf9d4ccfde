"""Finds how a sheet lies in a picture, by its QR code and its marks."""

from collections.abc import Iterator
from itertools import combinations, product

import cv2
import numpy as np
import zxingcpp
from msgspec import Struct

from generator.answer_sheet import MARK_SIZE, Code, code_place, marks, parse_code
from grader.scans.network import Pixels

_QR = zxingcpp.barcode_formats_from_str("QRCode")
_LIGHT_MAP = 200  # pixels along the page, for the map of how brightly the paper is lit
_SLACK = 7  # points by which a mark may miss, as on paper that isn't flat
_CANDIDATES = 7  # squares that are tried for the marks at the head, and for those at the foot
_FEWEST_PIXELS = 1.2  # to a point: below about 90 dpi, handwriting is lost


class FoundCode(Struct, frozen=True):
    code: Code
    corners: Pixels  # clockwise from its own top left


def evenly_lit(grey: Pixels) -> Pixels:
    """The picture with its paper made white, whatever the light."""
    step = max(1, min(max(grey.shape) // _LIGHT_MAP, *grey.shape))
    whole = grey[: len(grey) // step * step, : grey.shape[1] // step * step]
    small = cv2.resize(whole, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    # Closing wipes out print and writing, and leaves a shadow's edge where it is.
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    paper = cv2.resize(paper, whole.shape[::-1])
    return cv2.divide(whole, paper, scale=255)


def find_codes(lit: Pixels) -> list[FoundCode]:
    """Ours only. Each try costs time, so the rarer ones come last."""
    for scale, picture in _tries(lit):
        symbols = zxingcpp.read_barcodes(picture, _QR, try_downscale=False, try_invert=False)
        found = []
        for symbol in symbols:
            if code := parse_code(symbol.text):
                at = symbol.position
                corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
                found.append(FoundCode(code, np.array([(p.x, p.y) for p in corners]) / scale))
        if found:
            return found
    return []


def _tries(lit: Pixels) -> Iterator[tuple[float, Pixels]]:
    yield 1, lit
    if has_marks(lit):
        soft = cv2.GaussianBlur(lit, (0, 0), 1)
        yield 1, soft
        sharp = cv2.addWeighted(lit, 2.5, cv2.GaussianBlur(lit, (0, 0), 2), -1.5, 0)
        for picture in (sharp, lit):
            yield 1.6, cv2.resize(picture, None, fx=1.6, fy=1.6, interpolation=cv2.INTER_CUBIC)


def has_marks(lit: Pixels) -> bool:
    """Whether it looks like an answer sheet, or a part of one: a question page has no squares."""
    longest = max(lit.shape)
    squares = _squares(lit, longest / 170, longest / 25)
    return len(squares) > 1 and bool(np.ptp(squares, axis=0).max() > longest / 6)


def _squares(lit: Pixels, least: float, most: float) -> Pixels:
    """The middles of solid squares, by the length of their sides."""
    if min(lit.shape) < least or least < 2:
        return np.zeros((0, 2))
    half = cv2.resize(lit[: len(lit) // 2 * 2, : lit.shape[1] // 2 * 2], None, fx=0.5, fy=0.5)
    midway = min(205, max(140, (int(half.min()) + 255) // 2))  # a pale print has no black
    solid = cv2.threshold(half, midway, 255, cv2.THRESH_BINARY_INV)[1]
    # Opening takes away text, and a pen's stroke that touches a mark.
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((int(least / 4) | 1,) * 2, np.uint8))
    found = []
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, _ = cv2.minAreaRect(outline)
        short, long = sorted(2 * side + 2 for side in sides)
        full = cv2.contourArea(outline) > 0.8 * sides[0] * sides[1]
        if full and least < short <= long < min(most, 1.7 * short):
            x, y = map(round, middle)
            disc = np.pi * cv2.minEnclosingCircle(outline)[1] ** 2
            if solid[y, x] and cv2.contourArea(outline) < 0.8 * disc:  # and so no filled bubble
                found.append([2 * along + 0.5 for along in middle])
    return np.array(found).reshape(-1, 2)


def place(lit: Pixels, found: FoundCode, paper: str) -> Pixels | None:
    """The homography from points on the sheet to pixels, if four marks and the code agree."""
    x, y, size, _ = code_place(paper)
    corners = np.array([(x, y), (x + size, y), (x + size, y + size), (x, y + size)], float)
    scale = cv2.contourArea(found.corners.astype(np.float32)) ** 0.5 / size
    squares = _squares(lit, 0.5 * scale * MARK_SIZE, 3 * scale * MARK_SIZE)
    if len(squares) < 4 or scale < _FEWEST_PIXELS:
        return None
    # The code is too small to tell the perspective, but it tells roughly where each square lies.
    printed = np.array(marks(paper))
    affine = np.linalg.lstsq(np.column_stack([found.corners, np.ones(4)]), corners)[0]
    best: tuple[int, Pixels, Pixels] | None = None
    for guess in _guesses(printed, squares, squares @ affine[:2] + affine[2]):
        if np.abs(_moved(found.corners, guess) - corners).max() > _SLACK:
            continue
        gaps = _distances(printed, _moved(squares, guess))
        met = gaps.min(axis=1) < _SLACK
        if best is None or met.sum() > best[0]:
            best = int(met.sum()), printed[met], squares[gaps.argmin(axis=1)[met]]
        if best[0] > 4:
            break
    return None if best is None else cv2.findHomography(best[1], best[2])[0]


def _guesses(printed: Pixels, squares: Pixels, roughly: Pixels) -> Iterator[Pixels]:
    """Homographies from pixels to points, each from two marks at the head and two at the foot."""

    def matches(row: Pixels) -> list[tuple[list[int], list[int]]]:
        """Two of a row's marks with two squares, from the left. The widest apart come first."""
        near = _distances(printed[row], roughly).min(axis=0).argsort()[:_CANDIDATES]
        pairs = [
            sorted(pair, key=lambda square: roughly[square, 0]) for pair in combinations(near, 2)
        ]
        return [(list(row[two]), pair) for two in ([0, 2], [0, 1], [1, 2]) for pair in pairs]

    for head, foot in product(*map(matches, np.arange(6).reshape(2, 3))):
        if len(set(chosen := head[1] + foot[1])) == 4:
            yield cv2.getPerspectiveTransform(
                squares[chosen].astype(np.float32), printed[head[0] + foot[0]].astype(np.float32)
            )


def _moved(points: Pixels, homography: Pixels) -> Pixels:
    moved: Pixels = cv2.perspectiveTransform(points[None], homography)[0]
    return moved


def _distances(some: Pixels, others: Pixels) -> Pixels:
    distances: Pixels = np.linalg.norm(some[:, None] - others, axis=2)
    return distances
