"""Makes the network's probabilities honest, and scores it on examples that it never saw."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from setsight.game import ATTRIBUTES
from setsight.vision.model import CLEAR, WHOLE
from setsight_training.batches import Batch, network_inputs, plain_batch
from setsight_training.examples import Examples
from setsight_training.loss import choice_heads, negative_log_likelihood
from setsight_training.network import Network
from setsight_training.targets import UNKNOWN

_TEMPERATURES = np.geomspace(0.5, 3, 60)


@torch.no_grad()
def calibrate(network: Network, held_out: Examples, only_soften: bool = False) -> dict[str, float]:
    """Scale each head by the temperature that best fits examples it never saw, and give its scores on them.

    Examples made from crops that it did see can only show that it is too sure: `only_soften`.
    """
    choices = _TEMPERATURES[only_soften <= _TEMPERATURES]
    batch = plain_batch(held_out.crops, held_out.targets, network.medium)
    network.eval()
    parts = (network_inputs(held_out.crops[at : at + 256], network.medium) for at in range(0, len(held_out), 256))
    outputs = [torch.cat(heads) for heads in zip(*(network(*inputs) for inputs in parts), strict=True)]
    for head in choice_heads(batch):
        layer = network.heads[head]
        assert isinstance(layer, nn.Linear)
        temperature = choices[
            np.argmin([float(negative_log_likelihood(outputs[head] / t, batch, head)) for t in choices])
        ]
        for scaled in (layer.weight, layer.bias, outputs[head]):
            scaled /= temperature
    return _scores(outputs, batch)


def _scores(outputs: Sequence[Tensor], batch: Batch) -> dict[str, float]:
    cards = batch.wholeness[:, WHOLE] & (batch.attributes != UNKNOWN).all(dim=1)
    if batch.view is not None:
        cards &= batch.view[:, CLEAR]
    chances, answers = torch.stack(list(outputs[: len(ATTRIBUTES)]), dim=1)[cards].softmax(dim=2).max(dim=2)
    right = answers == batch.attributes[cards]
    scores = dict(zip(ATTRIBUTES, right.float().mean(dim=0), strict=True))
    scores["card"] = right.all(dim=1).float().mean()
    scores["mean_confidence"] = chances.prod(dim=1).mean()
    scores["whole"] = batch.wholeness.gather(1, outputs[len(ATTRIBUTES)].argmax(dim=1, keepdim=True)).float().mean()
    if batch.view is not None:
        scores["view"] = batch.view.gather(1, outputs[-1].argmax(dim=1, keepdim=True)).float().mean()
    return {name: round(float(score), 4) for name, score in scores.items()}
