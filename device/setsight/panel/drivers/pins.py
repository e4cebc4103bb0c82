"""What the drivers share: RPi.GPIO as rpi-lgpio provides it, the pins held through it, and luma."""

import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

from setsight.errors import PanelError
from setsight.installation import how_to_install

_INSTALL = "`sudo apt install python3-rpi-lgpio`, with a venv made with --system-site-packages"
_WRONG_LIBRARY = (
    "GPIO: the original RPi.GPIO is installed, which fails on a Pi 5 and hides rpi-lgpio: "
    f"run `pip uninstall RPi.GPIO`, then {_INSTALL}"
)
NO_OPERATION = 0x00
"""To both chips. luma keeps each device until exit, so a new one is made only once this has gone through."""


def load_gpio() -> ModuleType:
    """Import RPi.GPIO, or raise PanelError with the remedy.

    The first call leaves the working directory for a moment, so make it before other threads use relative paths.
    """
    try:
        with _scratch_directory():
            gpio = importlib.import_module("RPi.GPIO")
    except ImportError as error:
        raise PanelError(
            f"GPIO: cannot import {error.name or 'RPi.GPIO'}: on a Raspberry Pi run {_INSTALL}; "
            "elsewhere use --panel terminal"
        ) from error
    except RuntimeError as error:
        if "lgpio" not in sys.modules:
            raise PanelError(_WRONG_LIBRARY) from error
        raise PanelError("GPIO: this is not a Raspberry Pi that rpi-lgpio knows: use --panel terminal") from error
    except OSError as error:
        raise PanelError(f"GPIO: lgpio cannot make its pipe ({error}): set TMPDIR to a writable folder") from error
    if not hasattr(gpio, "lgpio"):
        raise PanelError(_WRONG_LIBRARY)
    return gpio


@contextmanager
def _scratch_directory() -> Iterator[None]:
    """`import lgpio` moves the process to $LG_WD and opens a FIFO there, which it needs by name no longer."""
    if "lgpio" in sys.modules:
        yield
        return
    try:
        home = Path.cwd()
    except OSError:
        home = Path("/")
    before = os.environ.get("LG_WD")
    with tempfile.TemporaryDirectory(prefix="setsight-") as scratch:
        os.environ["LG_WD"] = scratch
        try:
            yield
        finally:
            if before is None:
                del os.environ["LG_WD"]
            else:
                os.environ["LG_WD"] = before
            try:
                os.chdir(home)
            except OSError:  # As under `sudo -u` in someone else's home, where no relative path worked anyway.
                os.chdir("/")


def reason(error: Exception) -> str:
    """lgpio puts quotes around its messages."""
    return str(error).strip("'") or type(error).__name__


class Pins:
    """Claims pins, and gives them all back. `names` is the pin map, by which an error names a pin's key."""

    def __init__(self, names: dict[str, int]) -> None:
        self.gpio = load_gpio()
        self._keys = {pin: key for key, pin in names.items()}
        self._idle_levels: dict[int, bool] = {}
        self.gpio.setwarnings(False)
        try:
            self.gpio.setmode(self.gpio.BCM)
        except Exception as error:  # lgpio.error has no more specific base.
            raise PanelError(
                f"GPIO: {reason(error)}: join the gpio group with `sudo usermod -aG gpio $USER`, and log in again"
            ) from error

    def claim_output(self, part: str, pin: int, idle: bool = False) -> None:
        self._claim(part, pin, self.gpio.OUT, initial=idle)
        self._idle_levels[pin] = idle

    def claim_button(self, part: str, pin: int) -> None:
        self._claim(part, pin, self.gpio.IN, pull_up_down=self.gpio.PUD_UP)

    def release(self) -> None:
        for pin, idle in self._idle_levels.items():
            with suppress(Exception):
                self.gpio.output(pin, idle)
            # Left floating, a pin could light the backlight or clock noise into the matrix.
            with suppress(Exception):
                self.gpio.setup(pin, self.gpio.IN, pull_up_down=self.gpio.PUD_UP if idle else self.gpio.PUD_DOWN)
        self._idle_levels.clear()
        with suppress(Exception):
            self.gpio.cleanup()

    def _claim(self, part: str, pin: int, direction: int, **options: int) -> None:
        try:
            self.gpio.setup(pin, direction, **options)
        except Exception as error:
            raise PanelError(
                f"{part}: cannot use pin {pin} ({reason(error)}): stop the program that holds it "
                f"(`sudo systemctl stop setsight`), or give {self._keys[pin]} another pin"
            ) from error


@contextmanager
def named_failure(part: str) -> Iterator[None]:
    """Turns whatever a library raises into a PanelError that names the part."""
    try:
        yield
    except PanelError:
        raise
    except Exception as error:
        raise PanelError(
            f"{part}: {reason(error)}: check its settings, or set panel.{part.lower()}.enabled = false"
        ) from error


def import_luma(part: str, module: str) -> ModuleType:
    try:
        return importlib.import_module(f"luma.{module}")
    except ImportError as error:
        raise PanelError(f"{part}: cannot import {error.name or 'luma'}. {how_to_install('pi')}") from error
