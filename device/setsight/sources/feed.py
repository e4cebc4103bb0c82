"""A webcam or a stream, drained by a thread of its own so that no backlog forms and no read can block the caller."""

import io
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Protocol

import cv2

from setsight.arrays import Array
from setsight.errors import PictureError, SourceError
from setsight.sources.folder import frame_of
from setsight.sources.frame import Frame, FrameLimiter, OpenSource, Outage
from setsight.sources.opencv import silence_logs
from setsight.vision.load import Picture, decode_picture

# A stream's first frames were queued while FFmpeg studied it, and a webcam's are badly exposed.
_WARM_UP_FRAMES = 3
_STALLED = "no picture is arriving"


class Capture(Protocol):
    """The part of cv2.VideoCapture that a feed uses."""

    def grab(self) -> bool: ...
    def retrieve(self) -> tuple[bool, Array]: ...
    def release(self) -> None: ...


class CaptureDevice(Protocol):
    name: str

    def connect(self) -> Capture:
        """It may give undecoded JPEGs, so that only the frames that are used get decoded."""

    def diagnose(self) -> str:
        """Why it gives no frames, and what to do."""


def _seconds_to_start() -> float:
    """On Windows, opening a webcam and each change of its format or size can take 4 seconds."""
    return 45 if sys.platform == "win32" else 15


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    start: float = field(default_factory=_seconds_to_start)
    stall: float = 1.5
    """No frame for so long is an outage."""
    retry: float = 1
    close: float = 7
    """Longer than the devices' own time-outs: a thread that is still inside OpenCV can abort Python's exit."""
    stale: float = 5
    """A frame that takes so long ends the connection. This is just short of a stream's own time-out."""


class Feed(OpenSource):
    live = True

    def __init__(self, device: CaptureDevice, fps: float, patience: Patience | None = None) -> None:
        silence_logs()
        self._device, self._fps, self._patience = device, fps, patience or Patience()
        self._closing = threading.Event()
        self._changed = threading.Condition()
        self._wanted = False
        self._delivery: tuple[Array, float] | None = None
        self._trouble: str | None = None
        self._last_grab = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="setsight-feed", daemon=True)
        self._thread.start()
        try:
            first = self._next(0, self._patience.start)
            if isinstance(first, Outage):
                raise SourceError(f"{device.name}: {device.diagnose()}")
        except BaseException:
            self.close()
            raise
        width, height = first.size
        self.description = f"{device.name}, {width}x{height}"

    def frames(self) -> Iterator[Frame | Outage]:
        limiter, number, out = FrameLimiter(self._fps, time), 0, False
        while not self._closing.is_set():
            # At a low rate, a stall must not wait for the next frame to be due.
            if limiter.wait():
                item = self._next(number, self._patience.stall, reported=out)
            elif time.monotonic() - self._last_grab >= self._patience.stall:
                item = self._outage()
            else:
                continue
            out = isinstance(item, Outage)
            number += not out
            yield item

    def close(self) -> None:
        self._closing.set()
        self._thread.join(self._patience.close)

    def _next(self, number: int, seconds: float, reported: bool = False) -> Frame | Outage:
        """The next frame to arrive. Unless an outage has been reported already, a new one ends the wait."""
        deadline = (time.monotonic() if reported else self._last_grab) + seconds
        cause = _STALLED
        while delivery := self._ask(deadline, reported):
            data, arrived = delivery
            try:
                return frame_of(_decode(data), number, arrived)
            except PictureError as error:
                cause = error.cause
        return self._outage(cause)

    def _outage(self, cause: str = _STALLED) -> Outage:
        return Outage(f"{self._device.name}: {self._trouble or cause}")

    def _ask(self, deadline: float, through_trouble: bool) -> tuple[Array, float] | None:
        if (seconds := deadline - time.monotonic()) <= 0:
            return None
        with self._changed:
            self._wanted = True
            self._changed.wait_for(lambda: self._delivery or (self._trouble and not through_trouble), seconds)
            delivery, self._delivery, self._wanted = self._delivery, None, False
            return delivery

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                capture = self._device.connect()
                try:
                    self._drain(capture)
                finally:
                    capture.release()
            except cv2.error:
                pass  # The same as any other loss of the picture.
            with self._changed:
                self._trouble = "the picture was lost; trying to connect again"
                self._changed.notify()
            self._closing.wait(self._patience.retry)

    def _drain(self, capture: Capture) -> None:
        for grabbed in count(1):
            asked = time.monotonic()
            if self._closing.is_set() or not capture.grab():
                return
            # When a read times out, FFmpeg hands over the frames that it still holds as if they were new.
            if grabbed > 1 and time.monotonic() - asked >= self._patience.stale:
                return
            if grabbed <= _WARM_UP_FRAMES:
                continue
            self._last_grab, self._trouble = time.monotonic(), None
            if self._wanted:
                retrieved, data = capture.retrieve()
                with self._changed:
                    if retrieved and self._wanted:
                        self._delivery, self._wanted = (data, self._last_grab), False
                        self._changed.notify()


def _decode(data: Array) -> Picture:
    if data.shape[2:] == (3,):
        return Picture(data, data.shape[1], data.shape[0])
    return decode_picture(io.BytesIO(data.tobytes()))
