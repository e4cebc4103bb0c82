"""The two display chips, which turn what arrives on their wires into what a person would see."""

import struct

import numpy as np

_DECODE_MODE, _INTENSITY, _SCAN_LIMIT, _SHUTDOWN, _DISPLAY_TEST = 0x09, 0x0A, 0x0B, 0x0C, 0x0F


class Max7219:
    """Shifts DIN in as CLK rises, and takes the last 16 bits as a register and its value as CS rises."""

    def __init__(self, chip, wiring):
        self._chip, self._wiring = chip, wiring
        self._shifted = 0
        self.writes = 0
        self.power_cycle()
        chip.listeners.append(self._edge)

    def power_cycle(self):
        """It starts shut down, scanning one digit, with anything in the digits."""
        self._registers = {_DECODE_MODE: 0, _INTENSITY: 0, _SCAN_LIMIT: 0, _SHUTDOWN: 0, _DISPLAY_TEST: 0}
        self._registers.update(dict.fromkeys(range(1, 9), 0xA5))

    @property
    def intensity(self):
        return self._registers[_INTENSITY]

    @property
    def lit(self):
        """8x8 booleans. A digit is a column, and its lowest bit is at the top."""
        registers = self._registers
        if registers[_DISPLAY_TEST]:
            return np.ones((8, 8), bool)
        assert not registers[_DECODE_MODE], "the digits would be drawn as numerals"
        scanned = range(registers[_SCAN_LIMIT] + 1) if registers[_SHUTDOWN] else ()
        return np.array([[x in scanned and registers[x + 1] >> y & 1 for x in range(8)] for y in range(8)], bool)

    def _edge(self, pin, level):
        if level and pin == self._wiring.clk:
            self._shifted = (self._shifted << 1 | self._chip.levels.get(self._wiring.din, 0)) & 0xFFFF
        elif level and pin == self._wiring.cs:
            self._registers[self._shifted >> 8 & 0x0F] = self._shifted & 0xFF
            self.writes += 1


_SLEEP_OUT, _INVERT, _DISPLAY_OFF, _DISPLAY_ON = 0x11, 0x21, 0x28, 0x29
_COLUMNS, _ROWS, _WRITE_MEMORY, _SCAN_ORDER, _PIXEL_FORMAT = 0x2A, 0x2B, 0x2C, 0x36, 0x3A
_LANDSCAPE_RGB, _THREE_BYTES = b"\x70", b"\x06"
_SECONDS_DEAF_AFTER_RESET = 0.12


class St7789:
    """A 320x240 module. A byte is a command while DC is low, and that command's data while it is high."""

    def __init__(self, chip, wiring):
        self._chip, self._wiring = chip, wiring
        self._deaf_for = 0.0
        self.frames = 0
        """How many whole pictures it has been sent."""
        self.power_cycle()
        chip.listeners.append(self._edge)

    def power_cycle(self):
        self._memory = np.full((240, 320, 3), 0xA5, np.uint8)
        self._received = {}
        """Each command since the reset, with its latest data."""
        self._command = None

    def sleep(self, seconds):
        self._deaf_for -= seconds

    @property
    def backlight(self):
        wiring = self._wiring
        return wiring.backlight is None or self._chip.levels.get(wiring.backlight) == (not wiring.backlight_active_low)

    @property
    def picture(self):
        """240x320 RGB: black unless it is awake, on and lit."""
        if not (self.backlight and {_SLEEP_OUT, _DISPLAY_ON} <= self._received.keys()):
            return np.zeros_like(self._memory)
        return self._memory.copy() if _INVERT in self._received else 255 - self._memory

    def transfer(self, data):
        if self._deaf_for > 0 or self._chip.levels.get(self._wiring.reset) == 0:
            return
        if not self._chip.levels[self._wiring.dc]:
            for self._command in data:
                self._received[self._command] = bytearray()
                if self._command == _DISPLAY_OFF:
                    self._received.pop(_DISPLAY_ON, None)
        elif self._command is not None:
            self._received[self._command] += data
            if self._command == _WRITE_MEMORY:
                self._write_memory(self._received[_WRITE_MEMORY])

    def _write_memory(self, data):
        if (self._received.get(_SCAN_ORDER), self._received.get(_PIXEL_FORMAT)) != (_LANDSCAPE_RGB, _THREE_BYTES):
            return
        (left, right), (top, bottom) = (struct.unpack(">HH", self._received[axis]) for axis in (_COLUMNS, _ROWS))
        shape = (bottom + 1 - top, right + 1 - left, 3)
        if len(data) == np.prod(shape):
            self._memory[top : bottom + 1, left : right + 1] = np.array(data, np.uint8).reshape(shape)
            self.frames += 1

    def _edge(self, pin, level):
        if pin == self._wiring.reset and not level:
            self.power_cycle()
            self._deaf_for = _SECONDS_DEAF_AFTER_RESET
