"""Draws a made-up plot, with the labels and notes that are easily taken for a legend."""

from math import cos, pi, sin
from random import choice, gauss, randint, random, uniform
from textwrap import wrap

import numpy as np

from common.numerals import amount, pick, small, year
from legend_finder.styles import grey


class Plot:
    def __init__(self, sheet, size, styles, ink, phrase):
        """`phrase` makes up a line of text."""
        self.sheet, (self.width, self.height), self.styles, self.ink, self.phrase = sheet, size, styles, ink, phrase
        self.rows = randint(2, 7) if random() < 0.55 else randint(6, 20)
        self.is_lying = False
        self.printed = choice(
            (None, None, None, amount, small, lambda: f"{uniform(0, 99):.1f}%", lambda: pick("*|**|a|b"))
        )

    def place(self, along, value):
        """Both are shares of the plot."""
        if self.is_lying:
            return value * self.width, along * self.height
        return along * self.width, (1 - value) * self.height

    def write(self, text, x, y, align):
        self.sheet.text(text, x, y, self.ink, align, uniform(0.9, 1))

    def grid(self, ticks):
        colour, dashes = grey(0, 235), choice((None, None, None, (0.15, 0.2), (0.4, 0.3)))
        for value in ticks if random() < 0.5 else ():
            self.sheet.line([self.place(0, value), self.place(1, value)], colour, 0.05, dashes)
        for along in np.linspace(0, 1, self.rows + 1) if random() < 0.15 else ():
            self.sheet.line([self.place(along, 0), self.place(along, 1)], colour, 0.05, dashes)

    def axes(self, ticks):
        sheet, weight, tick, gap = self.sheet, 0.05 * 4 ** random() ** 2, uniform(-0.4, 0.7), uniform(0.1, 0.7)
        corners = [(0, 0), (0, self.height), (self.width, self.height), (self.width, 0), (0, 0)]
        sheet.line(corners[: choice((2, 3, 3, 3, 5, 5))], self.ink, weight)
        name = choice((self.phrase, self.phrase, self.phrase, small, year))
        unit, step = pick("|||%"), choice((0.1, 0.5, 1, 5, 10, 20, 500))
        values = [(share, f"{step * index:g}{unit}") for index, share in enumerate(ticks)]
        names = [((row + 0.5) / self.rows, str(name())) for row in range(self.rows)]
        out, has_second = max(0, tick) + gap, random() < 0.2
        for share, text in names if self.is_lying else values:
            y = (1 - share) * self.height
            sheet.line([(0, y), (-tick, y)], self.ink, weight)
            self.write(text, -out, y, 1)
            if has_second:
                sheet.line([(self.width, y), (self.width + tick, y)], self.ink, weight)
                self.write(text[:5], self.width + out, y, 0)
        angle = 0 if self.is_lying else choice((0, 0, 0, 45, 45, 90))
        for share, text in values if self.is_lying else names:
            x, y = share * self.width, self.height + out
            sheet.line([(x, self.height), (x, self.height + tick)], self.ink, weight)
            if angle:
                sheet.turned_text(text[:12], x, y + 0.3, self.ink, angle)
            for index, line in enumerate([] if angle else wrap(text, max(4, int(1.7 * self.width / self.rows)))[:2]):
                self.write(line, x, y + 0.5 + 1.15 * index, 0.5)
        if not self.is_lying:
            sheet.turned_text(self.phrase(), -uniform(3, 5), self.height / 3, self.ink, 90)

    def whisker(self, along, value, colour):
        reach, cap = uniform(0.02, 0.12), 0.3 / (self.height if self.is_lying else self.width)
        self.sheet.line([self.place(along, value - choice((0, reach))), self.place(along, value + reach)], colour, 0.07)
        self.sheet.line([self.place(along - cap, value + reach), self.place(along + cap, value + reach)], colour, 0.07)

    def bars(self, styles, is_stacked):
        lane = uniform(0.4, 0.95) / self.rows / (1 if is_stacked else len(styles))
        has_whiskers, skew, is_within = (
            random() < 0.25,
            choice((1, 2, 5)),
            is_stacked and random() < 0.6 or random() < 0.2,
        )
        for row in range(self.rows):
            foot = 0
            for index, style in enumerate(styles):
                along = (row + 0.5) / self.rows + (0 if is_stacked else lane * (index + 0.5 - len(styles) / 2))
                end = foot + 0.9 * random() ** skew / (len(styles) if is_stacked else 1)
                corners = self.place(along - lane / 2, foot), self.place(along + lane / 2, end)
                style.draw_patch(self.sheet, (*np.minimum(*corners), *np.maximum(*corners)))
                x, y = self.place(along, (foot + end) / 2 if is_within else end)
                if self.printed and is_within:
                    self.write(self.printed(), x, y, 0.5)
                elif self.printed:
                    self.write(self.printed(), *((x + 0.35, y, 0) if self.is_lying else (x, y - 0.7, 0.5)))
                elif has_whiskers:
                    self.whisker(along, end, self.ink)
                foot = end if is_stacked else 0

    def lines(self, styles, is_area):
        count = self.rows * choice((1, 1, 2))
        has_whiskers, is_named = random() < 0.2, random() < 0.12
        aside = choice(((0, -0.9, 0.5), (uniform(0.5, 0.9), 0, 0)))
        for style in styles:
            is_joined = style.weight or is_area
            alongs = (np.arange(count) + 0.5) / count if is_joined else [random() for _ in range(count)]
            values = np.clip(random() + np.cumsum([gauss(0, 0.1) for _ in alongs]), 0.02, 0.95)
            points = [self.place(*point) for point in zip(alongs, values)]
            if is_area:
                self.sheet.polygon([*points, self.place(alongs[-1], 0), self.place(alongs[0], 0)], style.colour)
            style.draw_line(self.sheet, points)
            for (x, y), along, value in zip(points, alongs, values):
                if has_whiskers:
                    self.whisker(along, value, style.colour)
                style.draw_marker(self.sheet, x, y)
                if len(styles) < 4 and (self.printed or (is_named and not is_joined)):
                    self.write((self.printed or self.phrase)()[:12], x + aside[0], y + aside[1], aside[2])
            if is_named and is_joined:
                self.sheet.text(
                    self.phrase(), points[-1][0] + uniform(0.4, 1), points[-1][1], choice((self.ink, style.colour))
                )

    def pie(self):
        x, y, radius = self.width / 2, self.height / 2, min(self.width, self.height) / 2.2
        cuts = [0, *sorted(uniform(0, 2 * pi) for _ in self.styles[1:]), 2 * pi]
        for style, start, end in zip(self.styles, cuts, cuts[1:]):
            rim = [(x + radius * cos(angle), y + radius * sin(angle)) for angle in np.linspace(start, end, 24)]
            self.sheet.polygon([(x, y), *rim], style.colour, style.edge, style.edge_weight)
            across, down = cos((start + end) / 2), sin((start + end) / 2)
            way, bend = np.sign(across), (x + (radius + 1) * across, y + (radius + 1) * down)
            if self.printed:
                self.sheet.line([rim[12], bend, (bend[0] + way, bend[1])], choice((self.ink, style.colour)), 0.06)
                self.write(self.phrase(), bend[0] + 1.3 * way, bend[1], way < 0)

    def notes(self):
        for _ in range(choice((0, 0, 1, 1, 2, 3))):
            x, y = uniform(0, 1.1) * self.width, uniform(-0.1, 0.8) * self.height
            lines = [pick("|||||||- |* |A: |(b) |n = |O|D") + self.phrase() for _ in range(choice((1, 1, 1, 2, 3, 4)))]
            if random() < 0.2:
                lines = wrap(" - ".join(self.phrase() for _ in range(randint(3, 9))), randint(14, 40))[:8] or lines
            if random() < 0.25:
                right = x + max(map(self.sheet.length, lines)) + 0.4
                self.sheet.box((x - 0.4, y - 0.9, right, y + 1.25 * len(lines)), None, self.ink, 0.06)
            elif random() < 0.3:
                self.sheet.line(
                    [(x - 2, y + 1.2), (x - 2, y + 0.7), (x + 5, y + 0.7), (x + 5, y + 1.2)], self.ink, 0.07
                )
            for index, line in enumerate(lines):
                self.write(line, x, y + 1.25 * index, 0)
        for y in (-uniform(1, 4), self.height + uniform(2.6, 4)):
            if random() < 0.6:
                self.sheet.text(self.phrase(), self.width / 2, y, self.ink, 0.5, uniform(1, 1.5))

    def draw(self, kind, ground, draw_panel):
        """`draw_panel` clears the marks from a legend's place, but may leave the grid there."""
        if kind == "pie":
            self.pie()
            return
        self.is_lying = kind in ("bars", "stacks") and random() < 0.45
        ticks = np.linspace(0, 1, randint(4, 9))
        self.sheet.box((0, 0, self.width, self.height), ground)
        self.grid(ticks)
        bare = self.sheet.picture.copy()
        if kind in ("bars", "stacks"):
            self.bars([style for style in self.styles if style.is_patch], kind == "stacks")
        self.lines([style for style in self.styles if kind == "area" or not style.is_patch], kind == "area")
        self.axes(ticks)
        self.notes()
        draw_panel(bare)
