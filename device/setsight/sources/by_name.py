"""Opens the source that `--source` names."""

import re
import stat
from collections.abc import Callable
from pathlib import Path

from setsight.config.settings import CameraSettings
from setsight.errors import SourceError, os_cause
from setsight.sources import is_browser
from setsight.sources.feed import Feed
from setsight.sources.folder import FolderSource
from setsight.sources.frame import OpenSource
from setsight.sources.pi_setup import NoPiCameraError
from setsight.sources.picamera import PiCamera
from setsight.sources.simulated import SimulatedSource
from setsight.sources.stream import NetworkCamera
from setsight.sources.video import VideoSource
from setsight.sources.webcam import Webcam

_KINDS = (
    "a source is auto, picamera, browser, sim, a webcam number, a stream URL such as rtsp://..., a video or a folder"
)

_OR_A_PHONE = "To film with a phone instead, add `--source browser` to your `setsight watch` command"


def open_source(settings: CameraSettings, replay_fps: float | None = None) -> OpenSource:
    """`settings.fps` limits a live source. `replay_fps` replaces the clock of a folder or a video.

    Call it on the main thread, which a Mac's webcam needs.
    """
    opener = _live_opener(settings)
    return opener() if opener else _replay(settings.source, replay_fps)


def is_live(settings: CameraSettings) -> bool:
    """Whether a source that cannot be opened now may be there later."""
    return is_browser(settings.source) or _live_opener(settings) is not None


def _live_opener(settings: CameraSettings) -> Callable[[], OpenSource] | None:
    name = settings.source
    if name.lower() == "auto":
        return lambda: _any_camera(settings)
    if name.lower() == "picamera":
        return lambda: PiCamera(settings)
    if name.lower() == "sim":
        return lambda: SimulatedSource(settings.fps)
    if is_browser(name):
        raise SourceError("only `setsight watch` can take its pictures from a browser")
    if re.fullmatch("[0-9]{1,3}", name):
        return lambda: _webcam(int(name), settings)
    if name.startswith(("/dev/video", "/dev/v4l/")) and name.isprintable():
        return lambda: _webcam(Path(name), settings)
    if "://" in name:
        stream = NetworkCamera(name)
        return lambda: Feed(stream, settings.fps)
    return None


def _any_camera(settings: CameraSettings) -> OpenSource:
    try:
        return PiCamera(settings)
    except NoPiCameraError as no_pi_camera:
        try:
            return _webcam(0, settings)
        except SourceError as no_webcam:
            tried = f"Tried {no_webcam}. Tried the Pi camera: {no_pi_camera}"
            raise SourceError(f"no camera. {tried}. {_OR_A_PHONE}") from no_webcam


def _webcam(which: int | Path, settings: CameraSettings) -> OpenSource:
    webcam = Webcam(which, (settings.webcam_width, settings.webcam_height))
    webcam.ask_permission()
    return Feed(webcam, settings.fps)


def _replay(name: str, fps: float | None) -> OpenSource:
    # It may be a URL that lacks its scheme, password and all.
    shown = "the source" if re.search(":.*@|(pass|pwd|token)[a-z]*=", name, re.IGNORECASE) else name
    try:
        mode = Path(name).stat().st_mode
    except OSError as error:
        raise SourceError(f"{os_cause(error)} ({_KINDS})", shown) from error
    except ValueError as error:
        raise SourceError(f"not a file's name ({_KINDS})", shown) from error
    if stat.S_ISDIR(mode):
        return FolderSource(Path(name), fps)
    if stat.S_ISREG(mode):
        return VideoSource(Path(name), fps)
    raise SourceError(f"neither a file nor a folder ({_KINDS})", shown)
