"""The small pictures of a taught deck's symbols that its model carries, for the displays to draw."""

import base64
import io
from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np
from PIL import Image

from setsight.arrays import Pixels
from setsight.game.words import Label

SYMBOL_SIZE = (48, 96)
_QUALITY = 90


@dataclass(frozen=True)
class SymbolPicture:
    """One symbol on white, as it stands on a card that lies on its long side."""

    color: str
    fill: str
    shape: str
    """These three are the deck's own words."""
    jpeg: str = field(repr=False)
    """In base 64."""

    def __post_init__(self) -> None:
        self.rgb()

    @classmethod
    def of(cls, label: Label, bgr: Pixels) -> Self:
        content = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
        return cls(label.color, label.fill, label.shape, base64.b64encode(content).decode())

    def is_on(self, label: Label) -> bool:
        return (self.color, self.fill, self.shape) == label[1:]

    def rgb(self) -> Pixels:
        """Raises ValueError if the picture is damaged."""
        try:
            image = Image.open(io.BytesIO(base64.b64decode(self.jpeg, validate=True)), formats=["JPEG"])
            if image.size != SYMBOL_SIZE:
                raise ValueError(f"a symbol's picture is {image.size}, and not {SYMBOL_SIZE}")
            return np.asarray(image.convert("RGB"))
        except (OSError, Image.DecompressionBombError) as error:
            raise ValueError("a symbol's picture is damaged") from error


Symbols = tuple[SymbolPicture, ...]
