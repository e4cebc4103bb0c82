"""A Raspberry Pi with the panel wired to it. The real luma and rpi-lgpio run over fakes of lgpio and spidev.

    with FakePi() as pi:                  # or FakePi(settings), or the `fake_pi` fixture
        panel = pi.open_panel()           # or anything that calls open_gpio_panel in this process
        panel.show(state)
        pi.settle()                       # wait until the panel has drawn
        assert pi.leds == (True, False)   # green, red; also pi.led_history, pi.matrix and pi.lcd
        pi.press("next")
        assert pi.presses == [Button.NEXT]

The panel's clock stands still, except in `advance` and `press`: nothing blinks and no test sleeps. A panel draws only
the newest state, so to see every state of a run, call `settle` after each. `fail`, `mend` and `stall_lcd` make faults.
"""

import importlib.abc
import importlib.machinery
import importlib.metadata
import math
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from harness.pi.lgpio import Chip
from harness.pi.panel_chips import Max7219, St7789
from harness.pi.spidev import Spi
from setsight.config.settings import SPI_PINS, PanelSettings
from setsight.panel import gpio

PI_5, PI_4, ZERO_2_W = "d04170", "c03114", "902120"
_MODULES = ("lgpio", "spidev", "RPi", "RPi.GPIO")
_PATIENCE_SECONDS = 30


class StillClock:
    """Stands in for the panel's WorkerClock, and knows when all of the panel's threads are waiting on it."""

    def __init__(self):
        self._now = 0.0
        self._waiting = {}
        self._changed = threading.Condition()

    def now(self):
        return self._now

    def wait(self, event, until):
        with self._changed:
            if until <= self._now:
                return
            self._waiting[threading.current_thread()] = (event, until)
            self._changed.notify_all()
        event.wait()
        with self._changed:
            del self._waiting[threading.current_thread()]

    def settle(self):
        give_up = time.monotonic() + _PATIENCE_SECONDS
        with self._changed:
            while not all(t in self._waiting and not self._waiting[t][0].is_set() for t in panel_threads()):
                assert time.monotonic() < give_up, "the panel never came to rest"
                self._changed.wait(0.01)  # A thread that ends gives no notice.

    def advance(self, seconds):
        end = self._now + seconds
        self.settle()
        while self._now < end:
            with self._changed:
                self._now = min([end, *(until for _, until in self._waiting.values())])
                for event, until in self._waiting.values():
                    if until <= self._now:
                        event.set()
            self.settle()


def panel_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("panel ")]


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes each fake when it is first imported, since importing lgpio has effects of its own."""

    def __init__(self, **fakes):
        self._fakes = fakes

    def find_spec(self, name, path=None, target=None):
        return importlib.machinery.ModuleSpec(name, self) if name in self._fakes else None

    def create_module(self, spec):
        return self._fakes[spec.name].import_module()

    def exec_module(self, module):
        pass


class FakePi:
    def __init__(self, settings=None, revision=PI_5):
        self.settings = settings = settings or PanelSettings()
        self._revision = revision
        self.clock = StillClock()
        self.chip, self.spi = Chip(), Spi()
        self.max7219, self.st7789 = Max7219(self.chip, settings.matrix), St7789(self.chip, settings.lcd)
        if settings.lcd.enabled:
            self.spi.devices[settings.lcd.spi_port, settings.lcd.spi_device] = self._transfer
            self.chip.busy.update(SPI_PINS[settings.lcd.spi_port])
        self.led_history = [(False, False)]
        """Each (green, red) that there has been, in order."""
        self.chip.listeners.append(self._note_leds)
        self.presses, self.warnings = [], []
        """What a panel from `open_panel` has reported."""
        self.exit_hooks = []
        """What luma has left to run at exit."""
        self._panels = []
        self._lcd_flows = threading.Event()
        self._lcd_flows.set()

    def __enter__(self):
        try:
            importlib.metadata.version("rpi-lgpio")
        except importlib.metadata.PackageNotFoundError:
            pytest.skip("needs `pip install --no-deps rpi-lgpio==0.6`")
        self._patch = patch = pytest.MonkeyPatch()
        patch.setenv("RPI_LGPIO_REVISION", self._revision)
        patch.setattr(sys, "meta_path", [_Importer(lgpio=self.chip, spidev=self.spi), *sys.meta_path])
        for name in _MODULES:
            patch.delitem(sys.modules, name, raising=False)
        patch.setattr(gpio, "WorkerClock", lambda: self.clock)
        patch.setattr("luma.core.interface.serial.sleep", self.st7789.sleep)
        patch.setattr("luma.core.device.atexit", SimpleNamespace(register=self.exit_hooks.append))
        return self

    def __exit__(self, *exception):
        self.mend()
        for panel in self._panels:
            panel.close()
        for thread in panel_threads():
            thread.join(_PATIENCE_SECONDS)
        for name in _MODULES:
            sys.modules.pop(name, None)
        self._patch.undo()
        assert not panel_threads(), "a panel was left open"

    def open_panel(self, **options):
        panel = gpio.open_gpio_panel(self.settings, self.presses.append, self.warnings.append, **options)
        self._panels.append(panel)
        self.settle()
        return panel

    def settle(self):
        """Wait until the panel has drawn all that it has been given."""
        self.clock.settle()

    def advance(self, seconds):
        self.clock.advance(seconds)

    @property
    def leds(self):
        """Whether green and red are lit."""
        return tuple(bool(self.chip.levels.get(pin)) for pin in (self.settings.leds.green, self.settings.leds.red))

    @property
    def matrix(self):
        """8x8 booleans, by row."""
        return self.max7219.lit

    @property
    def lcd(self):
        """240x320 RGB, as the module shows it when mounted the usual way up. Black while it is off."""
        return self.st7789.picture

    @property
    def dark(self):
        backlight = self.st7789.backlight and self.settings.lcd.backlight is not None
        return not (any(self.leds) or self.matrix.any() or self.lcd.any() or backlight)

    @property
    def released(self):
        """Whether every pin, the GPIO chip and the SPI device have been given back."""
        return not (self.chip.modes or self.chip.handle or self.spi.handles)

    def hold(self, button):
        """`button` is "hint", "next" or "mode"."""
        self.chip.grounded.add(getattr(self.settings.buttons, button))

    def let_go(self, button):
        self.chip.grounded.discard(getattr(self.settings.buttons, button))

    def press(self, button, seconds=0.1):
        self.advance(0.1)
        self.hold(button)
        self.advance(seconds)
        self.let_go(button)
        self.advance(0.1)

    def fail(self, part):
        """Make "lcd", "matrix", "leds" or "buttons" raise, until `mend`."""
        if part == "lcd":
            self.spi.broken = True
        else:
            self.chip.broken.update(pin for key, pin in self.settings.pins.items() if f".{part}." in key)

    def stall_lcd(self):
        """Make the LCD's next transfer last until `mend`."""
        self._lcd_flows.clear()

    def mend(self):
        self.spi.broken = False
        self.chip.broken.clear()
        self._lcd_flows.set()

    def _transfer(self, data):
        if not self._lcd_flows.is_set():
            self.clock.wait(self._lcd_flows, math.inf)
        self.st7789.transfer(data)

    def _note_leds(self, pin, level):
        if self.leds != self.led_history[-1]:
            self.led_history.append(self.leds)
