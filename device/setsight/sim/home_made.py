"""Draws the cards of made-up decks, printed or in felt pen. Faces are landscape, like those of `deck`."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.game import Card
from setsight.sim.deck import CARD_ASPECT
from setsight.sim.faces import draw_face
from setsight.sim.figures import Figure
from setsight.sim.noise import smooth_noise
from setsight.sim.skin import WHITE, Skin, hsv

# Hearts, moons, bolts and drops are left out, so that the benchmarks' decks stay unseen.
_FIGURES = ("other", "other", "other", "blob", "star", "club", "dome", "trapezium", "triangle", "zigzag")
_SHADINGS = ("lines", "lines", "hatch", "dots", "checks", "rings", "tint", "bands", "half", "gradient", "core")
_SPACINGS = ("centred",) * 6 + ("outer", "even", "diagonal", "triangle", "scattered")
_SIZE = (round(200 * CARD_ASPECT), 200)


@dataclass(frozen=True)
class HomeMadeDeck:
    skin: Skin
    wobble: float
    """How far a line strays, in pixels of the face. A printed deck has none."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        hues = rng.uniform(0, 360) + np.cumsum(rng.uniform(40, 140, 3))
        along = rng.uniform(0.13, 0.26)
        skin = Skin(
            background=WHITE,
            inks=tuple(hsv(hue, rng.uniform(0, 1) ** 0.3, rng.uniform(0.25, 0.95)) for hue in hues),
            figures=tuple(Figure.random(str(rng.choice(_FIGURES)), rng) for _ in range(3)),
            paper=WHITE if rng.random() < 0.7 else hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.85, 1)),
            border=rng.uniform(0.01, 0.05) * (rng.random() < 0.2),
            ink_border=rng.random() < 0.4,
            symbol_size=(along, min(along * CARD_ASPECT * rng.uniform(0.9, 2.2), 0.8)),
            pitch=min(along * rng.uniform(1.1, 1.6), (0.92 - along) / 2),
            spacing=str(rng.choice(_SPACINGS)),
            stroke=rng.uniform(0.012, 0.05),
            outline_color=(30, 30, 30) if rng.random() < 0.1 else None,
            shading=str(rng.choice(_SHADINGS)),
            stripe_angle=rng.uniform(0, 180),
            stripe_period=rng.uniform(0.04, 0.11),
            stripe_cover=rng.uniform(0.2, 0.55),
            turn=rng.choice([0, 90]),
        )
        return cls(replace(skin, background=skin.paper), rng.uniform(0.5, 3.5) * (rng.random() < 0.5))

    def draw(self, card: Card, rng: np.random.Generator) -> Pixels:
        face = draw_face(card, self.skin, _SIZE)
        if not self.wobble:
            return face
        grid = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in _SIZE))
        x, y = (axis + np.float32(self.wobble) * smooth_noise(rng, _SIZE, 9) for axis in grid)
        return cv2.remap(face, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
