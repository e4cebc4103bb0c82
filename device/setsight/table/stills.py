"""Picks out frames in which nothing moves, for `record` and `teach`, which follow no game."""

import math
from collections.abc import Iterator

from setsight.config.settings import Settings, TableSettings
from setsight.errors import PictureError
from setsight.sources.filters import good_frames
from setsight.sources.frame import Frame, OpenSource
from setsight.sources.picamera import PiCamera
from setsight.table.layout.in_play import lay_out
from setsight.table.motion.thumbnail import Thumbnail
from setsight.vision.reader import Reader

_MOVING_SHARE = 0.005
_SECONDS_BETWEEN_TUNINGS, _SECONDS_BETWEEN_STILLS = 3, 1


class Stills:
    def __init__(self, seconds_apart: float) -> None:
        self._seconds_apart = seconds_apart
        self._previous: Thumbnail | None = None
        self._due = -math.inf

    def picks(self, frame: Frame) -> bool:
        """Ask of every frame, in order."""
        thumbnail = Thumbnail.of(frame)
        previous, self._previous = self._previous, thumbnail
        if previous is None or frame.time < self._due:
            return False
        if thumbnail.changed_since(previous, thumbnail.gains_since(previous)).mean() >= _MOVING_SHARE:
            return False
        self._due = frame.time + self._seconds_apart
        return True


def tuned(frames: Iterator[Frame], source: OpenSource, settings: Settings) -> Iterator[Frame]:
    """The same frames. Now and then, the Pi's camera is tuned on a still one."""
    if not isinstance(source, PiCamera):
        yield from frames
        return
    reader, stills = Reader(settings.model), Stills(_SECONDS_BETWEEN_TUNINGS)
    for frame in frames:
        yield frame
        if stills.picks(frame):
            _tune(source, frame, reader, settings.table)


def still_frames(source: OpenSource, table: TableSettings) -> Iterator[Frame]:
    """Now and then a frame in which nothing moves; from the Pi's camera, only once it is tuned to the cards."""
    frames = filter(Stills(_SECONDS_BETWEEN_STILLS).picks, good_frames(source))
    if not isinstance(source, PiCamera):
        yield from frames
        return
    reader = Reader()
    for frame in frames:
        _tune(source, frame, reader, table)
        if not source.adjusting:
            yield frame


def _tune(camera: PiCamera, frame: Frame, reader: Reader, table: TableSettings) -> None:
    """Has the camera meter and focus on what is in play. What is unread counts: the deck may not be taught yet."""
    try:
        in_play = lay_out(reader.read(frame.picture), table).quads
    except PictureError:  # A bare grey table has no colour to read.
        in_play = ()
    camera.tune(frame, in_play)
