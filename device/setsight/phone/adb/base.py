"""What both links do alike."""

import time

from setsight.errors import PhoneError
from setsight.phone.adb.device import AdbDevice
from setsight.phone.adb.faults import ROTATED, Faults
from setsight.phone.adb.focus import FocusWatch
from setsight.phone.adb.screencap import parse_screencap
from setsight.phone.link import Screen

CLOSING_SECONDS = 2.0


class BaseLink:
    """Making one touches nothing, so that whoever calls `open` can already `close` it."""

    def __init__(self, device: AdbDevice) -> None:
        self._device = device
        self._faults = Faults()
        self._focus = FocusWatch(device, self._faults)
        self._landscape: bool | None = None

    def open(self) -> None:
        self._focus.start()

    def screenshot(self) -> Screen:
        with self._faults.noted():
            asked = time.monotonic()
            pixels = parse_screencap(self._device.run("screencap 2>/dev/null"))
            if pixels is None:
                self._device.check_present()
                raise PhoneError(
                    "the phone gave no readable screenshot: unlock it, and leave any app that forbids them"
                )
            self._check_orientation(pixels.shape[1], pixels.shape[0])
        return Screen(pixels, asked)

    def app_in_front(self, since: float) -> str | None:
        return self._focus.app_in_front(since)

    def close(self) -> None:
        self._faults.report(PhoneError("the link to the phone is closed"))
        self._focus.join(CLOSING_SECONDS)

    def _check_orientation(self, width: int, height: int) -> None:
        if self._landscape is None:
            self._landscape = width > height
        if self._landscape != (width > height):
            raise PhoneError(ROTATED)


def pixel_at(share: float, length: int) -> int:
    return min(max(int(share * length), 0), length - 1)
