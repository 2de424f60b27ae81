"""Writes the legend finder into the product: legend_finder.export WEIGHTS."""

import sys

import torch

from common.alphabet import SOURCE
from common.export import export
from legend_finder.network import LegendFinder

if __name__ == "__main__":
    finder = LegendFinder()
    finder.load_state_dict(torch.load(sys.argv[1]))
    export(
        finder, torch.zeros(1, 3, 64, 64), {2: "rows", 3: "columns"}, SOURCE.parent / "legend-finder/legend-finder.onnx"
    )
