"""The public reader: a picture in, a Reading out."""

from collections.abc import Callable
from os import PathLike

import numpy as np

from setsight.arrays import Pixels
from setsight.errors import PictureError
from setsight.vision.classifier import Classifier
from setsight.vision.load import GREYSCALE, Picture, load_picture
from setsight.vision.medium import medium_of
from setsight.vision.reading import Reading

Read = Callable[[Picture], Reading]


class Reader:
    """Loads a model once, and reads any number of pictures with it.

    `threads` is the classifier's. OpenCV's own count belongs to the whole process: see `cv2.setNumThreads`.
    """

    def __init__(self, model: str | PathLike[str] = "table", threads: int = 1) -> None:
        self._classifier = Classifier(model, threads)
        self._medium = medium_of(self._classifier.info.screens)

    def read(self, source: Pixels | Picture | str | PathLike[str]) -> Reading:
        """Read a file, or a height x width x 3 array of uint8 in BGR order. Raises PictureError on a bad one."""
        picture = _as_picture(source)
        try:
            return self._medium.read(picture, self._classifier)
        except PictureError as error:
            raise PictureError(error.cause, source if isinstance(source, str | PathLike) else None) from error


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
