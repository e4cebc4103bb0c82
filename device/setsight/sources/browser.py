"""A browser as the camera. The web server leaves each picture here, and the loop takes the newest."""

import io
import math
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count

import cv2
import numpy as np
from PIL import Image

from setsight.errors import PictureError, SourceError
from setsight.sources.frame import Frame, OpenSource, Outage

LARGEST_FRAME, LONGEST_SIDE, SHORTEST_SIDE = 3_000_000, 2560, 120
"""In bytes, and in pixels."""
NOBODY = "No device is filming yet."
STOPPED = "The device that was filming has stopped."
ASLEEP = "The phone that films is locked, or its page is out of view. Bring the page back, or start filming again."
FROZEN = "The camera of the device that films has frozen. Is a call or another app using it?"
SILENT = "No pictures are coming from the device that films. Is it still on the Wi-Fi?"
_SILENT_SECONDS, _WAIT_SECONDS = 3, 0.5
# Pictures bunch up on Wi-Fi, so two may come closer together than they were taken.
_BUNCHING = 0.5
_AS_STORED = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION


class TooSoonError(SourceError):
    pass


class BrowserCamera(OpenSource):
    """One browser films at a time. Any thread may call it."""

    live, description = True, "a browser's camera"

    def __init__(self, fps: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.fps, self._clock = fps, clock
        self.wanted = False
        """Whether the loop has no other camera."""
        self._changed = threading.Condition()
        self._filmer: str | None = None
        self._newest: tuple[bytes, float] | None = None
        self._heard_at, self._why_none = -math.inf, NOBODY

    @property
    def filming(self) -> bool:
        return self._clock() - self._heard_at < max(_SILENT_SECONDS, 2 / self.fps)

    def offer(self, viewer: str, jpeg: bytes) -> None:
        """Raises PictureError for a bad picture, and SourceError if this browser may not film now."""
        _check(jpeg)
        with self._changed:
            if not self.wanted:
                raise SourceError("setsight has a camera of its own.")
            if self.filming and viewer != self._filmer:
                raise SourceError("Another device is filming. Stop it first.")
            if (now := self._clock()) - self._heard_at < _BUNCHING / self.fps:
                raise TooSoonError(f"Too many pictures: the limit is {self.fps:g} a second.")
            self._filmer, self._newest, self._heard_at, self._why_none = viewer, (jpeg, now), now, SILENT
            self._changed.notify()

    def leave(self, viewer: str, why: str = STOPPED) -> None:
        with self._changed:
            # A page that closes says both that it has stopped and that it is out of view, in either order.
            if viewer == self._filmer and self._why_none != STOPPED:
                self._newest, self._heard_at, self._why_none = None, -math.inf, why
                self._changed.notify()

    def frames(self) -> Iterator[Frame | Outage]:
        yield from self.standing_in(NOBODY, math.inf)

    def standing_in(self, why: str, seconds: float) -> Iterator[Frame | Outage]:
        """In place of a camera that is missing for this reason. It ends after so long with nobody filming."""
        self.wanted, numbers, since = True, count(), self._clock()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest, min(seconds, _WAIT_SECONDS))
                newest, self._newest = self._newest, None
            if newest and (pixels := cv2.imdecode(np.frombuffer(newest[0], np.uint8), _AS_STORED)) is not None:
                since = newest[1]
                yield Frame(pixels, next(numbers), since)
            elif newest:
                yield Outage("The device that films has sent a damaged picture.")
            elif not self.filming:
                yield Outage(why if self._why_none == NOBODY else self._why_none)
                if self._clock() - since >= seconds:
                    return


def _check(jpeg: bytes) -> None:
    """By its header alone, since most pictures may never be decoded."""
    try:
        size = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, Image.DecompressionBombError) as error:
        raise PictureError("A frame must be a JPEG.") from error
    if min(size) < SHORTEST_SIDE or max(size) > LONGEST_SIDE:
        raise PictureError(f"A frame's sides must be from {SHORTEST_SIDE} to {LONGEST_SIDE} pixels.")
