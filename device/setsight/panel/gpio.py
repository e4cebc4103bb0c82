"""The panel on a Raspberry Pi's pins."""

import math
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cv2
from PIL import Image

from setsight.arrays import Pixels
from setsight.config.settings import PanelSettings
from setsight.panel.drivers.lcd import Lcd
from setsight.panel.lcd import draw_lcd
from setsight.panel.leds import led_frames
from setsight.panel.matrix import matrix_frames
from setsight.panel.parts import Parts
from setsight.panel.sounds import sound_of
from setsight.panel.workers import Animation, ButtonPoll, Buzzing, Worker, WorkerClock
from setsight.table.aim import WHOLE_PICTURE, Area
from setsight.table.display import Display, Press
from setsight.table.state import Mode, TableState

PREVIEW_SECONDS = 0.25
_PREVIEW_SIDE = 640
_CLOSE_SECONDS = 2.0
"""How long a part may take to switch off before its pins are taken from it."""


def open_gpio_panel(
    settings: PanelSettings, press: Press, warn: Callable[[str], None], area: Area = WHOLE_PICTURE
) -> Display:
    """Raises PanelError if a part cannot be opened. `press` and `warn` are called from the panel's own threads."""
    return _GpioPanel(settings, press, warn, area)


class _GpioPanel:
    def __init__(self, settings: PanelSettings, press: Press, warn: Callable[[str], None], area: Area) -> None:
        self._area, self._clock = area, WorkerClock()
        self._state = self._drawn_for_lcd = self._on_lcd = TableState(mode=Mode(settings.mode))
        self._picture: Pixels | None = None
        self._last_preview = -math.inf
        self._veiling = threading.Lock()
        self._closed = False
        self._parts = parts = Parts(settings)
        animations: list[Animation[Any]] = []
        if parts.leds:
            animations.append(Animation(parts.leds, lambda: led_frames(self._state)))
        if parts.matrix:
            animations.append(Animation(parts.matrix, lambda: matrix_frames(self._state)))
        if lcd := parts.lcd:
            animations.append(Animation(lcd, lambda: [self._draw_lcd(lcd.size)], self._lcd_caught_up))
        self._animations = {animation.name: animation for animation in animations}
        self._workers = {animation.name: Worker(animation, self._clock, warn) for animation in animations}
        if parts.buzzer:
            buzzing = Buzzing(parts.buzzer, lambda: sound_of(self._state))
            self._workers[buzzing.name] = Worker(buzzing, self._clock, warn)
        if parts.buttons:
            poll = ButtonPoll(parts.buttons, settings.buttons.power_off_seconds, press)
            self._workers[poll.name] = Worker(poll, self._clock, warn)

    def show(self, state: TableState) -> None:
        if state.mode != Mode.AIM or state.fault is not None:
            self._picture, self._last_preview = None, -math.inf
        self._state = state
        with suppress(Exception):  # The LCD's thread meets the same failure, and reports it.
            self._veil_stale_lcd()
        for name in self._animations:
            self._redraw(name)
        if buzzer := self._parts.buzzer:
            self._workers[buzzer.name].wake()

    def preview(self, picture: Pixels) -> None:
        now = self._clock.now()
        if self._parts.lcd is None or not picture.size or now - self._last_preview < PREVIEW_SECONDS:
            return
        self._last_preview = now
        # A quick copy at twice the screen's size, since the source may reuse the frame. The LCD's thread smooths it.
        scale = min(1, _PREVIEW_SIDE / max(picture.shape))
        size = [max(1, round(scale * side)) for side in picture.shape[1::-1]]
        self._picture = cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST)
        self._redraw(Lcd.name)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            # Each worker switches its own part off, so a stuck LCD cannot keep the rest on.
            for worker in self._workers.values():
                worker.stop()
            for worker in self._workers.values():
                worker.join(_CLOSE_SECONDS)
        finally:
            self._parts.pins.release()

    def _redraw(self, name: str) -> None:
        self._animations[name].outdated = True
        self._workers[name].wake()

    def _draw_lcd(self, size: tuple[int, int]) -> Image.Image:
        self._drawn_for_lcd = self._state
        return draw_lcd(self._drawn_for_lcd, size, self._picture, self._drawn_for_lcd.area or self._area)

    def _lcd_caught_up(self) -> None:
        self._on_lcd = self._drawn_for_lcd
        self._veil_stale_lcd()

    def _veil_stale_lcd(self) -> None:
        """In a fault the old answer goes dark at once, however long the bus takes to replace it."""
        if lcd := self._parts.lcd:
            with self._veiling:
                lcd.veil(self._state.fault is not None and self._on_lcd.fault is None)
