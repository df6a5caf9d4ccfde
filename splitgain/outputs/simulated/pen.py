"""A simulated hand that draws characters from strokes, in US and European forms."""

from collections.abc import Mapping
from functools import cache
from random import Random
from typing import Any

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

type Ink = NDArray[Any]  # bytes, from 0 for bare paper to 255
type Points = NDArray[Any]

FINENESS = 4  # pixels to a point
# A character is drawn on a patch that is centred on its cell and larger, so that it can overrun.
PATCH_WIDTH, PATCH_HEIGHT = 28, 34

# Strokes are parted by commas. Each is a curve through points "xy", from 00 at the top left to 99.
FORMS = {
    "0": (
        "50 12 05 28 59 88 94 71 40",
        "60 21 05 18 49 87 93 70 31",
        "40 13 17 49 87 83 50 22",
        "31 05 28 59 87 93 60 30 12",
    ),
    "1": (
        "50 55 59",
        "50 55 59",
        "32 60,60 65 69",
        "14 42 70,70 75 79",
        "06 43 70,70 75 79",
        "22 50,50 55 59,19 59 99",
    ),
    "2": (
        "12 30 70 82 65 19,19 59 99",
        "12 40 81 74 38 09 07 37 69 99",
        "11 50 81 64 09,09 48 99",
        "22 21 50 72 56 19,19 48 98",
    ),
    "3": (
        "11 40 81 73 44,44 85 87 59 18",
        "10 50 80,80 44,44 85 87 59 18",
        "21 50 71 63 34,34 75 88 49 09",
    ),
    "4": (
        "20 13 05,05 55 95,70 75 79",
        "70 33 06,06 56 96,70 75 79",
        "40 23 06,06 56 96,63 66 69",
        "10 13 25 55 84,80 85 79",
        "50 14 16 56 86,74 66 59",
    ),
    "5": (
        "20 14,14 53 85 87 59 18,20 50 90",
        "90 50 20,20 14,14 54 86 68 39 08",
        "90 51 22,22 45 57 39 08",
        "30 23 34 75 77 49 18,31 60 90",
    ),
    "6": ("70 32 15 28 59 87 75 45 17", "60 23 16 39 78 86 55 36 38", "81 50 22 16 39 78 76 46 16"),
    "7": (
        "00 50 90,90 64 39",
        "12 10,10 50 90,90 64 49",
        "10 50 80,80 64 39,25 55 94",
        "01 20 51 80,80 65 49,25 55 95",
        "11 50 80,80 75 69",
    ),
    "8": (
        "81 50 11 23 55 87 59 18 26 54 81",
        "50 21 23 54 83 81 50,54 16 18 59 88 86 54",
        "70 30 12 44 77 59 28 36 63 90",
    ),
    "9": (
        "81 50 11 13 44 82,80 85 79",
        "81 50 11 13 44 82,81 85 78 49 18",
        "80 40 12 24 54 81,81 65 39",
        "71 40 12 24 63 81,81 86 69 29 07",
        "70 30 11 23 52 80,80 74 49",
    ),
    "/": ("90 55 09", "09 44 90", "80 54 19"),
    "-": ("05 55 95", "05 54 94", "04 55 95"),
    ".": ("44 55", "33 63 66 36 33 55", "35 64", "53 46"),
    ",": ("60 55 29", "40 61 65 29", "70 39", "50 49"),
    # What is no part of a number.
    "other": (
        "00 99,90 09",
        "12 40 81 73 55 56,58 59",
        "13 93,16 96",
        "15 95,52 58",
        "90 09,10 01 12 21 10,87 78 89 98 87",
        "09 50,50 99,26 76",
        "10 19,10 90,14 74,19 99",
        "10 19,10 90,14 74",
        "09 00,00 99,99 90",
        "09 00,00 55,55 90,90 99",
        "10 19,80 15,15 89",
        "19 10,10 71 73 15,15 89",
        "05 39,39 90",
        "81 50 12 16 49 88",
        "10 19,10 71 73 15",
    ),
}
# Width and height as shares of a digit's, and how far below a digit's middle it lies.
_PLACES = {".": (0.25, 0.16, 0.42), ",": (0.3, 0.36, 0.46), "-": (1.0, 0.4, 0), "/": (1.15, 1.2, 0)}


