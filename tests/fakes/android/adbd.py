"""The phone's end of the adb transport, on a loopback port."""

import os
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count

from tests.fakes.android.stream import AdbdStream, in_background

Service = Callable[[AdbdStream], None]
"""Serves a stream, which is closed when it returns."""

HEADER = struct.Struct("<4sIIIII")
VERSION = 0x01000001
MAX_PAYLOAD = 1 << 20
BANNER = b"device::ro.product.name=simulated;ro.product.model=Simulated;ro.product.device=simulated;features=shell_v2"
SO_TIMESTAMPNS = 35
TIMESPEC = struct.Struct("ll")


class Adbd:
    """Takes one connection. Once that has ended, adb's attempts to dial again are refused."""

    def __init__(self, find_service: Callable[[str], Service | None], authorized: bool) -> None:
        self._find_service = find_service
        self._authorized = authorized
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        self._streams: dict[int, AdbdStream] = {}
        self._ids = count(1)
        self._sending = threading.Lock()
        self._max_payload = MAX_PAYLOAD
        in_background(self._serve, self._hang_up)

    def disconnect(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _serve(self) -> None:
        # The port stays bound, so that a redial can never reach another program.
        self._socket, _ = self._listener.accept()
        in_background(self._turn_away)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if sys.platform == "linux":
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        while True:
            header, arrived_at = self._receive(HEADER.size)
            command, first, second, length, _, _ = HEADER.unpack(header)
            self._handle(command, first, second, self._receive(length)[0], arrived_at)

    def _turn_away(self) -> None:
        while True:
            self._listener.accept()[0].close()

    def _handle(self, command: bytes, first: int, second: int, payload: bytes, arrived_at: float) -> None:
        if not self._authorized:
            if command == b"CNXN" or (command, first) == (b"AUTH", 2):
                self._send(1, 0, b"AUTH", os.urandom(20))
        elif command == b"CNXN":
            self._max_payload = min(second, MAX_PAYLOAD)
            self._send(VERSION, MAX_PAYLOAD, b"CNXN", BANNER)
        elif command == b"OPEN":
            self._open(first, payload.rstrip(b"\0").decode(errors="replace"))
        elif stream := self._streams.get(second):
            if command == b"WRTE":
                self._send(second, first, b"OKAY")
                stream.deliver(payload, arrived_at)
            elif command == b"OKAY":
                stream.acknowledge()
            elif command == b"CLSE":
                stream.hang_up()

    def _open(self, host_id: int, name: str) -> None:
        service = self._find_service(name)
        if service is None:
            self._send(0, host_id, b"CLSE")
            return
        own_id = next(self._ids)
        stream = AdbdStream(partial(self._send, own_id, host_id), self._max_payload)
        self._streams = {key: other for key, other in self._streams.items() if not other.closed.is_set()}
        self._streams[own_id] = stream
        self._send(own_id, host_id, b"OKAY")
        in_background(partial(service, stream), stream.close)

    def _hang_up(self) -> None:
        for stream in self._streams.values():
            stream.hang_up()

    def _send(self, first: int, second: int, command: bytes, payload: bytes = b"") -> None:
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        try:
            with self._sending:
                self._socket.sendall(HEADER.pack(command, first, second, len(payload), 0, magic) + payload)
        except OSError as error:
            raise EOFError from error

    def _receive(self, length: int) -> tuple[bytes, float]:
        """The bytes and when they came. The kernel's stamp holds however late this thread gets to run."""
        data, age = b"", 0.0
        while len(data) < length:
            try:
                if sys.platform == "linux":
                    part, stamps, _, _ = self._socket.recvmsg(length - len(data), socket.CMSG_SPACE(TIMESPEC.size))
                else:
                    part, stamps = self._socket.recv(length - len(data)), []
            except OSError as error:
                raise EOFError from error
            if not part:
                raise EOFError
            data += part
            for _, _, stamp in stamps:
                seconds, nanoseconds = TIMESPEC.unpack(stamp)
                age = max(0.0, time.time() - seconds - nanoseconds / 1e9)
        return data, time.monotonic() - age
