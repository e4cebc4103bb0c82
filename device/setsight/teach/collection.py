"""Takes pictures into a dataset, and remembers where their cards lay, so that a label file can point at them."""

from dataclasses import dataclass
from pathlib import PureWindowsPath

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.dataset.store import Store
from setsight.errors import DatasetError
from setsight.teach.extraction import Cut, cut_photo, cut_screen
from setsight.teach.features import squared_distances
from setsight.vision.geometry import contains, stack
from setsight.vision.medium import Medium
from setsight.vision.reader import Reader

# The mean squared difference of two thumbnails, whose own spread is 1.
_SEEN_BEFORE = 0.15
_MOST_IN_A_PICTURE = 100


@dataclass(frozen=True)
class _Taken:
    name: str
    size: tuple[int, int]
    quads: Array
    crops: list[str]


class CropCollector:
    def __init__(self, store: Store, reader: Reader, medium: Medium) -> None:
        self._store, self._reader, self._medium = store, reader, medium
        self._taken: list[_Taken] = []
        self._thumbnails: list[Array] = []

    def take(self, name: str, picture: Pixels, size: tuple[int, int], only_if_new: bool = False) -> int:
        """How many cards were cut from it. `only_if_new` passes over a frame whose cards all look familiar."""
        cuts = (cut_screen(picture) if self._medium.exact else cut_photo(picture, self._reader))[:_MOST_IN_A_PICTURE]
        thumbnails = list(map(_thumbnail, cuts))
        if only_if_new and (not cuts or self._familiar(thumbnails)):
            return 0
        self._thumbnails += thumbnails
        crops = self._store.add(PureWindowsPath(name).stem, picture, [cut.crop for cut in cuts])
        self._taken.append(_Taken(name, size, stack([cut.corners for cut in cuts]), crops))
        return len(cuts)

    def crop_at(self, picture: str, spot: int | tuple[float, float]) -> str:
        """The name of a crop, by its place in reading order or by a point on it, in pixels or in shares."""
        wanted = PureWindowsPath(picture).parts or ("",)  # It takes either slash, and compares without case.
        matches = [t for t in self._taken if PureWindowsPath(t.name).name.lower() == wanted[-1].lower()]
        if len(matches) > 1:
            matches = [t for t in matches if PureWindowsPath(t.name).parts[-len(wanted) :] == wanted] or matches
        if len({tuple(taken.crops) for taken in matches}) != 1:
            trouble = (
                "is the name of several pictures: add its folder" if matches else "is not among the pictures given"
            )
            raise DatasetError(f"{picture} {trouble}")
        taken = matches[0]
        if isinstance(spot, int):
            if not 1 <= spot <= len(taken.crops):
                raise DatasetError(f"{picture} has {len(taken.crops)} cards, and so no card {spot}")
            return taken.crops[spot - 1]
        point = np.divide(spot, taken.size if max(spot) > 1 else 1)
        if not (under := np.flatnonzero(contains(taken.quads, point[None]))).size:
            raise NoCardThereError(f"no card was found at {spot[0]:g}, {spot[1]:g} in {picture}")
        return taken.crops[under[0]]

    def _familiar(self, thumbnails: list[Array]) -> bool:
        if not self._thumbnails:
            return False
        apart = squared_distances(np.array(thumbnails), np.array(self._thumbnails))
        return bool(apart.min(axis=1).max() < _SEEN_BEFORE)


class NoCardThereError(DatasetError):
    """A label points at a card that could not be cut out."""


def _thumbnail(cut: Cut) -> Array:
    middle = cv2.resize(cut.crop, (24, 16), interpolation=cv2.INTER_AREA)[2:-2, 2:-2].astype(np.float32)
    middle -= middle.mean(axis=(0, 1))
    return middle.ravel() / (np.linalg.norm(middle) + 1e-6)
