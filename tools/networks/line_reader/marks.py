"""Draws what is often taken for a line of text: markers, hatching, brackets and bits of a plotted line."""

from random import choice, randint, random, uniform

import cv2
import numpy as np

from line_reader.wear import turning


def stroke(picture, points, thickness, is_closed=False):
    cv2.polylines(picture, [np.round(points).astype(np.int32)], is_closed, 255, thickness, cv2.LINE_AA)


def scattered(picture, count):
    height, width = picture.shape
    level = choice((None, None, height / 2))
    return [(x, level or uniform(0, height)) for x in sorted(uniform(0, width) for _ in range(count))]


def hatching(picture, thickness):
    height, width = picture.shape
    slant, step = choice((-1, 1, -1, 1, 0)) * height, max(3, round(height * uniform(0.15, 0.6)))
    for lean in (slant, -slant)[: randint(1, 2)]:
        for x in range(-height, width + height, step):
            stroke(picture, [(x, 0), (x + lean, height)], thickness)


def stipple(picture, thickness):
    step = max(3, round(len(picture) * uniform(0.15, 0.45)))
    for row, y in enumerate(range(0, len(picture), step)):
        for x in range(row % 2 * step // 2, picture.shape[1], step):
            picture[y : y + thickness, x : x + thickness] = 255


def plotted_line(picture, thickness):
    stroke(picture, scattered(picture, randint(2, 6)), thickness * randint(1, 2))
    if random() < 0.5:
        period = max(4, round(len(picture) * uniform(0.3, 1.5)))
        picture[:, np.arange(picture.shape[1]) % period > 0.6 * period] = 0


def markers(picture, thickness):
    height = len(picture)
    radius, corners, is_solid = height * uniform(0.12, 0.48), choice((3, 4, 4, 16)), random() < 0.7
    turns = np.arange(corners) * 2 * np.pi / corners + choice((0, np.pi / 4, np.pi / 2, -np.pi / 2))
    outline = radius * np.stack([np.cos(turns), np.sin(turns)], 1)
    points = [(x, np.clip(y, radius, height - radius)) for x, y in scattered(picture, choice((1, 1, 2, 3, 5, 12)))]
    if random() < 0.4:
        stroke(picture, [(0, points[0][1]), *points, (picture.shape[1], points[-1][1])], thickness)
    for point in points:
        stroke(picture, outline + point, thickness, True)
        if is_solid:
            cv2.fillPoly(picture, [np.round(outline + point).astype(np.int32)], 255, cv2.LINE_AA)


def rules(picture, thickness):
    """Frames, brackets and error bars."""
    bottom, right = (side - thickness for side in picture.shape)
    for y in (thickness, bottom // 2, bottom):
        if random() < 0.5:
            stroke(picture, [(0, y), (right, y)], thickness)
    for x in (thickness, randint(0, right), right):
        if random() < 0.55:
            stroke(picture, [(x, choice((0, 0, bottom // 2))), (x, bottom)], thickness)


def bars(picture, _):
    height, width = picture.shape
    for _ in range(randint(1, 3)):
        left = randint(0, width // 2)
        picture[choice((0, randint(0, height // 2))) :, left : left + randint(height // 4, width)] = randint(130, 255)


KINDS = (hatching, stipple, plotted_line, plotted_line, markers, markers, markers, rules, rules, bars)


def draw_marks(size):
    picture = np.zeros((size, int(size * 0.9 * 9 ** random() ** 1.5)), np.uint8)
    for _ in range(choice((1, 1, 1, 2))):
        choice(KINDS)(picture, max(1, round(size * uniform(0.03, 0.14))))
    return picture


def slanted_row(coverage):
    """A level band through a row of slanted labels."""
    label = cv2.warpAffine(coverage, *turning(coverage.shape, choice((30, 45, 45, 60, 90, -45))))
    band = label[: int(len(coverage) * uniform(1, 3))]
    left, _, width, _ = cv2.boundingRect(band)
    return np.tile(np.pad(band[:, left : left + width], ((0, 0), (0, randint(0, len(coverage))))), randint(1, 5))
