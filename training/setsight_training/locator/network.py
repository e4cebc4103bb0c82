"""The locator's network, and what its training minimises."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from setsight.vision.photo.locator import CENTRE, FACE, HIDDEN, KIND, MAPS, QUAD
from setsight_training.network import convolution

_CENTRE_WEIGHT, _FACE_WEIGHT, _QUAD_WEIGHT, _HIDDEN_WEIGHT, _KIND_WEIGHT = 120, 6, 0.8, 0.7, 0.3
# The peak of a card that is partly hidden is small, so it counts this much more.
_HIDDEN_PEAK_WEIGHT = 2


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
        # One wide step, because layers at half the picture's size cost the most time for the fewest weights.
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 6, 4, 1, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True))
        self.fine, self.middle, self.coarse = _Level(32, 32), _Level(32, 64), _Level(64, 80)
        self.from_coarse = convolution(80, 64, 1, 1)
        self.from_middle = nn.Sequential(convolution(64, 64, 3, 1), convolution(64, 32, 1, 1))
        self.merge = convolution(32, 48, 3, 1)
        self.head = nn.Conv2d(48, MAPS, 1)
        with torch.no_grad():
            assert self.head.bias is not None
            self.head.bias[CENTRE] = -3  # Few cells are centres.

    def forward(self, pictures: Tensor) -> Tensor:
        """From pixels, 0 to 255, to maps."""
        fine = self.fine(self.stem(pictures - 128))
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.from_coarse(self.coarse(middle)), scale_factor=2.0)
        return self.head(self.merge(fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0)))


def losses(maps: Tensor, wanted: Tensor, near: Tensor, ignored: Tensor) -> Tensor:
    """Of the centres, faces, quads, hidden symbols and kinds. `near` weighs the cells around each centre."""
    logits, heat = maps[:, CENTRE], wanted[:, CENTRE]
    # A focal loss for soft targets: the cells that are nearly right count for little.
    surprise = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    counted = ~ignored + _HIDDEN_PEAK_WEIGHT * wanted[:, HIDDEN]
    centres = _CENTRE_WEIGHT * (surprise * (heat - logits.sigmoid()) ** 2 * counted).mean()
    faces = _FACE_WEIGHT * functional.binary_cross_entropy_with_logits(maps[:, FACE], wanted[:, FACE])

    cells = near > 0
    given, truth = (each.movedim(1, -1)[cells] for each in (maps, wanted))
    weights = near[cells] / near.sum().clamp(min=1)
    quads = (given[:, QUAD] - truth[:, QUAD]).abs().sum(dim=1)
    hidden = functional.binary_cross_entropy_with_logits(given[:, HIDDEN], truth[:, HIDDEN], reduction="none")
    kinds = functional.cross_entropy(given[:, KIND], truth[:, KIND], reduction="none")
    parts = (_QUAD_WEIGHT * quads, _HIDDEN_WEIGHT * hidden, _KIND_WEIGHT * kinds)
    return torch.stack([centres, faces, *(part @ weights for part in parts)])
