"""Lays out a made-up legend, and draws it."""

from math import ceil
from random import choice, choices, random, uniform
from textwrap import wrap

from legend_finder.sheet import EITHER, NAME, SMALL, SWATCH, YES
from legend_finder.styles import WHITE, grey

# Further from its swatch than this, a name looks like any text.
NAME_REACH = 5


class Legend:
    def __init__(self, sheet, styles, names, title, is_row):
        self.sheet, self.styles, self.title = sheet, styles, title
        self.size = uniform(0.85, 1.15)
        self.leading = self.size * uniform(1.05, 1.35)
        longest = choice((99, 99, 99, 99, 24, 16, 11))
        self.names = [wrap(name, longest, break_long_words=False)[:3] for name in names]
        self.is_mirrored, self.is_centred = random() < (0.03 if is_row else 0.08), random() < 0.5
        self.size_swatches()
        count = len(styles)
        columns = choice((count, count, count, ceil(count / 2))) if is_row else 2 if random() < 0.07 else 1
        self.arrange(min(columns, count, 6))

    def size_swatches(self):
        is_square = not any(style.weight for style in self.styles) and random() < 0.62
        self.key_height = uniform(0.45, 0.8) if random() < 0.55 else uniform(0.7, 1.5)
        self.key_width = self.key_height if is_square else max(self.key_height, 1.1 * 4 ** random())
        if not self.styles[0].is_patch:
            self.key_width = max(self.key_width, 2.4 * self.styles[0].radius)
        self.gap = uniform(0.05, 0.4) if random() < 0.5 else 0.3 * 5 ** random()

    def arrange(self, columns):
        widths = [max(self.sheet.length(line, self.size) for line in name) for name in self.names]
        step = self.leading * max(map(len, self.names)) + (uniform(0, 0.5) if random() < 0.6 else uniform(0.3, 1.7))
        self.step = max(step, self.key_height, 2.2 * self.styles[-1].radius)
        if columns == 1 and self.step < 1.7 and random() < 0.08:
            self.key_height, self.key_width = self.step, max(self.key_width, self.step)
        space, is_even = 0.3 * 10 ** random(), random() < 0.3
        if columns > 1 and random() < 0.3:
            # Office programs set a row so tightly that its swatches pass for letters.
            space, is_even, self.gap = uniform(0.25, 0.8), False, uniform(0.1, 0.3)
        self.rooms = [max(widths if is_even else widths[column::columns]) for column in range(columns)]
        lefts = [
            sum(self.key_width + self.gap + room + space for room in self.rooms[:end]) for end in range(columns + 1)
        ]
        self.is_title_aside = columns == len(widths) > 1 and random() < 0.6
        title_width = self.sheet.length(self.title, self.size) if self.title else 0
        x, y = (title_width + uniform(0.5, 2), 0) if self.is_title_aside else (0, uniform(1.2, 1.9))
        x, y = (x, y) if self.title else (0, 0)
        self.places = [(x + lefts[i % columns], y + (i // columns + 0.5) * self.step) for i in range(len(widths))]
        self.width = max(title_width, x + lefts[-1] - space)
        self.height = self.places[-1][1] + self.step / 2

    def draw_panel(self, left, top, ink, ground):
        """`ground` is what hides the marks behind it, if anything does."""
        across, down = 0.15 * 6 ** random(), 0.05 * 12 ** random()
        box = (left - across, top - down, left + self.width + across, top + self.height + down)
        edge = choices((None, ink, grey(120, 220)), (52, 36, 12))[0]
        if edge and ground and random() < 0.1:
            self.sheet.box([side + 0.2 for side in box], grey(0, 150))
        fill = WHITE if edge and sum(ink) < 400 and random() < 0.6 else ground
        self.sheet.box(box, fill, edge, 0.04 * 4 ** random() ** 2, radius=0.3 * (random() < 0.1))

    def draw_key(self, style, left, y, look):
        """Gives the two ends of the swatch's ink."""
        sheet, middle, right = self.sheet, left + self.key_width / 2, left + self.key_width
        if style.is_patch:
            half = self.key_height / 2
            style.draw_patch(sheet, (left, y - half, right, y + half), radius=half * look["rounding"])
            return left, right
        if look["tile"]:
            sheet.box((left, y - 0.47 * self.step, right, y + 0.47 * self.step), look["tile"])
        if look["has_whiskers"]:
            sheet.line([(middle, y - 0.45), (middle, y + 0.45)], style.colour, 0.06)
        style.draw_line(sheet, [(left, y), (right, y)])
        for x in (left + style.radius, right - style.radius) if look["is_twice"] and style.weight else (middle,):
            style.draw_marker(sheet, x, y)
        reach = max(0.25, 1.1 * style.radius)
        return (left, right) if style.weight else (middle - reach, middle + reach)

    def draw_name(self, lines, left, room, y, colour, is_flush):
        """Gives each line's two ends and its level."""
        first = y - (len(lines) - 1) * self.leading / 2
        align = self.is_mirrored and is_flush
        levels = [first + index * self.leading for index in range(len(lines))]
        return [
            (*self.sheet.text(line, left + align * room, level, colour, align, self.size), level)
            for line, level in zip(lines, levels)
        ]

    def label(self, key, key_y, lines):
        sheet = self.sheet
        near = lines[0][1] - 1.5 if self.is_mirrored else lines[0][0] + 1.5
        is_whole = all(sheet.shows(x, key_y + dy, x, key_y + dy) for x in (*key, near) for dy in (-0.4, 0.4))
        seen = SMALL if key[1] - key[0] < 1.3 else YES
        sheet.label(SWATCH, *key, key_y, seen if is_whole else EITHER)
        for left, right, level in lines:
            sheet.label(NAME, left, right, level, EITHER)
            if is_whole:
                sheet.label(NAME, max(left, key[0] - NAME_REACH), min(right, key[1] + NAME_REACH), level)

    def draw(self, left, top, ink, ground):
        self.draw_panel(left, top, ink, ground)
        if self.title:
            y = self.places[0][1] if self.is_title_aside else 0.5
            align = 0 if self.is_title_aside else choice((0, 0.5))
            self.sheet.text(self.title, left + align * self.width, top + y, ink, align, self.size)
        look = {
            "rounding": choices((0, 0.4, 0.95), (88, 5, 7))[0],
            "tile": grey(225, 245) if random() < 0.06 else None,
            "has_whiskers": random() < 0.05,
            "is_twice": random() < 0.07 and self.key_width > 2,
        }
        is_tinted, is_flush, sag = random() < 0.05, random() < 0.7 or len(self.rooms) > 1, uniform(-0.1, 0.14)
        for index, (style, lines, (x, y)) in enumerate(zip(self.styles, self.names, self.places)):
            room, x, y = self.rooms[index % len(self.rooms)], left + x, top + y
            key_y = y + sag - (0 if self.is_centred else (len(lines) - 1) * self.leading / 2)
            key = self.draw_key(style, x + (room + self.gap) * self.is_mirrored, key_y, look)
            x += 0 if self.is_mirrored else self.key_width + self.gap
            colour = style.colour if is_tinted and sum(style.colour) < 520 else ink
            self.label(key, key_y, self.draw_name(lines, x, room, y, colour, is_flush))
