"""Most of what the segmenter wrongly proposes is easy to reject. Training time goes to the rest."""

import numpy as np
import torch

from setsight.game import ATTRIBUTES
from setsight.vision.model import OTHER
from setsight_training.examples import Examples
from setsight_training.network import Network

# As shares of the examples that show a card or part of one.
_HARDEST, _AT_RANDOM = 0.14, 0.1


@torch.no_grad()
def keep_hard_negatives(examples: Examples, network: Network, rng: np.random.Generator) -> Examples:
    """All cards, the backgrounds that the network finds most card-like so far, and some others."""
    is_background = examples.targets["wholeness"][:, OTHER]
    cards, backgrounds = np.flatnonzero(~is_background), np.flatnonzero(is_background)
    network.eval()
    rejection: list[float] = []
    for start in range(0, len(backgrounds), 128):
        crops = examples.crops[backgrounds[start : start + 128]]
        outputs = network(torch.from_numpy(network.medium.normalise(crops)).to(network.device))
        rejection += outputs[len(ATTRIBUTES)].log_softmax(dim=1)[:, OTHER].tolist()
    hard, easy = np.split(backgrounds[np.argsort(rejection)], [round(_HARDEST * len(cards))])
    return examples[np.concatenate([cards, hard, rng.permutation(easy)[: round(_AT_RANDOM * len(cards))]])]
