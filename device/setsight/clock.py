"""Time, passed in so that tests never sleep."""

from typing import Protocol


class Clock(Protocol):
    """The `time` module is one."""

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...
