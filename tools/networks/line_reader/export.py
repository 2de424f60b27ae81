"""Writes the line reader into the product: line_reader.export WEIGHTS."""

import sys

import torch

from common.alphabet import HEIGHT, SOURCE
from common.export import export
from line_reader.network import LineReader


class Probabilities(LineReader):
    def forward(self, crop):
        return tuple(logits.softmax(-1) for logits in super().forward(crop))


if __name__ == "__main__":
    reader = Probabilities()
    reader.load_state_dict(torch.load(sys.argv[1]))
    export(reader, torch.zeros(1, 1, HEIGHT, 64), {3: "columns"}, SOURCE / "line-reader.onnx")
