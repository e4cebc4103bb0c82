"""The pictures that `teach` is shown: files, or frames from a source."""

import logging
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from setsight.config.load import settings_for
from setsight.errors import PictureError
from setsight.sources import is_phone
from setsight.sources.by_name import open_source_or_phone
from setsight.sources.filters import good_frames
from setsight.sources.folder import FolderSource
from setsight.table.stills import still_frames
from setsight.teach.intake import Shown
from setsight.vision.load import load_picture
from setsight.vision.saving import photos_at

log = logging.getLogger(__name__)


def files(names: list[str]) -> Generator[Shown, None, None]:
    """One that cannot be read is named, and passed over."""
    for name in names:
        try:
            found = photos_at(name)
        except PictureError as error:
            log.warning(f"{name}: {error.cause}")
            continue
        for file in found:
            try:
                yield Shown(file, load_picture(file))
            except PictureError as error:
                log.warning(str(error))


def frames(source: str, serial: str | None, config: Path | None) -> Generator[Shown, None, None]:
    """Every frame of a folder; of anything else, those in which nothing moves."""
    settings = settings_for(config, source)
    with closing(open_source_or_phone(settings.camera, serial)) as opened:
        if opened.live:
            how = "Play a game by hand" if is_phone(source) else "Lay out the deck, a dozen cards at a time"
            logging.getLogger("setsight.progress").info("Watching %s. %s, then press Ctrl-C.", opened.description, how)
        if isinstance(opened, FolderSource):
            for frame in good_frames(opened):
                yield Shown(str(opened.files[frame.number]), frame.picture, filmed=True)
        else:
            for frame in still_frames(opened, settings.table):
                yield Shown(f"frame-{frame.number}.png", frame.picture, filmed=True, live=opened.live)
