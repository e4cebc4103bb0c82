"""`setsight record`."""

import math
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.cli.options import (
    ConfigOption,
    FpsOption,
    SerialOption,
    SourceOrPhoneOption,
    above_zero,
    is_phone,
    settings_for,
    source_with,
)
from setsight.cli.signals import stop_on_signals
from setsight.cli.terminal import printable
from setsight.errors import SetsightError

if TYPE_CHECKING:
    from setsight.sources.recording import Recorder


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
    from setsight.cli.filming import good_frames, open_source_or_phone, tuned, without_repeats
    from setsight.sources.recording import Recorder

    settings = settings_for(config, source_with(serial, source), fps)
    phone = is_phone(settings.camera.source)
    recorder = Recorder(folder, lossless=phone)
    try:
        with (
            stop_on_signals(),
            closing(recorder),
            closing(open_source_or_phone(settings.camera, serial, fps)) as opened,
        ):
            print(f"Recording from {printable(opened.description)}. Ctrl-C stops.", file=sys.stderr)
            every_frame = tuned(good_frames(opened, seconds or math.inf), opened, settings)
            for frame in without_repeats(every_frame) if phone else every_frame:
                recorder.add(frame, opened.description)
                if recorder.count == frames:
                    break
    except SetsightError as error:
        if not recorder.count:
            raise
        raise SetsightError(f"{error}. {_saved(recorder)}") from error
    if not recorder.count:
        raise SetsightError("stopped before the first frame: nothing was saved")
    print(printable(_saved(recorder)))


def _saved(recorder: "Recorder") -> str:
    from setsight.vision.wording import counted

    return f"Saved {counted(recorder.count, 'frame')} ({recorder.seconds:.1f} s) in {recorder.folder}"
