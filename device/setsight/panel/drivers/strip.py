"""A string of LEDs: APA102 on the Pi's SPI bus, or any kind through a WLED controller.

Both take a colour for each LED, as red, green and blue bytes. Each connects at its first write, and again after
`switch_off`.

WS2812 LEDs need WLED. They would take their timing from the SPI clock, which drifts with the core's speed on a Pi 4 or
a Zero 2 W and stutters under load on a Pi 5. They would also need a port to themselves.
"""

import importlib
import math
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from setsight.arrays import Array
from setsight.config.settings import STRIP_SPI, StripSettings
from setsight.errors import PanelError, os_cause
from setsight.machine.client import need_spi
from setsight.panel.drivers.spi import forbidden, switched_off

_NAME = "LED string"
_SPI_HZ = 2_000_000
# Three bits that begin an LED's word, and five of brightness. Below the top one, an APA102 flickers on camera.
_FULL_BRIGHTNESS = 0xFF
_WLED_PORT, _DRGB = 21324, 2
_WLED_TIMEOUT_SECONDS = 5


class Apa102:
    name = _NAME

    def __init__(self, settings: StripSettings) -> None:
        self._channels, self._length = ["rgb".index(letter) for letter in settings.order], settings.length
        self._bus: Any = None

    def write(self, colors: Array) -> None:
        if self._bus is None:
            self._connect()
        words = np.column_stack([np.full(len(colors), _FULL_BRIGHTNESS, np.uint8), colors[:, self._channels]])
        # An SK9822 shows its word after 32 more zeros, and each LED holds the data back by half a clock pulse.
        # The datasheet ends with ones, which would turn the next LED of a longer string white.
        end = bytes(4 + math.ceil(len(colors) / 16))
        self._bus.writebytes(list(bytes(4) + words.tobytes() + end))

    def switch_off(self) -> None:
        if self._bus is not None:
            with suppress(OSError):
                self.write(np.zeros((self._length, 3), np.uint8))
            self._bus.close()
            self._bus = None

    def _connect(self) -> None:
        need_spi()
        try:
            bus = importlib.import_module("spidev").SpiDev()
            bus.open(*STRIP_SPI)
        except ImportError as error:
            raise PanelError("cannot import spidev: on a Pi run `sudo apt install python3-spidev`") from error
        except FileNotFoundError as error:
            raise PanelError(switched_off(*STRIP_SPI)) from error
        except PermissionError as error:
            raise PanelError(forbidden(*STRIP_SPI)) from error
        self._bus = bus
        bus.mode, bus.max_speed_hz = 0, _SPI_HZ


class Wled:
    """WLED goes back to its own light a few seconds after the last write."""

    name = _NAME

    def __init__(self, settings: StripSettings) -> None:
        self._address, self._length = settings.address, settings.length
        self._socket: socket.socket | None = None

    def write(self, colors: Array) -> None:
        if not self._address:
            raise PanelError("the WLED controller has no address yet")
        try:
            if self._socket is None:
                address = urlsplit(f"//{self._address}")
                self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
                self._socket.connect((address.hostname, address.port or _WLED_PORT))
            self._socket.send(bytes([_DRGB, _WLED_TIMEOUT_SECONDS]) + colors.tobytes())
        except OSError as error:
            raise PanelError(f"cannot reach WLED at {self._address}: {os_cause(error)}") from error

    def switch_off(self) -> None:
        if self._socket is not None:
            with suppress(PanelError):
                self.write(np.zeros((self._length, 3), np.uint8))
            self._socket.close()
            self._socket = None


def driver_for(settings: StripSettings) -> Apa102 | Wled:
    return Wled(settings) if settings.kind == "wled" else Apa102(settings)
