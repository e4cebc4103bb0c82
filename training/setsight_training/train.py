"""The training run: draw a fresh batch of tables, learn from the latest few batches, repeat, calibrate, export."""

import json
import math
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from setsight.dataset.folders import LabelledCrop, read_dataset
from setsight.vision.classify import Classifier
from setsight.vision.model import ModelInfo, find_model
from setsight_training.batches import augmented_batch
from setsight_training.checkpoint import Checkpoint
from setsight_training.examples import Examples
from setsight_training.export import export, import_network
from setsight_training.mining import keep_hard_negatives
from setsight_training.network import Network
from setsight_training.objective import calibrate, loss
from setsight_training.workshop import Workshop, open_workshop

STEPS_FROM_SCRATCH, STEPS_FROM_MODEL = 12_000, 1_800
_BATCH = 128
_STEPS_PER_ROUND = 600
# Each example is then seen about seven times, and drawing takes under a third of the run.
_SCENES_PER_STEP = 0.42
# A screen has a third of a table's examples, and all of them in one skin.
_SCREENS_PER_SCENE = 3
_ROUNDS_KEPT = 5
_RATE_FROM_SCRATCH, _RATE_FROM_MODEL = 5e-3, 1.5e-3
_WEIGHT_DECAY = 0.05
_ONE_PHOTO_IN = 20
_MOST_HELD_OUT_SCENES = 300
_DRAWING, _SHUFFLING, _HELD_OUT = range(3)

Report = Callable[[str, int, int], None]
"""Told what is going on, how much of it is done, and of how much."""


@dataclass(frozen=True)
class Recipe:
    datasets: tuple[Path, ...] = ()
    start: str | None = None
    steps: int = STEPS_FROM_SCRATCH
    seed: int = 0
    screens: bool = False
    """Learn to read screenshots. A training that starts from such a model does so unasked."""


def train(recipe: Recipe, out: Path, report: Report = lambda stage, done, total: None) -> ModelInfo:
    torch.manual_seed(recipe.seed)
    if recipe.start is not None and Classifier(recipe.start).info.screens:
        recipe = replace(recipe, screens=True)
    # Real crops are of one app, whose three shapes the network can name outright.
    screens, taught = recipe.screens, bool(recipe.datasets)
    kind = (screens, screens and not taught)
    network = Network(*kind) if recipe.start is None else import_network(recipe.start, *kind)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    datasets = [read_dataset(folder) for folder in recipe.datasets]
    crops = [crop for dataset in datasets for crop in dataset]
    described = _describe(recipe, datasets)

    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY)
    checkpoint = Checkpoint(out.with_name(out.name + ".checkpoint"), json.dumps(described), network, optimiser)
    rounds_done = checkpoint.restore()
    # A bad picture or an unwritable folder should stop the run now, not in half an hour.
    for done, crop in enumerate(crops):
        crop.load()
        report("Checking pictures", done + 1, len(crops))
    checkpoint.save(rounds_done)

    learned, held_out = split_by_photo(crops)
    with open_workshop(learned, screens, standard=taught) as workshop:
        _fit(recipe, workshop, checkpoint, rounds_done, report)
    report("Calibrating", 0, 1)
    with open_workshop(held_out, screens, standard=taught) as workshop:
        unseen = workshop.make(
            (recipe.seed, _HELD_OUT), _scenes(recipe, min(_MOST_HELD_OUT_SCENES, 4 + recipe.steps // 8))
        )
    info = ModelInfo(described, {"held_out_examples": len(unseen), **calibrate(network, unseen)}, screens)
    export(network, info, out, unseen.crops[:_BATCH])
    checkpoint.path.unlink()
    report("Calibrating", 1, 1)
    return info


def split_by_photo(crops: Sequence[LabelledCrop]) -> tuple[list[LabelledCrop], list[LabelledCrop]]:
    """Crops to learn from and crops to calibrate on. No photo gives both, and no card is left with none to learn."""
    aside = {crop.source for crop in crops if zlib.crc32(crop.source.encode(errors="replace")) % _ONE_PHOTO_IN == 0}
    covered = {crop.card for crop in crops if crop.source not in aside}
    aside -= {crop.source for crop in crops if crop.card not in covered}
    return [crop for crop in crops if crop.source not in aside], [crop for crop in crops if crop.source in aside]


def _describe(recipe: Recipe, datasets: list[list[LabelledCrop]]) -> dict[str, Any]:
    return {
        "datasets": [
            {"name": folder.resolve().name, "crops": len(crops)}
            for folder, crops in zip(recipe.datasets, datasets, strict=True)
        ],
        "from": None if recipe.start is None else find_model(recipe.start).name,
        "steps": recipe.steps,
        "seed": recipe.seed,
        **({"screens": True} if recipe.screens else {}),
    }


def _fit(recipe: Recipe, workshop: Workshop, checkpoint: Checkpoint, rounds_done: int, report: Report) -> None:
    network, optimiser = checkpoint.network, checkpoint.optimiser
    rounds = np.array_split(np.arange(recipe.steps), math.ceil(recipe.steps / _STEPS_PER_ROUND))
    recent: deque[Examples] = deque(maxlen=_ROUNDS_KEPT)
    # After a restart, the rounds that were still in memory are drawn again from their seeds.
    for number in range(max(0, rounds_done - _ROUNDS_KEPT + 1), len(rounds)):
        steps = rounds[number].tolist()
        report("Training", steps[0], recipe.steps)
        rng = np.random.default_rng((recipe.seed, _SHUFFLING, number))
        drawn = workshop.make((recipe.seed, _DRAWING, number), _scenes(recipe, len(steps) * _SCENES_PER_STEP))
        recent.append(keep_hard_negatives(drawn, network, rng))
        if number < rounds_done:
            continue
        network.train()
        for step in steps:
            chosen = Examples.join(
                [part[rng.integers(len(part), size=math.ceil(_BATCH / len(recent)))] for part in recent]
            )
            batch = augmented_batch(chosen.crops, chosen.targets, rng, recipe.screens)
            optimiser.param_groups[0]["lr"] = _learning_rate(recipe, step)
            optimiser.zero_grad()
            torch.autograd.backward(loss(network(batch.crops), batch))
            optimiser.step()
            report("Training", step + 1, recipe.steps)
        checkpoint.save(number + 1)


def _scenes(recipe: Recipe, tables: float) -> int:
    return math.ceil(tables * (_SCREENS_PER_SCENE if recipe.screens else 1))


def _learning_rate(recipe: Recipe, step: int) -> float:
    """A short warm-up, a plateau, then a straight fall to zero."""
    # Apps in general are far from what any one model knew.
    afresh = recipe.start is None or (recipe.screens and not recipe.datasets)
    peak = _RATE_FROM_SCRATCH if afresh else _RATE_FROM_MODEL
    return peak * min((step + 1) / 50, 1, (1 - step / recipe.steps) / 0.8)
