"""The latest examples, sorted by width, in memory shared with the processes that draw them."""

import random
from bisect import bisect_left

import numpy as np

from common.alphabet import HEIGHT, classes_of
from common.training import FORK, in_background, shared
from line_reader.examples import LONGEST, Examples

WIDTHS = (24, 40, 56, 72, 88, 112, 144, 176, 224, 288, 368, 480, 640)


class Ring:
    def __init__(self, width, columns):
        self.width, self.size = width, columns // width
        self.crops = shared(np.uint8, self.size, HEIGHT, width)
        # A row holds the kind, the label's length and its classes.
        self.labels = shared(np.int16, self.size, 2 + LONGEST)
        self.taken = FORK.Value("q")

    def add(self, crop, label, kind):
        with self.taken.get_lock():
            row = self.taken.value % self.size
            self.taken.value += 1
        self.crops[row, :, : crop.shape[1]] = crop
        self.crops[row, :, crop.shape[1] :] = 0
        self.labels[row, : 2 + len(label)] = [kind, len(label), *classes_of(label)]


class Pool:
    def __init__(self, folder, columns):
        self.rings = [Ring(width, columns) for width in WIDTHS]
        in_background(lambda: self.fill(folder), niceness=7)

    def fill(self, folder):
        for crop, label, kind in Examples(folder):
            if crop.shape[1] <= WIDTHS[-1]:
                self.rings[bisect_left(WIDTHS, crop.shape[1])].add(crop, label, kind)

    def drawn(self):
        return sum(ring.taken.value for ring in self.rings)

    def batch(self, columns):
        """Crops of one width, with this many columns among them, and their labels."""
        counts = [ring.taken.value for ring in self.rings]
        # Short lines are the ticks and categories, which matter more than their columns' share.
        index = random.choices(range(len(WIDTHS)), [count * width**0.6 for count, width in zip(counts, WIDTHS)])[0]
        ring = self.rings[index]
        rows = np.random.randint(min(counts[index], ring.size), size=columns // ring.width)
        return ring.crops[rows], ring.labels[rows]
