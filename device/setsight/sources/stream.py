"""A camera on the network."""

import re
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import cv2

from setsight.errors import SourceError
from setsight.sources.feed import Capture
from setsight.sources.mjpeg import MjpegCapture
from setsight.sources.opencv import has_codec, open_with_ffmpeg, require_ffmpeg

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "tcp", "udp")
TIMEOUT = 6
"""Seconds. Long enough to wait for the next key frame of H.264."""
# Each further decoder thread holds one frame back, and the default is a thread for each core.
_ONE_THREAD = [cv2.CAP_PROP_N_THREADS, 1]
_UNDECODED = -1


class NetworkCamera:
    def __init__(self, url: str, read_timeout: float = TIMEOUT) -> None:
        scheme, _, rest = url.strip().partition("://")
        if scheme.lower() not in _SCHEMES or not rest or not rest.isprintable():
            raise SourceError(f"not a stream URL: expected SCHEME://HOST/..., with one of {', '.join(_SCHEMES)}")
        self._url, self._read_timeout = f"{scheme.lower()}://{rest}", read_timeout
        self.name = f"stream {scheme.lower()}://{_host(self._url)}"
        require_ffmpeg(self.name)

    def connect(self) -> Capture:
        to_open = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 1000 * TIMEOUT]
        to_read = [cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * self._read_timeout)]
        capture = open_with_ffmpeg(self._url, to_open + to_read + _ONE_THREAD)
        # FFmpeg goes first, since some servers take one connection only.
        if not capture.isOpened() and self._url.startswith("http"):
            return MjpegCapture(self._url, self._read_timeout)
        # A JPEG stands alone, so most need no decoding. Other codecs must decode every frame to have the next.
        if has_codec(capture, "MJPG"):
            capture.set(cv2.CAP_PROP_FORMAT, _UNDECODED)
        return capture

    def diagnose(self) -> str:
        # OpenCV cannot be asked for its protocols, and a system's own build may have this one. So it is tried first.
        if self._url.startswith("srt://") and sys.platform == "linux":
            return (
                "no video: the OpenCV that pip installs on Linux cannot read SRT, so have the camera send RTSP or "
                "MJPEG instead"
            )
        return (
            "no video: check that the camera is on and on this network, that the URL is that of the video and not of "
            "a page or a snapshot, and the user name and password"
        )


def _host(url: str) -> str:
    """Host and port alone, since cameras also take passwords in the path or the query. In doubt, nothing."""
    with suppress(ValueError):  # What follows a colon is no port, so it may be a password.
        parts = urlsplit(url)
        plain = re.fullmatch(r"[\w.:-]+", parts.hostname or "") and url.count("@") == parts.netloc.count("@")
        if plain and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    return "..."
