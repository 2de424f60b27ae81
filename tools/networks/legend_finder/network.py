"""The legend finder: a small U-Net that says of each pixel whether it is on a swatch, on text and on a name."""

import torch
from torch import nn
from torch.nn import functional


def layer(given, made, stride=1, spread=(1, 1), size=3):
    padding = [one * ((size - 1) // 2) for one in spread]
    return nn.Sequential(
        nn.Conv2d(given, made, size, stride, padding, spread, bias=False), nn.BatchNorm2d(made), nn.ReLU()
    )


def doubled(x):
    return functional.interpolate(x, scale_factor=2.0)


class LegendFinder(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = layer(3, 16, 2, size=4)
        self.to_fine = layer(16, 32, 2, size=4)
        self.fine = layer(32, 32)
        self.to_middle = layer(32, 64, 2)
        self.middle = layer(64, 64)
        self.to_coarse = layer(64, 64, 2)
        self.coarse = nn.ModuleList([layer(64, 64, spread=(1, 2)), layer(64, 64, spread=(2, 3))])
        self.middle_again = layer(64, 64)
        self.narrow = layer(64, 32, size=1)
        self.fine_again = layer(32, 32)
        self.planes = nn.Conv2d(32, 3 * 4 * 4, 1)
        nn.init.constant_(self.planes.bias, -3)

    def ends(self):
        return self.stem[0], self.planes

    def forward(self, pictures):
        """Takes colours from 0 for white to 1 for black, with sides that are multiples of 16. Gives logits."""
        fine = self.to_fine(self.stem(pictures))
        fine = fine + self.fine(fine)
        middle = self.to_middle(fine)
        middle = middle + self.middle(middle)
        coarse = self.to_coarse(middle)
        for step in self.coarse:
            coarse = coarse + step(coarse)
        middle = self.middle_again(middle + doubled(coarse))
        return torch.pixel_shuffle(self.planes(self.fine_again(fine + doubled(self.narrow(middle)))), 4)
