"""An endless supply of windows onto made-up charts, each with the places of its swatches, text and names."""

import json
from random import choice, choices, randint, random, triangular, uniform

import cv2
import numpy as np

from common.numerals import date, pick, small, span
from common.typeset import Typesetter, label_of
from common.wording import TERMS, Wording, code, quantity
from legend_finder.legend import Legend
from legend_finder.plot import Plot
from legend_finder.sheet import HEIGHT, WIDTH, Sheet
from legend_finder.styles import BLACK, WHITE, grey, hue, styles_of

KINDS = {"bars": 43, "stacks": 15, "line": 25, "scatter": 10, "area": 3, "pie": 4}


def pale():
    return grey(190, 250) if random() < 0.6 else tuple(255 - (255 - one) // 6 for one in hue())


def worn(picture):
    """At its final size, after it has been shrunk, blurred, saved as JPEG and enlarged again, or some of these."""
    stored = 1 if random() < 0.4 else uniform(0.55, 1.4)
    picture = cv2.resize(picture, (round(WIDTH * stored), round(HEIGHT * stored)), interpolation=cv2.INTER_AREA)
    if random() < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), uniform(0.3, 0.8))
    if random() < 0.25:
        picture = cv2.addWeighted(picture, 1.6, cv2.GaussianBlur(picture, (3, 3), 0.8), -0.6, 0)
    if random() < 0.07:
        picture = cv2.add(picture, uniform(2, 9) * np.random.randn(*picture.shape[:2], 1).repeat(3, 2), dtype=cv2.CV_8U)
    if random() < 0.7:
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, randint(45, 95)))[1], 1)
    return cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC if stored < 1 else cv2.INTER_AREA)


def corner_of(legend, side, width, height):
    across, down = uniform(0, max(0, width - legend.width)), uniform(0, max(0, height - legend.height))
    return {
        "right": (width + choice((uniform(0.8, 3), uniform(3, 6))), down),
        "bottom": (across, height + uniform(1.8, 6.5)),
        "top": (across, -legend.height - uniform(0.4, 2)),
        "inside": (choice((across, uniform(0.8, 2), width - legend.width - 1)), choice((down, uniform(0.3, 2)))),
    }[side]


class Examples:
    def __init__(self, folder):
        materials = json.loads((folder / "materials.json").read_text("utf8"))
        self.wording = Wording(materials)
        self.fonts = Typesetter(folder, materials["fonts"])
        self.chinese = Typesetter(folder, materials["chinese_fonts"])

    def phrases(self, characters, is_chinese):
        """A maker of lines that are all of one sort."""
        wording = self.wording
        makers = (
            *[wording.label, lambda: wording.words(wording.word, 5), lambda: pick(TERMS)] * 3,
            *[code, quantity, date, span, small, lambda: pick("A|B|C|D|a|b|c|I|II|III|O|M|F")],
            lambda: choice(wording.materials["places"]),
        )
        make = wording.chinese if is_chinese else choice(makers)
        return lambda: "".join(filter(characters.__contains__, label_of(make())))[:42].strip() or "0"

    def draw(self):
        is_chinese, is_dark = random() < 0.015, random() < 0.04
        font, characters = (self.chinese if is_chinese else self.fonts).font_for("Ag09")
        ground = grey(0, 60) if is_dark else WHITE if random() < 0.85 else pale()
        tint = ground if is_dark or random() < 0.75 else choice((WHITE, pale(), grey(185, 200)))
        ink = grey(190, 255) if is_dark else BLACK if random() < 0.7 else grey(20, 120)
        sheet = Sheet(triangular(6.5, 18, 10.5), choice((1, 2, 2, 2)), font, ground)
        kind = choices(tuple(KINDS), KINDS.values())[0]
        side = choices(("right", "bottom", "top", "inside", None), (22, 26, 12, 25, 15))[0]
        count = choices(range(1, 10), (7 if side else 130, 34, 22, 15, 8, 6, 3, 3, 2))[0]
        styles = styles_of(sheet, kind, count, ink)
        name, phrase = (self.phrases(characters, is_chinese) for _ in range(2))
        title = phrase()[:20] if random() < 0.17 else ""
        is_row = random() < (0.85 if side in ("bottom", "top") else 0.2 if side == "inside" else 0)
        legend = Legend(sheet, styles, [name() for _ in styles], title, is_row)
        width, height = uniform(18, 55), uniform(12, 34)
        left, top = corner_of(legend, side or "inside", width, height)
        on_legend = (left + uniform(-3, legend.width), top + uniform(-2, legend.height + 2))
        on_axes = ((uniform(-4, 6), uniform(3, height)), (uniform(0, width), height + uniform(-3, 3)))
        anywhere = (uniform(0, width + 6), uniform(0, height))
        sheet.centre_on(*choices((on_legend, *on_axes, anywhere), (78, 7, 5, 10) if side else (0, 55, 15, 30))[0])

        def clear(bare):
            box = (*sheet.at(left - 0.6, top - 0.3), *sheet.at(left + legend.width + 0.6, top + legend.height + 0.3))
            if side and (side != "inside" or random() < 0.93):
                sheet.picture.paste(bare.crop(box), box[:2])

        Plot(sheet, (width, height), styles, ink, phrase).draw(kind, tint, clear)
        if random() < 0.2:
            rim = uniform(0.05, 1.5)
            outer = (
                min(-6, left),
                min(-2, top),
                max(width + 1, left + legend.width),
                max(height + 2, top + legend.height),
            )
            sheet.box(np.add(outer, (-rim, -rim, rim, rim)), None, ink, uniform(0.05, 0.15))
        if side:
            legend.draw(
                left, top, ink, (tint if side == "inside" else ground) if kind == "pie" or random() < 0.5 else None
            )
        return worn(np.asarray(sheet.picture)), sheet.truth
