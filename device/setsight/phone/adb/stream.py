"""A connection to the adb server, which may then lead on to the phone.

adbutils' own would start a server whenever none answers, and sleeps on every close.
"""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from setsight.errors import PhoneError
from setsight.phone.adb.faults import LOST, SILENT, RefusedError

TIMEOUT = 10.0


class AdbStream:
    def __init__(self, port: int, timeout: float | None = None) -> None:
        """Raises OSError if nothing listens on the port."""
        self._socket = socket.create_connection(("127.0.0.1", port), timeout or TIMEOUT)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._received = self._socket.makefile("rb")

    def request(self, service: str) -> None:
        name = service.encode()
        self.send(b"%04x%b" % (len(name), name))
        if self.read(4) != b"OKAY":
            reason = self.read_text().partition("\n")[0]
            raise RefusedError(f"adb refused a request ({reason}): plug the phone in again, and run this again")

    def send(self, data: bytes) -> None:
        with _phone_errors():
            self._socket.sendall(data)

    def read(self, count: int = -1) -> bytes:
        """Exactly so many bytes, or else all up to the end of the stream."""
        with _phone_errors():
            data = self._received.read(count)
        if len(data) < count:
            raise PhoneError(LOST)
        return data

    def read_line(self) -> str:
        """Nothing at the end of the stream."""
        with _phone_errors():
            return self._received.readline().decode(errors="replace")

    def read_text(self) -> str:
        """Text that follows its length in four hex digits."""
        try:
            length = int(self.read(4), 16)
        except ValueError as error:
            raise PhoneError("adb's answer makes no sense: run `adb kill-server`, and run this again") from error
        return self.read(length).decode(errors="replace")

    def allow_silence(self) -> None:
        """For a stream that may rightly say nothing for ever. Its reader needs a thread, which `close` frees."""
        self._socket.settimeout(None)

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._received.close()
        self._socket.close()


@contextmanager
def _phone_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # Reading what another thread has closed is a ValueError.
        raise PhoneError(SILENT if isinstance(error, TimeoutError) else LOST) from error
