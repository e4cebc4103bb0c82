"""The MAX7219 LED matrix."""

from contextlib import suppress
from typing import Any

from PIL import Image

from setsight.config.settings import MatrixSettings
from setsight.panel.drivers.pins import NO_OPERATION, Pins, import_luma, named_failure


class Matrix:
    name = "matrix"

    def __init__(self, pins: Pins, settings: MatrixSettings) -> None:
        self._gpio, self._settings = pins.gpio, settings
        self._max7219 = import_luma(self.name, "led_matrix.device").max7219
        pins.claim_output(self.name, settings.cs, idle=True)
        pins.claim_output(self.name, settings.clk)
        pins.claim_output(self.name, settings.din)
        serial = import_luma(self.name, "core.interface.serial")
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
        self._bus.data([NO_OPERATION, 0])
        settings = self._settings
        return self._max7219(self._bus, cascaded=1, rotate=settings.rotate // 90, contrast=16 * settings.brightness)
