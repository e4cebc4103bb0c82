"""`setsight record`."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.cli.options import FpsOption, above_zero, settings_for
from setsight.cli.screenshots import Screenshots, SerialOption, SourceOrPhoneOption, is_phone, source_with
from setsight.cli.signals import stop_on_signals
from setsight.cli.terminal import ConfigOption, complain, printable
from setsight.errors import PictureError, SetsightError

if TYPE_CHECKING:
    from setsight.cli.sources import OpenSource
    from setsight.config.settings import Settings
    from setsight.table.recording import Recorder
    from setsight.table.sources.frame import Frame

_SECONDS_BETWEEN_READS = 3
_MOVING_SHARE = 0.005


def record(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    source: SourceOrPhoneOption = None,
    fps: FpsOption = None,
    seconds: Annotated[float | None, typer.Option(metavar="N", callback=above_zero, help="Stop after so long.")] = None,
    frames: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after so many frames.")] = None,
    config: ConfigOption = None,
    serial: SerialOption = None,
) -> None:
    """Save a camera's frames for `watch` to replay, or each new screen of a phone. Ctrl-C ends the recording."""
    from setsight.cli.sources import open_source
    from setsight.table.recording import Recorder

    settings = settings_for(config, source_with(serial, source), fps)
    phone = is_phone(settings.camera.source)
    recorder = Recorder(folder, lossless=phone)
    try:
        with (
            stop_on_signals(),
            closing(recorder),
            closing(Screenshots(serial, settings.camera.fps) if phone else open_source(settings.camera, fps)) as opened,
        ):
            tune = _tuning(opened, settings)
            print(f"Recording from {printable(opened.description)}. Ctrl-C stops.", file=sys.stderr)
            every_frame = _frames(opened, seconds or math.inf)
            for frame in _changes(every_frame) if phone else every_frame:
                recorder.add(frame, opened.description)
                if recorder.count == frames:
                    break
                tune(frame)
    except SetsightError as error:
        if not recorder.count:
            raise
        raise SetsightError(f"{error}. {_saved(recorder)}") from error
    if not recorder.count:
        raise SetsightError("stopped before the first frame: nothing was saved")
    print(printable(_saved(recorder)))


def _frames(source: "OpenSource", seconds: float) -> Iterator["Frame"]:
    """Frames for so long on the source's clock. Each trouble is reported once."""
    from setsight.table.sources.frame import Frame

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


def _changes(frames: Iterator["Frame"]) -> Iterator["Frame"]:
    import numpy as np

    previous = None
    for frame in frames:
        if previous is None or not np.array_equal(frame.pixels, previous.pixels):
            yield frame
        previous = frame


def _tuning(source: "OpenSource", settings: "Settings") -> Callable[["Frame"], None]:
    """The Pi's camera adjusts to the cards, as it does under `watch`. No other source needs the model."""
    from setsight.table.sources.picamera import PiCamera

    if not isinstance(source, PiCamera):
        return lambda frame: None
    from setsight.table.glance import Glance
    from setsight.vision.reader import Reader

    reader = Reader(settings.model)
    previous, due = None, -math.inf

    def tune(frame: "Frame") -> None:
        nonlocal previous, due
        glance = Glance(frame.pixels, frame.size)
        still = previous is not None and glance.since(previous).mask.mean() < _MOVING_SHARE
        previous = glance
        if still and frame.time >= due:
            due = frame.time + _SECONDS_BETWEEN_READS
            try:
                reading = reader.read(frame.pixels)
            except PictureError:  # A bare grey table has no colour to read.
                source.tune(frame, [])
            else:
                source.tune(frame, [*(seen.corners for seen in reading.cards), *reading.unread])

    return tune


def _saved(recorder: "Recorder") -> str:
    return f"Saved {recorder.count} frame{'s' * (recorder.count > 1)} ({recorder.seconds:.1f} s) in {recorder.folder}"
