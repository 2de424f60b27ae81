"""The layout network: a small U-Net that finds plots, lines of text with their roles, swatches and marks."""

import torch
from torch import nn
from torch.nn import functional

# These three lists must agree with packages/table/src/elements.ts and packages/measure/src/perceive/network.
ROLES = "prose x-tick y-tick tick-group axis-title legend-label mark-name value title note panel-letter".split()
LOOKS = "bars lying-bars lines areas scatter pie boxes forest survival heatmap".split()
MASKS = "line block swatch curve marker bar".split()


def layer(given, made, stride=1, spread=1, size=3):
    padding = spread * ((size - 1) // 2)
    return nn.Sequential(
        nn.Conv2d(given, made, size, stride, padding, spread, bias=False), nn.BatchNorm2d(made), nn.ReLU()
    )


class Stage(nn.Module):
    """Halves the picture, then refines it."""

    def __init__(self, given, made, spreads, size=3):
        super().__init__()
        self.halve = layer(given, made, 2, size=size)
        self.steps = nn.ModuleList(layer(made, made, spread=spread) for spread in spreads)

    def forward(self, x):
        x = self.halve(x)
        for step in self.steps:
            x = x + step(x)
        return x


class Merge(nn.Module):
    """Brings what a coarser stage saw to a finer one."""

    def __init__(self, coarse, fine, made):
        super().__init__()
        self.narrow = layer(coarse, fine, size=1)
        self.mix = layer(fine, made)

    def forward(self, coarse, fine):
        return self.mix(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))


class Layout(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = layer(3, 16, 2, size=4)
        self.down = nn.ModuleList(
            [Stage(16, 32, [1], size=4), Stage(32, 64, [1, 1]), Stage(64, 96, [1, 2]), Stage(96, 128, [1, 2, 4, 1])]
        )
        self.up = nn.ModuleList([Merge(128, 96, 96), Merge(96, 64, 64), Merge(64, 32, 48)])
        self.masks = nn.Conv2d(48, 4 * len(MASKS), 1)
        self.texts = nn.Conv2d(48, len(ROLES) + 3, 1)
        self.plots = nn.Conv2d(64, 5 + len(LOOKS), 1)
        nn.init.constant_(self.masks.bias, -3)

    def ends(self):
        return self.stem[0], self.masks, self.texts, self.plots

    def forward(self, pictures):
        """Takes colours from 0 for white to 1 for black, with sides that are multiples of 32. Gives three maps:

        masks, at half size: a logit for each of MASKS;
        texts, at a quarter: a logit for each of ROLES, the cosine and sine of the angle, and log(height / 8);
        plots, at an eighth: a logit for being in one, log(1 + distance / 16) to each side, and one for each of LOOKS.
        """
        seen = [self.stem(pictures)]
        for stage in self.down:
            seen.append(stage(seen[-1]))
        eighth = self.up[1](self.up[0](seen[4], seen[3]), seen[2])
        quarter = self.up[2](eighth, seen[1])
        return torch.pixel_shuffle(self.masks(quarter), 2), self.texts(quarter), self.plots(eighth)
