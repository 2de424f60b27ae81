"""Trains the layout network. Run again with the same arguments, it goes on from its last checkpoint."""

import argparse
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch

from common.training import optimisers_of
from layout.examples import batch_of
from layout.losses import losses_of
from layout.network import Layout

BATCH = 5
CHECKPOINT_EVERY = 500
VALIDATION_BATCHES = 12
# One page in this many is kept for validation.
VALIDATION_SHARE = 47


def options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawn", type=Path, help="a folder from `unchart generate --pages --format png`")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--real", type=Path, help="a folder from the `label` benchmark")
    parser.add_argument("--start", type=Path, help="an exported network to start from")
    parser.add_argument("--steps", type=int, default=30000)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def split(folder):
    files = sorted(folder.glob("*.truth.json")) if folder else []
    return [file for index, file in enumerate(files) if index % VALIDATION_SHARE], files[::VALIDATION_SHARE]


def load_exported(network, path):
    tensors = onnx.load(path).graph.initializer
    weights = {one.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(one)) for one in tensors}
    missing = network.load_state_dict(weights, strict=False).missing_keys
    if any(not name.endswith("num_batches_tracked") for name in missing):
        raise SystemExit(f"{path} lacks {missing[0]}")


@torch.no_grad()
def validate(network, drawn, real):
    network.eval()
    totals = Counter()
    for index in range(VALIDATION_BATCHES):
        totals.update(
            {name: loss.item() for name, loss in losses_of(network, batch_of(drawn, real, [0, index], BATCH)).items()}
        )
    network.train()
    return " ".join(f"{name} {total / VALIDATION_BATCHES:.3f}" for name, total in totals.items())


def main():
    given = options()
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    torch.manual_seed(given.seed)
    (drawn, drawn_aside), (real, real_aside) = split(given.drawn), split(given.real)
    network = Layout().to(memory_format=torch.channels_last)
    parts = [network, *optimisers_of(network)]
    done = 0
    if given.checkpoint.exists():
        done, *states = torch.load(given.checkpoint)
        for part, state in zip(parts, states):
            part.load_state_dict(state)
    elif given.start:
        load_exported(network, given.start)
    for step in range(done + 1, given.steps + 1):
        rate = np.interp(step, (0, 200, 0.4 * given.steps, given.steps), (0, given.rate, given.rate, 0))
        network.zero_grad()
        sum(losses_of(network, batch_of(drawn, real, [given.seed, step], BATCH)).values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        for optimiser in parts[1:]:
            for group in optimiser.param_groups:
                group["lr"] = float(rate)
            optimiser.step()
        if step % CHECKPOINT_EVERY == 0 or step == given.steps:
            unfinished = given.checkpoint.with_suffix(".part")
            torch.save([step, *(part.state_dict() for part in parts)], unfinished)
            unfinished.replace(given.checkpoint)
            print(f"step {step}: {validate(network, drawn_aside, real_aside)}", flush=True)


if __name__ == "__main__":
    main()
