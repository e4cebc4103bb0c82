"""Frames for `record` and `teach`, which run no loop. Import this inside a command: it loads OpenCV."""

import math
import time
from collections.abc import Iterator

import numpy as np

from setsight.cli.options import is_phone
from setsight.cli.screenshots import Screenshots
from setsight.cli.sources import OpenSource, open_source
from setsight.cli.terminal import complain
from setsight.config.settings import CameraSettings, Settings, TableSettings
from setsight.errors import PictureError
from setsight.sources.frame import Frame
from setsight.sources.picamera import PiCamera
from setsight.table.layout.in_play import lay_out
from setsight.table.stills import Stills
from setsight.vision.reader import Reader

_SECONDS_BETWEEN_TUNINGS, _SECONDS_BETWEEN_STILLS = 3, 1


def open_source_or_phone(settings: CameraSettings, serial: str | None, replay_fps: float | None = None) -> OpenSource:
    return Screenshots(serial, settings.fps) if is_phone(settings.source) else open_source(settings, replay_fps)


def good_frames(source: OpenSource, seconds: float = math.inf) -> Iterator[Frame]:
    """Frames for so long on the source's clock. Each trouble is reported once."""
    start, deadline, last_trouble = None, time.monotonic() + seconds, None
    for item in source.frames():
        if isinstance(item, Frame):
            start = item.time if start is None else start
            if round(item.time - start, 6) >= seconds:
                return
            last_trouble = None
            yield item
            continue
        if item.cause != last_trouble:
            complain(f"warning: {item.cause}")
            last_trouble = item.cause
        if source.live and time.monotonic() >= deadline:
            return


def without_repeats(frames: Iterator[Frame]) -> Iterator[Frame]:
    previous = None
    for frame in frames:
        if previous is None or not np.array_equal(frame.pixels, previous.pixels):
            yield frame
        previous = frame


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
