"""How far the network's maps are from their targets."""

import torch
from torch.nn import functional

from common.training import forward
from layout.network import MASKS, ROLES
from layout.pages import UNKNOWN

MASK_WEIGHTS = dict(zip(MASKS, (3, 1, 1.2, 0.5, 0.5, 0.8)))


def weighted(losses, weights):
    return (losses * weights).sum() / (weights.sum() + 1)


def losses_of(network, batch):
    batch = {name: torch.from_numpy(planes) for name, planes in batch.items()}
    masks, texts, plots = forward(network, 1 - batch["picture"].bfloat16() / 255)
    wanted, counts = batch["masks"] / 255, batch["counts"] / 255
    misses = functional.binary_cross_entropy_with_logits(masks.float().contiguous(), wanted, counts, reduction="none")
    # Rare elements would drown in the background if each pixel counted alike.
    shares = misses.sum((0, 2, 3)) / (wanted.sum((0, 2, 3)) + 0.004 * wanted[:, 0].numel())
    losses = {name: MASK_WEIGHTS[name] * share for name, share in zip(MASKS, shares)}

    on_text = batch["texts"][:, 4] > 0
    got, true = texts.permute(0, 2, 3, 1)[on_text].float(), batch["texts"].permute(0, 2, 3, 1)[on_text]
    roles = functional.cross_entropy(got[:, : len(ROLES)], true[:, 0].long(), ignore_index=UNKNOWN, reduction="none")
    losses["role"] = 1.5 * weighted(roles, true[:, 4])
    losses["pose"] = weighted((got[:, len(ROLES) :] - true[:, 1:4]).abs().sum(1), true[:, 4])

    got, true = plots.float(), batch["plots"]
    inside = functional.binary_cross_entropy_with_logits(got[:, 0], true[:, 0], reduction="none")
    losses["plot"] = 3 * weighted(inside, true[:, 6])
    losses["sides"] = 3 * weighted((got[:, 1:5] - true[:, 1:5]).abs().mean(1), true[:, 7])
    looks = functional.cross_entropy(got[:, 5:], true[:, 5].long(), ignore_index=UNKNOWN, reduction="none")
    losses["look"] = 0.7 * weighted(looks, true[:, 7])
    return losses
