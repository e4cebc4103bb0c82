"""The training run for apps in general. The classifier also learns which cards of a board are alike."""

import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from setsight.game import ATTRIBUTES
from setsight.vision.classifier import Classifier
from setsight.vision.medium import SCREENS
from setsight.vision.model import DIMENSIONS, EMBEDDED, LIKENESS_OUTPUT, ModelInfo
from setsight_training.batches import Batch, plain_batch, recoloured, recolouring
from setsight_training.calibration import calibrate
from setsight_training.checkpoint import Checkpoint, start_or_resume
from setsight_training.examples import Examples
from setsight_training.export import export, import_network
from setsight_training.fitting import BATCH, DRAWING, HELD_OUT, SHUFFLING, Report, Stage
from setsight_training.likeness import likeness_losses
from setsight_training.loss import negative_log_likelihood
from setsight_training.network import Network
from setsight_training.pool import open_pool
from setsight_training.screens import BoardExampleMaker

log = logging.getLogger(__name__)

# Each board is then seen about ten times. Seen much more often, its skin is learned by heart.
_BOARDS_IN_A_BATCH, _BOARDS_DRAWN_PER_STEP, _ROUNDS_KEPT = 9, 0.9, 10
_RATE, _RATE_FROM_SUCH_A_MODEL, _WEIGHT_DECAY, _LARGEST_GRADIENT = 2.5e-3, 5e-4, 0.05, 3
# Of the number, colour, fill and shape, and of wholeness. One card cannot show whether its blue is an app's purple.
_WEIGHTS = (1, 0.1, 0.2, 0.1, 1)
# The share of boards whose cards each have a picture of their own, in slightly different inks, and by how much.
_UNEVEN, _UNEVENNESS = 0.2, 0.25
_MOST_HELD_OUT_BOARDS = 600


def train_for_apps(start: str | None, steps: int, seed: int, info: ModelInfo, out: Path, report: Report) -> ModelInfo:
    network = Network(SCREENS, likeness=True) if start is None else import_network(start, SCREENS, likeness=True)
    checkpoint, rounds_done = start_or_resume(network, out, info.to_json(), _WEIGHT_DECAY, from_nothing=True)
    knows_apps = start is not None and LIKENESS_OUTPUT in Classifier(start).outputs
    rate = _RATE_FROM_SUCH_A_MODEL if knows_apps else _RATE
    stage = Stage(BoardExampleMaker(), range(steps), _BOARDS_DRAWN_PER_STEP, rate)
    _fit(stage, checkpoint, rounds_done, seed, lambda step: report("Training", step, steps))

    report("Calibrating", 0, 1)
    with open_pool(stage.maker) as pool:
        unseen = _single_crops(pool.make((seed, HELD_OUT), min(_MOST_HELD_OUT_BOARDS, 4 + steps // 8)))
    unseen = unseen[(unseen.targets["paper"] == 255).all(axis=1)]
    info = replace(info, scores={"held_out_examples": len(unseen), **calibrate(network.cpu(), unseen)})
    export(network, info, out, unseen.crops[:BATCH])
    checkpoint.path.unlink()
    report("Calibrating", 1, 1)
    return info


def _fit(stage: Stage, checkpoint: Checkpoint[Network], done: int, seed: int, report: Callable[[int], None]) -> None:
    network, optimiser = checkpoint.network.train(), checkpoint.optimiser
    # After a restart, the rounds that were still in memory are drawn again from their seeds.
    rounds = {number: steps for number, steps in stage.rounds.items() if number > done - _ROUNDS_KEPT}
    orders = (((seed, DRAWING, n), math.ceil(len(steps) * stage.scenes_per_step)) for n, steps in rounds.items())
    recent: deque[Examples] = deque(maxlen=_ROUNDS_KEPT)
    with open_pool(stage.maker) as pool:
        for (number, steps), drawn in zip(rounds.items(), pool.make_each(orders), strict=True):
            recent.append(drawn)
            if number < done:
                continue
            rng, totals = np.random.default_rng((seed, SHUFFLING, number)), []
            for step in steps:
                parts = (recent[at] for at in rng.integers(len(recent), size=_BOARDS_IN_A_BATCH))
                losses = _losses(network, Examples.join([part[rng.integers(len(part), size=1)] for part in parts]), rng)
                optimiser.param_groups[0]["lr"] = stage.rate(step)
                optimiser.zero_grad()
                torch.autograd.backward(losses.sum())
                torch.nn.utils.clip_grad_norm_(network.parameters(), _LARGEST_GRADIENT)
                optimiser.step()
                totals.append(losses.detach())
                report(step + 1)
            checkpoint.save(number + 1)
            log.debug("step %d, losses %s", steps[-1] + 1, torch.stack(totals).mean(dim=0).cpu().numpy().round(3))


def _losses(network: Network, boards: Examples, rng: np.random.Generator) -> torch.Tensor:
    """Of the four attributes' names and of wholeness, then of the likeness of colours, fills and shapes."""
    batch = _augmented(boards, rng).to(network.device)
    outputs = network(batch.crops, batch.papers)
    names = [negative_log_likelihood(outputs[at], batch, at) * _WEIGHTS[at] for at in range(len(ATTRIBUTES) + 1)]
    values = torch.from_numpy(boards.targets["values"].reshape(-1, EMBEDDED).copy()).to(network.device)
    decks = torch.arange(len(boards), device=network.device).repeat_interleave(boards.targets.shape[1])
    likeness = likeness_losses(outputs[-1].reshape(-1, EMBEDDED, DIMENSIONS + 2), values, decks)
    # A screen's cards are cut where they lie, so the corners' offsets are nothing.
    corners = outputs[-2].square().mean()
    return torch.cat([torch.stack(names) / len(decks), likeness, corners[None]])


def _augmented(boards: Examples, rng: np.random.Generator) -> Batch:
    """A board is flipped and recoloured as a whole, since an app draws a value in the same way on every card."""
    for axis in (2, 3):
        rows = rng.random(len(boards)) < 0.5
        boards.crops[rows] = np.flip(boards.crops[rows], axis)
    crops, each = _single_crops(boards), boards.targets.shape[1]
    uneven = (rng.random(len(boards)) < _UNEVEN).repeat(each)[:, None, None] * _UNEVENNESS
    matrices = recolouring(len(boards), rng).repeat(each, axis=0) + uneven * (recolouring(len(crops), rng) - np.eye(3))
    batch = recoloured(plain_batch(crops.crops, crops.targets, SCREENS), matrices.astype(np.float32))
    return replace(batch, papers=torch.from_numpy(crops.targets["paper"].copy()))


def _single_crops(boards: Examples) -> Examples:
    return Examples(boards.crops.reshape(-1, *boards.crops.shape[2:]), boards.targets.ravel())
