"""Replays a video file."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import cv2

from setsight.errors import SourceError, failing_as
from setsight.sources.folder import DEFAULT_FPS
from setsight.sources.frame import Frame, OpenSource, Skipped
from setsight.sources.opencv import has_codec, open_with_ffmpeg, require_ffmpeg, silence_logs
from setsight.vision.formats import SUFFIXES

_STILL = "this is a single picture: read it with `setsight solve`, or give a folder of frames"
# OpenCV reports a damaged frame and the end of the file alike.
_FAILURES_AT_THE_END = 300
# Some containers only estimate their number of frames.
_COMPLETE = 0.9


class VideoSource(OpenSource):
    live = False

    def __init__(self, path: Path, fps: float | None = None) -> None:
        if path.suffix.lower() in SUFFIXES - {".gif"}:
            raise SourceError(_STILL, path)
        self._path, self._fps = path, fps
        self._capture = _open(path)
        self._items = self._decode()
        self._opening = list(islice(self._items, 2))
        frames = [item for item in self._opening if isinstance(item, Frame)]
        # FFmpeg would play a text file, as a terminal shows it.
        if not self._opening or has_codec(self._capture, "ansi"):
            self.close()
            raise SourceError("not a video, or one that is damaged or cut short", path)
        if len(self._opening) == len(frames) == 1:
            self.close()
            raise SourceError(_STILL, path)
        width, height = (self._capture.get(side) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        self.description = f"video, {width:.0f}x{height:.0f}"

    def frames(self) -> Iterator[Frame | Skipped]:
        opening, self._opening = self._opening, []
        return chain(opening, self._items)

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Iterator[Frame | Skipped]:
        rate, expected = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        interval = 1 / (self._fps or (rate if 0 < rate <= 1000 else DEFAULT_FPS))
        number, failures, time = 0, 0, -interval
        while failures < _FAILURES_AT_THE_END:
            decoded, pixels = self._capture.read()
            if not decoded:
                failures += 1
                continue
            yield from (Skipped(f"{self._path}: frame {number + lost} is damaged") for lost in range(failures))
            number, failures = number + failures, 0
            if self._fps:
                time = number / self._fps
            else:
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                time = stamp if stamp > time else time + interval
            yield Frame(pixels, number, time)
            number += 1
        if 0 < number < _COMPLETE * expected and time + interval < _COMPLETE * expected / max(rate, 1):
            yield Skipped(f"{self._path}: the video is cut short, after {number} of about {expected:.0f} frames")


def _open(path: Path) -> cv2.VideoCapture:
    silence_logs()
    require_ffmpeg(path)
    with failing_as(SourceError, path=path), path.open("rb") as file:
        # FFmpeg takes a relative name with a colon for a URL. A name that is not UTF-8 crashes OpenCV.
        name = str(path.absolute())
        undecodable = any("\ud800" <= char <= "\udfff" for char in name)
        return open_with_ffmpeg(f"/dev/fd/{file.fileno()}" if undecodable else name)
