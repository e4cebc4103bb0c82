"""A test pattern. The LCD and the matrix never answer, so only a person can tell that they are wired right."""

import time
from collections.abc import Callable
from contextlib import closing

import numpy as np
from PIL import Image

from setsight.config.settings import PanelSettings
from setsight.panel.canvas import WHITE, Box, write
from setsight.panel.drivers.pins import named_failure
from setsight.panel.matrix import SIDE, dots_picture, glyph
from setsight.panel.parts import Parts

_STEP_SECONDS = 2.0
_LETTER_F = glyph(".######. .######. .##..... .#####.. .#####.. .##..... .##..... .##.....")
_BARS = {"RED": (255, 0, 0), "GREEN": (0, 190, 0), "BLUE": (0, 0, 255)}


def show_test_pattern(settings: PanelSettings, sleep: Callable[[float], None] = time.sleep) -> str:
    """Light every part for a few seconds, and say what should have been seen. Raises PanelError."""
    with closing(Parts(settings)) as parts:
        if parts.lcd:
            with named_failure(parts.lcd.name):
                parts.lcd.write(draw_test_card(parts.lcd.size))
        held = []
        for green_and_red, picture in zip(((True, False), (False, True)), matrix_test_frames(), strict=True):
            if parts.leds:
                with named_failure(parts.leds.name):
                    parts.leds.write(green_and_red)
            if parts.matrix:
                with named_failure(parts.matrix.name):
                    parts.matrix.write(picture)
            sleep(_STEP_SECONDS)
            if parts.buttons:
                with named_failure(parts.buttons.name):
                    held.append({button for button, down in parts.buttons.down().items() if down})
    stuck = sorted(set.intersection(*held)) if held else []
    notes = [f"The {button} button was down throughout: unless you held it, check its wiring." for button in stuck]
    return " ".join([_expected(settings), *notes])


def matrix_test_frames() -> tuple[Image.Image, Image.Image]:
    """Every LED, and then a letter that shows any turn or mirroring."""
    return Image.new("1", (SIDE, SIDE), 255), dots_picture(_LETTER_F)


def draw_test_card(size: tuple[int, int]) -> Image.Image:
    width, height = size
    card = np.zeros((height, width, 3), np.uint8)
    for number, (name, color) in enumerate(_BARS.items()):
        card[height // 4 :, number * width // 3 : (number + 1) * width // 3] = color
        write(card, Box(number * width // 3, height // 4, width // 3, 3 * height // 4), name, WHITE, width // 14)
    write(card, Box(0, 0, width, height // 4), "TOP", WHITE, 36)
    card[:3] = card[-3:] = card[:, :3] = card[:, -3:] = WHITE
    return Image.fromarray(card)


def _expected(settings: PanelSettings) -> str:
    leds = [f"the {name} LED" for name in ("green", "red") if f"panel.leds.{name}" in settings.pins]
    sights = [", then ".join(leds)] if leds else []
    if settings.matrix.enabled:
        sights.append("the whole matrix lit, then an upright F")
    if settings.lcd.enabled:
        sights.append("on the LCD, in a white border, TOP above red, green and blue bars that match their names")
    return f"You should have seen {'; '.join(sights)}." if sights else "No LED, matrix or LCD is enabled."
