"""Reads an MJPEG stream over HTTP that FFmpeg refuses, because no boundary comes before its first picture."""

from collections.abc import Generator
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from urllib import request
from urllib.parse import unquote, urlsplit

import numpy as np

from setsight.arrays import Array

_START_OF_JPEG = b"\xff\xd8"
_CHUNK, _LARGEST_PART = 1 << 16, 1 << 25


class MjpegCapture:
    """Stands in for a cv2.VideoCapture that gives undecoded JPEGs. Like that, it fails by giving no frame."""

    def __init__(self, url: str, timeout: float) -> None:
        self._pictures, self._jpeg = _pictures(url, timeout), b""

    def grab(self) -> bool:
        self._jpeg = next(self._pictures, b"")
        return bool(self._jpeg)

    def retrieve(self) -> tuple[bool, Array]:
        return True, np.frombuffer(self._jpeg, np.uint8)

    def release(self) -> None:
        self._pictures.close()


def _pictures(url: str, timeout: float) -> Generator[bytes, None, None]:
    with suppress(OSError, HTTPException, ValueError), _open(url, timeout) as response:
        # Some cameras state the boundary with its two dashes.
        if not (name := response.headers.get_boundary("").lstrip("-")):
            return
        boundary, unread = f"--{name}".encode(), bytearray()
        while len(unread) < _LARGEST_PART and (chunk := response.read1(_CHUNK)):
            searched = max(0, len(unread) - len(boundary))
            unread += chunk
            while (end := unread.find(boundary, searched)) >= 0:
                if (start := unread.find(_START_OF_JPEG, 0, end)) >= 0:
                    yield bytes(unread[start:end]).rstrip(b"\r\n-")
                del unread[: end + len(boundary)]
                searched = 0


def _open(url: str, timeout: float) -> HTTPResponse:
    parts, passwords = urlsplit(url), request.HTTPPasswordMgrWithDefaultRealm()
    host = parts.netloc.rpartition("@")[2]
    if parts.username:
        passwords.add_password(None, host, unquote(parts.username), unquote(parts.password or ""))
    # The camera is on this network, so the system's proxy is not asked.
    opener = request.build_opener(
        request.ProxyHandler({}), request.HTTPBasicAuthHandler(passwords), request.HTTPDigestAuthHandler(passwords)
    )
    return opener.open(parts._replace(netloc=host).geturl(), timeout=timeout)
