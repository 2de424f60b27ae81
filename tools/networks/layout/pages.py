"""Loads a picture with its truth, as `unchart generate --pages` and the `label` benchmark write them."""

import json
from dataclasses import dataclass, replace

import cv2
import numpy as np

from layout.network import LOOKS, ROLES

UNKNOWN = -1


def corners(boxes):
    return np.array(
        [
            [(b["left"], b["top"]), (b["right"], b["top"]), (b["right"], b["bottom"]), (b["left"], b["bottom"])]
            for b in boxes
        ],
        np.float32,
    ).reshape(-1, 4, 2)


def index_in(names, name):
    return names.index(name) if name in names else UNKNOWN


@dataclass
class Page:
    """Boxes are kept as four corners, so that they can be turned."""

    picture: np.ndarray
    texts: np.ndarray
    roles: np.ndarray
    blocks: np.ndarray
    plots: np.ndarray
    looks: list
    swatches: np.ndarray
    bars: np.ndarray
    curves: list
    markers: np.ndarray
    unknown: np.ndarray
    is_drawn: bool

    def text_height(self):
        heights = np.linalg.norm(self.texts[:, 3] - self.texts[:, 0], axis=1)
        of_ticks = heights[(self.roles == 1) | (self.roles == 2)]
        return float(np.median(of_ticks if len(of_ticks) else heights if len(heights) else [9]))

    def moved(self, matrix):
        """The truth under an affine map. The picture is left as it is."""

        def move(points):
            return points @ matrix[:, :2].T + matrix[:, 2]

        names = "texts plots swatches bars markers unknown".split()
        return replace(self, curves=list(map(move, self.curves)), **{name: move(getattr(self, name)) for name in names})


def load(truth_file):
    truth = json.loads(truth_file.read_bytes())
    texts = truth["texts"]
    return Page(
        picture=cv2.imread(str(truth_file).replace(".truth.json", ".png"))[:, :, ::-1],
        texts=np.array([text["quad"] for text in texts], np.float32).reshape(-1, 4, 2),
        roles=np.array([index_in(ROLES, text["role"]) for text in texts], int),
        blocks=np.array([text["block"] for text in texts], int),
        plots=corners([panel["plot"] for panel in truth["panels"]]),
        looks=[index_in(LOOKS, panel["look"]) for panel in truth["panels"]],
        swatches=corners(truth["swatches"]),
        bars=corners(truth.get("bars", [])),
        curves=[np.array(curve, np.float32) for curve in truth.get("curves", [])],
        markers=np.array(truth.get("markers", []), np.float32).reshape(-1, 2),
        unknown=corners(truth.get("unknown", [])),
        is_drawn="bars" in truth,
    )
