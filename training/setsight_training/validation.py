"""Whether a dataset is enough to teach from, and whether the teaching helped."""

import zlib
from collections.abc import Sequence

import numpy as np
import torch

from setsight.dataset.folders import FEWEST_CARDS, FEWEST_PICTURES, LabelledCrop, missing_values
from setsight.errors import DatasetError
from setsight.game import ATTRIBUTES
from setsight.game.words import Words
from setsight.vision.model import WHOLE
from setsight_training.batches import network_inputs
from setsight_training.network import Network

_ONE_PICTURE_IN = 5
_MOST_HELD_OUT = 1000


def check_enough(crops: Sequence[LabelledCrop], words: Words) -> None:
    cards = {crop.card for crop in crops}
    needs = [f"a card with {value}" for value in missing_values(cards, words)]
    if len(cards) < FEWEST_CARDS:
        needs.append(f"at least {FEWEST_CARDS - len(cards)} more different cards (there are {len(cards)})")
    if len({crop.source for crop in crops}) < FEWEST_PICTURES:
        needs.append("a second picture, to check the result on")
    if needs:
        raise DatasetError(f"too little to learn from. Add {'; '.join(needs)}")


def hold_out_pictures(crops: Sequence[LabelledCrop]) -> tuple[list[LabelledCrop], list[LabelledCrop]]:
    """Crops to learn from, and those of a fifth of the pictures, chosen to leave each value an example."""
    sources = sorted({crop.source for crop in crops}, key=lambda name: zlib.crc32(name.encode(errors="replace")))
    values: dict[str, set[tuple[int, int]]] = {source: set() for source in sources}
    for crop in crops:
        values[crop.source] |= set(enumerate(crop.card.digits))
    aside: set[str] = set()
    for source in sources:
        if len(aside) >= min(len(sources) / _ONE_PICTURE_IN, _MOST_HELD_OUT * len(sources) / len(crops)):
            break
        if all(any(value in values[o] for o in sources if o != source and o not in aside) for value in values[source]):
            aside.add(source)
    aside = aside or set(sources[1:2])
    return [crop for crop in crops if crop.source not in aside], [crop for crop in crops if crop.source in aside]


@torch.no_grad()
def count_right(network: Network, crops: Sequence[LabelledCrop]) -> dict[str, int]:
    """By attribute, and as whole cards that the network also takes for cards."""
    network.eval()
    right = np.zeros((0, len(ATTRIBUTES) + 1), bool)
    for start in range(0, len(crops), 128):
        batch = crops[start : start + 128]
        inputs = network_inputs(np.array([crop.load(network.medium) for crop in batch]), network.medium)
        outputs = network(*(given.to(network.device) for given in inputs))[: len(ATTRIBUTES) + 1]
        answers = torch.stack(outputs, dim=1).argmax(dim=2).cpu().numpy()
        right = np.concatenate([right, answers == [(*crop.card.digits, WHOLE) for crop in batch]])
    return {**dict(zip(ATTRIBUTES, right.sum(axis=0).tolist(), strict=False)), "card": int(right.all(axis=1).sum())}
