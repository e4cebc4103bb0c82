"""Lets requests wait for what another thread does, without that thread ever waiting for them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress


class Bell:
    def __init__(self) -> None:
        self._rung = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listeners = 0

    def ring(self) -> None:
        """From any thread. It costs the same for any number of listeners, and nothing for none."""
        if self._listeners and self._loop:
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(self._wake)

    async def until(self, ready: Callable[[], bool], seconds: float) -> bool:
        self._loop = asyncio.get_running_loop()
        self._listeners += 1
        try:
            async with asyncio.timeout(seconds):
                while not ready():
                    await self._rung.wait()
        except TimeoutError:
            return False
        finally:
            self._listeners -= 1
        return True

    def _wake(self) -> None:
        self._rung.set()
        self._rung.clear()
