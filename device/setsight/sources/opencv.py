"""What the sources that use cv2.VideoCapture share."""

import os
from collections.abc import Sequence
from pathlib import Path

import cv2

from setsight.errors import SourceError

_FFMPEG_QUIET, _OPENCV_SILENT = "-8", 0
# OpenCV reads this once, when anything first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)


def silence_logs() -> None:
    """Call before opening anything. The logs repeat what we report in plain words, and may quote a password."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(_OPENCV_SILENT)  # It moved after OpenCV 4.11.


def require_ffmpeg(source: Path | str) -> None:
    """Some of OpenCV's wheels lack it, such as 5.0 for Intel Macs, and then every video looks damaged."""
    if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        raise SourceError(
            f"this OpenCV ({cv2.__version__}) was built without FFmpeg, so it reads no video or stream: "
            "install setsight again as docs/guide/install.md says, which brings one that has it",
            source,
        )


def open_with_ffmpeg(name: str, parameters: Sequence[int] = ()) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG, parameters)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 would leave a portrait video on its side.
    return capture


def has_codec(capture: cv2.VideoCapture, fourcc: str) -> bool:
    return capture.get(cv2.CAP_PROP_FOURCC) == int.from_bytes(fourcc.encode(), "little")
