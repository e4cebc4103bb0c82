"""QR codes on the LCD: the web view's link, and the Pi's hotspot while that is open."""

from functools import lru_cache

import numpy as np
import segno
from segno.helpers import make_wifi_data

from setsight.arrays import Pixels
from setsight.panel.canvas import BLACK, Box, write

# The standard asks for four modules. Three let the usual link have five pixels to a module.
_QUIET_ZONE = 3
_WORDS = ("Scan", "to watch", "on a", "phone")
_WORD_HEIGHT, _NARROWEST_WORDS = 30, 90
_CAPTION_HEIGHT = 22


def draw_link(stage: Pixels, link: str) -> None:
    height, width = stage.shape[:2]
    code = _qr_code(link, min(height, width))
    side = len(code)
    beside = width - side >= _NARROWEST_WORDS
    top, left = (height - side) // 2, 4 if beside else (width - side) // 2
    stage[:] = 255
    stage[top : top + side, left : left + side] = code
    if beside:
        top = (height - _WORD_HEIGHT * len(_WORDS)) // 2
        for line, words in enumerate(_WORDS):
            box = Box(left + side + 4, top + line * _WORD_HEIGHT, width - left - side - 14, _WORD_HEIGHT)
            write(stage, box, words, BLACK, 24)


def draw_hotspot(stage: Pixels, name: str, password: str, link: str) -> None:
    """One code joins the hotspot, and another opens the page."""
    height, width = stage.shape[:2]
    half, room = width // 2, height - 2 * _CAPTION_HEIGHT
    joining = make_wifi_data(name, password, "WPA")
    stage[:] = 255
    for left, words, content in ((0, "1. Join the Wi-Fi", joining), (half, "2. Open the game", link)):
        code = _qr_code(content, min(half, room))[:room, :half]
        top, inset = _CAPTION_HEIGHT + (room - code.shape[0]) // 2, left + (half - code.shape[1]) // 2
        stage[top : top + code.shape[0], inset : inset + code.shape[1]] = code
        write(stage, Box(left + 4, 2, half - 8, _CAPTION_HEIGHT), words, BLACK, 16)
    foot = Box(4, height - _CAPTION_HEIGHT - 2, width - 8, _CAPTION_HEIGHT)
    write(stage, foot, f"{name}, password {password}", BLACK, 16)


@lru_cache(maxsize=2)
def _qr_code(content: str, room: int) -> Pixels:
    """As large as fits in `room` pixels, with a whole number of them to a module."""
    code = segno.make_qr(content, error="L")
    scale = max(1, room // int(code.symbol_size(border=_QUIET_ZONE)[0]))
    dark = np.array(list(code.matrix_iter(scale, _QUIET_ZONE)), bool)
    return np.where(dark, 0, 255).astype(np.uint8)[..., None]
