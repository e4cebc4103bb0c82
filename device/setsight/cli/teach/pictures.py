"""The pictures that `teach` is shown: files, or frames from a source."""

import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from setsight.cli.options import settings_for
from setsight.cli.screenshots import Screenshots, is_phone
from setsight.cli.solve import expand
from setsight.cli.sources import open_source
from setsight.cli.terminal import complain, printable
from setsight.errors import PictureError
from setsight.table.glance import Glance
from setsight.table.sources.folder import FolderSource
from setsight.table.sources.frame import Frame
from setsight.vision.load import Picture, load_picture

_MOVING_SHARE = 0.005
_SECONDS_BETWEEN_FRAMES = 1.0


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
    camera = settings_for(config, source).camera
    with closing(Screenshots(serial, camera.fps) if is_phone(source) else open_source(camera)) as opened:
        if opened.live:
            how = "Play a game by hand" if is_phone(source) else "Lay out the deck, a dozen cards at a time"
            print(f"Watching {printable(opened.description)}. {how}, then press Ctrl-C.", file=sys.stderr)
        previous: Glance | None = None
        due, trouble = 0.0, None
        for item in opened.frames():
            if not isinstance(item, Frame):
                if item.cause != trouble:
                    complain(f"warning: {(trouble := item.cause)}")
            elif isinstance(opened, FolderSource):
                yield Shown(str(opened.files[item.number]), item.picture, filmed=True)
            else:
                glance, last = Glance(item.pixels, item.size), previous
                previous = glance
                if last is not None and item.time >= due and glance.since(last).mask.mean() < _MOVING_SHARE:
                    due = item.time + _SECONDS_BETWEEN_FRAMES
                    yield Shown(f"frame-{item.number}.png", item.picture, filmed=True, live=opened.live)
