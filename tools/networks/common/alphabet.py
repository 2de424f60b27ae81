"""What the line reader can write, and the shape of its input. Both are shared with the product."""

import json
from pathlib import Path

SOURCE = Path(__file__).parents[3] / "packages/ocr/src/line-reader"
# Class 0 is CTC's blank.
CHARACTERS = json.loads((SOURCE / "alphabet.json").read_text("utf8"))
CLASS_OF = {character: index + 1 for index, character in enumerate(CHARACTERS)}
HEIGHT = 24
TEXT, NO_TEXT, CHINESE = range(3)

# Signs that are drawn apart but cannot be told apart in small print, each with the one that is written for it.
WRITTEN_AS = str.maketrans("−–—‐’‘′”“″μ∆⁄∗∼", "----'''\"\"\"µΔ/*~")


def classes_of(label):
    return [CLASS_OF[character] for character in label.translate(WRITTEN_AS)]


def can_write(text):
    return all(character in CLASS_OF for character in text.translate(WRITTEN_AS))
