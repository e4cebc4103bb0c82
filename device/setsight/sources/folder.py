"""Replays a folder of pictures."""

import re
from collections.abc import Iterator
from pathlib import Path

from setsight.errors import PictureError, SourceError
from setsight.sources.frame import Frame, OpenSource, Skipped
from setsight.sources.recording import recorded_times
from setsight.vision.load import Picture, load_picture, pictures_in
from setsight.vision.wording import counted

DEFAULT_FPS = 10


class FolderSource(OpenSource):
    live = False

    def __init__(self, folder: Path, fps: float | None = None) -> None:
        try:
            self.files = sorted(pictures_in(folder), key=_natural_order)
        except PictureError as error:
            raise SourceError(error.cause, folder) from error
        recorded = recorded_times(folder)
        if not self.files:
            raise SourceError("no pictures in this folder", folder)
        self._times = _times(self.files, {} if fps else recorded, 1 / (fps or DEFAULT_FPS))

        for first in self.frames():
            if isinstance(first, Frame):
                break
        if isinstance(first, Skipped):
            raise SourceError(f"no frame in this folder can be read ({first.cause})", folder)
        width, height = first.size
        self.description = f"folder of {counted(len(self.files), 'frame')}, {width}x{height}"

    def frames(self) -> Iterator[Frame | Skipped]:
        for number, (file, time) in enumerate(zip(self.files, self._times, strict=True)):
            try:
                picture = load_picture(file)
            except PictureError as error:
                yield Skipped(str(error))
            else:
                yield frame_of(picture, number, time)


def frame_of(picture: Picture, number: int, time: float) -> Frame:
    reduced = picture.pixels.shape[:2] != (picture.height, picture.width)
    return Frame(picture.pixels, number, time, (picture.width, picture.height) if reduced else None, picture.few_colors)


def _natural_order(path: Path) -> list[str | int]:
    """frame2 comes before frame10."""
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _times(files: list[Path], recorded: dict[str, float], interval: float) -> list[float]:
    """A file whose time is unknown, or would turn the clock back, follows the one before it."""
    times: list[float] = []
    for file in files:
        time = recorded.get(file.name, -1)
        if not times:
            times.append(max(time, 0))
        else:
            times.append(time if time > times[-1] else round(times[-1] + interval, 9))
    return times
