"""The locator's network, and what its training minimises."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from setsight.vision.photo.locator import CENTRE, HIDDEN, KIND, MAPS, QUAD
from setsight_training.network import convolution

_QUAD_WEIGHT, _HIDDEN_WEIGHT, _KIND_WEIGHT = 0.8, 0.5, 0.3


class _Level(nn.Module):
    """Halves the resolution, and then refines it."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shrink, self.refine = convolution(inputs, outputs, 3, 2), convolution(outputs, outputs, 3, 1)

    def forward(self, features: Tensor) -> Tensor:
        shrunk = self.shrink(features)
        return shrunk + self.refine(shrunk)


class LocatorNetwork(nn.Module):
    """A feature pyramid: the coarse levels see a whole card and its neighbours, and the fine one places it."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(convolution(3, 16, 3, 2), convolution(16, 16, 3, 2))
        self.fine, self.middle, self.coarse = _Level(16, 32), _Level(32, 64), _Level(64, 80)
        self.from_coarse = convolution(80, 64, 1, 1)
        self.from_middle = nn.Sequential(convolution(64, 64, 3, 1), convolution(64, 32, 1, 1))
        self.merge = convolution(32, 48, 3, 1)
        self.head = nn.Conv2d(48, MAPS, 1)
        with torch.no_grad():
            assert self.head.bias is not None
            self.head.bias[CENTRE] = -4  # Few cells are centres.

    def forward(self, pictures: Tensor) -> Tensor:
        """From pixels, 0 to 255, to maps."""
        fine = self.fine(self.stem(pictures / 64 - 2))
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.from_coarse(self.coarse(middle)), scale_factor=2.0)
        return self.head(self.merge(fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0)))


def losses(maps: Tensor, wanted: Tensor, near: Tensor, ignored: Tensor) -> Tensor:
    """Of the centres, the quads, the hidden symbols and the kinds. `near` weighs the cells around each centre."""
    logits, heat = maps[:, CENTRE], wanted[:, CENTRE]
    peaks, chances = heat >= 1, logits.sigmoid()
    # A focal loss: easy cells count for little, and so do those beside a centre.
    missed = (1 - chances) ** 2 * functional.softplus(-logits)
    invented = (1 - heat) ** 4 * chances**2 * functional.softplus(logits) * ~ignored
    centres = torch.where(peaks, missed, invented).sum() / peaks.sum().clamp(min=1)

    cells = near > 0
    given, truth = (each.movedim(1, -1)[cells] for each in (maps, wanted))
    weights = near[cells] / near.sum().clamp(min=1)
    quads = (given[:, QUAD] - truth[:, QUAD]).abs().sum(dim=1)
    hidden = functional.binary_cross_entropy_with_logits(given[:, HIDDEN], truth[:, HIDDEN], reduction="none")
    kinds = functional.cross_entropy(given[:, KIND], truth[:, KIND], reduction="none")
    parts = (_QUAD_WEIGHT * quads, _HIDDEN_WEIGHT * hidden, _KIND_WEIGHT * kinds)
    return torch.stack([centres, *(part @ weights for part in parts)])
