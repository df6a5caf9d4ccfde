"""Reads a row of cells as a number, by the grammar and the step's range. It never sees the key."""

import heapq
import math
import re
from collections.abc import Sequence

import cv2
import numpy as np
from msgspec import Struct

from grader.scans import readings
from grader.scans.cutting import Cutout, longest_stroke
from grader.scans.network import (
    CLASSES,
    CROSSED,
    EMPTY,
    OTHER,
    OVERWRITTEN,
    SCALE,
    VIEW,
    Pixels,
)

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+|(?:0|[1-9]\d*)/[1-9]\d*)")
_WRITABLE = CLASSES.index(EMPTY) + 1
# Each with the chance at which a person should see the cell. A heavy or looped digit looks a little
# overwritten, while one that is so leaves little doubt.
_SPOILT = {
    CROSSED: (readings.CROSSED_OUT, 0.4),
    OVERWRITTEN: (readings.OVERWRITTEN, 0.7),
    OTHER: (readings.STRANGE, 0.4),
}
_ONE, _SLASH, _POINT = map(CLASSES.index, "1/.")
_SLANTED = 0.01  # of what looks just like a slash in a decimal, the share that is a 1
_BEAM, _NEGLIGIBLE = 12, 0.004
_OUT_OF_RANGE = 0.01  # mistakes do give such values, so they are only made less likely
_SURE = 0.65  # the best reading's share, among all that are numbers
_SEEN = 0.4  # the belief in each character from ink alone, so that no grammar can invent one
_CLEAN = 0.2  # the least chance that a cell is spoilt in none of those ways
_FAINT = 42  # the darkness of a character's strokes
_INSET = 2  # points, which clear a cell's border
_OVERRUN = (2.5, 3, 4.5)  # points by which a character may pass its cell: aside, above and below
_DUST = 5  # pixels
_STROKE, _SPECK = 3, 2.5  # points


class Range(Struct, frozen=True):
    """What a step's value can be in any version."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def allows(self, text: str) -> bool:
        top, _, bottom = text.partition("/")
        value = float(top) / float(bottom or 1)
        return self.low - 0.01 <= value <= self.high + 0.01 and not (self.whole and value % 1)


def views_of(cutout: Cutout) -> Pixels:
    """For the network: the cells up to the last one with more than dust in it."""
    inks = [
        np.count_nonzero(cutout.within(cell, _INSET - 0.5) > cutout.floor) for cell in cutout.rects
    ]
    used = max((n for n, ink in enumerate(inks, 1) if ink > _DUST), default=0)
    views = [
        cv2.getRectSubPix(cutout.dark, VIEW, ((x + w / 2) * SCALE - 0.5, (y + h / 2) * SCALE - 0.5))
        for x, y, w, h in cutout.rects[:used]
    ]
    return np.array(views, np.uint8).reshape(-1, *VIEW[::-1])


def read_cells(cutout: Cutout, chances: Pixels, allowed: Range) -> tuple[str, str]:
    """The text, and the doubt about it, if any. `chances` are for `views_of(cutout)`."""
    characters, doubt = likeliest(chances, allowed)
    text = "".join(characters)
    cells = [cutout.within(cell, _INSET) for cell in cutout.rects[: len(chances)]]
    strengths = [
        np.sort(cell, axis=None, kind="stable")[-12]
        for cell, character in zip(cells, characters, strict=True)
        if character.isdigit()
    ]
    strength = float(np.median(strengths)) if strengths else 0
    # Beside firm writing, a far paler trace was rubbed out, or shows through from the back.
    floor = max(cutout.floor, 0.3 * strength)
    aside, above, below = _OVERRUN
    margins = cutout.apart_from(
        (x - aside, y - above, w + 2 * aside, h + above + below) for x, y, w, h in cutout.rects
    )
    if doubt == readings.CROSSED_OUT:
        return text, doubt
    if longest_stroke(margins, floor) >= _STROKE:
        return text, readings.OUTSIDE
    unread = (cell for cell, character in zip(cells, characters, strict=True) if not character)
    least = _STROKE if text else _SPECK
    if 0 < strength < _FAINT or any(longest_stroke(cell, floor) >= least for cell in unread):
        return text, doubt or readings.FAINT
    return text, doubt


def likeliest(chances: Pixels, allowed: Range) -> tuple[Sequence[str], str]:
    """A character for each cell, and the doubt about them, if any."""
    weighed: dict[tuple[int, ...], float] = {}
    clean = chances[:, :_WRITABLE].sum(axis=1, keepdims=True)
    unspoilt = chances[:, :_WRITABLE] / np.maximum(clean, 1e-9)
    beam = _beam(unspoilt)
    for chance, picks in beam:
        text = "".join(CLASSES[pick] for pick in picks)
        if not text:
            weighed[picks] = chance
        elif _NUMBER.fullmatch(text) and not _has_gap(picks):
            weighed[picks] = chance * (1 if allowed.allows(text) else _OUT_OF_RANGE)
    best = max(weighed, key=weighed.__getitem__, default=beam[0][1])
    characters = [CLASSES[pick] for pick in best]

    for spoilt, (doubt, least) in _SPOILT.items():
        if (chances[:, CLASSES.index(spoilt)] >= least).any():
            return characters, doubt
    if _has_gap(unspoilt.argmax(axis=1).tolist()):
        return characters, readings.GAP
    if not weighed:
        return characters, readings.MALFORMED
    # Only its place in the number tells a slanted 1 from a slash.
    seen = [
        cell[_ONE] + cell[_SLASH] if pick in (_ONE, _SLASH) else cell[pick]
        for cell, pick in zip(unspoilt, best, strict=True)
    ]
    sure = min(seen, default=1) >= _SEEN and weighed[best] >= _SURE * sum(weighed.values())
    return characters, "" if sure and (clean >= _CLEAN).all() else readings.AMBIGUOUS


def _beam(chances: Pixels) -> list[tuple[float, tuple[int, ...]]]:
    """The likeliest rows, each with its chance."""
    rows: list[tuple[float, tuple[int, ...]]] = [(1, ())]
    slanted = _SLANTED if _POINT in chances.argmax(axis=1) else 0
    for cell in chances.tolist():
        cell[_ONE] = max(cell[_ONE], slanted * cell[_SLASH])
        least = min(_NEGLIGIBLE, max(cell))
        picks = [pick for pick, chance in enumerate(cell) if chance >= least]
        longer = ((chance * cell[pick], (*row, pick)) for chance, row in rows for pick in picks)
        # No number has two signs, so such rows must not crowd out those that could be one.
        rows = heapq.nlargest(_BEAM, longer, key=lambda each: (_signs(each[1]) < 2, each))
    return rows


def _signs(picks: Sequence[int]) -> int:
    return picks.count(_POINT) + picks.count(_SLASH)


def _has_gap(picks: Sequence[int]) -> bool:
    """A point or a minus sign that was too faint to see would leave one."""
    return " " in "".join(CLASSES[pick] or " " for pick in picks).rstrip()
