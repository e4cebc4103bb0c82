"""Runs the ONNX locator, which says where cards lie in a small copy of a picture, the partly hidden ones included."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import SQUARE, centres, clockwise, contains
from setsight.vision.pyramid import Pyramid, scale_up

FORMAT_VERSION = 1
INPUT, OUTPUT = "picture", "maps"
STRIDE = 8
"""Pixels for each cell of the maps."""
COARSEST_STRIDE = 32
KINDS = ("standard", "other deck", "other game")
STANDARD, OTHER_DECK, OTHER_GAME = range(len(KINDS))
# The maps: logits of a card's centre, of a hidden symbol and of the kind, then what `encode_quads` gives.
CENTRE, HIDDEN, KIND, QUAD = 0, 1, slice(2, 5), slice(5, 13)
MAPS = QUAD.stop
WORKING_AREA = 110_000
_USUAL_SIDES = np.array([64, 42])
_LEAST_SCORE, _SAME_CARD = 0.2, 0.4
# The centre of a card that the frame cuts can lie outside the picture.
_MARGIN = 16


@dataclass(frozen=True)
class Located:
    """A row for each card, likeliest first."""

    quads: Array
    scores: Array
    hidden: Array
    """The probability that one of its symbols is hidden."""
    kinds: Array
    """Probabilities of KINDS."""


class Locator:
    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])

    def locate(self, pyramid: Pyramid, area: int = WORKING_AREA) -> Located:
        """It knows cards that are about 25 to 160 pixels long in a copy of this area."""
        small, _ = pyramid.with_area(area)
        height, width = small.shape[:2]
        below, right = (_MARGIN + -(side + 2 * _MARGIN) % COARSEST_STRIDE for side in (height, width))
        maps = self.maps(cv2.copyMakeBorder(levelled(small), _MARGIN, below, _MARGIN, right, cv2.BORDER_CONSTANT))
        scores = _sigmoid(maps[CENTRE])
        rows, columns = np.nonzero((scores > _LEAST_SCORE) & (scores >= cv2.dilate(scores, np.ones((3, 3)))))
        order = np.argsort(-scores[rows, columns])
        rows, columns = rows[order], columns[order]
        peaks = maps[:, rows, columns].T
        quads = decode_quads(peaks[:, QUAD], cell_centres(columns, rows)) - _MARGIN
        quads = scale_up(quads, (pyramid.width / width, pyramid.height / height)).astype(np.float32)
        kept = ~np.triu(contains(quads, centres(quads), _SAME_CARD), 1).any(axis=0)
        peaks, odds = peaks[kept], np.exp(peaks[kept, KIND])
        kinds = odds / odds.sum(axis=1, keepdims=True)
        return Located(quads[kept], _sigmoid(peaks[:, CENTRE]), _sigmoid(peaks[:, HIDDEN]), kinds)

    def maps(self, picture: Pixels) -> Array:
        """For a levelled picture whose sides are multiples of COARSEST_STRIDE."""
        return self._session.run([OUTPUT], {INPUT: cv2.dnn.blobFromImage(picture)})[0][0]


def levelled(picture: Pixels) -> Pixels:
    """With its lightest parts made white, so that neither the exposure nor the light's colour matters."""
    sample = picture[::4, ::4].reshape(-1, 3)
    rank = int(0.98 * len(sample))
    return cv2.transform(picture, np.diag(225 / np.maximum(np.partition(sample, rank, axis=0)[rank], 4)))


def cell_centres(columns: Array, rows: Array) -> Array:
    return np.stack([columns, rows], axis=-1) * STRIDE + (STRIDE - 1) / 2


def encode_quads(quads: Array, origins: Array) -> Array:
    """Eight numbers for each: its centre from its origin, then its two axes. A half turn changes none of them."""
    sides = np.einsum("ca,...cx->...ax", SQUARE / 2, quads) @ (1, 1j)
    doubled = (sides / np.abs(sides)) ** 2
    lengths = 2 * np.log(np.abs(sides) / _USUAL_SIDES)
    return np.concatenate([(centres(quads) - origins) / (2 * STRIDE), doubled.real, doubled.imag, lengths], axis=-1)


def decode_quads(encoded: Array, origins: Array) -> Array:
    """The inverse of `encode_quads`, as parallelograms."""
    offsets, cos, sin, lengths = np.split(encoded, 4, axis=-1)
    sides = _USUAL_SIDES * np.exp(lengths / 2 + 0.5j * np.arctan2(sin, cos))
    corners = sides @ SQUARE.T / 2
    return clockwise((origins + 2 * STRIDE * offsets)[:, None] + np.stack([corners.real, corners.imag], axis=-1))


def _sigmoid(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2
