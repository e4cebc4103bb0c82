"""Sends the string's colours from a thread of its own, since looking up a controller's name can take seconds."""

import logging
from typing import Protocol

import numpy as np

from setsight.arrays import Array
from setsight.config.settings import StripSettings
from setsight.panel.drivers.pins import reason
from setsight.panel.drivers.strip import driver_for
from setsight.panel.workers import Worker, WorkerClock

log = logging.getLogger(__name__)

# Repeats make up for a lost packet, and keep WLED from going back to its own light.
_REPEAT_SECONDS = 0.2
# The loop waits this long for a thread that is still looking up a name.
_CLOSE_SECONDS = 0.5


class Wire(Protocol):
    trouble: str | None
    """Why the colours are not getting through."""

    def show(self, colors: Array) -> None:
        """Red, green and blue bytes for each LED. It neither blocks nor raises."""

    def reconnect(self) -> None:
        """A controller may have a new address, and packets to the old one vanish with no error. It does not block."""

    def close(self) -> None:
        """Leaves the string dark."""


class Sender:
    def __init__(self, settings: StripSettings) -> None:
        self._driver = driver_for(settings)
        self.name, self._colors = self._driver.name, np.zeros((settings.length, 3), np.uint8)
        self.trouble: str | None = None
        self._writes, self._is_stale = 0, False
        self._worker = Worker(self, WorkerClock(), log.warning)

    def show(self, colors: Array) -> None:
        if not np.array_equal(colors, self._colors):
            self._colors = colors
            self._worker.wake()

    def reconnect(self) -> None:
        self._is_stale = True

    def close(self) -> None:
        self._worker.stop()
        self._worker.join(_CLOSE_SECONDS)

    def step(self, now: float) -> float:
        if self._is_stale:
            self._is_stale = False
            self.reset()
        try:
            self._driver.write(self._colors)
        except Exception as error:
            self.trouble, self._writes = reason(error), 0
            raise
        # Only the second packet learns that the first was refused.
        self._writes += 1
        if self._writes > 1:
            self.trouble = None
        return now + _REPEAT_SECONDS

    def reset(self) -> None:
        self._driver.switch_off()
