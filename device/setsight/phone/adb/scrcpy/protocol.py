"""The bytes on scrcpy's video and control sockets."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from setsight.phone.adb.faults import GARBLED, ScrcpyError

MAJOR_VERSIONS = range(2, 5)
DOWN, UP, MOVE = range(3)

_TOUCH = struct.Struct(">BBqiiHHHII")
_TOUCH_TYPE = 2
_FINGER = -2
_PACKET = struct.Struct(">QI")
_NAME_SIZE = 64
_LARGEST_PACKET = 1 << 25


@dataclass(frozen=True)
class Packet:
    data: bytes
    """One whole picture, after the encoder's configuration if it has just started."""
    pts: float
    """Seconds on the phone's clock."""
    restarted: bool


def touch_message(
    action: int, x: int, y: int, width: int, height: int, pointer: int = _FINGER, buttons: int = 0
) -> bytes:
    """In the video's pixels. The server drops a touch that names any size but the video's present one."""
    pressure = 0 if action == UP else 0xFFFF
    return _TOUCH.pack(_TOUCH_TYPE, action, pointer, x, y, width, height, pressure, buttons, buttons)


def tap_messages(x: int, y: int, width: int, height: int) -> bytes:
    return touch_message(DOWN, x, y, width, height) + touch_message(UP, x, y, width, height)


def read_packets(read: Callable[[int], bytes], major_version: int) -> Iterator[Packet]:
    """From the device's name on. `read` gives exactly so many bytes, or raises."""
    # Version 4 moved the size into session packets, which took the top bit and pushed the other flags down.
    has_sessions = major_version >= 4
    config_flag = 1 << (62 if has_sessions else 63)
    pts_mask = (config_flag >> 1) - 1
    read(_NAME_SIZE)
    if read(4) != b"h264":
        raise ScrcpyError("the phone cannot encode H.264 video")
    if not has_sessions:
        read(8)
    config = b""
    while True:
        flags, size = _PACKET.unpack(read(_PACKET.size))
        if has_sessions and flags >> 63:
            continue
        if size > _LARGEST_PACKET:
            raise ScrcpyError(GARBLED)
        data = read(size)
        if flags & config_flag:
            config = data
        elif data:  # An empty packet would end the decoder.
            yield Packet(config + data, (flags & pts_mask) / 1e6, restarted=bool(config))
            config = b""
