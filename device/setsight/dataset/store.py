"""Adds crops to a dataset and moves them between its folders. Nothing is ever overwritten or deleted."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import cv2

from setsight.arrays import Pixels
from setsight.dataset.folders import UNSORTED, filed_crops, folder_name
from setsight.dataset.manifest import Manifest, load_manifest, save_manifest
from setsight.errors import DatasetError, os_cause
from setsight.files import write_atomically
from setsight.game import Card
from setsight.vision.load import pictures_in


class Store:
    """A crop is known by its file's name, wherever it lies. A crash at any step leaves a whole dataset."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = load_manifest(folder)
        filed = filed_crops(folder) if folder.exists() else []
        unsorted = pictures_in(folder / UNSORTED) if (folder / UNSORTED).is_dir() else []
        self.paths: dict[str, Path] = {}
        self.filed_by_hand: dict[str, Card] = {}
        for path, card in [*((path, None) for path in unsorted), *((crop.path, crop.card) for crop in filed)]:
            # People's own crops may share a name across folders.
            name = path.name if path.name not in self.paths else f"{path.parent.name}/{path.name}"
            self.paths[name] = path
            if card and path.parent.name not in self.manifest.proposed.get(name, ()):
                self.filed_by_hand[name] = card

    def add(self, picture_name: str, picture: Pixels, crops: list[Pixels]) -> list[str]:
        """The crops' names. They depend on the picture alone, so adding it again adds nothing."""
        digest = hashlib.sha256(picture.tobytes()).hexdigest()[:10]
        known = {name.rpartition("-")[2]: name for name in self.paths}
        title, names = re.sub(r"[^A-Za-z0-9]+", "-", picture_name)[:40].strip("-") or "picture", []
        for place, crop in enumerate(crops):
            ending = f"{digest}_0_{place}.png"
            name = known.get(ending, f"{title}-{ending}")
            if name not in self.paths:
                write_atomically(self.folder / UNSORTED / name, cv2.imencode(".png", crop)[1].tobytes())
                self.paths[name] = self.folder / UNSORTED / name
            names.append(name)
        return names

    def save(self, manifest: Manifest) -> None:
        save_manifest(self.folder, manifest)
        self.manifest = manifest

    def file(self, cards: Mapping[str, Card | None]) -> None:
        """Moves each crop to its card's folder, or with None to the unsorted ones."""
        goals = {name: folder_name(card) if card else UNSORTED for name, card in cards.items()}
        during = {name: [self.paths[name].parent.name, goal] for name, goal in goals.items()}
        self.save(replace(self.manifest, proposed=self.manifest.proposed | during))
        for name, goal in goals.items():
            self._move(name, self.folder / goal / self.paths[name].name)
            self.filed_by_hand.pop(name, None)
        done = {name: [self.paths[name].parent.name] for name in goals}
        self.save(replace(self.manifest, proposed=self.manifest.proposed | done))

    def _move(self, name: str, goal: Path) -> None:
        path = self.paths[name]
        if path == goal:
            return
        try:
            goal.parent.mkdir(exist_ok=True)
            if goal.exists():
                raise DatasetError(f"cannot be moved to {goal.parent.name}, which has a file of that name", path)
            self.paths[name] = path.rename(goal)
        except OSError as error:
            raise DatasetError(f"cannot be moved: {os_cause(error)}", path) from error
        with suppress(OSError):
            path.parent.rmdir()  # Only if it is empty.
