"""The part of py-spidev that luma uses, with the real one's limits."""

import errno
import os
from types import ModuleType

_LONGEST_TRANSFER = 4096


class Spi:
    """The kernel's side. `devices` maps a port and chip select to a function that takes each transfer."""

    def __init__(self):
        self.devices = {}
        self.permitted = True
        self.broken = False
        self.handles = []
        """Those now open."""

    def import_module(self):
        module = ModuleType("spidev")
        module.SpiDev = lambda: SpiDev(self)
        return module


def _failure(number):
    return OSError(number, os.strerror(number))


class SpiDev:
    __slots__ = ("_address", "_spi", "max_speed_hz", "mode")

    def __init__(self, spi):
        self._spi = spi
        self.mode = 0
        self.max_speed_hz = 125_000_000

    def open(self, port, device):
        if (port, device) not in self._spi.devices:
            raise _failure(errno.ENOENT)
        if not self._spi.permitted:
            raise _failure(errno.EACCES)
        self._address = (port, device)
        self._spi.handles.append(self)

    def writebytes(self, values):
        if not len(values):
            raise TypeError("Empty argument list.")
        if len(values) > _LONGEST_TRANSFER:
            raise OverflowError(f"Argument list size exceeds {_LONGEST_TRANSFER} bytes.")
        if self not in self._spi.handles:
            raise _failure(errno.EBADF)
        if self._spi.broken:
            raise _failure(errno.EIO)
        self._spi.devices[self._address](bytes(values))

    def close(self):
        if self in self._spi.handles:
            self._spi.handles.remove(self)
