"""Cuts a line out of its picture as the product does: see ink.ts and crop.ts in packages/ocr."""

from math import ceil, cos, radians, sin
from random import choice, gauss, random, uniform

import cv2
import numpy as np

from common.alphabet import HEIGHT

FAINTEST = 34
SHARE_OF_PEAK = 0.42
NEAR = np.ones((5, 5), np.uint8)


def own_ink(contrast, strokes, is_level):
    """The strokes with their soft edges, at full strength."""
    kept = cv2.dilate(strokes, NEAR if random() < 0.7 else NEAR[:3, :3])
    if is_level:
        left, top, width, height = cv2.boundingRect(strokes)
        kept[top : top + height, left : left + width] = 1
    return cv2.convertScaleAbs(contrast * kept, alpha=255 / int(contrast.max()))


def cut_out(contrast, angle):
    """The line, taken to be turned by `angle`, level and `HEIGHT` tall. None if too little of it shows."""
    peaks = cv2.convertScaleAbs(cv2.dilate(contrast, NEAR), alpha=SHARE_OF_PEAK)
    strokes = (contrast >= np.maximum(peaks, max(FAINTEST, int(0.25 * contrast.max())))).view(np.uint8)
    points = cv2.findNonZero(strokes)
    if points is None:
        return None
    turn = np.array([(cos(radians(angle)), sin(radians(angle))), (-sin(radians(angle)), cos(radians(angle)))])
    along, across = cv2.transform(points.reshape(-1, 1, 2).astype(np.float32), turn.T).reshape(-1, 2).T
    length, height = np.ptp(along) + 1, np.ptp(across) + 1
    if height < 4:
        return None
    margin, end = (0.08 + gauss(0, 0.02)) * height + 0.5, 0.25 * height + 0.5
    step = (height + 2 * margin) / HEIGHT
    width = 4 * max(3, ceil((length + 2 * end) / step / 4 * uniform(0.9, 1.1)))
    fold = ceil(step / 1.5)
    steps = np.array([(length + 2 * end) / width, step]) / fold
    corner = np.array([along.min() - end, across.min() - margin + gauss(0, 0.015) * height]) - 0.5 + steps / 2
    matrix = np.column_stack([turn * steps, turn @ corner])
    flags = choice((cv2.INTER_CUBIC, cv2.INTER_CUBIC, cv2.INTER_LINEAR)) | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(
        own_ink(contrast, strokes, angle % 90 == 0), matrix, (width * fold, HEIGHT * fold), flags=flags
    )
    return crop if fold == 1 else cv2.resize(crop, (width, HEIGHT), interpolation=cv2.INTER_AREA)
