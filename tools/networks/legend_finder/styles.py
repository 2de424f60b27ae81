"""How the series of a made-up chart look."""

from colorsys import hsv_to_rgb
from dataclasses import dataclass
from math import cos, pi, sin
from random import choice, choices, randint, random, sample, uniform

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
SLOPES = (((1, 1),), ((1, -1),), ((1, 0),), ((0, 1),), ((1, 1), (1, -1)), ((1, 0), (0, 1)))
# A marker's corners, its turn, and whether it is drawn as spokes.
MARKERS = (
    *[(14, 0, False), (4, 0.125, False), (4, 0, False), (3, 0.75, False)] * 3,
    *[(3, 0.25, False), (3, 0, False), (4, 0.125, True), (4, 0, True), (6, 0.25, True), (2, 0, True)],
)


def grey(least, most):
    return (randint(least, most),) * 3


def hue():
    return tuple(
        round(255 * one) for one in hsv_to_rgb(random(), min(1, uniform(0.15, 1.3)), min(1, uniform(0.4, 1.2)))
    )


@dataclass
class Style:
    colour: tuple
    is_patch: bool
    edge: tuple | None
    edge_weight: float
    weight: float = 0
    dashes: tuple | None = None
    pattern: tuple | None = None
    marker: tuple | None = None
    marker_fill: tuple | None = None
    radius: float = 0

    def draw_patch(self, sheet, box, radius=0):
        sheet.box(box, self.colour, self.edge, self.edge_weight, self.pattern, radius)

    def draw_marker(self, sheet, x, y):
        if not self.marker or not sheet.shows(x - 1, y - 1, x + 1, y + 1):
            return
        count, turn, is_spokes = self.marker
        angles = [2 * pi * (turn + index / count) for index in range(count)]
        radius = self.radius * (1 if count > 4 else 1.2)
        corners = [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]
        if is_spokes:
            for corner in corners:
                sheet.line([(x, y), corner], self.colour, self.edge_weight)
        else:
            sheet.polygon(corners, self.marker_fill, self.edge or self.colour, self.edge_weight)

    def draw_line(self, sheet, points):
        if self.weight:
            sheet.line(points, self.colour, self.weight, self.dashes)


def pattern_of(sheet, ink):
    step = max(2, sheet.pixels(uniform(0.15, 0.6)))
    slopes = choice(SLOPES)
    return ink, slopes, step, max(1, round(step * uniform(0.1, 0.5))), len(slopes) > 1 and random() < 0.5


def patch_styles(sheet, count, ink, is_grey):
    edge = choices((ink, None, "own", WHITE), (55, 33, 8, 4))[0]
    weight, patterned = 0.05 * 4 ** random() ** 1.5, choice((0, 0, 0.5, 0.9) if is_grey else (0, 0, 0, 0, 0, 0, 0.6))
    greys = sample((BLACK, WHITE, grey(90, 200)), 3) if edge == ink and random() < 0.7 else []
    for index in range(count):
        colour = (greys[index] if index < len(greys) else grey(0, 225)) if is_grey else hue()
        colour = choice((WHITE, BLACK)) if edge == ink and random() < 0.06 else colour
        style = Style(colour, True, tuple(one * 2 // 3 for one in colour) if edge == "own" else edge, weight)
        if random() < patterned:
            style.colour = WHITE if random() < 0.6 else colour
            style.pattern = pattern_of(sheet, WHITE if sum(style.colour) < 300 else ink if is_grey else hue())
        yield style


def line_styles(count, ink, is_grey, has_line):
    marked = choice((0, 0, 0.6, 1, 1, 1)) if has_line else 1
    dashed, hollow = choice((0, 0.6, 0.6) if is_grey else (0, 0, 0.5)), choice((0, 0, 0.5, 0.5, 1))
    weight, radius = 0.05 * 6 ** random() ** 1.3, uniform(0.16, 0.55)
    edge, edge_weight = ink if random() < 0.15 else None, uniform(0.04, 0.14)
    for _ in range(count):
        colour = (ink if random() < 0.65 else grey(60, 205)) if is_grey or random() < 0.1 else hue()
        style = Style(colour, False, edge, edge_weight, weight * has_line, radius=radius)
        if random() < dashed:
            style.dashes = (0.08 * 12 ** random(), uniform(0.12, 0.5) + weight / 2)
        if random() < marked:
            style.marker, style.marker_fill = (
                choice(MARKERS),
                choice((WHITE, WHITE, None)) if random() < hollow else colour,
            )
        yield style


def styles_of(sheet, kind, count, ink):
    is_grey = random() < 0.42
    if kind in ("line", "scatter"):
        return list(line_styles(count, ink, is_grey, kind == "line"))
    lines = randint(1, 2) if kind == "bars" and count > 1 and random() < 0.14 else 0
    return [*patch_styles(sheet, max(1, count - lines), ink, is_grey), *line_styles(lines, ink, is_grey, True)]
