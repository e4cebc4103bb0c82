"""Reads the raw output of Android's `screencap`."""

import struct

import cv2
import numpy as np

from setsight.arrays import Pixels

_HEADER = struct.Struct("<III")
_HEADER_SIZES = (12, 16)
# Bytes a pixel and the conversion, by Android's format number: RGBA, RGBX, RGB, RGB565, BGRA.
_FORMATS = {
    1: (4, cv2.COLOR_RGBA2BGR),
    2: (4, cv2.COLOR_RGBA2BGR),
    3: (3, cv2.COLOR_RGB2BGR),
    4: (2, cv2.COLOR_BGR5652BGR),
    5: (4, cv2.COLOR_BGRA2BGR),
}


def parse_screencap(output: bytes) -> Pixels | None:
    """None if it is not one whole picture."""
    # A warning may come first. Text has no zero byte, and the width has one among its first three.
    first_zero = output.find(0)
    for start in range(max(first_zero - 2, 0), min(first_zero, len(output) - _HEADER.size) + 1):
        width, height, format_number = _HEADER.unpack_from(output, start)
        if format_number not in _FORMATS:
            continue
        depth, conversion = _FORMATS[format_number]
        size = width * height * depth
        if size and len(output) - start - size in _HEADER_SIZES:
            raw = np.frombuffer(output, np.uint8, offset=len(output) - size)
            return cv2.cvtColor(raw.reshape(height, width, depth), conversion)
    return None
