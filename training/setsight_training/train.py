"""The training run: choose the examples, fit, compare with the model that it started from, calibrate, export."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from setsight.dataset.folders import LabelledCrop, read_dataset
from setsight.dataset.manifest import MANIFEST, load_manifest
from setsight.errors import DatasetError
from setsight.game.words import STANDARD_WORDS, Words
from setsight.teach.portraits import portray_symbols
from setsight.vision.classifier import Classifier
from setsight.vision.medium import Medium, medium_of
from setsight.vision.model import ModelInfo, find_model
from setsight_training.apps import train_for_apps
from setsight_training.calibration import calibrate
from setsight_training.checkpoint import Checkpoint, start_or_resume
from setsight_training.deck_comparison import contrast_with_standard
from setsight_training.examples import ExampleMaker
from setsight_training.export import export, import_network
from setsight_training.fitting import BATCH, HELD_OUT, Report, Stage, fit
from setsight_training.network import Network
from setsight_training.pool import Maker, open_pool
from setsight_training.taught_examples import TaughtExampleMaker
from setsight_training.teaching import Teaching
from setsight_training.validation import check_enough, misread

STEPS_FROM_SCRATCH, STEPS_FROM_MODEL = 12_000, 1_800
STEPS_TO_TEACH_A_DECK, STEPS_TO_TEACH_AN_APP = 580, 750
# Each example is then seen about seven times, and one core draws faster than another learns.
_TABLES_PER_STEP = 0.33
_RATE_FROM_SCRATCH, _RATE_FROM_MODEL = 5e-3, 1.5e-3
_WEIGHT_DECAY = 0.05
_ONE_PHOTO_IN = 20
_MOST_HELD_OUT_TABLES, _MOST_TAUGHT_SCENES = 300, 8


@dataclass(frozen=True)
class Recipe:
    datasets: tuple[Path, ...] = ()
    start: str | None = None
    steps: int = STEPS_FROM_SCRATCH
    seed: int = 0
    screens: bool = False
    """Learn to read screenshots. A training that starts from such a model does so unasked."""
    force: bool = False
    """Go on with too little data, and write a model that scores worse than the one it started from."""
    start_over: bool = False
    """Discard the checkpoint of a training with other settings, instead of refusing to."""
    stop_early: bool = False
    """In teaching a deck or an app, stop before `steps` once more no longer help."""

    @property
    def medium(self) -> Medium:
        return medium_of(self.screens)


def usual_steps(datasets: Sequence[Path], start: str | None, screens: bool = False) -> int:
    if start is None or not datasets:
        return STEPS_FROM_MODEL if start else STEPS_FROM_SCRATCH
    return STEPS_TO_TEACH_AN_APP if screens or Classifier(start).info.screens else STEPS_TO_TEACH_A_DECK


def train(recipe: Recipe, out: Path, report: Report = lambda stage, done, total: None) -> ModelInfo:
    torch.manual_seed(recipe.seed)
    started = ModelInfo({}, {}) if recipe.start is None else Classifier(recipe.start).info
    recipe = replace(recipe, screens=recipe.screens or started.screens)
    datasets = [read_dataset(folder) for folder in recipe.datasets]
    crops = [crop for dataset in datasets for crop in dataset]
    info = ModelInfo(_describe(recipe, datasets), {}, recipe.screens, _words_of(recipe, started))
    # A bad picture should stop the run now, not in half an hour.
    for done, crop in enumerate(crops):
        crop.load()
        report("Checking pictures", done + 1, len(crops))
    teaching = bool(crops) and (recipe.start is not None or recipe.screens)
    if teaching and not recipe.force:
        check_enough(crops, info.words)

    if recipe.screens and not crops:
        return train_for_apps(recipe.start, recipe.steps, recipe.seed, recipe.start_over, info, out, report)
    network = Network(recipe.medium) if recipe.start is None else import_network(recipe.start, recipe.medium)
    identity, from_nothing = _identity(info, crops), recipe.start is None and not teaching
    checkpoint, rounds_done = start_or_resume(network, out, identity, recipe.start_over, _WEIGHT_DECAY, from_nothing)

    def run(stage: Stage) -> None:
        fit(stage, checkpoint, rounds_done, recipe.seed, lambda step: report("Training", step, recipe.steps))

    if teaching:
        info, examiner = _teach(recipe, crops, info, checkpoint, rounds_done, report)
        scenes = min(_MOST_TAUGHT_SCENES, 4 + recipe.steps // 8)
    else:
        examiner = _learn_in_general(recipe, crops, run)
        scenes = min(_MOST_HELD_OUT_TABLES, 4 + recipe.steps // 8)

    report("Calibrating", 0, 1)
    with open_pool(examiner) as pool:
        unseen = pool.make((recipe.seed, HELD_OUT), scenes)
    scores = calibrate(network.cpu(), unseen, only_soften=teaching)
    info = replace(info, scores={"held_out_examples": len(unseen), **scores, **info.scores, **checkpoint.notes})
    export(network, info, out, unseen.crops[:BATCH])
    checkpoint.path.unlink()
    report("Calibrating", 1, 1)
    return info


def _learn_in_general(recipe: Recipe, crops: list[LabelledCrop], run: Callable[[Stage], None]) -> Maker:
    """Gives the maker of examples to calibrate on."""
    learned, held_out = split_by_photo(crops)
    rate, easy = (_RATE_FROM_SCRATCH, recipe.steps // 4) if recipe.start is None else (_RATE_FROM_MODEL, 0)
    # A new network first learns from cards that are cut where they lie, and then from the locator's crops.
    steps = range(recipe.steps)
    run(first := Stage(ExampleMaker(learned, locating=False), steps[:easy], _TABLES_PER_STEP, rate, schedule=steps))
    run(replace(first, maker=ExampleMaker(learned), steps=steps[easy:], first_round=len(first.rounds)))
    return ExampleMaker(held_out)


def _teach(
    recipe: Recipe,
    crops: list[LabelledCrop],
    info: ModelInfo,
    checkpoint: Checkpoint[Network],
    rounds_done: int,
    report: Report,
) -> tuple[ModelInfo, Maker]:
    """Gives what the model is to say of itself, and the maker of examples to calibrate on."""
    contrast, network = contrast_with_standard(crops, recipe.medium), checkpoint.network
    started = recipe.start and import_network(recipe.start, medium_of(Classifier(recipe.start).info.screens))
    if started and started.medium == recipe.medium:
        network.freeze_early_layers()
    maker = partial(TaughtExampleMaker, contrast=contrast, medium=recipe.medium)
    teaching = Teaching(maker, checkpoint, rounds_done, recipe.seed, partial(report, "Training"))
    steps = teaching.run(crops, recipe.steps, recipe.stop_early, started or None, recipe.force)
    # The displays draw the standard deck more clearly than a photo shows it.
    own_look = info.words != STANDARD_WORDS or contrast.foreign.any()
    taught = replace(
        info,
        training=info.training | {"steps": steps},
        scores={"mistakes": misread(network, crops)},
        tells_standard=bool(contrast.foreign.any()),
        symbols=portray_symbols(crops, info.words, recipe.medium) if own_look else (),
    )
    return taught, maker(crops)


def split_by_photo(crops: Sequence[LabelledCrop]) -> tuple[list[LabelledCrop], list[LabelledCrop]]:
    """Crops to learn from and crops to calibrate on. No photo gives both, and no card is left with none to learn."""
    aside = {crop.source for crop in crops if zlib.crc32(crop.source.encode(errors="replace")) % _ONE_PHOTO_IN == 0}
    covered = {crop.card for crop in crops if crop.source not in aside}
    aside -= {crop.source for crop in crops if crop.card not in covered}
    return [crop for crop in crops if crop.source not in aside], [crop for crop in crops if crop.source in aside]


def _words_of(recipe: Recipe, started: ModelInfo) -> Words:
    """Also checks that the datasets are of one deck, and of the kind of picture that the model reads."""
    manifests = {folder: load_manifest(folder) for folder in recipe.datasets}
    for folder, manifest in manifests.items():
        if manifest.screens not in (None, recipe.screens):
            medium = medium_of(not recipe.screens)
            raise DatasetError(f"its cards are from {medium.name}: train with --from {medium.shipped_model}", folder)
    own = {manifest.words for manifest in manifests.values()} - {STANDARD_WORDS}
    if len(own) > 1:
        raise DatasetError("the datasets have different words for their cards: train a model for each deck")
    described = any((folder / MANIFEST).exists() for folder in recipe.datasets)
    return own.pop() if own else STANDARD_WORDS if described else started.words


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


def _identity(info: ModelInfo, crops: list[LabelledCrop]) -> str:
    """A crop that has been labelled anew makes it another training."""
    labels = "".join(f"{crop.path.name}{crop.card.index}" for crop in crops)
    return f"{json.dumps(info.training)} {zlib.crc32(labels.encode(errors='replace'))}"
