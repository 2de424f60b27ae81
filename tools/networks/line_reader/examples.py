"""An endless supply of made-up lines, each with what it says."""

import json
from random import choice, choices, gauss, random, triangular, uniform

import cv2
import numpy as np

from common.alphabet import CHINESE, NO_TEXT, TEXT, can_write
from common.typeset import Typesetter, label_of
from common.wording import Wording
from line_reader.cut import cut_out
from line_reader.marks import draw_marks, slanted_row
from line_reader.wear import cluttered, framed, outlined, printed, reweighted, shrunk

LONGEST = 64
# These read as well upside down or, being short, on their side.
SAME_WHEN_TURNED = set("0689nupdbqoOxXsSzZHINMWl+-=*%/ .,()")


def text_size():
    """In pixels to the em."""
    return triangular(6, 17, 9.5) if random() < 0.75 else 13 * 3 ** random() ** 1.5


def slant():
    return choice((45, 45, 45, 30, 60, uniform(15, 75), uniform(-3, 3))) * choice((1, 1, 1, -1))


class Examples:
    def __init__(self, folder):
        materials = json.loads((folder / "materials.json").read_text("utf8"))
        self.wording = Wording(materials)
        self.latin = Typesetter(folder, materials["fonts"])
        self.chinese = Typesetter(folder, materials["chinese_fonts"])
        self.icons = Typesetter(folder, materials["icon_fonts"])
        self.noise = np.random.default_rng()

    def no_text(self, line, size):
        """Ink that is no line of text, and the angle by which it is turned from the way that it is read."""
        chance = random()
        if chance < 0.1:
            return self.icons.set(choice(tuple(self.icons.font_for("")[1])) * choice((1, 1, 1, 2, 3)), size, False), 0
        if chance < 0.6 or set(line) <= SAME_WHEN_TURNED:
            return draw_marks(size), choice((0, 0, 0, 0, 90, uniform(0, 180)))
        coverage = self.latin.set(line[:24], size, False)
        if chance < 0.67:
            return slanted_row(coverage), 0
        return coverage, choice((180, 180, 180, 90, -90, uniform(30, 60), -uniform(30, 60)))

    def draw(self, kind, line):
        size = max(text_size(), 11 if kind == CHINESE else 0)
        # Small type is either hinted to the screen's pixels, or drawn large and shrunk.
        is_hinted = size >= 8 and random() < 0.35
        drawn = round(size) if is_hinted else choice((24, 28, 32, 40) if size < 16 else (40, 48))
        if is_hinted and random() < 0.4:
            drawn = max(9, round(size * uniform(0.85, 1.7)))
        zoom = 1 if drawn == round(size) else drawn / size
        is_aliased = is_hinted and drawn > 10 and random() < 0.12
        angle = slant() if random() < 0.18 and len(line) < 30 else 0
        misjudged = gauss(0, 7 / (len(line) + 1)) if angle else 0
        if kind == NO_TEXT:
            coverage, misjudged = self.no_text(line, drawn)
        else:
            coverage = (self.chinese if kind == CHINESE else self.latin).set(line, drawn, is_aliased)
        if size > 11 and random() < 0.02:
            coverage = outlined(coverage, drawn)
        coverage = cluttered(reweighted(framed(coverage, drawn), zoom), drawn, line[-1:].isdigit() and line[0] < "A")
        return cut_out(printed(shrunk(coverage, zoom, angle), size, self.noise), angle + misjudged)

    def __iter__(self):
        while True:
            kind = choices((TEXT, NO_TEXT, CHINESE), (90, 9, 1))[0]
            line = self.wording.chinese() if kind == CHINESE else self.wording.line()
            label = label_of(line) if kind == TEXT else ""
            if not line or len(line) > LONGEST or not can_write(label):
                continue
            try:
                crop = self.draw(kind, line)
            except (ValueError, OSError, cv2.error):
                # No font has the characters, or nothing of them was drawn.
                continue
            if crop is not None:
                yield crop, label, kind
