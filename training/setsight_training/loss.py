"""What training minimises."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from setsight.game import ATTRIBUTES
from setsight.vision.model import LABELS
from setsight_training.batches import Batch
from setsight_training.targets import UNKNOWN

_CORNER_WEIGHT = 3.0
CORNERS_HEAD = len(LABELS)


def loss(outputs: Sequence[Tensor], batch: Batch) -> Tensor:
    known = batch.corners.isfinite().flatten(1)
    misplacement = functional.smooth_l1_loss(
        outputs[CORNERS_HEAD][known], batch.corners.flatten(1)[known], reduction="sum", beta=0.05
    )
    surprise = torch.stack([negative_log_likelihood(outputs[head], batch, head) for head in choice_heads(batch)]).sum()
    return (surprise + _CORNER_WEIGHT * misplacement / known.shape[1]) / len(batch.crops)


def choice_heads(batch: Batch) -> list[int]:
    """The heads that give logits."""
    return [*range(CORNERS_HEAD), *([] if batch.view is None else [CORNERS_HEAD + 1])]


def negative_log_likelihood(logits: Tensor, batch: Batch, head: int) -> Tensor:
    """The summed negative log-likelihood of one head's acceptable answers."""
    acceptable = batch.wholeness if head == len(ATTRIBUTES) else batch.view if head > CORNERS_HEAD else None
    if acceptable is None:
        return functional.cross_entropy(logits, batch.attributes[:, head], ignore_index=UNKNOWN, reduction="sum")
    return -logits.log_softmax(dim=1).masked_fill(~acceptable, -torch.inf).logsumexp(dim=1).sum()
