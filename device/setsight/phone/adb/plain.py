"""The link that puts nothing on the phone: `screencap`, and `input tap` in a shell that stays open."""

import re
import struct

from setsight.errors import PhoneError
from setsight.phone.adb.base import SWIPE_SECONDS, BaseLink, pixel_at
from setsight.phone.adb.faults import TAPS_BLOCKED, RefusedError, telling_line
from setsight.phone.adb.stream import AdbStream
from setsight.phone.link import Point, Screen

_SHELL_FRAME = struct.Struct("<BI")
_STDIN, _STDOUT, _STDERR = range(3)
_STATUS = re.compile(r"input-status (\d+)\r?\n")


class PlainLink(BaseLink):
    streams = False
    _width = _height = 0
    _shell: AdbStream | None = None

    @property
    def description(self) -> str:
        return f"plain link to {self._device.serial} (screencap and input tap), {self._width}x{self._height}"

    def open(self) -> None:
        super().open()
        self.screenshot()  # Taps need the screen's size.

    def next_screen(self, timeout: float) -> Screen | None:
        self._faults.check()
        return self.screenshot() if timeout > 0 else None

    def screenshot(self) -> Screen:
        screen = super().screenshot()
        self._height, self._width = screen.pixels.shape[:2]
        return screen

    def tap(self, x: float, y: float) -> None:
        with self._faults.noted():
            status, output = self._input(f"tap {self._pixels((x, y))}")
            if status:
                raise PhoneError(f"a tap failed on the phone ({telling_line(output)}): reboot it, and run this again")

    def swipe(self, start: Point, end: Point) -> bool:
        with self._faults.noted():
            status, _ = self._input(f"swipe {self._pixels(start)} {self._pixels(end)} {round(1000 * SWIPE_SECONDS)}")
        return not status

    def close(self) -> None:
        if self._shell:
            self._shell.close()
        super().close()

    def _pixels(self, point: Point) -> str:
        return f"{pixel_at(point[0], self._width)} {pixel_at(point[1], self._height)}"

    def _input(self, gesture: str) -> tuple[int, str]:
        status, output = self._run(f"input {gesture} 2>&1")
        if "INJECT_EVENTS" in output:
            raise PhoneError(TAPS_BLOCKED)
        return status, output

    def _run(self, command: str) -> tuple[int, str]:
        shell = self._shell = self._shell or self._open_shell()
        line = f"{command}; echo input-status $?\n".encode()
        shell.send(_SHELL_FRAME.pack(_STDIN, len(line)) + line)
        output = ""
        while not (status := _STATUS.search(output)):
            channel, length = _SHELL_FRAME.unpack(shell.read(_SHELL_FRAME.size))
            data = shell.read(length)
            if channel in (_STDOUT, _STDERR):
                output += data.decode(errors="replace")
        return int(status[1]), output[: status.start()]

    def _open_shell(self) -> AdbStream:
        try:
            return self._device.open("shell,v2,raw:")
        except RefusedError as error:
            self._device.check_present()
            raise PhoneError("the plain link needs Android 7 or later to tap: install scrcpy") from error
