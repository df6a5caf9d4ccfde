"""The network that says what one cell holds. `training/` makes its weights."""

import threading
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[Any]

EMPTY, CROSSED, OVERWRITTEN, OTHER = "", "crossed", "overwritten", "other"
# A comma is read as a point.
CLASSES = (*"0123456789./-", EMPTY, CROSSED, OVERWRITTEN, OTHER)
SCALE = 2  # pixels to a point
VIEW = 48, 60  # pixels: a cell, with its border and a little of its neighbours
TRAITS = 128
WEIGHTS = Path(__file__).with_name("cells.onnx")
_BATCH = 16  # always the same, since OpenCV lays the network out anew for each size
_PLAIN = 0.9  # a view whose likeliest class has less is looked at again,
_SECOND_LOOKS = ((7, 1.08), (-7, 1.08), (0, 0.92))  # turned by these degrees and scaled so
_THIS_THREAD = threading.local()  # a network holds its input, so it serves one thread


def _network() -> cv2.dnn.Net:
    if not hasattr(_THIS_THREAD, "network"):
        _THIS_THREAD.network = cv2.dnn.readNetFromONNX(
            np.frombuffer(WEIGHTS.read_bytes(), np.uint8)
        )
    network: cv2.dnn.Net = _THIS_THREAD.network
    return network


def look_at(views: Pixels) -> tuple[Pixels, Pixels]:
    """For each view, whose darkness runs from 0 to 255, the chance of each class, and its traits.

    The traits are the last hidden layer, in which views that look alike lie close together.
    """
    chances, traits = _forward(views)
    doubtful = np.flatnonzero(chances.max(axis=1) < _PLAIN)
    turns = [cv2.getRotationMatrix2D((VIEW[0] / 2, VIEW[1] / 2), *each) for each in _SECOND_LOOKS]
    turned = [
        cv2.warpAffine(views[number], turn, VIEW, borderMode=cv2.BORDER_REPLICATE)
        for number in doubtful
        for turn in turns
    ]
    again = _forward(np.array(turned).reshape(-1, *VIEW[::-1]))[0]
    chances[doubtful] += again.reshape(-1, len(turns), len(CLASSES)).sum(axis=1)
    chances[doubtful] /= 1 + len(turns)
    return chances, traits


def _forward(views: Pixels) -> tuple[Pixels, Pixels]:
    padded = np.zeros((-(-len(views) // _BATCH) * _BATCH, 1, *VIEW[::-1]), np.float32)
    padded[: len(views), 0] = views / 255
    network, found = _network(), np.zeros((len(padded), len(CLASSES) + TRAITS))
    for start in range(0, len(padded), _BATCH):
        network.setInput(padded[start : start + _BATCH])
        found[start : start + _BATCH] = network.forward()
    return found[: len(views), : len(CLASSES)], found[: len(views), len(CLASSES) :]
