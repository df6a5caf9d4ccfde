"""Trains the reader of cells, and writes its weights into the package.

pip install -e ".[training]"
python -m training.train DATA_FOLDER [ROUNDS]

The folder holds numbers.npz, mnist.npz and symbols.npz, which grader/scans/CREDITS.md describes.
"""

import sys
import time
from random import Random

import cv2
import numpy as np
import torch
from torch import nn
from torch.optim.lr_scheduler import OneCycleLR
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from grader.scans.network import CLASSES, TRAITS, VIEW, WEIGHTS
from training.hands import load
from training.rows import row

ROUNDS = 400
FRESH_ROWS = 1_400  # drawn for each round
KEPT_ROUNDS = 40  # drawing a cell costs nearly as much as learning from it, so each is used again
STEPS, BATCH = 200, 128  # in a round
EASY_SHARE = 0.2  # of the cells that it already reads well, those that are kept


def layer(before, after, stride=1, size=3):
    convolution = nn.Conv2d(before, after, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class Residual(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.change = nn.Sequential(layer(width, width), layer(width, width)[:-1])

    def forward(self, signal):
        return (signal + self.change(signal)).relu()


def network():
    return nn.Sequential(
        layer(1, 16, 2, 5),
        layer(16, 32, 2),
        layer(32, 32),
        layer(32, 64, 2),
        Residual(64),
        layer(64, 96, 2),
        layer(96, 96),
        nn.Flatten(),
        nn.Dropout(0.1),
        nn.Linear(96 * 4 * 3, TRAITS),
        nn.ReLU(),
        nn.Linear(TRAITS, len(CLASSES)),
    )


class Exported(nn.Module):
    """Gives each view's chances, and after them its traits."""

    def __init__(self, model):
        super().__init__()
        self.body, self.head = model[:-1], model[-1]

    def forward(self, views):
        traits = self.body(views)
        return torch.cat([self.head(traits).softmax(1), traits], 1)


def export(model):
    example = torch.zeros(1, 1, *VIEW[::-1])
    torch.onnx.export(
        Exported(model).eval(),
        (example,),
        WEIGHTS,
        input_names=["views"],
        output_names=["found"],
        dynamic_axes={"views": {0: "cells"}, "found": {0: "cells"}},
        opset_version=13,
        dynamo=False,
    )


def scores_of(model, views):
    with torch.autocast("cpu", torch.bfloat16):
        return model(views[:, None] / 255).float()


def fresh_cells(sources, rng):
    views, labels = zip(*(row(sources, rng) for _ in range(FRESH_ROWS)), strict=True)
    return torch.from_numpy(np.concatenate(views)), torch.tensor(labels).flatten()


def hard(model, views, labels):
    """The cells worth learning from. One that seems hopeless may be illegible or mislabelled."""
    with torch.no_grad():
        scores = torch.cat([scores_of(model.eval(), part) for part in views.split(BATCH)])
    belief = scores.softmax(1)[torch.arange(len(labels)), labels]
    worth = torch.where(belief < 0.01, 2 * EASY_SHARE, EASY_SHARE + 4 * (0.98 - belief).relu())
    chosen = torch.rand(len(labels)) < worth
    return views[chosen], labels[chosen]


def train(folder, rounds):
    torch.manual_seed(0)
    sources, rng = load(folder, held_out=False), Random(0)
    model = network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = OneCycleLR(optimiser, 3e-3, rounds * STEPS, pct_start=0.05)
    # The running mean of the weights reads better than the last of them.
    mean = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.998), use_buffers=True)
    kept = []
    for number in range(1, rounds + 1):
        kept = [*kept[1 - KEPT_ROUNDS :], hard(mean.module, *fresh_cells(sources, rng))]
        views, labels = map(torch.cat, zip(*kept, strict=True))
        for batch in torch.randint(len(labels), (STEPS, BATCH)):
            # Moved a little, so that a cell is never quite the same when it is used again.
            moved = views[batch].roll((rng.randint(-1, 1), rng.randint(-1, 1)), (1, 2))
            scores = scores_of(model, moved)
            optimiser.zero_grad()
            nn.functional.cross_entropy(scores, labels[batch], label_smoothing=0.01).backward()
            optimiser.step()
            schedule.step()
            mean.update_parameters(model)
        export(mean.module)
        print(f"{number}: {len(kept[-1][1])} cells kept at {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    train(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else ROUNDS)
