"""What befalls a line between its typesetting and the archive: clutter, turning, shrinking, blur and JPEG."""

from random import choice, choices, randint, random, uniform

import cv2
import numpy as np

FILTERS = (cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_CUBIC, cv2.INTER_LINEAR)


def framed(coverage, size):
    """Adds a blank rim, of a random width so that JPEG's blocks and the pixel grid fall anywhere."""
    rim = size // 3 + 4
    return cv2.copyMakeBorder(coverage, rim + randint(0, size), rim, rim + randint(0, size), rim, cv2.BORDER_CONSTANT)


def outlined(coverage, size):
    """What is left of light letters on a dark edge or panel, when the dark is taken for the ink."""
    reach = max(1, round(size * uniform(0.05, 0.12)))
    letters = np.pad(coverage, reach)
    if random() < 0.3:
        return 255 - letters
    return cv2.subtract(cv2.dilate(letters, np.ones((2 * reach + 1,) * 2, np.uint8)), letters)


def reweighted(coverage, zoom):
    """Bolder or thinner strokes, as another rasteriser gives."""
    if zoom < 2 or random() < 0.75:
        return coverage
    change = cv2.dilate if random() < 0.7 else cv2.erode
    share = uniform(0.3, 1 if change is cv2.dilate else 0.6)
    return cv2.addWeighted(coverage, 1 - share, change(coverage, np.ones((2, 2), np.uint8)), share, 0)


def cluttered(coverage, size, is_numeral):
    """With a grid line behind, a rule erased through it, a tick mark after it or a neighbour's edge on it."""
    left, top, width, height = cv2.boundingRect(coverage)
    thickness, chance = max(1, round(size * uniform(0.04, 0.1))), random()
    x, y = randint(left, left + width), randint(top, top + height)
    if chance < 0.025:
        line = coverage[y : y + thickness] if random() < 0.6 else coverage[:, x : x + thickness]
        np.maximum(line, randint(20, 150), out=line)
    elif chance < 0.035:
        (coverage[y : y + thickness] if random() < 0.5 else coverage[:, x : x + thickness])[:] = 0
    elif chance < 0.06 and is_numeral:
        middle = top + int(height * uniform(0.3, 0.7))
        coverage[middle : middle + thickness, left + width + int(size * uniform(0.05, 0.3)) :] = randint(120, 255)
    elif 0.06 <= chance < 0.075:
        depth = max(1, int(size * uniform(0.05, 0.25)))
        rows = slice(top - depth, top) if random() < 0.5 else slice(top + height, top + height + depth)
        coverage[rows, x : x + size] = np.roll(coverage[top + height // 2], size)[x : x + size]
    elif 0.075 <= chance < 0.1:
        # A bar too narrow to count as the ground.
        rim = randint(0, size // 4)
        panel = coverage[top - rim : top + height + rim, choice((left - rim, left - rim, x)) : left + width + rim]
        np.maximum(panel, randint(25, 100), out=panel)
    elif 0.1 <= chance < 0.11:
        coverage[top - thickness - randint(0, size // 5) :][:thickness, left : x + size // 2] = randint(120, 255)
    return coverage


def turning(shape, angle):
    """The map that turns a picture of this shape by `angle` onto a canvas that holds it, and the canvas's size."""
    matrix = cv2.getRotationMatrix2D((0, 0), angle, 1)
    corners = np.array([(0, 0), (shape[1], 0), (0, shape[0]), shape[::-1]]) @ matrix[:, :2].T
    matrix[:, 2] = -corners.min(0)
    return matrix, np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()


def shrunk(coverage, zoom, angle):
    stretch = uniform(0.72, 1.35) if random() < 0.25 and zoom != 1 else 1
    if angle:
        coverage = cv2.warpAffine(coverage, *turning(coverage.shape, angle), flags=cv2.INTER_LINEAR)
        stretch = 1
    if zoom == 1:
        return coverage
    method = cv2.INTER_AREA if zoom > 2.6 else choice(FILTERS)
    return cv2.resize(coverage, None, fx=stretch / zoom, fy=1 / zoom, interpolation=method)


def printed(coverage, size, noise):
    """How far each pixel stands out from the ground, once the picture has been saved."""
    ink = coverage.astype(np.float32) * np.float32(1 / 255)
    if random() < 0.4:
        ink **= np.float32(uniform(0.55, 1.6))
    if random() < 0.3:
        ink = cv2.GaussianBlur(ink, (0, 0), uniform(0.3, 0.4 + size / 28))
    if random() < 0.25:
        ink += np.float32(uniform(0.2, 1)) * (ink - cv2.GaussianBlur(ink, (3, 3), 0.8))
    is_scan = random() < 0.07
    if is_scan:
        ink += np.float32(uniform(0.01, 0.055)) * noise.standard_normal(ink.shape, np.float32)
    if is_scan and size > 12 and random() < 0.4:
        ink = (ink > uniform(0.3, 0.55)).astype(np.float32)
    ground = 255 if random() < 0.7 else randint(150, 255)
    depth = ground if random() < 0.6 else uniform(95, ground)
    picture = np.clip(ground - depth * ink, 0, 255).astype(np.uint8)
    for _ in range(choices((0, 1, 2), (33, 60, 7))[0]):
        quality = randint(60, 92) if random() < 0.8 else randint(25, 60)
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1], 0)
    return cv2.subtract(np.full_like(picture, ground), picture)
