"""When frames are captured, and when they reach the host."""

import math
import random
import time
from collections.abc import Callable
from queue import SimpleQueue

from setsight.sim.phone.encoder import Encoder, video_size
from setsight.sim.phone.handset import Handset, ScreenContent
from setsight.sim.phone.stream import AdbdStream, in_background
from setsight.sim.phone.view import View

OnFrame = Callable[[float, View], None]
"""Told when each frame was captured, and what it shows."""

REPEAT_AFTER = 0.1
MAX_REPEATS = 10
STALL_CHECK = 0.1
"""A stall can be called off."""
DEVICE_CLOCK_AHEAD = 86_400.123
"""The phone's clock is not the host's."""


class Video:
    def __init__(self, handset: Handset, major: int, max_size: int, max_fps: float, on_frame: OnFrame) -> None:
        self._handset = handset
        self._upright_size = video_size(handset.conditions.screen_size, max_size, major)
        self._period = 1 / min(handset.conditions.fps, max_fps or math.inf)
        self._on_frame = on_frame
        self._encoder = Encoder(major)
        self._outbox: SimpleQueue[tuple[float, bytes] | None] = SimpleQueue()
        self._shown: ScreenContent | None = None
        self._restart_wanted = False

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._upright_size
        return (height, width) if self._handset.rotated else (width, height)

    def restart(self) -> None:
        self._restart_wanted = True
        self._wake()

    def serve(self, stream: AdbdStream) -> None:
        stream.write(self._encoder.stream_header(self.size))
        stream.when_closed(self._wake)
        # Capturing has its own thread, so that encoding takes place within the latency.
        in_background(lambda: self._capture(stream), lambda: self._outbox.put(None))
        while frame := self._outbox.get():
            due, data = frame
            while (wait := max(due, self._handset.stalled_until) - time.monotonic()) > 0:
                stream.sleep(min(wait, STALL_CHECK))
            stream.write(data)

    def _capture(self, stream: AdbdStream) -> None:
        handset = self._handset
        luck = random.Random(f"jitter {handset.seed}")
        now, repeat_at, repeats = time.monotonic(), math.inf, 0
        while True:
            now = self._wait_for_vsync(stream, now, repeat_at)
            scene = handset.scene(now)
            if self._restart_wanted:
                self._restart_wanted, self._shown = False, None
                self._encoder.restart()
            if scene != self._shown:
                self._shown, repeats = scene, 0
            elif now >= repeat_at:
                repeats += 1
            else:
                continue
            repeat_at = now + REPEAT_AFTER - self._period / 2 if repeats < MAX_REPEATS else math.inf
            self._on_frame(now, scene.view)
            picture = handset.picture(scene, self._upright_size)
            data = self._encoder.encode(picture, round((now + DEVICE_CLOCK_AHEAD) * 1e6))
            self._outbox.put((now + luck.uniform(*handset.conditions.latency_range), data))

    def _wait_for_vsync(self, stream: AdbdStream, last: float, repeat_at: float) -> float:
        """The first vsync after `last` that may need a frame. Those missed by a whole period are dropped."""
        handset, period = self._handset, self._period
        with handset.changed:
            while not stream.closed.is_set():
                stale = self._restart_wanted or handset.scene(last) != self._shown
                due = last if stale else min(handset.next_change(last), repeat_at)
                now = time.monotonic()
                if due <= now:
                    vsync = math.ceil(max(due, last + period / 2, now - period) / period) * period
                    break
                handset.changed.wait(None if due == math.inf else due - now)
            else:
                raise EOFError
        stream.sleep(vsync - time.monotonic())
        return vsync

    def _wake(self) -> None:
        with self._handset.changed:
            self._handset.changed.notify_all()
