"""The panel's hardware, part by part. Nothing here knows the game, or starts a thread."""

import importlib
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import ModuleType
from typing import Any, Protocol, TypeVar

from PIL import Image

from setsight.config.settings import ButtonSettings, LcdSettings, LedSettings, MatrixSettings, PanelSettings
from setsight.errors import PanelError, how_to_install
from setsight.panel import spi
from setsight.panel.backend import Pins, reason
from setsight.panel.lcd import LCD_SIZE
from setsight.table.state import Button

Frame_contra = TypeVar("Frame_contra", contravariant=True)
_NO_OPERATION = 0x00
"""To both chips. luma keeps each device until exit, so a new one is made only once this has gone through."""


class Output(Protocol[Frame_contra]):
    name: str

    def write(self, frame: Frame_contra, /) -> None:
        """After `switch_off`, this sets the part up afresh."""

    def switch_off(self) -> None:
        """As far as it can: this never raises."""


_Output = TypeVar("_Output", bound=Output[Any])


class Leds:
    name = "LEDs"

    def __init__(self, pins: Pins, settings: LedSettings) -> None:
        self._gpio = pins.gpio
        self._pins = (settings.green, settings.red)
        for pin in self._pins:
            if pin is not None:
                pins.claim_output(self.name, pin)

    def write(self, green_and_red: tuple[bool, bool]) -> None:
        # Off before on, so that two answers never show at once.
        for lit, pin in sorted(zip(green_and_red, self._pins, strict=True), key=lambda pair: pair[0]):
            if pin is not None:
                self._gpio.output(pin, lit)

    def switch_off(self) -> None:
        for pin in self._pins:
            if pin is not None:
                with suppress(Exception):
                    self._gpio.output(pin, False)


class Matrix:
    name = "matrix"

    def __init__(self, pins: Pins, settings: MatrixSettings) -> None:
        self._gpio, self._settings = pins.gpio, settings
        self._max7219 = _luma(self.name, "led_matrix.device").max7219
        pins.claim_output(self.name, settings.cs, idle=True)
        pins.claim_output(self.name, settings.clk)
        pins.claim_output(self.name, settings.din)
        serial = _luma(self.name, "core.interface.serial")
        with named_failure(self.name):
            self._bus = serial.bitbang(self._gpio, SCLK=settings.clk, SDA=settings.din, CE=settings.cs)
            self._device = self._connect()

    def write(self, picture: Image.Image) -> None:
        self._device = self._device or self._connect()
        self._device.display(picture)

    def switch_off(self) -> None:
        device, self._device = self._device, None
        if device is not None:
            with suppress(Exception):
                self._gpio.output(self._settings.clk, False)  # A failed write may have stopped in mid-pulse.
                device.cleanup()

    def _connect(self) -> Any:
        self._bus.data([_NO_OPERATION, 0])
        settings = self._settings
        return self._max7219(self._bus, cascaded=1, rotate=settings.rotate // 90, contrast=16 * settings.brightness)


class Lcd:
    name = "LCD"

    def __init__(self, pins: Pins, settings: LcdSettings) -> None:
        self.size = LCD_SIZE if settings.rotate in (0, 180) else LCD_SIZE[::-1]
        self._gpio, self._settings = pins.gpio, settings
        self._has_picture = self._veiled = False
        self._lighting = threading.Lock()
        self._st7789 = _luma(self.name, "lcd.device").st7789
        self._spi = _luma(self.name, "core.interface.serial").spi
        for pin, idle in (
            (settings.backlight, settings.backlight_active_low),
            (settings.dc, False),
            (settings.reset, True),
        ):
            if pin is not None:
                pins.claim_output(self.name, pin, idle)
        with named_failure(self.name):
            self._device = self._connect()

    def write(self, picture: Image.Image) -> None:
        self._device = self._device or self._connect()
        self._device.display(picture)
        self._has_picture = True
        self._light()

    def veil(self, veiled: bool) -> None:
        """Keep the backlight off. It needs no bus, so any thread may call it."""
        if veiled != self._veiled:
            self._veiled = veiled
            self._light()

    def switch_off(self) -> None:
        self._has_picture = False
        with suppress(Exception):
            self._light()
        device, self._device = self._device, None
        if device is not None:
            with suppress(Exception):
                device.cleanup()
            with suppress(Exception):
                self._bus.cleanup()  # luma does not get this far when the bus raises.

    def _light(self) -> None:
        if self._settings.backlight is not None:
            with self._lighting:
                on = self._has_picture and not self._veiled
                self._gpio.output(self._settings.backlight, on != self._settings.backlight_active_low)

    def _connect(self) -> Any:
        self._bus = self._open_bus()
        try:
            self._bus.command(_NO_OPERATION)
            # luma's own backlight needs a pin, comes on before there is a picture, and has changed its polarity.
            return self._st7789(self._bus, *LCD_SIZE, rotate=self._settings.rotate // 90, backlight=lambda on: None)
        except Exception:
            self._bus.cleanup()
            raise

    def _open_bus(self) -> Any:
        settings = self._settings
        try:
            return self._spi(
                gpio=self._gpio,
                port=settings.spi_port,
                device=settings.spi_device,
                spi_mode=settings.spi_mode,
                bus_speed_hz=settings.spi_mhz * 1_000_000,
                gpio_DC=settings.dc,
                gpio_RST=settings.reset,
                reset_hold_time=0.01,
                reset_release_time=0.15,
            )
        except ImportError as error:
            raise PanelError("LCD: cannot import spidev: run `sudo apt install python3-spidev`") from error
        except PermissionError as error:
            raise PanelError(f"LCD: {spi.forbidden(settings)}") from error
        except _luma(self.name, "core.error").DeviceNotFoundError as error:
            raise PanelError(f"LCD: {spi.switched_off(settings)}") from error


class Buttons:
    name = "buttons"

    def __init__(self, pins: Pins, settings: ButtonSettings) -> None:
        self._gpio = pins.gpio
        wired = {Button.HINT: settings.hint, Button.NEXT: settings.next, Button.MODE: settings.mode}
        self._pins = {button: pin for button, pin in wired.items() if pin is not None}
        for pin in self._pins.values():
            pins.claim_button(self.name, pin)

    def down(self) -> dict[Button, bool]:
        return {button: not self._gpio.input(pin) for button, pin in self._pins.items()}


class Parts:
    """Every part that the settings enable; the others are None. If one fails to open, all are left off."""

    def __init__(self, settings: PanelSettings) -> None:
        self.pins = pins = Pins(settings.pins)
        self._outputs: list[Output[Any]] = []
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self.leds = self._added(Leds(pins, settings.leds)) if settings.leds.enabled else None
            self.buttons = Buttons(pins, settings.buttons) if settings.buttons.enabled else None
            self.matrix = self._added(Matrix(pins, settings.matrix)) if settings.matrix.enabled else None
            self.lcd = self._added(Lcd(pins, settings.lcd)) if settings.lcd.enabled else None
            on_failure.pop_all()

    def close(self) -> None:
        # In this order, since luma needs the pins to switch its devices off.
        for output in self._outputs:
            output.switch_off()
        self.pins.release()

    def _added(self, output: _Output) -> _Output:
        self._outputs.append(output)
        return output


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


def _luma(part: str, module: str) -> ModuleType:
    try:
        return importlib.import_module(f"luma.{module}")
    except ImportError as error:
        raise PanelError(f"{part}: cannot import {error.name or 'luma'}. {how_to_install('pi')}") from error
