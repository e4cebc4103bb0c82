"""The steps of `teach`, from pictures to an installed model. The caller runs the page."""

import logging
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path

from setsight.dataset.folders import LabelledCrop
from setsight.dataset.store import Store
from setsight.errors import DatasetError, UsageError
from setsight.files import write_atomically
from setsight.game.words import NAMED, STANDARD_WORDS
from setsight.teach.clustering import are_few
from setsight.teach.collection import NoCardThereError
from setsight.teach.decks import dataset_folder
from setsight.teach.fitting import model_file
from setsight.teach.intake import Intake
from setsight.teach.label_file import Entry
from setsight.teach.labelling import Labelling
from setsight.teach.lock import locked
from setsight.teach.portraits import portray_symbols
from setsight.teach.previous_model import back_up, side_file
from setsight.teach.progress import lacking, named_words, still_to_do
from setsight.vision.medium import PHOTOS, SCREENS, Medium
from setsight.vision.model import SHIPPED_EMBEDDER, ModelInfo, shipped_models, taught_model_path
from setsight.vision.wording import counted

log = logging.getLogger(__name__)


@contextmanager
def sole_workflow(name: str, dataset: Path | None, start: str | None) -> Iterator["Workflow"]:
    """Refuses to start while another run has the same name or the same dataset."""
    folder = _dataset_folder(name, dataset)
    with locked(side_file(name, ".lock"), name), locked(folder / ".lock", str(folder)):
        yield Workflow(name, dataset, start)


def _dataset_folder(name: str, dataset: Path | None) -> Path:
    if name.lower() in shipped_models():
        raise UsageError(f"{name} is a shipped model: choose another name", "NAME")
    return dataset or dataset_folder(name)


class Workflow:
    def __init__(self, name: str, dataset: Path | None, start: str | None) -> None:
        self.name, self.store = name, Store(_dataset_folder(name, dataset))
        self.intake = Intake(name, self.store, start)
        self._places: dict[str, str] = {}
        """Where in a label file each crop was named."""
        self._written, self._has_own_dataset = False, dataset is not None
        self.backup: Path | None = None
        """Where the model that had this name before is kept, once it has been replaced."""
        options = [*(["--dataset", str(dataset)] if dataset else []), *(["--from", start] if start else [])]
        self.resuming_command = shlex.join(["setsight", "teach", name, *options])

    @property
    def medium(self) -> Medium | None:
        return self.intake.medium

    @property
    def using_command(self) -> str:
        return (
            f"setsight play --model {self.name}"
            if self.medium == SCREENS
            else f"setsight watch --model {self.name} --web"
        )

    @property
    def is_ahead_of_model(self) -> bool:
        """Whether the model may lack something of the dataset. It may not have been taught from `--dataset` at all."""
        try:
            written = taught_model_path(self.name).stat().st_mtime_ns
            parts = [path for path in self.store.folder.iterdir() if path.name != ".lock"]
            return self._has_own_dataset or any(path.stat().st_mtime_ns > written for path in parts)
        except OSError:
            return True

    @cached_property
    def labelling(self) -> Labelling:
        """Once it has been made, change the pictures only within `changing_pictures`."""
        return Labelling(self.store, self.medium or PHOTOS)

    @contextmanager
    def changing_pictures(self) -> Iterator[Intake]:
        """Afterwards the labelling has the crops that there then are, even if the change failed part-way."""
        try:
            yield self.intake
        finally:
            self.labelling.refresh(self.medium)

    def write_model(self, force: bool = False, is_in_use: Callable[[Path], bool] = lambda path: False) -> Path:
        """Fits the deck, and files each crop in its card's folder. Raises DatasetError if the labels will not do."""
        labelling, path, medium = self.labelling, taught_model_path(self.name), self.medium or PHOTOS
        disputed, named = labelling.disputed, [p for p in labelling.proposals if p.named and p.card]
        if not (force or are_few(len(disputed), len(named))):
            advice = "cards count from left to right, then down. Mend the labels, or --force"
            trouble = f"{len(disputed)} of {len(named)} labels do not fit their cards"
            raise DatasetError(f"{trouble}: {advice if self._places else 'mend them'}")
        cards = labelling.trusted
        if (reason := lacking(labelling)) and not (force and cards):
            raise DatasetError(reason)
        # A label file is all that there will be. On the page, the next question names the value.
        if any(labelling.unnamed.values()) and not (self._places or force):
            raise DatasetError(str(still_to_do(labelling)))
        labelling.file()
        crops = [LabelledCrop(self.store.paths[name], card) for name, card in cards.items()]
        # The displays draw the standard deck more clearly than a photo shows it.
        symbols = () if labelling.words == STANDARD_WORDS else portray_symbols(crops, labelling.words, medium)
        taught = {"embedder": SHIPPED_EMBEDDER.name, "crops": len(crops), "labels": len(named)}
        info = ModelInfo(taught, {}, medium.exact, labelling.words, not medium.exact, symbols)
        content = model_file(labelling.fit(), info)
        if not self._written and path.is_file() and path.read_bytes() != content:
            self.backup = back_up(self.name, is_in_use)
        self._written = self._written or not path.is_file() or self.backup is not None
        write_atomically(path, content)
        return path

    def apply_labels(self, entries: list[Entry], file: Path) -> None:
        collector, labels, pictures = self.intake.collector, {}, {}
        numbered = cache(
            lambda picture: f"Its cards are numbered in {collector.save_numbered(collector.given(picture))}"
        )

        def crop_of(entry: Entry) -> str:
            if collector.given(entry.picture).dropped:
                raise NoCardThereError(f"{entry.picture} was dropped on the page")
            try:
                return collector.crop_at(entry.picture, entry.spot)
            except DatasetError as error:
                raise type(error)(f"{error}. {numbered(entry.picture)}") from error

        for entry in entries:
            try:
                crop = crop_of(entry)
                labels[crop], self._places[crop] = self.labelling.parse(entry.label), f"{file}: {entry.where}"
                pictures[crop] = entry.picture
            except NoCardThereError as error:
                log.warning(f"{file}: warning: {entry.where} is passed over: {error}")
            except DatasetError as error:
                raise DatasetError(f"{entry.where}: {error}", file) from error
        try:
            self.labelling.name(labels)
        except DatasetError as error:
            raise DatasetError(error.cause, file) from error
        # A card that was missed moves each later one up a place, and their labels then fit badly.
        disputed = (crop for proposal in self.labelling.disputed for crop in proposal.crops if crop in pictures)
        for picture in dict.fromkeys(map(pictures.get, disputed)):
            log.warning(f"note: a label of {picture} does not fit. {numbered(picture)}")
        _warn_of_labels(self.labelling, self._places)


def _warn_of_labels(labelling: Labelling, places: dict[str, str]) -> None:
    named = [proposal for proposal in labelling.proposals if proposal.named and proposal.card]
    for proposal in labelling.disputed:
        where = next((places[crop] for crop in proposal.crops if crop in places), proposal.crops[0])
        assert proposal.card is not None
        log.warning(f"warning: {where}: this card does not look like {labelling.words.label(proposal.card)}")
    if earlier := sum(not any(crop in places for crop in proposal.crops) for proposal in named):
        log.warning(
            f"note: {counted(earlier, 'earlier label')} not in the file still count: the teaching page can change them"
        )
    used = named_words(labelling)
    if labelling.words != STANDARD_WORDS:
        for attribute in NAMED:
            in_deck = {getattr(labelling.words.label(card), attribute) for card in labelling.deck}
            for word in sorted(in_deck - set(used[attribute])):
                log.warning(f"warning: no label names the {attribute} that is now called {word}")
