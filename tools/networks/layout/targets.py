"""What the network should give for a page, and how much each place counts."""

import cv2
import numpy as np

from layout.network import MASKS
from layout.pages import UNKNOWN

# A line's mask leaves this share of its height free at its top, its bottom and each end, so that neighbours stay apart.
TRIM = 0.2
LEAST_LEGIBLE = 4.5
SUBPIXEL = 16


def fill(plane, polygon, value, stride=1):
    cv2.fillConvexPoly(plane, ((polygon / stride - 0.5) * SUBPIXEL).round().astype(np.int32), value, shift=4)


def trimmed(quads, by):
    """Moves each side of each quad inwards, but leaves it a third of its length."""
    along, down = quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]
    along, down = (
        side * np.minimum(1 / 3, by / (np.linalg.norm(side, axis=1) + 1e-6))[:, None] for side in (along, down)
    )
    return quads + np.stack([along + down, down - along, -along - down, along - down], 1)


def text_targets(page, shape, masks, counts):
    """Gives the role, the cosine, the sine, the log height and the weight at each place, at a quarter of the size."""
    height, width = shape
    least, most = page.texts.min(1), page.texts.max(1)
    shown = (most > 0).all(1) & (least < (width, height)).all(1)
    quads, roles, blocks = page.texts[shown], page.roles[shown], page.blocks[shown]
    along = quads[:, 1] - quads[:, 0]
    lengths, heights = np.linalg.norm(along, axis=1) + 1e-3, np.linalg.norm(quads[:, 3] - quads[:, 0], axis=1) + 1e-3
    # OpenCV fills half a pixel beyond a polygon.
    bands = trimmed(quads, TRIM * heights + 0.5)
    owners = np.zeros((height // 4, width // 4), np.int32)
    for index, band in enumerate(bands):
        fill(masks["line"], band, 255)
        fill(owners, band, index + 1, 4)
        if blocks[index] == UNKNOWN:
            fill(counts["block"], trimmed(quads[index : index + 1], -heights[index])[0], 0)
        elif index > 0 and blocks[index] == blocks[index - 1]:
            fill(masks["block"], cv2.convexHull(np.concatenate(bands[index - 1 : index + 1]).astype(np.float32)), 255)
    masks["block"] |= masks["line"]
    # A short label matters as much as a long one.
    weights = np.where(roles == 0, 0.25, 1) * np.minimum(1, np.sqrt(3 * heights / lengths))
    table = np.stack([roles, along[:, 0] / lengths, -along[:, 1] / lengths, np.log(heights / 8), weights], 1)
    return np.concatenate([np.zeros((1, 5)), table]).astype(np.float32)[owners].transpose(2, 0, 1)


def mark_masks(page, masks, size):
    for swatch in page.swatches:
        centre, half = swatch.mean(0), np.maximum(np.ptp(swatch, axis=0) / 2 - 0.5 - 0.1 * size, 0.25 * size)
        fill(masks["swatch"], centre + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)], 255)
    for bar in trimmed(page.bars, 2):
        fill(masks["bar"], bar, 255)
    lines = [((curve - 0.5) * SUBPIXEL).astype(np.int32) for curve in page.curves]
    cv2.polylines(masks["curve"], lines, False, 255, 2, shift=4)
    for centre in ((page.markers - 0.5) * SUBPIXEL).astype(int).tolist():
        cv2.circle(masks["marker"], centre, int(1.7 * SUBPIXEL), 255, -1, shift=4)


def plot_targets(page, shape):
    """Gives whether each place is in a plot, its four distances, its look and two weights, at an eighth of the size."""
    height, width = shape
    ys, xs = np.mgrid[4:height:8, 4:width:8]
    targets = np.zeros((8, *xs.shape), np.float32)
    targets[6] = 1
    boxes = [(*plot.min(0), *plot.max(0)) for plot in page.plots]
    for (left, top, right, bottom), look in sorted(zip(boxes, page.looks), key=lambda each: each[0][0] - each[0][2]):
        whole = (right - left) * (bottom - top)
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
        distances = np.stack([xs - left, ys - top, right - xs, bottom - ys])
        inside = (distances > 0).all(0)
        if inside.any():
            is_shown = (right - left) * (bottom - top) > 0.45 * whole
            targets[1:5, inside] = np.log1p(distances[:, inside] / 16)
            targets[np.array([0, 5, 6, 7])[:, None], *np.nonzero(inside)] = [
                [1],
                [look],
                [is_shown],
                [is_shown * 15 / np.sqrt(inside.sum() + 25)],
            ]
    return targets


def halved(planes):
    return np.stack([cv2.resize(planes[name], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for name in MASKS])


def targets_of(page, shape, is_upright):
    size = page.text_height()
    masks = {name: np.zeros(shape, np.uint8) for name in MASKS}
    counts = {name: np.full(shape, 255 if size > LEAST_LEGIBLE else 60, np.uint8) for name in MASKS}
    for box in trimmed(page.unknown, -0.4 * size):
        for name in ("line", "block", "swatch"):
            fill(counts[name], box, 0)
    texts = text_targets(page, shape, masks, counts)
    mark_masks(page, masks, size)
    plots = plot_targets(page, shape)
    if not page.is_drawn:
        unsure = ["curve", "marker", "bar"] + ["swatch"] * (len(page.swatches) == 0 and len(page.unknown) > 1)
        for name in unsure:
            counts[name][:] = 0
    if not is_upright:
        # A turned page is turned back before it is read, so only its text's direction counts.
        texts[0], plots[6:] = UNKNOWN, 0
    return {"masks": halved(masks), "counts": halved(counts), "texts": texts, "plots": plots}
