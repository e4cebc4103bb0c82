"""The public reader: a picture in, a Reading out."""

import math
from collections.abc import Callable
from os import PathLike

import numpy as np

from setsight.arrays import Corners, Pixels, Quad
from setsight.errors import PictureError
from setsight.game import find_sets
from setsight.vision.classifier import Classifier
from setsight.vision.close_up import close_up
from setsight.vision.geometry import stack
from setsight.vision.load import GREYSCALE, Picture, is_greyscale, load_picture
from setsight.vision.photo.confidence import with_palette_doubt
from setsight.vision.photo.detections import Detection, decide
from setsight.vision.photo.pipeline import Pipeline
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE, Reading, SeenCard
from setsight.vision.screen.reader import ScreenFollower

Read = Callable[[Picture], Reading]


class Reader:
    """Loads a model once, and reads any number of pictures with it.

    `threads` is the classifier's. OpenCV's own count belongs to the whole process: see `cv2.setNumThreads`.
    """

    def __init__(self, model: str | PathLike[str] = "table", threads: int = 1) -> None:
        self._classifier = Classifier(model, threads)

    def read(self, source: Pixels | Picture | str | PathLike[str]) -> Reading:
        """Read a file, or a height x width x 3 array of uint8 in BGR order. Raises PictureError on a bad one."""
        path = source if isinstance(source, str | PathLike) else None
        picture = _as_picture(source)
        if self._classifier.info.screens:
            reading = ScreenFollower(self._classifier).read_picture(picture).reading
            if reading.cards and is_greyscale(picture.pixels):  # A screen with no cards may well be all grey.
                raise PictureError(GREYSCALE, path)
            return reading
        if is_greyscale(picture.pixels):
            raise PictureError(GREYSCALE, path)
        pixels, origin = picture.pixels, (0, 0)
        found, unread = self._find(pixels, picture.few_colors)
        if window := close_up(stack([f.corners for f in found] + unread), pixels.shape[1], pixels.shape[0]):
            left, top, right, bottom = window
            closer = self._find(np.ascontiguousarray(pixels[top:bottom, left:right]), picture.few_colors)
            if len(closer[0]) + len(closer[1]) >= sum(f.confidence >= SURE for f in found):
                (found, unread), origin = closer, (left, top)
        scale = (picture.width / pixels.shape[1], picture.height / pixels.shape[0])

        def full_size(quads: list[Quad]) -> list[Corners]:
            return [tuple(map(tuple, quad)) for quad in ((stack(quads) + origin + 0.5) * scale - 0.5).tolist()]

        # Rounded down, so that a confidence never reads as sure when it is not.
        label = self._classifier.info.label
        cards = tuple(
            SeenCard(f.card, corners, math.floor(f.confidence * 1e4) / 1e4, label=label(f.card))
            for f, corners in zip(found, full_size([f.corners for f in found]), strict=True)
        )
        return Reading(picture.width, picture.height, cards, tuple(full_size(unread)), picture.warnings)

    def _find(self, pixels: Pixels, few_colors: bool) -> tuple[list[Detection], list[Quad]]:
        pyramid = Pyramid(pixels)
        survey = Pipeline(pyramid, self._classifier)

        def conclude() -> tuple[list[Detection], list[Quad]]:
            candidates = list(map(with_palette_doubt, survey.candidates)) if few_colors else survey.candidates
            return decide(candidates, survey.blanks, pyramid)

        if survey.skim() and _is_plain(*(skimmed := conclude())) and not survey.skim_overlooked_something():
            return skimmed
        survey.search()
        return conclude()


def _is_plain(found: list[Detection], unread: list[Quad]) -> bool:
    """Whether a skim will do. "No set" rests on every card having been found, so it never does for that."""
    return not unread and all(f.confidence >= SURE for f in found) and bool(find_sets(f.card for f in found))


def _as_picture(source: Pixels | Picture | str | PathLike[str]) -> Picture:
    if isinstance(source, Picture):
        return source
    if isinstance(source, str | PathLike):
        return load_picture(source)
    if not isinstance(source, np.ndarray):
        raise PictureError(f"expected a path or a BGR array, not {type(source).__name__}")
    if source.ndim == 2 or source.shape[2:] == (1,):
        raise PictureError(GREYSCALE)
    if source.dtype != np.uint8 or source.shape[2:] not in ((3,), (4,)) or not source.size:
        raise PictureError(f"expected a height x width x 3 array of uint8, not {source.shape} of {source.dtype}")
    return Picture(np.ascontiguousarray(source[..., :3]), source.shape[1], source.shape[0])
