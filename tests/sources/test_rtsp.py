"""H.264 from a real RTSP server, which is stopped, frozen and started again."""

import signal
import socket
import subprocess
import time
from contextlib import closing

import pytest

from harness.programs import missing, program
from setsight.config.settings import CameraSettings
from setsight.errors import SourceError
from setsight.sources import stream
from setsight.sources.by_name import open_source
from setsight.sources.feed import Feed, Patience
from setsight.sources.frame import Frame, Outage
from tests.sources import rtsp_server
from tests.sources.rtsp_server import time_shown

pytestmark = pytest.mark.slow
TIME_OUT = 1.5


class Server:
    def __init__(self, port):
        self.port, self.url, self.process = port, f"rtsp://127.0.0.1:{port}/table", None

    def start(self):
        command = [program("/usr/bin/python3"), "-I", rtsp_server.__file__, str(self.port), "20"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as output:
            reported = output.readline().strip()
        if reported == rtsp_server.NOT_INSTALLED:
            missing("GStreamer's RTSP server is not installed: .ci/run names its packages")
        assert reported == str(self.port)

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def server():
    # This socket never listens. It keeps the port ours while the server is down.
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        server = Server(held.getsockname()[1])
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture
def items(server):
    """The feed, with every wait a quarter as long as usual."""
    usual = Patience()
    patience = Patience(stall=usual.stall / 4, retry=usual.retry / 4, stale=usual.stale / 4)
    with closing(Feed(stream.NetworkCamera(server.url, TIME_OUT), 20, patience)) as source:
        yield source.frames()


def during(seconds, items):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield next(items)


def first(kind, items):
    return next(item for item in during(20, items) if isinstance(item, kind))


def test_h264_does_not_lag_on_a_machine_with_many_cores(server, monkeypatch, capfd):
    monkeypatch.setenv("OPENCV_FFMPEG_THREADS", "16")  # With as many decoder threads, it is 0.8 s behind.
    with closing(open_source(CameraSettings(source=server.url, fps=20))) as source:
        assert source.description == f"stream rtsp://127.0.0.1:{server.port}, 512x64"
        ages = [item.time - time_shown(item.pixels) for item in during(1, source.frames()) if isinstance(item, Frame)]
    assert -0.02 < min(ages) < 0.3
    assert capfd.readouterr().err == ""


def test_a_server_that_stops_is_an_outage_until_it_has_restarted(server, items):
    first(Frame, items)
    server.stop()
    first(Outage, items)
    lost = f"stream rtsp://127.0.0.1:{server.port}: the picture was lost; trying to connect again"
    assert list(during(0.5, items))[-1] == Outage(lost)
    restarted = time.monotonic()
    server.start()
    assert time_shown(first(Frame, items).pixels) > restarted


def test_a_frozen_server_is_one_steady_outage_and_no_old_frame_follows_it(server, items):
    first(Frame, items)
    server.process.send_signal(signal.SIGSTOP)
    first(Outage, items)
    assert {type(item) for item in during(2 * TIME_OUT, items)} == {Outage}
    thawed = time.monotonic()
    server.process.send_signal(signal.SIGCONT)
    assert time_shown(first(Frame, items).pixels) > thawed


def test_a_path_that_the_server_lacks_is_an_error(server):
    with pytest.raises(SourceError, match=r"no video: check .* the URL"):
        open_source(CameraSettings(source=server.url.replace("table", "garden")))
