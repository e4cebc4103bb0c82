"""Counts who is watching."""

import time
from collections.abc import Callable

_FORGOTTEN_AFTER = 10
"""Seconds without a request, after which a viewer's place is free."""


class Viewers:
    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.most, self._clock = most, clock
        self._last_heard: dict[str, float] = {}

    def admit(self, viewer: str) -> bool:
        now = self._clock()
        self._last_heard = {name: heard for name, heard in self._last_heard.items() if now - heard < _FORGOTTEN_AFTER}
        if viewer not in self._last_heard and len(self._last_heard) >= self.most:
            return False
        self._last_heard[viewer] = now
        return True
