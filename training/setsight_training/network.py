"""The classifier: a few convolutions, and one small head for each output."""

import torch
from torch import Tensor, nn

from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH
from setsight.vision.medium import PHOTOS, Medium
from setsight.vision.model import FIGURE_OUTPUT, FIGURES, OUTPUT_WIDTHS

# Channels and stride. The early layers are thin because they cost the most time for the fewest weights.
_LAYERS = ((16, 2), (32, 2), (48, 2), (48, 1), (80, 2), (80, 1))
_LAYOUT_CHANNELS = 24
_HIDDEN = 128


def _convolution(inputs: int, outputs: int, size: int, stride: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Network(nn.Module):
    def __init__(self, medium: Medium = PHOTOS, figures: bool = False) -> None:
        super().__init__()
        self.medium = medium
        self.outputs = {**OUTPUT_WIDTHS, FIGURE_OUTPUT: len(FIGURES)} if figures else OUTPUT_WIDTHS
        layers, channels, shrink = [], 3, 1
        for outputs, stride in _LAYERS:
            layers.append(_convolution(channels, outputs, 3, stride))
            channels, shrink = outputs, shrink * stride
        self.features = nn.Sequential(*layers)
        self.layout = _convolution(channels, _LAYOUT_CHANNELS, 1, 1)
        cells = (CROP_HEIGHT // shrink) * (CROP_WIDTH // shrink)
        mixer = nn.Linear(channels + _LAYOUT_CHANNELS * cells, _HIDDEN, bias=False)
        self.hidden = nn.Sequential(mixer, nn.BatchNorm1d(_HIDDEN), nn.ReLU(inplace=True))
        self.heads = nn.ModuleList(nn.Linear(_HIDDEN, width) for width in self.outputs.values())

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """Logits for each attribute and for wholeness, then the corners' offsets and any figure's logits."""
        features = self.features(crops)
        # Colour, fill and shape may show anywhere; number and wholeness depend on where things are.
        hidden = self.hidden(torch.cat([features.mean(dim=(2, 3)), self.layout(features).flatten(1)], dim=1))
        return tuple(head(hidden) for head in self.heads)
