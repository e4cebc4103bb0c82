"""Rounded boxes and bold words on a small RGB picture. Whatever falls outside it is cut off."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw

from setsight.arrays import Array, Pixels
from setsight.vision import draw
from setsight.vision.draw import Color

BLACK, SLATE, PALE, WHITE = (12, 16, 22), (48, 56, 70), (196, 204, 216), (255, 255, 255)
GOLD = (255, 214, 0)
FINE = 4
"""Things are drawn this many times too large and shrunk, which smooths them."""
_MOST_SQUEEZE = 1.3


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    width: int
    height: int

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


def fill(picture: Pixels, box: Box, content: Array | Color) -> None:
    """`content` is a colour, or a picture of the box's size."""
    _blend(picture, box.left, box.top, _rounded(box.width, box.height), content)


def write(picture: Pixels, box: Box, words: str, color: Color, size: int, centred: bool = True) -> None:
    """One line, halfway down the box. It is squeezed if it is too wide."""
    cover = _lettering(words, size)
    if cover.shape[1] > box.width:
        cover = cv2.resize(cover, (box.width, len(cover)), interpolation=cv2.INTER_AREA)
    left = box.left + centred * (box.width - cover.shape[1]) // 2
    _blend(picture, left, box.top + (box.height - len(cover)) // 2, cover, color)


def shortened(words: str, width: int, size: int) -> str:
    """Cut to what can still be read when it is squeezed into `width`."""
    letters = max(2, int(len(words) * _MOST_SQUEEZE * width / text_width(words, size)))
    return words if len(words) <= letters else words[: letters - 1] + "."


def text_width(words: str, size: int) -> int:
    return _lettering(words, size).shape[1]


@lru_cache(maxsize=64)
def _lettering(words: str, size: int) -> Pixels:
    """The font of `vision.draw`, thickened, and cut to the width of its ink."""
    # The font has no accents.
    words = "".join(char for char in unicodedata.normalize("NFKD", words) if not unicodedata.combining(char))
    large = 2 * size
    sheet = np.zeros((2 * large, large * (len(words) + 1), 3), np.uint8)
    draw.text(sheet, (2, large), words, WHITE, large)
    weight = 2 + size // 28
    bold = cv2.dilate(sheet[..., 0], np.ones((weight, weight), np.uint8))
    left, _, width, _ = cv2.boundingRect(bold)
    return cv2.resize(bold[:, left : left + width + 2], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=16)
def _rounded(width: int, height: int) -> Pixels:
    cover = Image.new("L", (FINE * width, FINE * height))
    radius = min(cover.size) // 8
    ImageDraw.Draw(cover).rounded_rectangle((0, 0, cover.width - 1, cover.height - 1), radius, fill=255)
    return np.asarray(cover.reduce(FINE))


def _blend(picture: Pixels, left: int, top: int, cover: Pixels, content: Array | Color) -> None:
    height, width = cover.shape
    region = picture[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
    skip_y, skip_x = max(0, -top), max(0, -left)
    visible = np.s_[skip_y : skip_y + region.shape[0], skip_x : skip_x + region.shape[1]]
    alpha = cover[visible][..., None] / 255
    region[:] = np.round(alpha * np.broadcast_to(content, (height, width, 3))[visible] + (1 - alpha) * region)
