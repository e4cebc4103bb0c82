"""The pictures that `teach` is shown: files, or frames from a source."""

import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from setsight.cli.filming import good_frames, open_source_or_phone, still_frames
from setsight.cli.options import is_phone, settings_for
from setsight.cli.solve import expand
from setsight.cli.terminal import complain, printable
from setsight.errors import PictureError
from setsight.sources.folder import FolderSource
from setsight.vision.load import Picture, load_picture


@dataclass(frozen=True)
class Shown:
    name: str
    picture: Picture
    filmed: bool = False
    """Whether it is one frame of many, most of which show nothing new."""
    live: bool = False


def files(names: list[str]) -> Generator[Shown, None, None]:
    """One that cannot be read is named, and passed over."""
    for name in names:
        try:
            found = expand(name)
        except PictureError as error:
            complain(f"{name}: {error.cause}")
            continue
        for file in found:
            try:
                yield Shown(file, load_picture(file))
            except PictureError as error:
                complain(str(error))


def frames(source: str, serial: str | None, config: Path | None) -> Generator[Shown, None, None]:
    """Every frame of a folder; of anything else, those in which nothing moves."""
    settings = settings_for(config, source)
    with closing(open_source_or_phone(settings.camera, serial)) as opened:
        if opened.live:
            how = "Play a game by hand" if is_phone(source) else "Lay out the deck, a dozen cards at a time"
            print(f"Watching {printable(opened.description)}. {how}, then press Ctrl-C.", file=sys.stderr)
        if isinstance(opened, FolderSource):
            for frame in good_frames(opened):
                yield Shown(str(opened.files[frame.number]), frame.picture, filmed=True)
        else:
            for frame in still_frames(opened, settings.table):
                yield Shown(f"frame-{frame.number}.png", frame.picture, filmed=True, live=opened.live)
