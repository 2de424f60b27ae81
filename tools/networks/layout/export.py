"""Writes a checkpoint of the layout network into the product: layout.export CHECKPOINT."""

import sys
from pathlib import Path

import torch

from common.export import export
from layout.network import Layout

TARGET = Path(__file__).parents[3] / "packages/measure/src/perceive/layout.onnx"

network = Layout()
network.load_state_dict(torch.load(sys.argv[1])[1])
export(network, torch.zeros(1, 3, 64, 64), {2: "height", 3: "width"}, TARGET)
