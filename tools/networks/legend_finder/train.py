"""Trains the legend finder."""

import time

import numpy as np
import torch
from torch.nn import functional

from common.training import FORK, forward, in_background, options, shared, train
from legend_finder.examples import Examples
from legend_finder.network import LegendFinder
from legend_finder.sheet import EITHER, HEIGHT, SMALL, SWATCH, WIDTH, YES

KEPT = 20_000
ROWS, COLUMNS = 4, 3
# Swatches are few and matter most. A small one, which is the likeliest to pass for a letter, counts thrice.
WEIGHTS = torch.tensor([10, 0.7, 1.5]).view(3, 1, 1)

pictures, truths = shared(np.uint8, KEPT, HEIGHT, WIDTH, 3), shared(np.uint8, KEPT, 3, HEIGHT, WIDTH)
drawn = FORK.Value("q")


def fill(folder):
    examples = Examples(folder)
    while True:
        try:
            example = examples.draw()
        except (ValueError, OSError):
            # Pillow refuses a few tiny shapes and glyphs.
            continue
        with drawn.get_lock():
            pictures[drawn.value % KEPT], truths[drawn.value % KEPT] = example
            drawn.value += 1


def tiled(windows):
    """As one picture. In a window by itself, the network would learn to look for the edges."""
    _, planes, height, width = windows.shape
    return (
        windows.view(ROWS, COLUMNS, planes, height, width).permute(2, 0, 3, 1, 4).reshape(1, planes, ROWS * height, -1)
    )


def next_loss(finder):
    rows = np.random.randint(min(drawn.value, KEPT), size=ROWS * COLUMNS)
    # An example is seen a few times, so it is shifted against the network's strides, and its colours are swapped.
    x, y = np.random.randint(17, size=2)
    down, across = slice(y, y + HEIGHT - 16), slice(x, x + WIDTH - 16)
    colours = torch.from_numpy(pictures[rows, down, across][..., np.random.permutation(3)]).permute(0, 3, 1, 2)
    truth = tiled(torch.from_numpy(truths[rows, :, down, across]))
    logits = forward(finder, 1 - tiled(colours) / 255).float()
    weights = WEIGHTS * (truth != EITHER) * (1 + 2 * (truth[:, SWATCH] == SMALL))
    return 10 * functional.binary_cross_entropy_with_logits(logits, (truth >= YES).float(), weights)


if __name__ == "__main__":
    given = options(seconds=3600)
    in_background(lambda: fill(given.materials), niceness=6)
    while drawn.value < 4000:
        time.sleep(0.1)
    finder = LegendFinder()
    train(finder, lambda: next_loss(finder), given)
