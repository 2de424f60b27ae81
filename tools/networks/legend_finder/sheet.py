"""A window onto a made-up chart, and what the legend finder should see in it. Places and sizes are in ems."""

from math import cos, radians, sin

import numpy as np
from PIL import Image, ImageDraw

from common.typeset import load

WIDTH, HEIGHT = 256, 160
SWATCH, TEXT, NAME = range(3)
EITHER, YES, SMALL = 1, 2, 3
# The middle of a line's letters lies this far above its baseline.
RISE = 0.33
# A band is thinner than what it marks, so that rows that touch stay apart.
HALF_BAND = 0.22


def between(start, end, share):
    return [a + (b - a) * share for a, b in zip(start, end)]


def texture(pattern, size):
    """Where a patterned fill has its ink."""
    slopes, step, thickness, is_dotted = pattern
    x, y = np.arange(size[0], dtype=np.int16), np.arange(size[1], dtype=np.int16)[:, None]
    stripes = [(a * x + b * y) % step < thickness for a, b in slopes]
    return Image.fromarray((np.logical_and if is_dotted else np.logical_or).reduce(stripes))


class Sheet:
    def __init__(self, em, zoom, font, ground):
        """It is drawn `zoom` times too large, to be shrunk afterwards."""
        self.em, self.zoom, self.font, self.unit = em, zoom, font, em * zoom
        self.picture = Image.new("RGB", (WIDTH * zoom, HEIGHT * zoom), ground)
        self.pen = ImageDraw.Draw(self.picture)
        self.truth = np.zeros((3, HEIGHT, WIDTH), np.uint8)
        self.corner = (0, 0)

    def centre_on(self, x, y):
        self.corner = (x - WIDTH / self.em / 2, y - HEIGHT / self.em / 2)

    def at(self, x, y):
        return round((x - self.corner[0]) * self.unit), round((y - self.corner[1]) * self.unit)

    def pixels(self, size):
        return max(1, round(size * self.unit))

    def shows(self, left, top, right, bottom):
        (left, top), (right, bottom) = self.at(left, top), self.at(right, bottom)
        return right >= 0 and bottom >= 0 and left < self.picture.width and top < self.picture.height

    def label(self, plane, left, right, y, value=YES):
        (left, top), (right, bottom) = self.at(left, y - HALF_BAND), self.at(right, y + HALF_BAND)
        left, top, right, bottom = (max(0, round(one / self.zoom)) for one in (left, top, right, bottom))
        self.truth[plane, top:bottom, left:right] = value

    def type(self, size):
        return load(self.font, max(5, round(size * self.unit)))

    def length(self, text, size=1):
        return self.type(size).getlength(text) / self.unit

    def text(self, text, x, y, colour, align=0, size=1):
        """`align` is the share of the line that lies left of `x`. Gives its two ends."""
        if not self.shows(x - len(text), y - size, x + len(text), y + size):
            return x, x
        length = self.length(text, size)
        left = x - align * length
        self.pen.text(self.at(left, y + RISE * size), text, colour, self.type(size), anchor="ls")
        self.label(TEXT, left, left + length, y)
        return left, left + length

    def turned_text(self, text, x, y, colour, angle):
        """A line that ends at this place."""
        length = self.length(text)
        x, y = x - length / 2 * cos(radians(angle)), y + length / 2 * sin(radians(angle))
        if not self.shows(x - length / 2, y - length / 2, x + length / 2, y + length / 2):
            return
        mask = Image.new("L", (self.pixels(length + 0.2), self.pixels(1.4)))
        ImageDraw.Draw(mask).text((0, self.unit), text, 255, self.type(1), anchor="ls")
        mask = mask.rotate(angle, Image.Resampling.BILINEAR, expand=True)
        x, y = self.at(x, y)
        self.picture.paste(colour, (x - mask.width // 2, y - mask.height // 2), mask)

    def line(self, points, colour, weight, dashes=None):
        if not dashes:
            self.pen.line([self.at(*point) for point in points], colour, self.pixels(weight))
            return
        for start, end in zip(points, points[1:]):
            if not self.shows(*np.minimum(start, end), *np.maximum(start, end)):
                continue
            length = max(0.01, np.hypot(end[0] - start[0], end[1] - start[1]))
            for first in np.arange(0, length, sum(dashes)):
                ends = (between(start, end, min(1, one / length)) for one in (first, first + dashes[0]))
                self.line(ends, colour, weight)

    def box(self, box, fill=None, edge=None, weight=0, pattern=None, radius=0):
        if not self.shows(*box):
            return
        (left, top), (right, bottom) = self.at(*box[:2]), self.at(*box[2:])
        if radius:
            self.pen.rounded_rectangle((left, top, right, bottom), radius * self.unit, fill, edge, self.pixels(weight))
            return
        if fill:
            self.pen.rectangle((left, top, right, bottom), fill)
        if pattern:
            x, y = max(0, left), max(0, top)
            size = (min(right, self.picture.width) - x + 1, min(bottom, self.picture.height) - y + 1)
            self.picture.paste(pattern[0], (x, y), texture(pattern[1:], size))
        if edge:
            self.pen.rectangle((left, top, right, bottom), None, edge, self.pixels(weight))

    def polygon(self, points, fill, edge=None, weight=0):
        self.pen.polygon([self.at(*point) for point in points], fill)
        if edge:
            self.line([*points, points[0]], edge, weight)
