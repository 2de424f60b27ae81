"""Trains the line reader."""

import time

import numpy as np
import torch
from torch.nn import functional

from common.alphabet import TEXT
from common.training import forward, options, train
from line_reader.network import LineReader
from line_reader.pool import Pool

# The size of a batch, as its total width.
COLUMNS = 12_000


def loss_of(reader, crops, labels):
    ink = torch.from_numpy(crops).unsqueeze(1) / 255
    # An example is seen a few times, so it is varied once more.
    characters, kinds = forward(reader, ink ** (0.12 * torch.randn(len(ink), 1, 1, 1)).exp())
    lengths = labels[:, 1].tolist()
    labels = torch.from_numpy(labels.astype(np.int64))
    odds = characters.log_softmax(2, torch.float32).transpose(0, 1)
    steps = [len(odds)] * len(ink)
    spelling = functional.ctc_loss(odds, labels[:, 2:], steps, lengths, reduction="none", zero_infinity=True)
    kind = functional.cross_entropy(kinds.float(), labels[:, 0], reduction="sum")
    return ((spelling * (labels[:, 0] == TEXT)).sum() + kind) / max(1, sum(lengths))


if __name__ == "__main__":
    given = options(seconds=5400)
    pool, reader = Pool(given.materials, 200 * COLUMNS), LineReader()
    while pool.drawn() < 20_000:
        time.sleep(0.1)
    train(reader, lambda: loss_of(reader, *pool.batch(COLUMNS)), given)
