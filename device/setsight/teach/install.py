"""Puts a newly trained model in the place of the one of its name, and tells whether one can be trained here."""

import importlib.util
from pathlib import Path

from setsight.dataset.evaluation import evaluate, relabel
from setsight.dataset.folders import read_dataset
from setsight.dataset.manifest import load_manifest
from setsight.errors import ModelError, SetsightError, how_to_install
from setsight.files import write_atomically
from setsight.vision.classifier import Classifier
from setsight.vision.model import taught_model_path

# Two trainings on the same cards differ by about this share.
_AS_GOOD = 0.98
OR_FORCE = ", or --force"
"""Ends the message of each refusal that can be overruled."""
NEEDS_EXTRA = f"training needs PyTorch and ONNX. {how_to_install('train')}"


def candidate_path(name: str) -> Path:
    return taught_model_path(name).parent / "training" / f"{name}.onnx"


def install(name: str, dataset: Path, force: bool) -> Path:
    """The model that it replaces stays, as NAME-previous."""
    candidate, path = candidate_path(name), taught_model_path(name)
    if path.is_file():
        (old, _), (new, cards) = _cards_right(path, dataset), _cards_right(candidate, dataset)
        if new < _AS_GOOD * old and not force:
            scores = f"the new model reads {new} of the {cards} cards right, and the present {name} reads {old}"
            raise SetsightError(f"{scores}, so it was not replaced: check the labels{OR_FORCE}")
        write_atomically(taught_model_path(f"{name}-previous"), path.read_bytes())
    write_atomically(path, candidate.read_bytes())
    candidate.unlink()
    return path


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
