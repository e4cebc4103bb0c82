"""One of the streams that share the connection between the adb server and the phone."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress


class AdbdStream:
    """Reading past the end and writing after it raise EOFError."""

    def __init__(self, send: Callable[[bytes, bytes], None], max_payload: int) -> None:
        self.closed = threading.Event()
        self.arrived_at = 0.0
        """When the last byte read reached the phone."""
        self._send = send
        self._max_payload = max_payload
        self._event = threading.Condition()
        self._inbox: deque[tuple[bytes, float]] = deque()
        self._acknowledged = True
        self._watchers: list[Callable[[], None]] = []

    def read_some(self, limit: int = 65536) -> bytes:
        with self._event:
            self._event.wait_for(lambda: self._inbox or self.closed.is_set())
            if not self._inbox:
                raise EOFError
            data, self.arrived_at = self._inbox.popleft()
            if len(data) > limit:
                self._inbox.appendleft((data[limit:], self.arrived_at))
            return data[:limit]

    def read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            data += self.read_some(count - len(data))
        return data

    def write(self, data: bytes) -> None:
        """Blocks while the host does not read."""
        for start in range(0, len(data), self._max_payload):
            with self._event:
                self._event.wait_for(lambda: self._acknowledged or self.closed.is_set())
                if self.closed.is_set():
                    raise EOFError
                self._acknowledged = False
            self._send(b"WRTE", data[start : start + self._max_payload])

    def sleep(self, seconds: float) -> None:
        if self.closed.wait(max(0.0, seconds)):
            raise EOFError

    def close(self) -> None:
        if not self.closed.is_set():
            self.hang_up()
            with suppress(EOFError):
                self._send(b"CLSE", b"")

    def when_closed(self, watcher: Callable[[], None]) -> None:
        """The watcher may be called more than once."""
        self._watchers.append(watcher)
        if self.closed.is_set():
            watcher()

    def deliver(self, data: bytes, arrived_at: float) -> None:
        with self._event:
            self._inbox.append((data, arrived_at))
            self._event.notify_all()

    def acknowledge(self) -> None:
        with self._event:
            self._acknowledged = True
            self._event.notify_all()

    def hang_up(self) -> None:
        with self._event:
            self.closed.set()
            self._event.notify_all()
        for watcher in self._watchers:
            watcher()


def in_background(work: Callable[[], object], afterwards: Callable[[], object] = lambda: None) -> None:
    """Run in a thread until done, or until a stream that it uses ends."""

    def run() -> None:
        try:
            with suppress(EOFError):
                work()
        finally:
            afterwards()

    threading.Thread(target=run, daemon=True).start()
