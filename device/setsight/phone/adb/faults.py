"""What can go wrong with a link, and the record of the first thing that did."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from setsight.errors import PhoneError

LOST = "the phone was disconnected: check the cable or the Wi-Fi, and run this again"
SERVER_GONE = "the adb server has stopped: run this again"
SILENT = "the phone stopped answering: unplug it, plug it in again, and run this again"
SCREEN_OFF = "the phone's screen is off: wake and unlock it, and run this again"
ROTATED = "the phone's screen was rotated: switch auto-rotate off, and run this again"
GARBLED = "scrcpy-server's video is garbled"
TAPS_BLOCKED = (
    'the phone refuses taps (INJECT_EVENTS): switch on "USB debugging (Security settings)" '
    "in its developer options, and reboot it"
)


class NoPhoneError(PhoneError):
    """There is no phone, or nothing to reach one with."""


class RefusedError(PhoneError):
    """The phone is there, but has no such service."""


class ScrcpyError(PhoneError):
    """The fast link cannot be had, though the plain one may work."""


class Faults:
    """Whichever thread meets a fault, every later call on the link raises it."""

    def __init__(self) -> None:
        self.first: PhoneError | None = None
        self.changed = threading.Condition()

    def report(self, error: PhoneError) -> None:
        with self.changed:
            self.first = self.first or error
            self.changed.notify_all()

    def check(self) -> None:
        if self.first:
            raise self.first

    @contextmanager
    def noted(self) -> Iterator[None]:
        self.check()
        try:
            yield
        except PhoneError as error:
            self.report(error)
        self.check()


def telling_line(output: str) -> str:
    """The line of a program's output that best says why it failed."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    for word in ("Exception:", "Error:", "ERROR"):
        for line in lines:
            if word in line:
                return line[:200]
    return lines[-1][:200] if lines else "it gave no reason"
