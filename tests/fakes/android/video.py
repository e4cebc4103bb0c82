"""scrcpy's video stream: how frames are encoded, when they are captured, and when they reach the host."""

import math
import random
import struct
import time
from collections.abc import Callable
from fractions import Fraction
from queue import SimpleQueue

import av
import cv2

from setsight.arrays import Pixels
from setsight.sim.phone.conditions import MAX_REPEATS, REPEAT_AFTER
from setsight.sim.phone.view import View
from tests.fakes.android.handset import Handset, ScreenContent
from tests.fakes.android.stream import AdbdStream, in_background

OnFrame = Callable[[float, View], None]
"""Told when each frame was captured, and what it shows."""

STALL_CHECK = 0.1
"""A stall can be called off."""
DEVICE_CLOCK_AHEAD = 86_400.123
"""The phone's clock is not the host's."""
MICROSECOND = Fraction(1, 1_000_000)
KEY_FRAME_INTERVAL = 600


def video_size(screen_size: tuple[int, int], max_size: int, major: int) -> tuple[int, int]:
    """Servers before 4.0 round to multiples of 8; later ones round down to the encoder's alignment."""
    alignment = 2 if major >= 4 else 8
    width, height, limit = (side - side % alignment for side in (*screen_size, max_size))
    short, long = sorted((width, height))
    if 0 < limit < long:
        short, long = short * limit // long + (0 if major >= 4 else 4), limit
        short = max(alignment, short - short % alignment)
    return (short, long) if width <= height else (long, short)


class Encoder:
    """Starts afresh, with a config packet and a key frame, when the size changes or on request."""

    def __init__(self, major: int) -> None:
        self._major = major
        self._config_flag, self._key_flag = (1 << 62, 1 << 61) if major >= 4 else (1 << 63, 1 << 62)
        self._codec: av.VideoCodecContext | None = None

    def stream_header(self, size: tuple[int, int]) -> bytes:
        return b"h264" if self._major >= 4 else b"h264" + struct.pack(">II", *size)

    def restart(self) -> None:
        self._codec = None

    def encode(self, picture: Pixels, microseconds: int) -> bytes:
        height, width = picture.shape[:2]
        data, codec = b"", self._codec
        if codec is None or (codec.width, codec.height) != (width, height):
            codec = self._codec = _open_x264(width, height)
            if self._major >= 4:
                data += struct.pack(">III", 1 << 31, width, height)
            data += _packet(self._config_flag, codec.extradata or b"")
        frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), format="yuv420p")  # type: ignore[arg-type]
        frame.pts = microseconds
        for packet in codec.encode(frame):
            data += _packet(microseconds | self._key_flag * packet.is_keyframe, bytes(packet))
        return data


def _open_x264(width: int, height: int) -> av.VideoCodecContext:
    codec = av.CodecContext.create("libx264", "w")
    assert isinstance(codec, av.VideoCodecContext)
    codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
    codec.time_base, codec.framerate, codec.gop_size = MICROSECOND, Fraction(60), KEY_FRAME_INTERVAL
    codec.thread_count = 1
    codec.options = {"preset": "ultrafast", "tune": "zerolatency", "qp": "23", "flags": "+global_header"}
    codec.open()
    return codec


def _packet(flags_and_time: int, payload: bytes) -> bytes:
    return struct.pack(">QI", flags_and_time, len(payload)) + payload


class Video:
    def __init__(self, handset: Handset, major: int, max_size: int, max_fps: float, on_frame: OnFrame) -> None:
        self._handset = handset
        self._upright_size = video_size(handset.conditions.screen_size, max_size, major)
        self._period = 1 / min(handset.conditions.fps, max_fps or math.inf)
        self._on_frame = on_frame
        self._encoder = Encoder(major)
        self._outbox: SimpleQueue[tuple[float, bytes] | None] = SimpleQueue()
        self._shown: ScreenContent | None = None
        self._restart_wanted = False

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._upright_size
        return (height, width) if self._handset.rotated else (width, height)

    def restart(self) -> None:
        self._restart_wanted = True
        self._wake()

    def serve(self, stream: AdbdStream) -> None:
        stream.write(self._encoder.stream_header(self.size))
        stream.when_closed(self._wake)
        # Capturing has its own thread, so that encoding takes place within the latency.
        in_background(lambda: self._capture(stream), lambda: self._outbox.put(None))
        while frame := self._outbox.get():
            due, data = frame
            while (wait := max(due, self._handset.stalled_until) - time.monotonic()) > 0:
                stream.sleep(min(wait, STALL_CHECK))
            stream.write(data)

    def _capture(self, stream: AdbdStream) -> None:
        handset = self._handset
        luck = random.Random(f"jitter {handset.seed}")
        now, repeat_at, repeats = time.monotonic(), math.inf, 0
        while True:
            now = self._wait_for_vsync(stream, now, repeat_at)
            scene = handset.scene(now)
            if self._restart_wanted:
                self._restart_wanted, self._shown = False, None
                self._encoder.restart()
            if scene != self._shown:
                self._shown, repeats = scene, 0
            elif now >= repeat_at:
                repeats += 1
            else:
                continue
            repeat_at = now + REPEAT_AFTER - self._period / 2 if repeats < MAX_REPEATS else math.inf
            self._on_frame(now, scene.view)
            picture = handset.picture(scene, self._upright_size)
            data = self._encoder.encode(picture, round((now + DEVICE_CLOCK_AHEAD) * 1e6))
            self._outbox.put((now + luck.uniform(*handset.conditions.latency_range), data))

    def _wait_for_vsync(self, stream: AdbdStream, last: float, repeat_at: float) -> float:
        """The first vsync after `last` that may need a frame. Those missed by a whole period are dropped."""
        handset, period = self._handset, self._period
        with handset.changed:
            while not stream.closed.is_set():
                stale = self._restart_wanted or handset.scene(last) != self._shown
                due = last if stale else min(handset.next_change(last), repeat_at)
                now = time.monotonic()
                if due <= now:
                    vsync = math.ceil(max(due, last + period / 2, now - period) / period) * period
                    break
                handset.changed.wait(None if due == math.inf else due - now)
            else:
                raise EOFError
        stream.sleep(vsync - time.monotonic())
        return vsync

    def _wake(self) -> None:
        with self._handset.changed:
            self._handset.changed.notify_all()
