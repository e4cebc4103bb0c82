"""Whether a dataset is enough to teach from, and whether the teaching helped."""

import zlib
from collections.abc import Sequence

import numpy as np
import torch

from setsight.arrays import Array
from setsight.dataset.folders import FEWEST_CARDS, FEWEST_PICTURES, LabelledCrop, missing_values
from setsight.errors import DatasetError
from setsight.files import printable
from setsight.game import ATTRIBUTES, DECK
from setsight.game.words import Words
from setsight.vision.model import WHOLE
from setsight_training.batches import network_inputs, plain_batch
from setsight_training.examples import Examples
from setsight_training.loss import loss
from setsight_training.network import Network

_ONE_PICTURE_IN = 5
_MOST_HELD_OUT, _MOST_MISTAKES = 1000, 30
_BATCH = 128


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


def count_right(network: Network, crops: Sequence[LabelledCrop]) -> dict[str, int]:
    """By attribute, and as whole cards that the network also takes for cards."""
    right = _answers(network, crops) == _truth(crops)
    return {**dict(zip(ATTRIBUTES, right.sum(axis=0).tolist(), strict=False)), "card": int(right.all(axis=1).sum())}


def misread(network: Network, crops: Sequence[LabelledCrop]) -> list[dict[str, str | None]]:
    """The first crops that it reads wrong: each one's file, and the card that was read. None is "no whole card"."""
    answers, cards = _answers(network, crops), {card.digits: str(card) for card in DECK}
    wrong = np.flatnonzero((answers != _truth(crops)).any(axis=1))[:_MOST_MISTAKES].tolist()
    read = [cards[tuple(answer[:-1])] if answer[-1] == WHOLE else None for answer in answers.tolist()]
    return [{"file": printable(crops[row].path.name), "read": read[row]} for row in wrong]


@torch.no_grad()
def mean_loss(network: Network, examples: Examples) -> float:
    network.eval()
    total = 0.0
    for start in range(0, len(examples), _BATCH):
        rows = slice(start, start + _BATCH)
        batch = plain_batch(examples.crops[rows], examples.targets[rows], network.medium).to(network.device)
        total += float(loss(network(batch.crops, batch.papers), batch)) * len(batch.crops)
    return total / len(examples)


@torch.no_grad()
def _answers(network: Network, crops: Sequence[LabelledCrop]) -> Array:
    """For each crop, the value of each attribute and then its wholeness."""
    network.eval()
    answers = np.zeros((0, len(ATTRIBUTES) + 1), int)
    for start in range(0, len(crops), _BATCH):
        pixels = np.array([crop.load(network.medium) for crop in crops[start : start + _BATCH]])
        outputs = network(*(given.to(network.device) for given in network_inputs(pixels, network.medium)))
        answers = np.concatenate([answers, torch.stack(outputs[: len(ATTRIBUTES) + 1], dim=1).argmax(dim=2).cpu()])
    return answers


def _truth(crops: Sequence[LabelledCrop]) -> Array:
    return np.reshape([(*crop.card.digits, WHOLE) for crop in crops], (-1, len(ATTRIBUTES) + 1))
