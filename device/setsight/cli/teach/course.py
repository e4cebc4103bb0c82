"""The steps of `teach`. Import this inside a command: it loads OpenCV."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PureWindowsPath

import typer

from setsight.cli.browser import open_in_browser
from setsight.cli.options import is_phone
from setsight.cli.teach.pictures import Shown, files, frames
from setsight.cli.teach.summary import check_labels, summarise
from setsight.cli.terminal import complain, printable
from setsight.cli.training_run import NEEDS_EXTRA, can_train, run_training
from setsight.cli.web_options import serving_at
from setsight.config.settings import Settings
from setsight.dataset.store import Store
from setsight.errors import DatasetError, SetsightError
from setsight.teach.collection import CropCollector, NoCardThereError
from setsight.teach.extraction import is_screenshot
from setsight.teach.install import candidate_path, install
from setsight.teach.label_file import Entry, read_label_file
from setsight.teach.labelling import Labelling
from setsight.vision.classifier import Classifier
from setsight.vision.model import own_folder, shipped_models
from setsight.vision.reader import Reader
from setsight.vision.wording import counted

_PICTURES_TO_TELL_BY = 15
_MOST_CROPS = 2000
_RETAKE = "Lay the cards apart on a dark, plain table in even light, and take it from above"


class Course:
    def __init__(self, name: str, dataset: Path | None, start: str | None) -> None:
        if name.lower() in shipped_models():
            raise typer.BadParameter(f"{name} is a shipped model: choose another name", param_hint="NAME")
        self._name, self._start = name, start
        self._store = Store(dataset or own_folder() / "datasets" / name)
        self._screens = self._store.manifest.screens
        self._places: dict[str, str] = {}
        options = [*(["--dataset", str(dataset)] if dataset else []), *(["--from", start] if start else [])]
        self._resuming = shlex.join(["setsight", "teach", name, *options])
        if start is not None:
            self._expect(Classifier(start).info.screens, f"--from {start} reads")

    def gather(
        self, pictures: list[str], source: str | None, serial: str | None, config: Path | None, labels: Path | None
    ) -> None:
        entries = read_label_file(labels) if labels else []
        if not (pictures or source or self._store.paths):
            raise typer.BadParameter("give pictures of the cards, or a --source")
        if not can_train():
            complain(f"warning: {NEEDS_EXTRA}")
        if source is not None and is_phone(source):
            self._expect(True, "a phone gives")
        with closing(frames(source, serial, config) if source else files([])) as filmed:
            labelled = {PureWindowsPath(entry.picture).name.lower() for entry in entries}
            gatherer = self._take(chain(files(pictures), filmed), labelled)
        if not self._store.paths:
            hint = "Show it a board of six cards or more" if self._screens else _RETAKE
            raise SetsightError(f"no cards were found. {hint}")
        self._lesson = Labelling(self._store, Classifier(self._base))
        if labels:
            self._apply(entries, gatherer, labels)

    def review(self, address: str | None) -> None:
        from setsight.web.review.serve import review

        def announce(link: str) -> None:
            print(f"Name a few cards at {link}, then press Train. Each change is saved at once.", flush=True)
            open_in_browser(link)

        where = serving_at(Settings(), address or "0").web
        try:
            review(self._lesson, where.host, where.port, announce)
        except KeyboardInterrupt:
            complain(f"interrupted: your labels are saved, and `{self._resuming}` goes on from here")
            raise

    def train(self, steps: int | None, force: bool) -> None:
        check_labels(self._lesson, self._places, force)
        self._lesson.file()
        summarise(self._lesson)
        folder = self._store.folder
        if not can_train():
            elsewhere = f"setsight train {shlex.quote(folder.name)} --from {self._base} --out {self._name}.onnx"
            raise SetsightError(f"{NEEDS_EXTRA}. Or copy {folder} to a laptop, and there run: {elsewhere}")
        run_training(candidate_path(self._name), (folder,), self._base, steps, force=force, start_over=True)
        path = install(self._name, folder, force)
        use = "play" if self._screens else "watch"
        print(f"Installed {printable(str(path))}. Use it with: setsight {use} --model {self._name}")

    @property
    def _base(self) -> str:
        return self._start or ("phone" if self._screens else "table")

    def _expect(self, screens: bool, who: str) -> None:
        if self._screens not in (None, screens):
            theirs, ours = ("screenshots", "photos") if screens else ("photos", "screenshots")
            raise SetsightError(f"{who} {theirs}, but {self._name} is taught from {ours}: choose another name")
        self._screens = screens

    def _take(self, shown: Iterator[Shown], labelled: set[str]) -> CropCollector:
        """Ctrl-C ends a live source's pictures, and the teaching goes on."""
        first = []
        for item in islice(shown, _PICTURES_TO_TELL_BY if self._screens is None else 0):
            first.append(item)
            self._screens = (not item.live and is_screenshot(item.picture.pixels)) or None
            if self._screens or item.live:
                break
        gatherer = CropCollector(self._store, Reader(self._base), bool(self._screens))
        live = False
        try:
            for item in chain(first, shown):
                live = item.live
                self._take_one(gatherer, item, item.filmed and PureWindowsPath(item.name).name.lower() not in labelled)
                if len(self._store.paths) >= _MOST_CROPS:
                    complain(f"{_MOST_CROPS} cards are plenty: any further pictures are passed over")
                    break
        except KeyboardInterrupt:
            if not live:
                raise
        return gatherer

    def _take_one(self, gatherer: CropCollector, item: Shown, only_if_new: bool) -> None:
        picture = item.picture
        count = gatherer.take(item.name, picture.pixels, (picture.width, picture.height), only_if_new)
        if count and self._store.manifest.screens is None:
            self._store.save(replace(self._store.manifest, screens=bool(self._screens)))
        if count or not only_if_new:
            hint = "" if count or self._screens else f". {_RETAKE}"
            print(f"{printable(item.name)}: {counted(count, 'card')}{hint}", file=sys.stderr)

    def _apply(self, entries: list[Entry], gatherer: CropCollector, file: Path) -> None:
        labels = {}
        for entry in entries:
            try:
                crop = gatherer.crop_at(entry.picture, entry.spot)
                labels[crop], self._places[crop] = self._lesson.parse(entry.label), f"{file}: {entry.where}"
            except NoCardThereError as error:
                complain(f"{file}: warning: {entry.where} is passed over: {error}")
            except DatasetError as error:
                raise DatasetError(f"{entry.where}: {error}", file) from error
        try:
            self._lesson.name(labels)
        except DatasetError as error:
            raise DatasetError(error.cause, file) from error
