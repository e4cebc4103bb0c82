"""Ends a long-running command cleanly on Ctrl-C, SIGTERM or a closed terminal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Stopped(BaseException):
    """Not an Exception, so that no handler of errors swallows it."""


@contextmanager
def stop_on_signals() -> Iterator[None]:
    """A signal unwinds the block, which then ends as if it had finished."""
    # One that is ignored stays so: that is how nohup works.
    before = {number: handler for number in _SIGNALS if (handler := signal.getsignal(number)) != signal.SIG_IGN}

    def stop(received: int, frame: FrameType | None) -> None:
        for number in before:
            signal.signal(number, signal.SIG_IGN)  # A second one must not cut the clean-up short.
        raise Stopped

    try:
        with suppress(Stopped):
            for number in before:
                signal.signal(number, stop)
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
