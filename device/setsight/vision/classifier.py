"""Runs the ONNX classifier over a batch of crops."""

import logging
import os
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np
import onnxruntime

from setsight.arrays import Array, Pixels
from setsight.errors import ModelError, os_cause
from setsight.game import ATTRIBUTES, DECK
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH, normalise, paper_white
from setsight.vision.geometry import SQUARE
from setsight.vision.model import (
    EMBEDDING_OUTPUT,
    EMBEDDING_WIDTH,
    FIGURE_OUTPUT,
    FIGURES,
    INPUT,
    LIKENESS_OUTPUT,
    LIKENESS_WIDTH,
    OUTPUT_WIDTHS,
    PAPER_INPUT,
    SHIPPED_EMBEDDER,
    VIEW_OUTPUT,
    VIEWS,
    ModelInfo,
    find_model,
)

log = logging.getLogger(__name__)

_DECK_DIGITS = np.array([card.digits for card in DECK])
_LARGEST_MODEL = 100_000_000
_FATAL_ONLY = 4
_EXTRAS = {
    VIEW_OUTPUT: len(VIEWS),
    LIKENESS_OUTPUT: LIKENESS_WIDTH,
    EMBEDDING_OUTPUT: EMBEDDING_WIDTH,
    FIGURE_OUTPUT: FIGURES,
}


@dataclass(frozen=True)
class Predictions:
    """What the network makes of each crop."""

    attributes: Array
    """Probabilities: count x 4 attributes x 3 values."""
    wholeness: Array
    """Probabilities of WHOLE, PART and OTHER: count x 3."""
    corners: Array
    """Where the card's real corners are, in the crop's card coordinates: count x 4 x 2."""
    views: Array | None = None
    """Probabilities of VIEWS, from a model that has that output."""
    embeddings: Array | None = None
    """What `Embeddings.of` takes, from the embedder or a model for apps in general."""


def card_probabilities(attributes: Array) -> Array:
    """From count x 4 x 3 to count x 81, in the order of DECK."""
    return attributes[:, np.arange(len(ATTRIBUTES)), _DECK_DIGITS].prod(axis=2)


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    options.enable_cpu_mem_arena = False  # It would keep the largest read's memory for good.
    # A model can name other files as its weights. They would be looked for in the working folder.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    options.add_session_config_entry("session.load_model_format", "ONNX")  # Uploads are checked as nothing else.
    try:
        if path.stat().st_size > _LARGEST_MODEL:
            raise ModelError("far too large to be a setsight model", path)
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except OSError as error:
        raise ModelError(os_cause(error), path) from error
    except ModelError:
        raise
    except Exception as error:  # onnxruntime's errors share no base class.
        raise ModelError("not an ONNX model, or a damaged one", path) from error


class Classifier:
    def __init__(self, model: str | PathLike[str] = "table", threads: int = 1) -> None:
        if threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self.path = find_model(model)
        self.threads, self._session = threads, open_session(self.path, threads)
        self.info = ModelInfo.from_metadata(self._session.get_modelmeta().custom_metadata_map, self.path)
        self.outputs = OUTPUT_WIDTHS | {
            o.name: _EXTRAS[o.name] for o in self._session.get_outputs() if o.name in _EXTRAS
        }
        self._takes_papers = any(given.name == PAPER_INPUT for given in self._session.get_inputs())
        self._check_outputs()
        log.debug("model %s", self.path)

    def classify(self, crops: Pixels, papers: Array | None = None) -> Predictions:
        papers = paper_white(crops) if papers is None and self._takes_papers and len(crops) else papers
        outputs = dict(zip(self.outputs, self._run(normalise(crops, self.info.screens, papers), papers), strict=True))
        return Predictions(
            softmax(np.stack([outputs[name] for name in ATTRIBUTES], axis=1)),
            softmax(outputs["whole"]),
            SQUARE + outputs["corners"].reshape(-1, 4, 2),
            softmax(outputs[VIEW_OUTPUT]) if VIEW_OUTPUT in outputs else None,
            outputs.get(EMBEDDING_OUTPUT, outputs.get(LIKENESS_OUTPUT)),
        )

    def _run(self, batch: Array, papers: Array | None) -> list[Array]:
        if not len(batch):
            return [np.zeros((0, width), np.float32) for width in self.outputs.values()]
        inputs = {INPUT: batch, PAPER_INPUT: papers} if self._takes_papers else {INPUT: batch}
        return self._session.run(
            list(self.outputs), {k: np.ascontiguousarray(v, np.float32) for k, v in inputs.items()}
        )

    def _check_outputs(self) -> None:
        try:
            outputs = self._run(np.ones((2, 3, CROP_HEIGHT, CROP_WIDTH), np.float32), np.full((2, 3), 200))
        except Exception as error:
            raise ModelError("the model's inputs or outputs are not setsight's", self.path) from error
        for output, width in zip(outputs, self.outputs.values(), strict=True):
            if output.shape != (2, width) or not np.isfinite(output).all():
                raise ModelError("the model is damaged: its answers are not usable numbers", self.path)


@cache
def embedder(screens: bool) -> Classifier:
    """One network serves photos and screens. Only its crops differ."""
    classifier = Classifier(SHIPPED_EMBEDDER)
    classifier.info = replace(classifier.info, screens=screens, tells_standard=True)
    return classifier


def softmax(logits: Array) -> Array:
    odds = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
