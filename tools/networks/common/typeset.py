"""Sets a line in type, as coverage from 0 to 255."""

import re
from functools import lru_cache
from itertools import accumulate, groupby
from random import choices, gauss, random, uniform

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SHIFTED = re.compile(r"([\^_]\{[^}]*\})")


def label_of(line):
    """What is to be read. A power keeps its caret, and all else that is raised or lowered is flattened."""
    powers = re.sub(r"((?<![\d\w])[2e]|(?<!\d)10)\^\{([-−–]?\d+)\}", r"\1^\2", line)
    return SHIFTED.sub(lambda found: found[0][2:-1], powers)


@lru_cache(maxsize=3000)
def load(path, size):
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


class Typesetter:
    def __init__(self, folder, fonts):
        self.fonts = [(str(folder / font["file"]), frozenset(font["has"])) for font in fonts]
        self.shares = list(accumulate(font["share"] for font in fonts))

    def font_for(self, text):
        for _ in range(60):
            font = choices(self.fonts, cum_weights=self.shares)[0]
            if font[1].issuperset(text):
                return font
        return None

    def runs(self, line):
        """The pieces of the line, each with its font, its size and its rise as shares of the line's size."""
        font = self.font_for(line if random() < 0.7 else "") or self.font_for("")
        for piece in SHIFTED.split(line):
            is_shifted = SHIFTED.fullmatch(piece)
            scale = uniform(0.58, 0.8) if is_shifted else 1
            rise = 0 if not is_shifted else uniform(0.28, 0.5) if piece[0] == "^" else -uniform(0.1, 0.25)
            for is_had, run in groupby(piece[2:-1] if is_shifted else piece, font[1].__contains__):
                text = "".join(run)
                own = font if is_had else self.font_for(text)
                if own is None:
                    raise ValueError(f"no font has {text}")
                yield text, own[0], scale, rise

    def set(self, line, size, is_aliased):
        # Office programs place each letter by itself, and none too evenly.
        is_loose = random() < 0.14
        tracking, jitter = (size * gauss(0.01, 0.035), size * uniform(0, 0.025)) if is_loose else (0, 0)
        picture = Image.new("L", (int(size * (1.1 * len(line) + 2)), 3 * size))
        pen = ImageDraw.Draw(picture)
        pen.fontmode = "1" if is_aliased else "L"
        x = size // 2
        for text, path, scale, rise in self.runs(line):
            font = load(path, max(5, round(size * scale)))
            for piece in text if is_loose else [text]:
                pen.text((round(x + gauss(0, jitter)), round(size * (2 - rise))), piece, 255, font, anchor="ls")
                x += font.getlength(piece, pen.fontmode) + tracking
        return np.asarray(picture.crop(picture.getbbox()))
