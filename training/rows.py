"""Simulated rows of cells, as the reader cuts them out of a scan, with what each cell holds."""

import cv2
import numpy as np
from msgspec import structs

from grader.scans.network import CLASSES, CROSSED, EMPTY, OTHER, OVERWRITTEN, SCALE, VIEW
from splitgain.outputs.simulated.pen import FINENESS, add, cross_out, draw, drawn, some_style
from training.hands import placed
from training.variety import varied

CELLS, WIDTH, HEIGHT = 12, 16, 22
PAD = 13  # points around the row
SOURCES = {"numbers": 28, "mnist": 42, "symbols": 10, "strokes": 20}
CONTENTS = dict.fromkeys("0123456789", 7) | {"1": 9, ".": 5, ",": 3, "/": 6, "-": 3}
CONTENTS |= {EMPTY: 7, OVERWRITTEN: 3, OTHER: 2.5}
_NOISE = np.random.default_rng(0).standard_normal((1200, 2400), np.float32)


def row(sources, rng):
    """The views of one row's cells, and the class of each."""
    style = _wild_style(rng)
    source = sources.get(_one_of(SOURCES, rng), {})

    def character(text):
        images = source.get(text)
        if text.isdigit() and rng.random() < 0.65:
            return varied(None if images is None else rng.choice(images), text, style, rng)
        if images is None and text in "./-" and rng.random() < 0.35:
            images = sources["symbols"][text]
        if images is None:
            return drawn(text, structs.replace(style, forms=some_style(rng).forms), rng)
        return placed(rng.choice(images), text, style, rng, 1.7)

    shape = (HEIGHT + 2 * PAD) * FINENESS, (CELLS * WIDTH + 2 * PAD) * FINENESS
    ink, labels = np.zeros(shape, np.uint8), [_one_of(CONTENTS, rng) for _ in range(CELLS)]
    if rng.random() < 0.3:
        labels[-2:] = EMPTY, EMPTY
    level = PAD + HEIGHT / 2 + rng.gauss(0.4, 1)
    for number, label in enumerate(labels):
        x = PAD + (number + 0.5) * WIDTH + rng.gauss(0, 0.6)
        if label == OVERWRITTEN:
            old, new = map(character, rng.sample("0123456789", 2))
            add(ink, old, x, level)
            add(ink, cv2.dilate(new, np.ones((rng.randint(1, 4),) * 2)), x, level)
        elif label == OTHER and rng.random() < 0.35:  # a minus sign squeezed in before a digit
            digit = character(rng.choice("0000123456789"))
            add(ink, cv2.resize(digit, None, fx=0.8, fy=1), x + 3, level)
            minus = [(x - 8, level + rng.gauss(0, 1)), (x - rng.uniform(2.5, 4), level)]
            draw(ink, np.array(minus), style.nib)
        elif label == "." and rng.random() < 0.12:  # raised, as in Britain
            add(ink, character(label), x, level - rng.uniform(0, 3.5))
        elif label != EMPTY:
            patch = character(label)
            add(ink, _reshaped(patch, style.height, rng) if label.isdigit() else patch, x, level)
        if rng.random() < 0.04:  # what a rubber leaves
            add(ink, character(rng.choice("0123456789")) // rng.randint(7, 14), x, level)
    if rng.random() < 0.2:
        first, count = rng.randrange(CELLS - 4), rng.randint(1, 4)
        for number in range(first, first + count):
            if labels[number] in (EMPTY, ".", ",", "-"):  # struck through, these are a minus sign
                add(ink, character(rng.choice("0123456789")), PAD + (number + 0.5) * WIDTH, level)
            labels[number] = CROSSED
        box = (PAD + first * WIDTH, level - HEIGHT / 2, count * WIDTH, HEIGHT)
        cross_out(ink, box, style.nib, rng)
    _stray(ink, rng)
    views = _views(_scanned(_bent(ink, rng), rng), rng)
    return views, [CLASSES.index(label.replace(",", ".")) for label in labels]


def _one_of(weights, rng):
    return rng.choices(list(weights), list(weights.values()))[0]


def _wild_style(rng):
    height = rng.triangular(8, 21)
    return structs.replace(
        some_style(rng),
        height=height,
        width=min(13, height * rng.uniform(0.4, 0.8)),
        slant=rng.uniform(-0.15, 0.33),
        nib=rng.triangular(0.5, 2.3, 0.9),
        shake=rng.uniform(0.02, 0.07),
    )


def _noise(shape, rng):
    top, left = rng.randrange(len(_NOISE) - shape[0]), rng.randrange(_NOISE.shape[1] - shape[1])
    return _NOISE[top : top + shape[0], left : left + shape[1]]


def _reshaped(patch, height, rng):
    """With its waist higher or lower, so that loops come in all sizes."""
    last, reach = len(patch) - 1, height * FINENESS / 2
    rows = np.array([0, last / 2 - reach, last / 2, last / 2 + reach, last])
    moved = rows + np.array([0, 0, rng.triangular(-0.45, 0.45) * reach, 0, 0])
    return patch[np.interp(np.arange(len(patch)), moved, rows).round().astype(int)]


def _stray(ink, rng):
    """Dust anywhere, and the ends of strokes above and below the row."""
    for _ in range(rng.choice((0, 0, 3, 10))):
        at = rng.randrange(ink.shape[1]), rng.randrange(len(ink))
        cv2.circle(ink, at, 1, rng.randint(60, 200), -1)
    if rng.random() < 0.3:
        x, y = rng.uniform(PAD, PAD + CELLS * WIDTH), rng.choice((PAD - 4, PAD + HEIGHT + 4))
        draw(ink, np.array([(x + rng.gauss(0, 6), y + rng.gauss(0, 2)) for _ in range(3)]), 1)


def _bent(ink, rng):
    """A smooth warp, which makes many writers of a few."""
    height, width = ink.shape
    reach = rng.uniform(0, 3)
    dx, dy = (cv2.resize(_noise((7, 30), rng) * reach, (width, height)) for _ in "xy")
    dx += np.arange(width, dtype=np.float32)
    dy += np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(ink, dx, dy, cv2.INTER_LINEAR)


def _scanned(ink, rng):
    """The row's darkness, with its borders, through some pen and some scanner or camera."""
    borders, line = np.zeros_like(ink), rng.choice((1, 2, 2, 3))
    for number in range(CELLS):
        corner = np.array([PAD + number * WIDTH, PAD]) * FINENESS
        far = corner + np.array([WIDTH, HEIGHT]) * FINENESS
        cv2.rectangle(borders, corner.tolist(), far.tolist(), rng.randint(235, 255), line)
    scale = rng.uniform(1.5, 2.9) / FINENESS
    ink, borders = (
        cv2.resize(cv2.blur(each, (2, 2)), None, fx=scale, fy=scale).astype(np.float32) / 255
        for each in (ink, borders)
    )
    bilevel, pencil = rng.random() < 0.25, rng.random() < 0.4
    strength = rng.uniform(0.55 if bilevel else 0.22, 0.7) if pencil else rng.uniform(0.6, 1)
    pressure = cv2.resize(_noise((5, 24), rng), ink.shape[::-1]) * 0.12
    ink *= strength * (1 + pressure + _noise(ink.shape, rng) * (0.2 if pencil else 0.05))
    dark = 1 - (1 - np.clip(ink, 0, 1)) * (1 - borders * rng.uniform(0.25, 0.9))
    dark = cv2.GaussianBlur(dark, (0, 0), rng.triangular(0.2, 0.6 if bilevel else 1.3, 0.3))
    dark += _noise(dark.shape, rng) * rng.uniform(0, 0.035)
    if bilevel:
        return (dark > strength * rng.uniform(0.35, 0.62)).astype(np.uint8) * 255
    dark += cv2.resize(_noise((2, 6), rng), dark.shape[::-1]) * 0.02 + rng.uniform(-0.02, 0.04)
    dark = np.clip(dark * 255, 0, 255).astype(np.uint8)
    if rng.random() < 0.5:
        quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 85)]
        return cv2.imdecode(cv2.imencode(".jpg", dark, quality)[1], cv2.IMREAD_GRAYSCALE)
    return dark


def _views(dark, rng):
    size = round((CELLS * WIDTH + 2 * PAD) * SCALE), round((HEIGHT + 2 * PAD) * SCALE)
    small = cv2.resize(dark, size, interpolation=rng.choice((cv2.INTER_AREA, cv2.INTER_LINEAR)))
    dx, y = rng.gauss(0, 0.5), PAD + HEIGHT / 2 + rng.gauss(0, 0.6)
    middles = [(PAD + (number + 0.5) * WIDTH + dx, y) for number in range(CELLS)]
    return [cv2.getRectSubPix(small, VIEW, (x * SCALE - 0.5, y * SCALE - 0.5)) for x, y in middles]
