"""Holds a live source to a frame rate."""

from setsight.clock import Clock


class Pace:
    """Time spent on a frame counts towards the wait for the next, and a late frame is not made up for."""

    def __init__(self, fps: float, clock: Clock) -> None:
        self._interval, self._clock = 1 / fps, clock
        self._due = clock.monotonic()

    def wait(self, at_most: float = 0.5) -> bool:
        """Whether the next frame is due. A long wait comes in parts, so that the caller can check its camera."""
        now = self._clock.monotonic()
        if self._due - now > at_most:
            self._clock.sleep(at_most)
            return False
        if self._due > now:
            self._clock.sleep(self._due - now)
        self._due = max(self._due, now) + self._interval
        return True
