"""What the sources that use cv2.VideoCapture share."""

import os

import cv2

_FFMPEG_QUIET, _OPENCV_SILENT = "-8", 0
# OpenCV reads this once, when anything first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)


def silence_logs() -> None:
    """Call before opening anything. The logs repeat what we report in plain words, and may quote a password."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(_OPENCV_SILENT)  # It moved after OpenCV 4.11.


def has_codec(capture: cv2.VideoCapture, fourcc: str) -> bool:
    return capture.get(cv2.CAP_PROP_FOURCC) == int.from_bytes(fourcc.encode(), "little")
