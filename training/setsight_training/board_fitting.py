"""Trains the classifier and the board network together, on whole boards of made-up apps."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from setsight.game import ATTRIBUTES
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH
from setsight.vision.medium import SCREENS
from setsight.vision.screen.comparison import EVEN_ODDS, MEASURES
from setsight_training.batches import Batch, recolouring
from setsight_training.board_network import AppNetwork
from setsight_training.checkpoint import Checkpoint
from setsight_training.examples import Examples
from setsight_training.fitting import DRAWING, SHUFFLING, Stage
from setsight_training.loss import choice_heads, negative_log_likelihood
from setsight_training.pool import open_pool
from setsight_training.screens import CARDS_PER_BOARD
from setsight_training.targets import UNKNOWN

BOARDS_PER_STEP = 8
_ROUNDS_KEPT = 6
# A claim rests on which cards are alike. Names matter less, and a card's own guesses least.
_ALIKE_WEIGHT, _VOTE_WEIGHT, _OWN_WEIGHT = 4.0, 0.5, 0.3
_WHOLE_HEAD = len(ATTRIBUTES)
_LONGEST_GRADIENT = 2.0
_MEASURE_DRIFT = 0.12

Boards = dict[str, Tensor]
"""The crops, and each field of their targets: boards x places x the rest."""


@dataclass(frozen=True)
class _Normaliser:
    """The medium's own normalisation, which is affine in each pixel, as tensors."""

    matrix: Tensor
    black: Tensor

    @classmethod
    def on(cls, device: torch.device) -> "_Normaliser":
        colors = np.vstack([np.zeros(3), 255 * np.eye(3)]).astype(np.uint8)
        crops = np.tile(colors[:, None, None], (1, CROP_HEIGHT, CROP_WIDTH, 1))
        seen = torch.from_numpy(SCREENS.normalise(crops)[:, :, 0, 0]).to(device)
        return cls((seen[1:] - seen[0]) / 255, seen[0])

    def __call__(self, boards: Boards) -> Tensor:
        """The network's input for all the crops, each board with its own recolouring."""
        crops, tint = boards["crops"], boards["recolouring"]
        pixels = torch.baddbmm((self.black @ tint)[:, None], crops.flatten(1, 3).float(), self.matrix @ tint)
        return pixels.view(-1, *crops.shape[2:]).permute(0, 3, 1, 2)


def fit_boards(
    stage: Stage,
    network: AppNetwork,
    checkpoint: Checkpoint[AppNetwork],
    seed: int,
    rounds_done: int,
    report: Callable[[int], None],
) -> None:
    """The next round's boards are drawn while the network learns from the latest few."""
    if rounds_done >= len(stage.rounds):
        return
    # After a restart, the rounds that were still in memory are drawn again from their seeds.
    rounds = {number: steps for number, steps in stage.rounds.items() if number > rounds_done - _ROUNDS_KEPT}
    recent: deque[Boards] = deque(maxlen=_ROUNDS_KEPT)
    normalise, optimiser = _Normaliser.on(network.device), checkpoint.optimiser
    network.train()
    with ThreadPoolExecutor(1) as background, open_pool(stage.maker) as pool:

        def draw(number: int) -> Boards:
            scenes = math.ceil(len(rounds.get(number, ())) * stage.scenes_per_step)
            return _as_boards(pool.make((seed, DRAWING, number), scenes), network.device) if scenes else {}

        coming = background.submit(draw, min(rounds))
        for number, steps in rounds.items():
            recent.append(coming.result())
            coming = background.submit(draw, number + 1)
            if number < rounds_done:
                continue
            rng = np.random.default_rng((seed, SHUFFLING, number))
            for step in steps:
                boards = _sample(recent[rng.integers(len(recent))], rng)
                optimiser.param_groups[0]["lr"] = stage.rate(step)
                optimiser.zero_grad()
                torch.autograd.backward(_loss(network, normalise(boards), boards))
                torch.nn.utils.clip_grad_norm_(network.parameters(), _LONGEST_GRADIENT)
                optimiser.step()
                report(step + 1)
            checkpoint.save(number + 1)


def _as_boards(examples: Examples, device: torch.device) -> Boards:
    fields = {name: examples.targets[name].copy() for name in examples.targets.dtype.names or ()}
    return {name: torch.from_numpy(array).to(device) for name, array in {"crops": examples.crops, **fields}.items()}


def _sample(boards: Boards, rng: np.random.Generator) -> Boards:
    """Some boards, varied, and with only some of their cards `shown`, as at the end of a game."""
    size = min(BOARDS_PER_STEP, len(boards["crops"]))
    counts = np.where(rng.random(size) < 0.75, CARDS_PER_BOARD, rng.integers(3, 13, size))
    shown = rng.permuted(np.arange(CARDS_PER_BOARD) < counts[:, None], axis=1)
    device = boards["crops"].device
    rows = torch.from_numpy(rng.integers(len(boards["crops"]), size=size)).to(device)
    chosen = {name: tensor[rows] for name, tensor in boards.items()}
    # All of a board's cards are flipped alike, since a flip can make another shape.
    quarters = zip(chosen["crops"].tensor_split(4), ((), (2,), (3,), (2, 3)), strict=True)
    crops = torch.cat([quarter.flip(axes) for quarter, axes in quarters])
    crops = crops.roll(tuple(rng.integers(-2, 3, 2).tolist()), (2, 3))
    # Exact measures would let the network learn each skin by heart.
    drift = rng.normal(0, _MEASURE_DRIFT, (size, 1, MEASURES)).astype(np.float32)
    shown_cards, tint, offset = (torch.from_numpy(part).to(device) for part in (shown, recolouring(size, rng), drift))
    return {
        **chosen,
        "crops": crops,
        "shown": shown_cards,
        "recolouring": tint,
        "measures": chosen["measures"] + offset,
    }


def _loss(network: AppNetwork, crops: Tensor, boards: Boards) -> Tensor:
    features = network.describe(crops)
    outputs = [head(features) for head in network.heads]
    batch = Batch(crops, *(boards[name].flatten(0, 1) for name in ("attributes", "wholeness", "corners", "figure")))
    own = sum(
        negative_log_likelihood(outputs[head], batch, head) * (1 if head == _WHOLE_HEAD else _OWN_WEIGHT)
        for head in choice_heads(outputs)
    )

    shown, values = boards["shown"], boards["values"][:, :CARDS_PER_BOARD]
    features = features.view(len(shown), -1, features.shape[1])[:, :CARDS_PER_BOARD]
    votes, embeddings = network.board(features, boards["measures"][:, :CARDS_PER_BOARD], shown)
    names = values.masked_fill(~shown[..., None] | (values >= votes.shape[3]), UNKNOWN)
    misnaming = functional.nll_loss(votes.flatten(0, 2), names.flatten(), ignore_index=UNKNOWN)

    log_odds = EVEN_ODDS - (embeddings[:, :, None] - embeddings[:, None]).square().sum(dim=4)
    alike = (values[:, :, None] == values[:, None]).float()
    pairs = (shown[:, :, None] & shown[:, None]).triu(1)[..., None]
    confusion = (functional.binary_cross_entropy_with_logits(log_odds, alike, reduction="none") * pairs).sum()
    return own / len(crops) + _VOTE_WEIGHT * len(ATTRIBUTES) * misnaming + _ALIKE_WEIGHT * confusion / pairs.sum()
