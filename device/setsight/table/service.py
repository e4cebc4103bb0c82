"""What the appliance tells systemd: that it is ready, alive or stopping, and that the Pi should power off."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from setsight.errors import SetsightError, os_cause

# Set by setsight.service, which powers off if this file exists once the service has exited.
POWER_OFF_FILE = "SETSIGHT_POWER_OFF_FILE"
_PINGS_PER_WATCHDOG = 10  # the loop's next turn may be seconds away, so ping long before the deadline
_LONGEST_STATUS = 500  # systemd drops a datagram over 4096 bytes
_SYSTEMCTL_SECONDS = 20


class Supervisor:
    """systemd, as the service sees it. Outside systemd, the notifications do nothing."""

    def __init__(self, environ: Mapping[str, str], clock: Callable[[], float] = time.monotonic) -> None:
        self._environ = environ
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

    def power_off(self) -> None:
        """Shut the machine down. Exit next: the service's request is acted on when its process has ended."""
        request = self._environ.get(POWER_OFF_FILE)
        if not request:
            self._ask_systemctl()
            return
        try:
            Path(request).touch()
        except OSError as error:
            raise _cannot_power_off(f"{request}: {os_cause(error)}") from error

    def _ask_systemctl(self) -> None:
        systemctl = shutil.which("systemctl", path=self._environ.get("PATH", ""))
        if systemctl is None:
            raise _cannot_power_off("systemctl is not on the PATH")
        try:
            done = subprocess.run(
                [systemctl, "--no-ask-password", "poweroff"],
                env=self._environ,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=_SYSTEMCTL_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise _cannot_power_off("systemctl did not answer") from error
        except OSError as error:
            raise _cannot_power_off(f"{systemctl}: {os_cause(error)}") from error
        if done.returncode:
            complaints = done.stderr.strip().splitlines()
            raise _cannot_power_off(complaints[-1].rstrip(".") if complaints else "systemctl failed")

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


def _cannot_power_off(cause: str) -> SetsightError:
    return SetsightError(f"cannot power off ({cause}); run `sudo poweroff` before you pull the plug")
