"""Cuts training examples out of pages: scaled, worn, and set side by side where they are small."""

import cv2
import numpy as np

from layout.pages import load
from layout.targets import targets_of

STRIDES = {"picture": 1, "masks": 2, "counts": 2, "texts": 4, "plots": 8}
LEAST_TILE = 128


def worn(picture, random):
    """As printing, scanning and compression leave it."""
    if random.random() < 0.5:
        picture = picture[:, :, random.permutation(3)]
    picture = np.ascontiguousarray(picture)
    if random.random() < 0.15:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if random.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.4, 0.9))
    if random.random() < 0.25:
        picture = cv2.LUT(picture, (255 * np.linspace(0, 1, 256) ** random.uniform(0.6, 2.2)).astype(np.uint8))
    if random.random() < 0.15:
        grain = random.integers(0, random.integers(4, 40), picture.shape[:2], np.uint8)
        picture = cv2.subtract(picture, cv2.merge([grain] * 3))
    if random.random() < 0.06:
        picture = 255 - picture
    if random.random() < 0.1:
        picture = cv2.convertScaleAbs(picture, alpha=random.uniform(0.6, 0.95), beta=random.uniform(0, 25))
    if random.random() < 0.4:
        picture = cv2.imdecode(
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(25, 90))])[1], 1
        )
    return picture


def photocopied(picture, random):
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (0, 0), random.uniform(0.4, 1))
    grey = cv2.subtract(grey, random.integers(0, 50, grey.shape, np.uint8))
    return cv2.cvtColor(cv2.threshold(grey, random.uniform(150, 190), 255, cv2.THRESH_BINARY)[1], cv2.COLOR_GRAY2RGB)


def offset_of(random, length, room, focus):
    if length <= room:
        return random.uniform(0, room - length)
    return -float(np.clip(focus - room / 2 + random.normal() * room / 6, -8, length - room + 8))


def tile_of(page, random, room):
    """An example no larger than `room`, with sides that are multiples of 32."""
    is_glance = random.random() < 0.33
    wanted = np.exp(random.uniform(*np.log((2.8, 6) if is_glance else (5.3, 10.5))))
    zoom = wanted / page.text_height() * np.exp(random.normal(size=2) * (0.15 if random.random() < 0.2 else 0.02))
    picture = np.ascontiguousarray(page.picture)
    if page.is_drawn and random.random() < 0.07:
        picture = photocopied(picture, random)
    size = np.maximum(16, (picture.shape[1::-1] * zoom).astype(int))
    zoom = size / picture.shape[1::-1]
    picture = cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_AREA if zoom[0] < 0.7 else cv2.INTER_LINEAR)
    quarters = int(random.integers(1, 4)) if random.random() < 0.05 else 0
    degrees = 90 * quarters + (random.normal() * 0.5 if random.random() < 0.12 else 0)
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    outline = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * size @ turn.T
    of_charts = page.texts[page.roles > 0]
    focus = turn @ (zoom * of_charts[random.integers(len(of_charts))].mean(0)) if len(of_charts) else outline.mean(0)
    extent, corner = np.ptp(outline, axis=0), outline.min(0)
    width, height = np.minimum(room[::-1], 32 * np.ceil(extent / 32)).astype(int).tolist()
    shift = [offset_of(random, *each) for each in zip(extent, (width, height), focus - corner)] - corner
    shift = shift.round() if degrees % 90 == 0 else shift
    # OpenCV counts from the middles of pixels.
    of_middles = np.column_stack([turn, shift + turn @ (0.5, 0.5) - 0.5])
    picture = cv2.warpAffine(picture, of_middles, (width, height), borderValue=picture[0, 0].tolist())
    targets = targets_of(page.moved(np.column_stack([turn * zoom, shift])), (height, width), quarters == 0)
    return {"picture": worn(picture, random).transpose(2, 0, 1), **targets}


def example_of(next_page, random, shape):
    """Fills the shape with one tile, and what is left of it with more."""
    tile = tile_of(next_page(), random, shape)
    for axis in (2, 1):
        size = list(tile["picture"].shape[1:])
        size[axis - 1] = shape[axis - 1] - size[axis - 1]
        if min(size) >= LEAST_TILE:
            more = example_of(next_page, random, size)
        else:
            more = {
                name: np.zeros((len(planes), *np.array(size) // STRIDES[name]), planes.dtype)
                for name, planes in tile.items()
            }
            more["picture"][:] = 255
        tile = {name: np.concatenate([tile[name], more[name]], axis) for name in tile}
    return tile


def batch_of(drawn, real, seed, count):
    """The same seed gives the same batch. `drawn` and `real` list truth files."""
    random = np.random.default_rng(seed)
    shape = [(384, 512), (384, 512), (448, 448), (512, 384)][random.integers(4)]

    def next_page():
        files = real if real and random.random() < 0.3 else drawn
        return load(files[random.integers(len(files))])

    examples = [example_of(next_page, random, shape) for _ in range(count)]
    return {name: np.stack([example[name] for example in examples]) for name in STRIDES}
