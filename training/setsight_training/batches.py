"""Turns examples into tensors, with the augmentation that is cheap enough to redo for every batch."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from setsight.arrays import Array, Pixels
from setsight.vision.crop import normalise, paper_white
from setsight.vision.medium import PHOTOS, Medium
from setsight_training.targets import TARGET


@dataclass(frozen=True)
class Batch:
    crops: Tensor
    attributes: Tensor
    wholeness: Tensor
    corners: Tensor
    view: Tensor | None = None
    """Of photos only."""
    papers: Tensor | None = None

    def to(self, device: torch.device) -> "Batch":
        return replace(self, **{name: tensor.to(device) for name, tensor in vars(self).items() if tensor is not None})


def network_inputs(crops: Pixels, medium: Medium) -> tuple[Tensor, Tensor]:
    papers = paper_white(crops)
    return torch.from_numpy(normalise(crops, medium.exact, papers)), torch.from_numpy(papers)


def plain_batch(crops: Pixels, targets: Array, medium: Medium = PHOTOS) -> Batch:
    pixels, papers = network_inputs(crops, medium)
    batch = Batch(pixels, **{name: torch.from_numpy(targets[name].copy()) for name in TARGET.names or ()})
    return replace(batch, view=None if medium.exact else batch.view, papers=papers)


def augmented_batch(crops: Pixels, targets: Array, rng: np.random.Generator, medium: Medium = PHOTOS) -> Batch:
    """Flips and recolours. Both arrays are changed in place."""
    # Squiggles come in both handednesses, and tomwhite/set-game's crops are mirror images.
    for axis, order in ((0, [1, 0, 3, 2]), (1, [3, 2, 1, 0])):
        rows = rng.random(len(crops)) < 0.5
        crops[rows] = np.flip(crops[rows], axis=2 - axis)
        targets["corners"][rows] = targets["corners"][rows][:, order]
        targets["corners"][rows, :, axis] *= -1
    return recoloured(plain_batch(crops, targets, medium), recolouring(len(crops), rng))


def recoloured(batch: Batch, matrices: Array) -> Batch:
    pixels = torch.bmm(batch.crops.flatten(2).mT, torch.from_numpy(matrices))
    # The product has its channels last, as the network's layers do.
    return replace(batch, crops=pixels.mT.reshape(batch.crops.shape))


def recolouring(count: int, rng: np.random.Generator) -> Array:
    """For each crop, a matrix that changes contrast, saturation and hue, and lets dark ink take a slight tint."""
    contrast = np.exp(rng.normal(-0.05, 0.15, (count, 1, 1)))
    saturation = np.exp(rng.normal(-0.05, 0.2, (count, 1, 1)))
    matrices = np.zeros((count, 3, 3))
    matrices[:, 0, 0] = 1
    matrices[:, 0, 1:] = rng.normal(0, 0.04, (count, 2))
    matrices[:, 1:, 1:] = saturation * (np.eye(2) + rng.normal(0, 0.08, (count, 2, 2)))
    return (contrast * matrices).astype(np.float32)
