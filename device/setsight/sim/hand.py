"""An arm and a hand, reaching in from beyond the picture."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.sim.noise import random_color

_PALE, _DARK = np.array([170, 192, 232]), np.array([42, 60, 96])
# Strokes as start, end and thickness, in card lengths from the palm; the arm points along the real axis.
_SKIN = (
    (-0.2, 0.1, 0.9),
    (-2.0, -0.3, 0.66),
    (-0.1 + 0.35j, 0.35 + 0.8j, 0.23),
    *((0.3 + 0.22j * finger, 1.15 - 0.14 * abs(finger) + 0.3j * finger, 0.2) for finger in (-1.5, -0.5, 0.5, 1.5)),
)
_SLEEVE = ((-14, -1.6, 0.95),)
_SHADOW_OFFSET, _SHADOW_DEPTH, _SHADOW_SHRINK = 0.15 + 0.2j, 0.3, 16


@dataclass(frozen=True)
class Arm:
    skin: tuple[float, ...]
    sleeve: tuple[float, ...]

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        return cls(tuple((_DARK + (_PALE - _DARK) * rng.random()).tolist()), tuple(random_color(rng)))

    def drawn_over(self, picture: Pixels, shoulder: complex, palm: complex, card_length: float) -> Pixels:
        """Places are in pixels, as complex numbers."""
        forward = (palm - shoulder) / abs(palm - shoulder) * card_length

        def draw(target: Pixels, strokes: tuple[tuple[complex, complex, float], ...], color: tuple[float, ...]) -> None:
            shadow = target.ndim == 2
            origin, scale = (palm + _SHADOW_OFFSET * card_length, 1 / _SHADOW_SHRINK) if shadow else (palm, 1)
            for start, end, thickness in strokes:
                first, last = (
                    (round(p.real), round(p.imag)) for p in ((origin + z * forward) * scale for z in (start, end))
                )
                cv2.line(target, first, last, color, max(1, round(thickness * card_length * scale)), cv2.LINE_AA)

        height, width = picture.shape[:2]
        light = np.full((height // _SHADOW_SHRINK, width // _SHADOW_SHRINK), 255, np.uint8)
        draw(light, _SKIN + _SLEEVE, (255 * (1 - _SHADOW_DEPTH),))
        shade = cv2.cvtColor(cv2.resize(cv2.blur(light, (3, 3)), (width, height)), cv2.COLOR_GRAY2BGR)
        covered = cv2.multiply(picture, shade, scale=1 / 255)
        draw(covered, _SKIN, self.skin)
        draw(covered, _SLEEVE, self.sleeve)
        return covered