class Style(Struct, frozen=True):
    """How one person writes. Sizes are in points."""

    forms: Mapping[str, str]
    height: float
    width: float
    slant: float
    nib: float
    shake: float


def some_style(rng: Random) -> Style:
    height = rng.uniform(11, 17)
    return Style(
        {character: rng.choice(forms) for character, forms in FORMS.items()},
        height,
        height * rng.uniform(0.48, 0.7),
        rng.uniform(-0.08, 0.25),
        rng.uniform(0.7, 1.5),
        rng.uniform(0.02, 0.05),
    )


def drawn(character: str, style: Style, rng: Random) -> Ink:
    """One character on its patch, never twice the same."""
    wide, high, low = _PLACES.get(character, (1, 1, 0))
    size = np.array([style.width * wide, style.height * high]) * rng.uniform(0.88, 1.1)
    x = PATCH_WIDTH / 2 + rng.gauss(0, 2 if character in ".," else 1.1)
    y = PATCH_HEIGHT / 2 + low * style.height + rng.gauss(0, 1)
    slant = rng.gauss(style.slant / (2 if character == "/" else 1), 0.05)
    lean = np.array([[1, rng.gauss(0, 0.06)], [-slant, 1]])
    strokes = [stroke.split() for stroke in style.forms[character].split(",")]
    # Strokes that share a point still meet there.
    moved = {
        point: [int(digit) / 9 - 0.5 + rng.gauss(0, style.shake) for digit in point]
        for stroke in strokes
        for point in stroke
    }
    patch = np.zeros((PATCH_HEIGHT * FINENESS, PATCH_WIDTH * FINENESS), np.uint8)
    nib = style.nib * (rng.uniform(1.1, 1.6) if character == "." else 1)
    for stroke in strokes:
        draw(patch, (np.array([moved[point] for point in stroke]) * size) @ lean + (x, y), nib)
    return patch


def draw(ink: Ink, points: Points, nib: float) -> None:
    """A smooth stroke through these points."""
    curve = np.rint(_spline(len(points)) @ points * FINENESS * 8).astype(np.int32)
    cv2.polylines(ink, [curve], False, (255,), max(1, round(nib * FINENESS) - 1), cv2.LINE_AA, 3)


def cross_out(ink: Ink, box: tuple[float, float, float, float], nib: float, rng: Random) -> None:
    """With one or two lines, a cross or a scribble."""
    x, y, w, h = box
    way = rng.choice(("line", "line", "lines", "crosses", "scribble", "blot"))
    if way.startswith("line"):
        strokes = [
            [(along, level + rng.gauss(0, 0.04)) for along in (0, 0.5, 1)]
            for level in ((rng.uniform(0.42, 0.58),) if way == "line" else (0.4, 0.6))
        ]
    elif way == "crosses":
        count = max(1, round(w / 16))
        strokes = [
            [
                ((n + side) / count, rng.gauss(end, 0.06))
                for side, end in zip((0.1, 0.9), ends, strict=True)
            ]
            for n in range(count)
            for ends in ((0.12, 0.88), (0.88, 0.12))
        ]
    else:
        turns = max(4, round(w / (rng.uniform(2.5, 5) if way == "scribble" else 1.2)))
        strokes = [[(n / turns, rng.gauss(0.2 + n % 2 * 0.6, 0.06)) for n in range(turns + 1)]]
    for stroke in strokes:
        draw(ink, np.array(stroke) * (w, h) + (x, y), nib)


def add(ink: Ink, patch: Ink, x: float, y: float) -> None:
    """Put a patch on the ink, with its middle at this point."""
    top, left = round(y * FINENESS) - len(patch) // 2, round(x * FINENESS) - patch.shape[1] // 2
    under = ink[top : top + len(patch), left : left + patch.shape[1]]
    np.maximum(under, patch, out=under)


@cache
def _spline(count: int) -> Points:
    """The weights that turn so many points into a Catmull-Rom curve."""
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    span = np.vander(np.linspace(0, 1, 7), 4, increasing=True) @ basis
    padded = np.eye(count)[[0, *range(count), count - 1]]
    return np.vstack([span @ padded[start : start + 4] for start in range(count - 1)])
