"""A connection to the adb server, which may then lead on to the phone.

adbutils' own would start a server whenever none answers, and sleeps on every close.
"""

import socket
from contextlib import suppress

from setsight.errors import PhoneError
from setsight.phone.adb.faults import LOST, SILENT, RefusedError

TIMEOUT = 10.0
_CHUNK = 1 << 18


class AdbStream:
    def __init__(self, port: int, timeout: float | None = None) -> None:
        """Raises OSError if nothing listens on the port."""
        self._socket = socket.create_connection(("127.0.0.1", port), timeout or TIMEOUT)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = bytearray()

    def request(self, service: str) -> None:
        name = service.encode()
        self.send(b"%04x%b" % (len(name), name))
        if self.read(4) != b"OKAY":
            reason = self.read_text().partition("\n")[0]
            raise RefusedError(f"adb refused a request ({reason}): plug the phone in again, and run this again")

    def send(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except OSError as error:
            raise _broken(error) from error

    def receive(self) -> bytes:
        """Whatever comes next; nothing at the end of the stream."""
        if self._unread:
            return self.read(len(self._unread))
        return self._receive()

    def read(self, count: int) -> bytes:
        while len(self._unread) < count:
            if not (chunk := self._receive()):
                raise PhoneError(LOST)
            self._unread += chunk
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data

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
        self._socket.close()

    def _receive(self) -> bytes:
        try:
            return self._socket.recv(_CHUNK)
        except OSError as error:
            raise _broken(error) from error


def _broken(error: OSError) -> PhoneError:
    return PhoneError(SILENT if isinstance(error, TimeoutError) else LOST)
