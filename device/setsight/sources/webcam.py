"""A USB or built-in webcam."""

import logging
import os
import sys
import time
from functools import cache
from pathlib import Path

import cv2

from setsight.errors import SourceError
from setsight.sources.opencv import has_codec, silence_logs

DEVICES = Path("/dev")
ANSWER_SECONDS = 20
"""How long a Mac's owner is given to allow the camera."""
_ASK_AGAIN_AFTER = 2
log = logging.getLogger("setsight.progress")


@cache
def answer_deadline() -> float:
    """macOS asks its question once, so only the first request waits for the answer."""
    log.info("Waiting for the camera. If macOS asks whether the terminal may use it, allow that.")
    return time.monotonic() + ANSWER_SECONDS


class Webcam:
    def __init__(self, which: int | Path, size: tuple[int, int]) -> None:
        self.name = f"webcam {which}"
        self._which = DEVICES / f"video{which}" if sys.platform == "linux" and isinstance(which, int) else which
        self._size = size

    def ask_permission(self) -> None:
        """Call on the main thread, since from any other OpenCV cannot show a Mac's question."""
        if sys.platform != "darwin":
            return
        silence_logs()
        # Each request fails at once until the owner has answered.
        while not (capture := self.connect()).isOpened():
            if answer_deadline() <= time.monotonic():
                raise SourceError(f"{self.name}: {self.diagnose()}")
            time.sleep(_ASK_AGAIN_AFTER)
        capture.release()

    def connect(self) -> cv2.VideoCapture:
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "4")  # Seconds until a stalled read fails.
        if isinstance(self._which, Path):
            capture = cv2.VideoCapture(str(self._which), cv2.CAP_V4L2)
        else:
            capture = cv2.VideoCapture(self._which, cv2.CAP_ANY)
        # The format comes first, since it decides which sizes are on offer. Uncompressed, USB 2 carries few frames.
        capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        if isinstance(self._which, Path) and has_codec(capture, "MJPG"):
            # OpenCV's own decoder prints a warning for every frame of many webcams.
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        return capture

    def diagnose(self) -> str:
        if isinstance(self._which, int):
            where = " in System Settings, under Privacy & Security" * (sys.platform == "darwin")
            return f"no picture: plug it in, close other programs that use it, and let the terminal use it{where}"
        if not os.access(self._which, os.F_OK):
            return "not found: plug it in, or name another with --source (`v4l2-ctl --list-devices` lists them)"
        if not os.access(self._which, os.R_OK | os.W_OK):
            return "permission denied: run `sudo usermod -aG video $USER`, and log in again"
        return (
            "busy, or not a camera: close other programs that use it (`sudo systemctl stop setsight` stops the "
            "service), or name another with --source"
        )
