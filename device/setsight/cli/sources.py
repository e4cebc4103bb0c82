"""Turns `--source` into a source of frames. Import this inside a command: it loads OpenCV."""

import math
import re
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Protocol

from setsight.arrays import Corners
from setsight.clock import Clock
from setsight.config.settings import CameraSettings
from setsight.errors import SourceError, os_cause
from setsight.sim.game import FPS, SIZE, SimulatedGame
from setsight.sources.feed import Feed
from setsight.sources.folder import FolderSource
from setsight.sources.frame import Frame, FrameLimiter, Source
from setsight.sources.pi_setup import NoPiCameraError
from setsight.sources.picamera import PiCamera
from setsight.sources.stream import NetworkCamera
from setsight.sources.video import VideoSource
from setsight.sources.webcam import Webcam

_KINDS = "a source is auto, picamera, sim, a webcam number, a stream URL such as rtsp://..., a video or a folder"


class OpenSource(Source, Protocol):
    live: bool
    """Whether it runs in real time and never ends, as opposed to a replay."""
    description: str
    """One line, with no password in it."""


def open_source(settings: CameraSettings, replay_fps: float | None = None) -> OpenSource:
    """`settings.fps` limits a live source. `replay_fps` replaces the clock of a folder or a video."""
    opener = _live_opener(settings)
    return opener() if opener else _replay(settings.source, replay_fps)


def is_live(settings: CameraSettings) -> bool:
    """Whether a source that cannot be opened now may be there later."""
    return _live_opener(settings) is not None


def _live_opener(settings: CameraSettings) -> Callable[[], OpenSource] | None:
    name = settings.source
    if name.lower() == "auto":
        return lambda: _any_camera(settings)
    if name.lower() == "picamera":
        return lambda: PiCamera(settings)
    if name.lower() == "sim":
        return lambda: SimulatedSource(settings.fps)
    if re.fullmatch("[0-9]{1,3}", name):
        return lambda: _webcam(int(name), settings)
    if name.startswith(("/dev/video", "/dev/v4l/")) and name.isprintable():
        return lambda: _webcam(Path(name), settings)
    if "://" in name:
        stream = NetworkCamera(name)
        return lambda: Feed(stream, settings.fps)
    return None


class SimulatedSource:
    """Game after game, in real time. On a machine too slow for that, the players slow down."""

    live = True

    def __init__(self, fps: float, clock: Clock = time, game: Callable[[int], SimulatedGame] | None = None) -> None:
        """`game` makes the first game from 0, the second from 1, and so on."""
        self._stride, self._clock, self._game = math.ceil(FPS / fps), clock, game or SimulatedGame
        self.description = "simulated table, {}x{}".format(*SIZE)

    def frames(self) -> Iterator[Frame]:
        pace = FrameLimiter(FPS, self._clock)
        shots = (shot for number in count() for shot in self._game(number).shots())
        for index, shot in enumerate(shots):
            pace.wait()
            if index % self._stride == 0:
                yield Frame(shot.picture, index // self._stride, index / FPS)

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        """The simulated camera has no controls."""

    def close(self) -> None:
        """Nothing is held open."""


def _any_camera(settings: CameraSettings) -> OpenSource:
    try:
        return PiCamera(settings)
    except NoPiCameraError as no_pi_camera:
        try:
            return _webcam(0, settings)
        except SourceError as no_webcam:
            raise SourceError(f"no camera. Tried {no_webcam}. Tried the Pi camera: {no_pi_camera}") from no_webcam


def _webcam(which: int | Path, settings: CameraSettings) -> OpenSource:
    return Feed(Webcam(which, (settings.webcam_width, settings.webcam_height)), settings.fps)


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
