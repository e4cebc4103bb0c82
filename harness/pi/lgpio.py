"""The part of lgpio 0.2.2 that rpi-lgpio uses for plain inputs and outputs. Any other call is an AttributeError."""

import os
import threading
from pathlib import Path
from types import ModuleType

PULL_UP, PULL_DOWN, PULL_NONE = 32, 64, 128
INPUT, OUTPUT = 256, 512
LINES = 54


class LgpioError(Exception):
    """As `lgpio.error`, it is no RuntimeError, and its message is quoted."""

    def __str__(self):
        return repr(self.args[0])


class Chip:
    """The GPIO header. `listeners` are called with a pin and its level whenever an output changes."""

    def __init__(self):
        self.permitted = True
        self.busy = set()
        """Held by the kernel or another process."""
        self.broken = set()
        """Reading or writing these fails."""
        self.grounded = set()
        self.modes = {}
        self.pulls = {}
        self.levels = {}
        """What each pin last drove."""
        self.listeners = []
        self.handle = None
        self._handles_given = 0
        self._lock = threading.RLock()

    def import_module(self):
        """What `import lgpio` does: it moves to $LG_WD, and needs a FIFO in the working directory."""
        if "LG_WD" in os.environ:
            os.chdir(os.environ["LG_WD"])
        fifo = Path(".lgd-nfy0")
        if not Path().stat().st_mode & 0o200:  # The mode itself, so that it binds root too.
            raise FileNotFoundError(2, "No such file or directory", ".lgd-nfy-3")
        if not fifo.exists():
            os.mkfifo(fifo)
        calls = {name: self._locked(getattr(self, name)) for name in dir(self) if name.startswith("gpio")}
        module = ModuleType("lgpio")
        vars(module).update(
            calls, error=LgpioError, SET_PULL_UP=PULL_UP, SET_PULL_DOWN=PULL_DOWN, SET_PULL_NONE=PULL_NONE
        )
        return module

    def gpiochip_open(self, number):
        if not self.permitted:
            raise LgpioError("can not open gpiochip")
        self._handles_given += 1
        self.handle = number << 16 | self._handles_given
        return self.handle

    def gpiochip_close(self, handle):
        self._check(handle)
        self.handle = None
        self.modes.clear()
        return 0

    def gpio_get_chip_info(self, handle):
        self._check(handle)
        return [0, LINES, "gpiochip0", "pinctrl-rp1"]

    def gpio_get_mode(self, handle, pin):
        self._check(handle, pin)
        return self.modes.get(pin, 0) | (pin in self.busy)

    def gpio_claim_input(self, handle, pin, flags=0):
        if self._claim(handle, pin, INPUT):
            self.pulls[pin] = flags
        return 0

    def gpio_claim_output(self, handle, pin, level=0, flags=0):
        if self._claim(handle, pin, OUTPUT):
            self.pulls[pin] = flags
            self._drive(pin, level)
        return 0

    def gpio_free(self, handle, pin):
        self._check(handle, pin)
        if self.modes.pop(pin, None) is None:
            raise LgpioError("GPIO not allocated")
        return 0

    def gpio_read(self, handle, pin):
        self._check(handle, pin)
        if pin in self.busy:
            raise LgpioError("GPIO not allocated")
        if pin in self.broken:
            raise LgpioError("bad GPIO read")
        if self.modes.setdefault(pin, INPUT) == OUTPUT:
            return self.levels[pin]
        return int(pin not in self.grounded and self.pulls.get(pin) == PULL_UP)

    def gpio_write(self, handle, pin, level):
        self._claim(handle, pin, OUTPUT)
        if pin in self.broken:
            raise LgpioError("bad GPIO write")
        self._drive(pin, level)
        return 0

    def _check(self, handle, pin=0):
        if handle & 0xFFFF != (self.handle or 0) & 0xFFFF:
            raise LgpioError("unknown handle")
        if not 0 <= pin < LINES:
            raise LgpioError("bad GPIO number")

    def _claim(self, handle, pin, mode):
        """Claiming a pin for what it is already changes nothing: not its level, nor its pull."""
        self._check(handle, pin)
        if pin in self.busy:
            raise LgpioError("GPIO busy")
        changed = self.modes.get(pin) != mode
        self.modes[pin] = mode
        return changed

    def _drive(self, pin, level):
        if self.levels.get(pin) != int(level):
            self.levels[pin] = int(level)
            for listener in self.listeners:
                listener(pin, int(level))

    def _locked(self, call):
        def locked(*arguments):
            with self._lock:
                return call(*arguments)

        return locked
