"""What both links do alike, which includes reading the raw output of Android's `screencap`."""

import re
import struct
import time

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.errors import PhoneError
from setsight.phone.adb.device import AdbDevice
from setsight.phone.adb.faults import ROTATED, Faults
from setsight.phone.adb.foreground import FocusWatch
from setsight.phone.link import Screen

CLOSING_SECONDS, SWIPE_SECONDS = 2.0, 0.6
_PANEL_ID = re.compile(r"^Display (\d+) \(HWC display", re.MULTILINE)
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


class BaseLink:
    """Making one touches nothing, so that whoever calls `open` can already `close` it."""

    def __init__(self, device: AdbDevice) -> None:
        self._device = device
        self._faults = Faults()
        self._focus = FocusWatch(device, self._faults)
        self._landscape: bool | None = None
        self._captures = ["screencap"]
        """A command for each of the phone's panels, the one that was last lit first."""

    def open(self) -> None:
        self._focus.start()
        # A foldable has two panels, and without an id `screencap` may take the dark one.
        panels = _PANEL_ID.findall(self._device.run("dumpsys SurfaceFlinger --display-id").decode(errors="replace"))
        if len(panels) > 1:
            self._captures = [f"screencap -d {panel}" for panel in panels]

    def screenshot(self) -> Screen:
        with self._faults.noted():
            asked = time.monotonic()
            pixels = self._capture_lit_panel()
            if pixels is None:
                self._device.check_present()
                raise PhoneError(
                    "the phone gave no readable screenshot: unlock it, and leave any app that forbids them"
                )
            self._check_orientation(pixels.shape[1], pixels.shape[0])
        return Screen(pixels, asked)

    def app_in_front(self, since: float) -> str | None:
        return self._focus.app_in_front(since)

    def sole_app_since(self, start: float) -> str | None:
        return self._focus.sole_app_since(start)

    def close(self) -> None:
        self._faults.report(PhoneError("the link to the phone is closed"))
        self._focus.join(CLOSING_SECONDS)

    def _capture_lit_panel(self) -> Pixels | None:
        dark = None
        for command in self._captures:
            pixels = parse_screencap(self._device.run(f"{command} 2>/dev/null"))
            if pixels is not None and (len(self._captures) == 1 or pixels[::8, ::8].any()):
                self._captures = [command, *(other for other in self._captures if other != command)]
                return pixels
            dark = pixels if dark is None else dark
        return dark

    def _check_orientation(self, width: int, height: int) -> None:
        if self._landscape is None:
            self._landscape = width > height
        if self._landscape != (width > height):
            raise PhoneError(ROTATED)


def pixel_at(share: float, length: int) -> int:
    return min(max(int(share * length), 0), length - 1)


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
