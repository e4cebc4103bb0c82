"""scrcpy's control socket."""

import math
import struct
from collections.abc import Callable

from tests.fakes.android.handset import INJECTION_REFUSED, Handset
from tests.fakes.android.stream import AdbdStream
from tests.fakes.android.video import Video

KEY, TOUCH, RESTART_VIDEO = 0, 2, 17
KEY_BODY_SIZE = 13
TOUCH_BODY = struct.Struct(">BqiiHHHII")
DOWN, UP = 0, 1
TOUCH_SLOP = 0.01
"""A finger that travels further than this share of the screen makes a swipe."""


class Control:
    def __init__(self, handset: Handset, major: int, video: Video | None, log: Callable[[str, str], None]) -> None:
        self._handset = handset
        self._major = major
        self._video = video
        self._log = log
        self._fingers: set[int] = set()
        self._press: tuple[float, float, float] | None = None
        self._swiping = False

    def serve(self, stream: AdbdStream) -> None:
        while True:
            (kind,) = stream.read(1)
            if kind == TOUCH and not self._handset.scrcpy_broken:
                self._touch(stream.read(TOUCH_BODY.size), stream.arrived_at)
            elif kind == KEY:
                stream.read(KEY_BODY_SIZE)
            elif kind == RESTART_VIDEO and self._major >= 3:
                if self._video:
                    self._video.restart()
            else:
                self._log("ERROR", f"Controller error\nControlProtocolException: Unknown event type: {kind}")
                return

    def _touch(self, body: bytes, arrived_at: float) -> None:
        action, finger, x, y, width, height, *_ = TOUCH_BODY.unpack(body)
        size = self._video.size if self._video else self._handset.size
        if (width, height) != size and (self._video or self._major < 3):
            if self._major < 3:
                self._log("WARN", "Ignore touch event, it was generated for a different device size")
        elif self._handset.taps_blocked:
            self._log("ERROR", f"Could not invoke method\nCaused by: {INJECTION_REFUSED}")
        else:
            self._move_finger(action, finger, x / size[0], y / size[1], arrived_at)

    def _move_finger(self, action: int, finger: int, x: float, y: float, now: float) -> None:
        if action == DOWN:
            self._fingers.add(finger)
            self._press, self._swiping = (x, y, now) if len(self._fingers) == 1 else None, False
        elif finger in self._fingers:
            if self._press and math.dist(self._press[:2], (x, y)) > TOUCH_SLOP:
                self._swiping = True
            if action == UP:
                self._fingers.remove(finger)
                if self._press and self._swiping:
                    self._handset.swipe(self._press[:2], (x, y), now)
                elif self._press:
                    self._handset.tap(*self._press)
