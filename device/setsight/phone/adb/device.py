"""One phone's services: streams, commands and file transfer."""

import struct
import time
from contextlib import closing, suppress

from setsight.errors import PhoneError
from setsight.phone.adb.faults import LOST, SERVER_GONE, RefusedError
from setsight.phone.adb.stream import AdbStream

_SYNC_CHUNK = 1 << 16
_PLAIN_FILE = 0o100644


class AdbDevice:
    def __init__(self, port: int, serial: str) -> None:
        self._port, self.serial = port, serial

    def open(self, service: str, timeout: float | None = None) -> AdbStream:
        try:
            stream = AdbStream(self._port, timeout)
        except OSError as error:
            raise PhoneError(SERVER_GONE) from error
        try:
            try:
                stream.request(f"host:transport:{self.serial}")
            except RefusedError as error:
                raise PhoneError(LOST) from error
            stream.request(service)
        except BaseException:
            stream.close()
            raise
        return stream

    def run(self, command: str, timeout: float | None = None) -> bytes:
        """What a command prints, errors included. A lost phone may merely cut it short: `check_present` tells."""
        try:
            with closing(self.open(f"exec:{command}", timeout)) as stream:
                return stream.read()
        except RefusedError as error:  # Every phone has this service.
            raise PhoneError(LOST) from error

    def check_present(self) -> None:
        if b"here" not in self.run("echo here"):
            raise PhoneError(LOST)

    def push(self, content: bytes, path: str) -> bool:
        """Whether the phone stored it."""
        target = f"{path},{_PLAIN_FILE}".encode()
        with closing(self.open("sync:")) as stream:
            with suppress(PhoneError):  # A phone that cannot store it may hang up instead of saying so.
                stream.send(_sync_header(b"SEND", len(target)) + target)
                for start in range(0, len(content), _SYNC_CHUNK):
                    chunk = content[start : start + _SYNC_CHUNK]
                    stream.send(_sync_header(b"DATA", len(chunk)) + chunk)
                stream.send(_sync_header(b"DONE", int(time.time())))
                return stream.read(8).startswith(b"OKAY")
            return False


def _sync_header(kind: bytes, number: int) -> bytes:
    return struct.pack("<4sI", kind, number)
