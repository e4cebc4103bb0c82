import socket
import sys
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np
import pytest

from setsight.config.settings import CameraSettings
from setsight.errors import SourceError
from setsight.sources import stream
from setsight.sources.by_name import open_source
from setsight.sources.feed import Feed, Patience
from setsight.sources.frame import Frame, Outage
from setsight.sources.stream import NetworkCamera

HEADERS, JPEG = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n", object()


class Form(NamedTuple):
    """What a camera sends for each picture."""

    pieces: tuple
    chunked: bool = False


FORMS = {
    "standard": Form((b"--frame\r\n", HEADERS, JPEG, b"\r\n")),
    "Espressif's example": Form((b"\r\n--frame\r\n", HEADERS, JPEG), chunked=True),
    "Espressif's older example": Form((HEADERS, JPEG, b"\r\n--frame\r\n"), chunked=True),
    "older Tasmota, and esp32cam": Form((HEADERS, JPEG, b"\r\n--frame\r\n")),
    "no length, and a split boundary": Form((b"Content-Type: image/jpeg\r\n\r\n", JPEG, b"\r\n--fr", b"ame\r\n"), True),
}
with_and_without_a_first_boundary = pytest.mark.parametrize("form", ["standard", "older Tasmota, and esp32cam"])


class Camera(BaseHTTPRequestHandler):
    """MJPEG at /video, for the user `ann` with the password `hunter2`."""

    def do_GET(self):
        with suppress(ConnectionError):
            if self.headers["Authorization"] != "Basic YW5uOmh1bnRlcjI=":
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                self.end_headers()
            elif self.server.mode == "down" or self.path not in ("/video", "/snapshot.jpg"):
                self.send_error(404)
            elif self.path == "/snapshot.jpg":
                self.begin("image/jpeg")
                self.send(self.jpeg())
            else:
                self.begin("multipart/x-mixed-replace;boundary=frame")
                self.send_frames()

    def begin(self, kind):
        self.protocol_version = "HTTP/1.1"
        self.send_response(200)
        self.send_header("Content-Type", kind)
        if self.server.form.chunked:
            self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def send(self, data):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data) if self.server.form.chunked else data)

    def jpeg(self):
        return cv2.imencode(".jpg", np.full((48, 64, 3), (self.server.level, 90, 200), np.uint8))[1].tobytes()

    def send_frames(self):
        server = self.server
        server.connections += 1
        while not server.done.wait(0.01) and server.mode != "down":
            # A stall is for good: only a new connection gets frames again.
            if server.mode == "stalled":
                server.mode = "up"
                server.done.wait()
            jpeg = self.jpeg()
            for piece in server.form.pieces:
                self.send(jpeg if piece is JPEG else HEADERS % len(jpeg) if piece is HEADERS else piece)
            server.sent.release()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        server.mode, server.level, server.connections, server.form = "up", 0, 0, FORMS["standard"]
        server.done, server.sent = threading.Event(), threading.Semaphore(0)
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://ann:hunter2@{server.host}/video"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


def first(kind, items):
    return next(item for item in islice(items, 100) if isinstance(item, kind))


@pytest.mark.parametrize("form", FORMS)
def test_a_stream_gives_its_newest_frame_not_its_next(server, form):
    server.form = FORMS[form]
    with closing(open_source(CameraSettings(source=server.url))) as source:
        items = source.frames()
        assert first(Frame, items).pixels[0, 0].tolist() == pytest.approx((0, 90, 200), abs=3)
        for server.level in (100, 200):
            while server.sent.acquire(blocking=False):
                pass
            assert all(server.sent.acquire(timeout=20) for _ in range(20))
        assert first(Frame, items).pixels[0, 0].tolist() == pytest.approx((200, 90, 200), abs=3)
        assert (source.live, source.description) == (True, f"stream http://{server.host}, 64x48")


def test_mjpeg_arrives_undecoded(server):
    capture = NetworkCamera(server.url).connect()
    assert capture.read()[1].tobytes().startswith(b"\xff\xd8")
    capture.release()


@with_and_without_a_first_boundary
@pytest.mark.parametrize("fault", ["down", "stalled"])
def test_a_stream_that_drops_or_stalls_is_an_outage_and_reconnects(fault, form, server, capfd):
    server.form = FORMS[form]
    with closing(Feed(NetworkCamera(server.url, read_timeout=0.5), 100, Patience(stall=0.2, retry=0.05))) as source:
        items = source.frames()
        first(Frame, items)
        server.mode = fault
        while isinstance(item := next(items), Frame) or server.mode == "stalled":
            pass
        assert isinstance(item, Outage)
        assert item.cause.startswith(f"stream http://{server.host}: ")
        server.mode, server.level = "up", 100
        assert int(first(Frame, items).pixels[0, 0, 0]) == pytest.approx(100, abs=3)
    assert server.connections >= 2
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "url",
    [
        "http://ann:hunter3@{host}/video",
        "http://ann:hunter2@{host}/index.html",
        "http://ann:hunter2@{host}/snapshot.jpg",
        "http://127.0.0.1:{refusing}/video?pwd=hunter2",
        "RTSP://ann:hunter2@127.0.0.1:{refusing}/video",
    ],
)
def test_a_stream_that_gives_no_video_is_an_error_with_no_password_in_it(url, server, refusing_port, capfd):
    with pytest.raises(SourceError, match=r"^stream \w+://127.0.0.1:\d+: no video: check") as caught:
        open_source(CameraSettings(source=url.format(host=server.host, refusing=refusing_port)))
    assert "hunter" not in str(caught.value)
    assert capfd.readouterr().err == ""


def test_a_stream_whose_part_never_ends_is_given_up(server):
    server.form = Form((HEADERS, bytes(1 << 22)))
    with pytest.raises(SourceError, match="no video"):
        open_source(CameraSettings(source=server.url))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' wheels may have SRT")
def test_srt_is_said_to_be_missing_from_opencv():
    with socket.socket(type=socket.SOCK_DGRAM) as camera:
        camera.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match=r"cannot read SRT.* RTSP"):
            open_source(CameraSettings(source=f"SRT://127.0.0.1:{camera.getsockname()[1]}"))
        with pytest.raises(BlockingIOError):  # Nothing came, so the message is true of this OpenCV.
            camera.recv(1, socket.MSG_DONTWAIT)


def test_a_read_that_has_timed_out_counts_as_stale():
    assert Patience().stall < Patience().stale < stream.TIMEOUT


@pytest.mark.parametrize(
    ("rest", "shown"),
    [
        ("ann:hunter2@camera.test:554/live", "camera.test:554"),
        ("ann:hun@ter2@[::1]:554", "[::1]:554"),
        ("camera.test/user=ann_password=hunter2_channel=1", "camera.test"),
        ("camera.test?password=hun@ter2", "..."),
        ("ann%3Ahunter2%40camera.test/video", "..."),
        ("camera.test;hunter2", "..."),
        ("ann:12/hunter2@camera.test/live", "..."),
        ("ann:hunter2", "..."),
    ],
)
def test_only_the_host_of_a_url_is_ever_shown(rest, shown):
    assert NetworkCamera(f"rtsp://{rest}").name == f"stream rtsp://{shown}"


@pytest.mark.parametrize(
    "name", ["htp://ann:hunter2@127.0.0.1/", "ann:hunter2@127.0.0.1/live", "http://", "x?pwd=hunter2"]
)
def test_a_mistyped_url_is_refused_without_being_repeated(name):
    with pytest.raises(SourceError, match="stream URL") as caught:
        open_source(CameraSettings(source=name))
    assert "hunter" not in str(caught.value)
