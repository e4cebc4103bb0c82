"""The classifier: a few convolutions, and one small head for each output."""

import torch
from torch import Tensor, nn

from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH
from setsight.vision.medium import PHOTOS, Medium
from setsight.vision.model import FEATURES, LIKENESS_OUTPUT, LIKENESS_WIDTH, OUTPUT_WIDTHS, VIEW_OUTPUT, VIEWS

# Channels and stride. The early layers are thin because they cost the most time for the fewest weights.
_LAYERS = ((16, 2), (32, 2), (48, 2), (48, 1), (80, 2), (80, 1))
_LAYOUT_CHANNELS = 24
# The paper's colour joins after so many layers.
_BEFORE_PAPER, _PAPER_CHANNELS = 3, 24
_BURNING = 235


def convolution(inputs: int, outputs: int, size: int, stride: int) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class PaperBias(nn.Module):
    """Shifts each feature by what the paper's colour says: how it tints thin ink, and which channels have clipped."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(6, _PAPER_CHANNELS), nn.Linear(_PAPER_CHANNELS, channels, bias=False)
        nn.init.zeros_(self.second.weight)  # So a model of format 1 starts with the answers that it had.

    def forward(self, papers: Tensor) -> Tensor:
        described = torch.cat([(papers - 180) / 50, (papers - _BURNING).relu() / 8], dim=1)
        bias: Tensor = self.second(self.first(described).relu())
        return bias[:, :, None, None]


class Network(nn.Module):
    def __init__(self, medium: Medium = PHOTOS, likeness: bool = False) -> None:
        super().__init__()
        self.medium = medium
        extra = {LIKENESS_OUTPUT: LIKENESS_WIDTH} if likeness else {} if medium.exact else {VIEW_OUTPUT: len(VIEWS)}
        self.outputs = OUTPUT_WIDTHS | extra
        layers, channels, shrink = [], 3, 1
        for outputs, stride in _LAYERS:
            layers.append(convolution(channels, outputs, 3, stride))
            channels, shrink = outputs, shrink * stride
        self.features = nn.Sequential(*layers)
        self.layout = convolution(channels, _LAYOUT_CHANNELS, 1, 1)
        cells = (CROP_HEIGHT // shrink) * (CROP_WIDTH // shrink)
        mixer = nn.Linear(channels + _LAYOUT_CHANNELS * cells, FEATURES, bias=False)
        self.hidden = nn.Sequential(mixer, nn.BatchNorm1d(FEATURES), nn.ReLU(inplace=True))
        self.heads = nn.ModuleList(nn.Linear(FEATURES, width) for width in self.outputs.values())
        self.paper = PaperBias(_LAYERS[_BEFORE_PAPER - 1][0])

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, crops: Tensor, papers: Tensor) -> tuple[Tensor, ...]:
        """Logits for each attribute and for wholeness, the corners' offsets, then any view's logits or likeness."""
        features = self.features[_BEFORE_PAPER:](self.features[:_BEFORE_PAPER](crops) + self.paper(papers))
        # Colour, fill and shape may show anywhere; number and wholeness depend on where things are.
        hidden = self.hidden(torch.cat([features.mean(dim=(2, 3)), self.layout(features).flatten(1)], dim=1))
        return tuple(head(hidden) for head in self.heads)
