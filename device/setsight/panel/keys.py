"""Keys in a terminal, as the panel's buttons."""

import os
import select
import sys
import termios
import threading
import tty
from contextlib import suppress

from setsight.table.display import Press
from setsight.table.state import Button

_KEYS = {"h": Button.HINT, "n": Button.NEXT, "m": Button.MODE}


def can_read_keys() -> bool:
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    try:
        # A background job that touched the terminal would be stopped.
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:  # Not the controlling terminal, so there is no job control.
        return True


class Keys:
    """Reads stdin a key at a time, without echo, until closed. Ctrl-C still interrupts."""

    def __init__(self, press: Press) -> None:
        self._press = press
        self._terminal = sys.stdin.fileno()
        self._saved = termios.tcgetattr(self._terminal)
        self._stop_signal, self._stop = os.pipe()
        self._thread = threading.Thread(target=self._read, name="terminal keys", daemon=True)
        tty.setcbreak(self._terminal, termios.TCSANOW)
        self._thread.start()

    def close(self) -> None:
        with suppress(termios.error):  # The terminal may have gone.
            termios.tcsetattr(self._terminal, termios.TCSANOW, self._saved)
        os.close(self._stop)
        if self._thread is not threading.current_thread():
            self._thread.join()

    def _read(self) -> None:
        with suppress(OSError), os.fdopen(self._stop_signal, "rb") as stop:
            while stop not in select.select([self._terminal, stop], [], [])[0]:
                if not (typed := os.read(self._terminal, 64)):
                    return
                # What follows an escape is a key such as Home, whose code may end in one of our letters.
                for key in typed.partition(b"\x1b")[0].decode("ascii", "ignore").lower():
                    if key in _KEYS:
                        self._press(_KEYS[key])
