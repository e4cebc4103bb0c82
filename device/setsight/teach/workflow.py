"""The steps of `teach`, from pictures to an installed model. The caller runs the review page and the training."""

import logging
import shlex
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PureWindowsPath

from setsight.dataset.store import Store
from setsight.errors import DatasetError, SetsightError, UsageError
from setsight.game.words import NAMED, STANDARD_WORDS
from setsight.sources import is_phone
from setsight.teach.collection import CropCollector, NoCardThereError
from setsight.teach.extraction import is_screenshot
from setsight.teach.install import NEEDS_EXTRA, can_train
from setsight.teach.label_file import Entry, read_label_file
from setsight.teach.labelling import Labelling
from setsight.teach.pictures import Shown, files, frames
from setsight.teach.progress import named_words
from setsight.vision.classifier import Classifier
from setsight.vision.medium import PHOTOS, SCREENS, Medium, medium_of
from setsight.vision.model import own_folder, shipped_models
from setsight.vision.reader import Reader
from setsight.vision.wording import counted

_PICTURES_TO_TELL_BY = 15
_MOST_CROPS = 2000
_RETAKE = "Lay the cards apart on a dark, plain table in even light, and take it from above"
_MOST_DISPUTED = 2
log = logging.getLogger(__name__)


class Workflow:
    def __init__(self, name: str, dataset: Path | None, start: str | None) -> None:
        if name.lower() in shipped_models():
            raise UsageError(f"{name} is a shipped model: choose another name", "NAME")
        self.name, self._start = name, start
        self._store = Store(dataset or own_folder() / "datasets" / name)
        stored = self._store.manifest.screens
        self.medium = None if stored is None else medium_of(stored)
        """None until the dataset, the model or the pictures have told it."""
        self._places: dict[str, str] = {}
        options = [*(["--dataset", str(dataset)] if dataset else []), *(["--from", start] if start else [])]
        self.resuming_command = shlex.join(["setsight", "teach", name, *options])
        if start is not None:
            self._expect(medium_of(Classifier(start).info.screens), f"--from {start} reads")

    def gather(
        self, pictures: list[str], source: str | None, serial: str | None, config: Path | None, labels: Path | None
    ) -> None:
        entries = read_label_file(labels) if labels else []
        if not (pictures or source or self._store.paths):
            raise UsageError("give pictures of the cards, or a --source")
        if not can_train():
            log.warning(f"warning: {NEEDS_EXTRA}")
        if source is not None and is_phone(source):
            self._expect(SCREENS, "a phone gives")
        with closing(frames(source, serial, config) if source else files([])) as filmed:
            labelled = {PureWindowsPath(entry.picture).name.lower() for entry in entries}
            collector = self._take(chain(files(pictures), filmed), labelled)
        if not self._store.paths:
            hint = "Show it a board of six cards or more" if self.medium == SCREENS else _RETAKE
            raise SetsightError(f"no cards were found. {hint}")
        self.labelling = Labelling(self._store, Classifier(self.base))
        if labels:
            self._apply(entries, collector, labels)

    def prepare_training(self, force: bool) -> None:
        """Checks the labels, and files each crop in its card's folder."""
        check_labels(self.labelling, self._places, force)
        self.labelling.file()

    def require_training(self) -> None:
        if not can_train():
            folder = self._store.folder
            elsewhere = f"setsight train {shlex.quote(folder.name)} --from {self.base} --out {self.name}.onnx"
            raise SetsightError(f"{NEEDS_EXTRA}. Or copy {folder} to a laptop, and there run: {elsewhere}")

    @property
    def base(self) -> str:
        return self._start or (self.medium or PHOTOS).shipped_model

    def _expect(self, medium: Medium, who: str) -> None:
        if self.medium and self.medium != medium:
            raise SetsightError(
                f"{who} {medium.name}, but {self.name} is taught from {self.medium.name}: choose another name"
            )
        self.medium = medium

    def _take(self, shown: Iterator[Shown], labelled: set[str]) -> CropCollector:
        """Ctrl-C ends a live source's pictures, and the teaching goes on."""
        first = []
        for item in islice(shown, _PICTURES_TO_TELL_BY if self.medium is None else 0):
            first.append(item)
            self.medium = SCREENS if not item.live and is_screenshot(item.picture.pixels) else None
            if self.medium or item.live:
                break
        collector = CropCollector(self._store, Reader(self.base), self.medium or PHOTOS)
        live = False
        try:
            for item in chain(first, shown):
                live = item.live
                self._take_one(collector, item, item.filmed and PureWindowsPath(item.name).name.lower() not in labelled)
                if len(self._store.paths) >= _MOST_CROPS:
                    log.warning(f"{_MOST_CROPS} cards are plenty: any further pictures are passed over")
                    break
        except KeyboardInterrupt:
            if not live:
                raise
        return collector

    def _take_one(self, collector: CropCollector, item: Shown, only_if_new: bool) -> None:
        picture = item.picture
        count = collector.take(item.name, picture.pixels, (picture.width, picture.height), only_if_new)
        if count and self._store.manifest.screens is None:
            self._store.save(replace(self._store.manifest, screens=self.medium == SCREENS))
        if count or not only_if_new:
            hint = "" if count or self.medium == SCREENS else f". {_RETAKE}"
            logging.getLogger("setsight.progress").info("%s: %s%s", item.name, counted(count, "card"), hint)

    def _apply(self, entries: list[Entry], collector: CropCollector, file: Path) -> None:
        labels = {}
        for entry in entries:
            try:
                crop = collector.crop_at(entry.picture, entry.spot)
                labels[crop], self._places[crop] = self.labelling.parse(entry.label), f"{file}: {entry.where}"
            except NoCardThereError as error:
                log.warning(f"{file}: warning: {entry.where} is passed over: {error}")
            except DatasetError as error:
                raise DatasetError(f"{entry.where}: {error}", file) from error
        try:
            self.labelling.name(labels)
        except DatasetError as error:
            raise DatasetError(error.cause, file) from error


def check_labels(labelling: Labelling, places: dict[str, str], force: bool) -> None:
    """`places` tells where in a labels file each crop was named, if one was given."""
    named = [proposal for proposal in labelling.proposals if proposal.named and proposal.card]
    disputed = labelling.disputed
    for proposal in disputed:
        where = next((places[crop] for crop in proposal.crops if crop in places), proposal.crops[0])
        assert proposal.card is not None
        log.warning(f"warning: {where}: this card does not look like {labelling.words.label(proposal.card)}")
    if len(disputed) > max(_MOST_DISPUTED, len(named) / 4) and not force:
        advice = "cards count from left to right, then down. Mend the labels, or --force"
        raise DatasetError(f"{len(disputed)} of {len(named)} labels do not fit their cards: {advice}")
    if places and (earlier := sum(not any(crop in places for crop in proposal.crops) for proposal in named)):
        log.warning(
            f"note: {counted(earlier, 'earlier label')} not in the file still count: the review page can change them"
        )
    used = named_words(labelling)
    if labelling.words != STANDARD_WORDS:
        for attribute in NAMED:
            for word in set(getattr(labelling.words, attribute)) - set(used[attribute]):
                log.warning(f"warning: no label names the {attribute} that is now called {word}")
