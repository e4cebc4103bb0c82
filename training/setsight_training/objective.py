"""What training minimises, and the calibration that makes its probabilities honest."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from setsight.game import ATTRIBUTES
from setsight.vision.model import LABELS, WHOLE
from setsight_training.batches import Batch, plain_batch
from setsight_training.examples import Examples
from setsight_training.network import Network
from setsight_training.targets import UNKNOWN

_CORNER_WEIGHT = 3.0
_CORNERS = len(LABELS)
_TEMPERATURES = np.geomspace(0.5, 3, 60)


def loss(outputs: Sequence[Tensor], batch: Batch) -> Tensor:
    known = batch.corners.isfinite().flatten(1)
    misplacement = functional.smooth_l1_loss(
        outputs[_CORNERS][known], batch.corners.flatten(1)[known], reduction="sum", beta=0.05
    )
    surprise = torch.stack([_surprise(outputs[head], batch, head) for head in _choices(outputs)]).sum()
    return (surprise + _CORNER_WEIGHT * misplacement / known.shape[1]) / len(batch.crops)


def _choices(outputs: Sequence[Tensor]) -> list[int]:
    """The heads that give logits."""
    return [head for head in range(len(outputs)) if head != _CORNERS]


def _surprise(logits: Tensor, batch: Batch, head: int) -> Tensor:
    """The summed negative log-likelihood of one head's acceptable answers."""
    if head != len(ATTRIBUTES):
        truth = batch.attributes[:, head] if head < len(ATTRIBUTES) else batch.figure
        return functional.cross_entropy(logits, truth, ignore_index=UNKNOWN, reduction="sum")
    return -logits.log_softmax(dim=1).masked_fill(~batch.wholeness, -torch.inf).logsumexp(dim=1).sum()


@torch.no_grad()
def calibrate(network: Network, held_out: Examples, only_soften: bool = False) -> dict[str, float]:
    """Scale each head by the temperature that best fits examples it never saw, and give its scores on them.

    Examples made from crops that it did see can only show that it is too sure: `only_soften`.
    """
    choices = _TEMPERATURES[only_soften <= _TEMPERATURES]
    batch = plain_batch(held_out.crops, held_out.targets, network.screens)
    network.eval()
    outputs = [torch.cat(parts) for parts in zip(*map(network, torch.split(batch.crops, 256)), strict=True)]
    for head in _choices(outputs):
        layer = network.heads[head]
        assert isinstance(layer, nn.Linear)
        temperature = choices[np.argmin([float(_surprise(outputs[head] / t, batch, head)) for t in choices])]
        for scaled in (layer.weight, layer.bias, outputs[head]):
            scaled /= temperature
    return _scores(outputs, batch)


def _scores(outputs: Sequence[Tensor], batch: Batch) -> dict[str, float]:
    cards = batch.wholeness[:, WHOLE] & (batch.attributes != UNKNOWN).all(dim=1)
    chances, answers = torch.stack(list(outputs[: len(ATTRIBUTES)]), dim=1)[cards].softmax(dim=2).max(dim=2)
    right = answers == batch.attributes[cards]
    scores = dict(zip(ATTRIBUTES, right.float().mean(dim=0), strict=True))
    scores["card"] = right.all(dim=1).float().mean()
    scores["mean_confidence"] = chances.prod(dim=1).mean()
    scores["whole"] = batch.wholeness.gather(1, outputs[len(ATTRIBUTES)].argmax(dim=1, keepdim=True)).float().mean()
    if len(outputs) > _CORNERS + 1:
        scores["figure"] = (outputs[-1].argmax(dim=1) == batch.figure)[batch.figure != UNKNOWN].float().mean()
    return {name: round(float(score), 4) for name, score in scores.items()}
