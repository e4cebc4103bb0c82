"""Puts a newly trained model in the place of the one of its name, and tells whether one can be trained here."""

import hashlib
import importlib.util
import json
import os
from contextlib import suppress
from itertools import count
from operator import itemgetter
from pathlib import Path

from setsight.dataset.evaluation import evaluate, relabel
from setsight.dataset.folders import read_dataset
from setsight.dataset.manifest import load_manifest
from setsight.errors import ModelError, SetsightError
from setsight.files import load_versioned, write_atomically
from setsight.installation import how_to_install
from setsight.vision.classifier import Classifier
from setsight.vision.model import taught_model_path

# Two trainings on the same cards differ by about this share.
_AS_GOOD = 0.98
_BACKUP_FORMAT = 1
OR_FORCE = ", or --force"
"""Ends the message of each refusal that can be overruled."""
NEEDS_EXTRA = f"training needs PyTorch and ONNX. {how_to_install('train')}"


def candidate_path(name: str) -> Path:
    return taught_model_path(name).parent / "training" / f"{name}.onnx"


def install(name: str, dataset: Path, force: bool) -> tuple[Path, Path | None]:
    """Gives the model's file, and the one in which the model that it replaces is kept."""
    candidate, path, backup = candidate_path(name), taught_model_path(name), None
    if path.is_file():
        (old, _), (new, cards) = _cards_right(path, dataset), _cards_right(candidate, dataset)
        if new < _AS_GOOD * old and not force:
            scores = f"the new model reads {new} of the {cards} cards right, and the present {name} reads {old}"
            raise SetsightError(f"{scores}, so it was not replaced: check the labels{OR_FORCE}")
        backup = _back_up(name)
    write_atomically(path, candidate.read_bytes())
    candidate.unlink()
    return path, backup


def _back_up(name: str) -> Path:
    """As NAME-previous, or as NAME-previous-2 and so on if that is taken. It replaces only its own last backup."""
    note, last = candidate_path(name).with_suffix(".backup.json"), None
    with suppress(SetsightError, OSError):  # With no note or no such backup, nothing is replaced.
        stem, digest = load_versioned(note, "backup", _BACKUP_FORMAT, itemgetter("name", "sha256"), "delete it")
        if hashlib.sha256(taught_model_path(stem).read_bytes()).hexdigest() == digest:
            last = taught_model_path(stem)
    paths = (taught_model_path(f"{name}-previous" + f"-{number}" * (number > 1)) for number in count(1))
    backup = next(path for path in paths if path == last or not os.path.lexists(path))
    write_atomically(backup, content := taught_model_path(name).read_bytes())
    noted = {"format": _BACKUP_FORMAT, "name": backup.stem, "sha256": hashlib.sha256(content).hexdigest()}
    write_atomically(note, json.dumps(noted).encode())
    return backup


def _cards_right(model: Path, dataset: Path) -> tuple[int, int]:
    crops = read_dataset(dataset)
    try:
        classifier = Classifier(model)
    except ModelError:
        return 0, len(crops)
    crops = relabel(crops, load_manifest(dataset).words, classifier.info.words)
    return evaluate(classifier, crops).counts["right"], len(crops)


def can_train() -> bool:
    return all(map(importlib.util.find_spec, ("torch", "onnx", "onnxscript")))
