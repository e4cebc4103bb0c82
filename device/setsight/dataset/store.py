"""Adds crops to a dataset and moves them between its folders. Nothing is ever overwritten or deleted."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2

from setsight.arrays import Pixels
from setsight.dataset.folders import UNSORTED, filed_crops, folder_name
from setsight.dataset.manifest import MANIFEST, Manifest, load_manifest, save_manifest
from setsight.errors import DatasetError, failing_as
from setsight.files import PRIVATE, write_atomically
from setsight.game import Card
from setsight.vision.load import pictures_in

_DROPPED = ".dropped"
_REPLACED = f"{_DROPPED}/replaced"


class Store:
    """A crop is known by its file's name, wherever it lies. A crash at any step leaves a whole dataset.

    People's own crops may share a name. Each but the first is known as FOLDER/NAME, and moves as FOLDER--NAME.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._last_seen = self._manifest_on_disk()
        self.manifest = load_manifest(folder)
        self._scan()

    def _scan(self) -> None:
        folder = self.folder
        filed = filed_crops(folder) if folder.exists() else []
        unsorted = pictures_in(folder / UNSORTED) if (folder / UNSORTED).is_dir() else []
        self.paths: dict[str, Path] = {}
        self.filed_by_hand: dict[str, Card] = {}
        found = [*((path, None) for path in unsorted), *((crop.path, crop.card) for crop in filed)]
        with_folder = {
            _file_name(name): name for name in (*self.manifest.labels, *self.manifest.proposed) if "/" in name
        }
        moved = {with_folder[path.name] for path, _ in found if path.name in with_folder}
        in_place = set(with_folder.values()) - moved
        for path, card in found:
            long_name = f"{path.parent.name}/{path.name}"
            name = with_folder.get(path.name, long_name if long_name in in_place else path.name)
            while name in self.paths or (name in moved and path.name not in with_folder):
                name = f"{path.parent.name}/{name}"
            self.paths[name] = path
            if card and path.parent.name not in self.manifest.proposed.get(name, ()):
                self.filed_by_hand[name] = card

    def append(self, picture_name: str, digest: str, crop: Pixels) -> str:
        """Adds a crop of a picture, and gives its name."""
        siblings = self.cut_from(digest)
        title = siblings[0].rpartition("-")[0] if siblings else title_of(picture_name)
        # A label may outlive its crop, and must not pass to another card.
        used = {*siblings, *self.manifest.labels, *(path.name for path in (self.folder / _REPLACED).glob("*"))}
        name = next(name for place in count() if (name := f"{title}-{_ending(digest, place)}") not in used)
        write_atomically(self.folder / UNSORTED / name, cv2.imencode(".png", crop)[1].tobytes(), PRIVATE)
        self.paths[name] = self.folder / UNSORTED / name
        return name

    def cut_from(self, digest: str) -> list[str]:
        """The names of a picture's crops."""
        return [name for name in self.paths if f"-{digest}_" in name and "/" not in name]

    def drop(self, digest: str) -> None:
        """Moves a picture's crops to where nothing learns from them."""
        paths = [self.paths[name] for name in self.cut_from(digest)]
        self._move_all((path, self.folder / _DROPPED / digest / path.parent.name / path.name) for path in paths)

    def set_aside(self, names: Iterable[str]) -> None:
        """Moves crops that others have replaced to where nothing learns from them."""
        self._move_all([(self.paths[name], self.folder / _REPLACED / name) for name in names if name in self.paths])

    def restore(self, digest: str) -> None:
        paths = sorted((self.folder / _DROPPED / digest).glob("*/*"))
        self._move_all((path, self.folder / path.parent.name / path.name) for path in paths)

    def save(self, manifest: Manifest) -> None:
        if self._manifest_on_disk() not in (None, self._last_seen):
            cause = "another program has changed it, so nothing was saved: start setsight teach again"
            raise DatasetError(cause, self.folder / MANIFEST)
        save_manifest(self.folder, manifest)
        self.manifest, self._last_seen = manifest, self._manifest_on_disk()

    def file(self, cards: Mapping[str, Card | None]) -> None:
        """Moves each crop to its card's folder, or with None to the unsorted ones."""
        goals = {name: folder_name(card) if card else UNSORTED for name, card in cards.items()}
        during = {name: [self.paths[name].parent.name, goal] for name, goal in goals.items()}
        self.save(replace(self.manifest, proposed=self.manifest.proposed | during))
        for name, goal in goals.items():
            if (path := self.paths[name]).parent.name != goal:
                self._make_room(target := self.folder / goal / _file_name(name))
                self.paths[name] = _move(path, target)
            self.filed_by_hand.pop(name, None)
        done = {name: [self.paths[name].parent.name] for name in goals}
        self.save(replace(self.manifest, proposed=self.manifest.proposed | done))

    def _make_room(self, path: Path) -> None:
        for name in [name for name, other in self.paths.items() if "/" in name and other == path]:
            self.paths[name] = _move(path, path.with_name(_file_name(name)))

    def _move_all(self, moves: Iterable[tuple[Path, Path]]) -> None:
        try:
            for path, goal in moves:
                _move(path, goal)
        finally:
            self._scan()

    def _manifest_on_disk(self) -> bytes | None:
        with suppress(OSError):
            return (self.folder / MANIFEST).read_bytes()
        return None


def digest_of(picture: Pixels) -> str:
    """What a picture is known by, whatever its file is called."""
    return hashlib.sha256(picture.tobytes()).hexdigest()[:10]


def title_of(picture_name: str) -> str:
    """A picture's name, fit to start a file's."""
    return re.sub(r"[^A-Za-z0-9]+", "-", picture_name)[:40].strip("-") or "picture"


def _file_name(name: str) -> str:
    return name.replace("/", "--")


def _ending(digest: str, place: int) -> str:
    """`source_of` takes two digits for each of the row and the column."""
    return f"{digest}_{place // 100}_{place % 100}.png"


def _move(path: Path, goal: Path) -> Path:
    if path == goal:
        return goal
    with failing_as(DatasetError, "cannot be moved", path):
        goal.parent.mkdir(parents=True, exist_ok=True)
        if goal.exists():
            raise DatasetError(f"cannot be moved to {goal.parent.name}, which has a file of that name", path)
        path.rename(goal)
    with suppress(OSError):
        path.parent.rmdir()  # Only if it is empty.
    return goal
