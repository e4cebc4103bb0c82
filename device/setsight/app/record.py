"""Saves a source's frames as a recording."""

import logging
from contextlib import closing
from pathlib import Path

from setsight.app.signals import stop_on_signals
from setsight.config.settings import Settings
from setsight.errors import SetsightError
from setsight.files import PRIVATE
from setsight.phone.source import Screenshots
from setsight.sources import is_phone
from setsight.sources.by_name import open_source
from setsight.sources.filters import good_frames, without_repeats
from setsight.sources.recording import Recorder
from setsight.table.stills import tuned
from setsight.vision.wording import counted

log = logging.getLogger("setsight.progress")


def record_into(
    folder: Path, settings: Settings, serial: str | None, replay_fps: float | None, seconds: float, frames: int | None
) -> str:
    """Goes on until a limit or a signal, and says what was saved."""
    camera = settings.camera
    phone = is_phone(camera.source)
    recorder = Recorder(folder, lossless=True, mode=PRIVATE) if phone else Recorder(folder)
    try:
        with (
            stop_on_signals(),
            closing(recorder),
            closing(Screenshots(serial, camera.fps) if phone else open_source(camera, replay_fps)) as source,
        ):
            log.info("Recording from %s. Ctrl-C stops.", source.description)
            every_frame = tuned(good_frames(source, seconds), source, settings)
            for frame in without_repeats(every_frame) if phone else every_frame:
                recorder.add(frame, source.description)
                if recorder.count == frames:
                    break
    except SetsightError as error:
        if not recorder.count:
            raise
        raise SetsightError(f"{error}. {_saved(recorder)}") from error
    if not recorder.count:
        raise SetsightError("stopped before the first frame: nothing was saved")
    return _saved(recorder)


def _saved(recorder: Recorder) -> str:
    return f"Saved {counted(recorder.count, 'frame')} ({recorder.seconds:.1f} s) in {recorder.folder}"
