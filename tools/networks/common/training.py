"""Trains a network for a given time."""

import argparse
import mmap
import multiprocessing
import os
import time
from pathlib import Path

import cv2
import numpy as np
import torch

FORK = multiprocessing.get_context("fork")


def options(seconds):
    parser = argparse.ArgumentParser()
    parser.add_argument("materials", type=Path, help="the folder that common.gather filled")
    parser.add_argument("weights", type=Path, help="where to save the weights")
    parser.add_argument("--seconds", type=float, default=seconds)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--rates", type=float, nargs=2, default=(2e-3, 0), help="the first and the last learning rate")
    return parser.parse_args()


def shared(dtype, *shape):
    """An array that the processes of `in_background` can write to."""
    return np.frombuffer(mmap.mmap(-1, int(np.prod(shape)) * np.dtype(dtype).itemsize), dtype).reshape(shape)


def in_background(draw, niceness):
    def work():
        os.nice(niceness)
        cv2.setNumThreads(0)
        draw()

    for _ in range(max(1, os.cpu_count() - 1)):
        FORK.Process(target=work, daemon=True).start()


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonalised momentum. Unlike PyTorch's own, it takes convolutions, and like shapes at once."""

    def __init__(self, parameters):
        shapes = {parameter.shape for parameter in parameters}
        super().__init__([{"params": [one for one in parameters if one.shape == shape]} for shape in shapes], {"lr": 0})

    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            gradient = torch.stack([parameter.grad.flatten(1) for parameter in group["params"]])
            group["momentum"] = 0.95 * group.get("momentum", 0) + gradient
            x = (gradient + 0.95 * group["momentum"]).bfloat16()
            is_tall = x.shape[1] > x.shape[2]
            x = (x.mT if is_tall else x) / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
            for _ in range(5):
                gram = x @ x.mT
                x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            for parameter, change in zip(group["params"], x.mT if is_tall else x):
                parameter.mul_(1 - 0.03 * group["lr"])
                parameter.add_(change.reshape(parameter.shape), alpha=-0.2 * group["lr"] * max(x.shape[1:]) ** 0.5)


def optimisers_of(network):
    ends = {layer.weight for layer in network.ends()}
    inner = {one for one in network.parameters() if one.ndim > 1 and one.shape[1] > 1} - ends
    others = [one for one in network.parameters() if one not in inner]
    return Muon(inner), torch.optim.AdamW(others, betas=(0.9, 0.98), fused=True)


def train(network, next_loss, given):
    """`network.ends()` are its first and last layers, which Muon does not suit."""
    torch.set_num_threads(1)
    network.to(memory_format=torch.channels_last)
    if given.start:
        network.load_state_dict(torch.load(given.start))
    optimisers = optimisers_of(network)
    ends_at, step, total = time.time() + given.seconds, 0, 0
    while (left := ends_at - time.time()) > 0:
        step += 1
        rate = np.interp(left, (0, given.seconds), given.rates[::-1]) * min(1, step / 100)
        loss = next_loss()
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = float(rate)
            optimiser.step()
        total += loss.item()
        if step % 500 == 0:
            print(f"{left:.0f} s left, step {step}, loss {total / 500:.4f}", flush=True)
            total = 0
            torch.save(network.state_dict(), given.weights)
    torch.save(network.state_dict(), given.weights)


def forward(network, pictures):
    with torch.autocast("cpu", torch.bfloat16):
        return network(pictures.contiguous(memory_format=torch.channels_last))
