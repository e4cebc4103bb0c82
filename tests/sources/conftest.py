import socket
import sys

import cv2
import pytest


@pytest.fixture(autouse=True)
def no_real_camera(monkeypatch):
    """Even on a Pi, no test reaches a camera: a test that wants one installs a stub."""
    monkeypatch.setitem(sys.modules, "picamera2", None)
    real = cv2.VideoCapture

    def ffmpeg_only(name, backend, *parameters):
        assert backend == cv2.CAP_FFMPEG
        return real(name, backend, *parameters)

    monkeypatch.setattr(cv2, "VideoCapture", ffmpeg_only)
    for proxy in ("http_proxy", "https_proxy"):
        monkeypatch.delenv(proxy, raising=False)


@pytest.fixture
def refusing_port():
    """A loopback port that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
