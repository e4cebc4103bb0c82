"""The game and the camera's picture, as viewers get them.

The loop only leaves its newest state and frame here. Viewers ask for them, so nothing queues up behind a slow one, and
all work is done on request, once for all of them, on a thread of its own.
"""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from setsight.arrays import Pixels
from setsight.sources.frame import Frame
from setsight.table.aim import Area, Check, check_aim
from setsight.table.state import Answer, Mode, TableState
from setsight.vision.saving import encode_jpeg

_LONGEST_SIDE, _QUALITY = 1280, 72
_MOST_PICTURES_A_SECOND = 12
_SHARE_OF_A_CORE = 0.25
"""The most that encoding may take. A slow machine shows fewer pictures."""
_CHECK_SECONDS = 0.7

Result = TypeVar("Result")


def rest_after(start: float) -> float:
    """When to begin on the next picture, if the last was begun at `start` and is done now."""
    return start + max(1 / _MOST_PICTURES_A_SECOND, (time.monotonic() - start) / _SHARE_OF_A_CORE)


@dataclass(frozen=True)
class Snapshot:
    taken: float
    """On the monotonic clock. It also tells one picture from another."""
    jpeg: bytes


class Live:
    """A Display for the loop's thread. Its coroutines are for the server's."""

    def __init__(self, area: Area) -> None:
        self._area = area
        self.state = TableState()
        self.ended = False
        """Whether a replay is over, so that its last picture stands."""
        self._newest: tuple[float, Frame] | None = None
        self._new_state, self._new_frame = ThreadEvent(), ThreadEvent()
        self._worker = ThreadPoolExecutor(1, "web pictures")
        self._encoding = asyncio.Lock()
        self._snapshot: Snapshot | None = None
        self._checks: list[Check] = []
        self._encode_at = self._check_at = -math.inf

    def show(self, state: TableState) -> None:
        self.state = state
        self._new_state.notify()

    def preview(self, picture: Pixels) -> None:
        """`see` gets the frames of every mode."""

    def see(self, frame: Frame) -> None:
        self._newest = (time.monotonic(), frame)
        self._new_frame.notify()

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    @property
    def area(self) -> Area:
        return self.state.area or self._area

    @property
    def frame(self) -> Frame | None:
        return self._newest and self._newest[1]

    async def change_from(self, state: TableState, seconds: float) -> None:
        await self._new_state.until(lambda: self.state is not state, seconds)

    async def snapshot_after(self, seen: float | None, seconds: float) -> Snapshot | None:
        """The newest picture, unless it is the one taken at `seen` and no other comes in time."""
        if not await self._new_frame.until(lambda: self._newest is not None and self._newest[0] != seen, seconds):
            return None
        async with self._encoding:
            assert self._newest is not None
            last, rest = self._snapshot, self._encode_at - time.monotonic()
            if last and (last.taken == self._newest[0] or (rest > 0 and last.taken != seen)):
                return last
            await asyncio.sleep(max(0, rest))
            (taken, frame), start = self._newest, time.monotonic()
            self._snapshot = Snapshot(taken, await self.work(lambda: encode_jpeg(frame.shown, _LONGEST_SIDE, _QUALITY)))
            self._encode_at = rest_after(start)
            return self._snapshot

    async def checks(self, state: TableState) -> list[Check]:
        """Help with aiming: in aim mode, and wherever a poor view may be why there is no answer."""
        frame = self.frame
        needed = state.mode == Mode.AIM or state.answer in (Answer.UNSURE, Answer.NO_CARDS)
        if frame is None or state.fault is not None or not needed:
            self._checks, self._check_at = [], -math.inf
        elif time.monotonic() >= self._check_at:
            self._check_at = time.monotonic() + _CHECK_SECONDS
            cards, in_view = (state.board.quads, state.in_view) if state.settled else ((), ())
            self._checks = await self.work(lambda: check_aim(frame.picture, cards, self.area, in_view))
        return self._checks

    async def work(self, job: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._worker.submit(job))


class ThreadEvent:
    """Lets requests wait for what another thread does, without that thread ever waiting for them."""

    def __init__(self) -> None:
        self._event = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listeners = 0

    def notify(self) -> None:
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
                    await self._event.wait()
        except TimeoutError:
            return False
        finally:
            self._listeners -= 1
        return True

    def _wake(self) -> None:
        self._event.set()
        self._event.clear()
