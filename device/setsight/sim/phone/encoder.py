"""Pictures in, scrcpy's video stream out."""

import struct
from fractions import Fraction

import av
import cv2

from setsight.arrays import Pixels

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
