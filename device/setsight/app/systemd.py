"""What the appliance tells systemd: that it is ready, alive or stopping."""

import os
import socket
import time
from collections.abc import Callable, Mapping

_PINGS_PER_WATCHDOG = 10  # the loop's next turn may be seconds away, so ping long before the deadline
_LONGEST_STATUS = 500  # systemd drops a datagram over 4096 bytes


class Supervisor:
    """systemd, as the service sees it. Outside systemd, the notifications do nothing."""

    def __init__(self, environ: Mapping[str, str], clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        address = environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._ping_seconds = _watchdog_seconds(environ) / _PINGS_PER_WATCHDOG
        self._next_ping = float("-inf")
        self._status: str | None = None

    @property
    def present(self) -> bool:
        return bool(self._address)

    def ready(self) -> None:
        self._send("READY=1")

    def alive(self) -> None:
        """Feed the watchdog. Call it on each turn of the capture loop, so that a stuck loop gets restarted."""
        if self._ping_seconds and (now := self._clock()) >= self._next_ping and self._send("WATCHDOG=1"):
            self._next_ping = now + self._ping_seconds

    def status(self, text: str) -> None:
        """Set the line that `systemctl status` shows."""
        line = " ".join(text.replace("\0", " ").split())[:_LONGEST_STATUS]  # a line break would start another order
        if line != self._status and self._send(f"STATUS={line}"):
            self._status = line

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> bool:
        if not self.present:
            return False
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.setblocking(False)  # a full queue must not stall the capture loop
                link.sendto(message.encode(errors="replace"), self._address)
        except OSError:
            return False
        return True


def _watchdog_seconds(environ: Mapping[str, str]) -> float:
    """0 where there is no watchdog, or it watches another process."""
    microseconds = environ.get("WATCHDOG_USEC", "")
    ours = environ.get("WATCHDOG_PID") in (None, str(os.getpid()))
    return int(microseconds) / 1e6 if ours and microseconds.isdecimal() else 0
