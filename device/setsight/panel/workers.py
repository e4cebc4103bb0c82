"""A thread for each part, so that one that is slow or broken holds up neither the others nor the caller."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

from setsight.panel.drivers.leds_and_buttons import Buttons
from setsight.panel.drivers.pins import reason
from setsight.panel.parts import Output
from setsight.panel.sounds import REST_SECONDS, Sound
from setsight.table.display import Press
from setsight.table.state import Button

BEAT_SECONDS = 0.25
RETRY_SECONDS = 2.0
_QUIET_SECONDS = 60.0
"""A failure this soon after the last is the same trouble, and gets no second warning."""

Content = TypeVar("Content")
POLL_SECONDS = 0.02


class WorkerClock:
    def now(self) -> float:
        return time.monotonic()

    def wait(self, event: threading.Event, until: float) -> None:
        event.wait(None if until == math.inf else until - self.now())


class Job(Protocol):
    name: str

    def step(self, now: float) -> float:
        """Do what is due, and return when to be called again."""

    def reset(self) -> None:
        """Called after a failure and at the end. It must not raise."""


class Animation(Generic[Content]):
    """Plays a loop of frames on a part, and writes only those that differ from what it shows."""

    def __init__(
        self,
        output: Output[Content],
        draw: Callable[[], Sequence[Content]],
        caught_up: Callable[[], None] = lambda: None,
    ) -> None:
        self.name = output.name
        self.outdated = True
        self._output, self._draw, self._caught_up = output, draw, caught_up
        self._frames: Sequence[Content] = ()
        self._shown: Content | None = None
        self._since = 0.0

    def step(self, now: float) -> float:
        if self.outdated:
            self.outdated = False
            if (frames := self._draw()) != self._frames:
                self._frames, self._since = frames, now
        # The small excess keeps a wake-up on the beat from rounding down to the one before.
        beat = int((now - self._since) / BEAT_SECONDS + 1e-6)
        if (frame := self._frames[beat % len(self._frames)]) != self._shown:
            self._output.write(frame)
            self._shown = frame
        self._caught_up()
        return self._since + (beat + 1) * BEAT_SECONDS if len(self._frames) > 1 else math.inf

    def reset(self) -> None:
        """A part that cannot be kept up to date goes dark."""
        self._output.switch_off()
        self.outdated, self._frames, self._shown = True, (), None


class Buzzing:
    """Plays each new sound's rhythm, to its end or until the next sound."""

    def __init__(self, buzzer: Output[bool], sound: Callable[[], Sound | None]) -> None:
        self.name = buzzer.name
        self._buzzer, self._sound = buzzer, sound
        self._played: Sound | None = None
        self._levels: deque[tuple[bool, float]] = deque()
        self._until = 0.0

    def step(self, now: float) -> float:
        if (sound := self._sound()) and sound != self._played:
            self._played, self._until = sound, now
            self._levels = deque(level for _, long in sound.notes for level in ((True, long), (False, REST_SECONDS)))
        if self._levels and now >= self._until:
            sounding, seconds = self._levels.popleft()
            self._buzzer.write(sounding)
            self._until = now + seconds
        return self._until if self._levels else math.inf

    def reset(self) -> None:
        self._buzzer.switch_off()
        self._levels.clear()


class PressDetector:
    """A level counts once two samples in a row agree, which outlasts a contact's bounce."""

    def __init__(self, power_off_seconds: float) -> None:
        self._power_off_seconds = power_off_seconds or float("inf")
        self._previous: dict[Button, bool] = {}
        self._released: set[Button] = set()
        """Only these can begin a press, so a button that has been down from the start does nothing."""
        self._down_since: dict[Button, float] = {}

    def sample(self, down: dict[Button, bool], now: float) -> list[Button]:
        presses = []
        steady = {button: level for button, level in down.items() if self._previous.get(button) == level}
        self._previous = down
        for button, is_down in steady.items():
            if not is_down:
                self._released.add(button)
                if self._down_since.pop(button, None) is not None:
                    presses.append(button)
            elif button in self._released:
                self._released.remove(button)
                self._down_since[button] = now
            elif now - self._down_since.get(button, now) >= self._power_off_seconds:
                self._down_since.clear()  # Every button now down is spent.
                presses.append(Button.POWER_OFF)
        return presses


class ButtonPoll:
    def __init__(self, buttons: Buttons, power_off_seconds: float, press: Press) -> None:
        self.name = buttons.name
        self._buttons, self._power_off_seconds, self._press = buttons, power_off_seconds, press
        self.reset()

    def step(self, now: float) -> float:
        for button in self._detector.sample(self._buttons.down(), now):
            self._press(button)
        return now + POLL_SECONDS

    def reset(self) -> None:
        self._detector = PressDetector(self._power_off_seconds)


class Worker:
    def __init__(self, job: Job, clock: WorkerClock, warn: Callable[[str], None]) -> None:
        self._job, self._clock, self._warn = job, clock, warn
        self._woken = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name=f"panel {job.name}", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()

    def join(self, seconds: float) -> None:
        if self._thread is not threading.current_thread():  # A press may be what closes the panel.
            self._thread.join(seconds)

    def _run(self) -> None:
        last_failure = -math.inf
        while not self._stopping:
            try:
                until = self._job.step(self._clock.now())
            except Exception as error:
                self._job.reset()
                if self._clock.now() - last_failure > _QUIET_SECONDS and not self._stopping:
                    with suppress(Exception):  # A closed stderr must not end the retries.
                        self._warn(f"{self._job.name} failed ({reason(error)}): trying again until it works")
                last_failure = self._clock.now()
                until = last_failure + RETRY_SECONDS
            self._clock.wait(self._woken, until)
            self._woken.clear()
        self._job.reset()
