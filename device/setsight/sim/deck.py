"""Draws cards: the standard deck and the European edition. Cards are landscape, with upright symbols."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import Card

CARD_ASPECT = 1.56
Bgr = tuple[float, float, float]


@dataclass(frozen=True)
class DeckStyle:
    """How an edition is printed. Sizes are shares of the card's length."""

    european: bool
    inks: dict[str, Bgr]
    symbol_length: float
    symbol_width: float
    pitch: float
    stroke: float
    stripes: float = 18
    stripe_cover: float = 0.27
    wave_depth: float = 0.8
    mirrored: bool = False

    def varied(self, rng: np.random.Generator) -> Self:
        """Another printing of the same edition."""
        inks = {color: random_ink(color, rng) for color in self.inks}
        size = rng.uniform(0.9, 1.07)
        return replace(
            self,
            inks=inks,
            symbol_length=self.symbol_length * size * rng.uniform(0.94, 1.06),
            symbol_width=self.symbol_width * size * rng.uniform(0.92, 1.06),
            pitch=self.pitch * size * rng.uniform(0.97, 1.05),
            stroke=self.stroke * rng.uniform(0.6, 1.6),
            stripes=rng.uniform(10, 26),
            stripe_cover=rng.uniform(0.1, 0.42),
            wave_depth=rng.uniform(0.45, 1.2),
            mirrored=bool(rng.random() < 0.5),
        )


STANDARD = DeckStyle(
    european=False,
    inks={"red": (48, 36, 226), "green": (78, 160, 18), "purple": (132, 40, 88)},
    symbol_length=0.44,
    symbol_width=0.215,
    pitch=0.28,
    stroke=0.011,
)
EUROPEAN = DeckStyle(
    european=True,
    inks={"red": (44, 40, 220), "green": (58, 112, 14), "purple": (104, 38, 56)},
    symbol_length=0.41,
    symbol_width=0.175,
    pitch=0.235,
    stroke=0.009,
)

# Hue in degrees, saturation and value. Red runs from pink to orange, and purple from navy to plum.
_INK_RANGES = {
    "red": ((-15, 16), (0.68, 0.97), (0.72, 0.98)),
    "green": ((110, 162), (0.6, 1.0), (0.36, 0.78)),
    "purple": ((230, 310), (0.42, 0.9), (0.26, 0.68)),
}
# Half of a squiggle as (across, along); the other half is the same, turned about the centre.
_SQUIGGLE = ((-0.35, -1.0), (0.4, -0.92), (0.9, -0.52), (0.7, -0.08), (0.38, 0.26), (0.6, 0.56), (1.08, 0.8), (0.8, 1))
_WAVE = ((-0.5, -1.0), (0.3, -0.92), (0.9, -0.52), (0.7, -0.1), (0.36, 0.28), (0.6, 0.6), (1.15, 0.82), (0.9, 0.95))


def random_ink(color: str, rng: np.random.Generator) -> Bgr:
    hue, saturation, value = (rng.uniform(*limits) for limits in _INK_RANGES[color])
    hsv = np.array([[[hue % 360, saturation, value]]], np.float32)
    blue, green, red = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR).ravel() * 255
    return float(blue), float(green), float(red)


def symbol_offsets(number: int, style: DeckStyle) -> Array:
    """Where the symbols lie along the card, from its centre, in card lengths."""
    return (np.arange(number) - (number - 1) / 2) * style.pitch


def draw_card(card: Card, style: DeckStyle = STANDARD, length: int = 356) -> Pixels:
    """The card's face, `length` pixels long, on white paper with square corners."""
    height, width = round(length / CARD_ASPECT), length
    outline = symbol_outline(card.shape, style) * (style.symbol_width, style.symbol_length) * length / 2
    centres = [(width / 2 + offset * length, height / 2) for offset in symbol_offsets(card.number, style)]
    # Drawn at double size, since OpenCV's lines are whole pixels thick.
    polygons = [np.round((outline + centre) * 2 * 16).astype(np.int32) for centre in centres]
    cover = np.zeros((2 * height, 2 * width), np.uint8)
    if card.fill != "open":
        cv2.fillPoly(cover, polygons, (255,), shift=4)
    if card.fill == "striped":
        cover[~_shading(style, 2 * height, 2 * width, card.index)] = 0
    cv2.polylines(cover, polygons, True, (255,), max(1, round(style.stroke * length * 2) - 1), shift=4)
    share = cv2.resize(cover, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.merge([255 - cv2.convertScaleAbs(share, alpha=1 - ink / 255) for ink in style.inks[card.color]])


def draw_back(rng: np.random.Generator, length: int = 356) -> Pixels:
    """A face-down card: a deep colour with lettering, sometimes inside a white border."""
    height = round(length / CARD_ASPECT)
    back = np.full((height, length, 3), random_ink("purple" if rng.random() < 0.7 else "red", rng), np.uint8)
    for place, letter in enumerate("SET"):
        left = round(length * (0.17 + 0.23 * place))
        right = left + round(length * 0.19)
        cv2.rectangle(back, (left, round(height * 0.3)), (right, round(height * 0.7)), (235, 235, 235), length // 60)
        origin = (left + length // 30, round(height * 0.62))
        cv2.putText(back, letter, origin, cv2.FONT_HERSHEY_DUPLEX, length / 170, (235, 235, 235), 1 + length // 70)
    if rng.random() < 0.4:
        cv2.rectangle(back, (0, 0), (length - 1, height - 1), (255, 255, 255), length // 12)
    return back


def _shading(style: DeckStyle, height: int, width: int, seed: int) -> Array:
    """Where a striped symbol has ink: lines in the standard deck, stipple in the European one."""
    if style.european:
        columns = round(style.stripes * 7)
        grain = np.random.default_rng(seed).random((round(columns / CARD_ASPECT), columns), np.float32)
        return cv2.resize(grain, (width, height)) < 0.2 + 0.65 * style.stripe_cover
    phase = np.arange(height) * style.stripes / (style.symbol_length * width) % 1
    return np.broadcast_to((phase < style.stripe_cover)[:, None], (height, width))


def symbol_outline(shape: str, style: DeckStyle) -> Array:
    """An upright symbol that fills the square from -1 to 1."""
    if shape == "diamond":
        rectangle, rhombus = (
            [(-0.9, -1), (0.9, -1), (0.9, 1), (-0.9, 1)],
            [(0, -1.04), (1.04, 0), (0, 1.04), (-1.04, 0)],
        )
        return np.array(rectangle if style.european else rhombus)
    if shape == "oval":
        angles = (np.arange(64) + 0.5) * np.pi / 32
        if style.european:
            return np.column_stack([np.cos(angles) * 1.08, np.sin(angles) * 1.03])
        cap = style.symbol_width / style.symbol_length
        return np.column_stack([np.cos(angles), np.sin(angles) * cap + np.sign(np.sin(angles)) * (1 - cap)])
    half = np.array(_WAVE if style.european else _SQUIGGLE)
    half[:, 0] -= (style.wave_depth - 1) * 0.3 * np.sin(half[:, 1] * 4)
    points = np.vstack([half, -half])
    for _ in range(3):  # Chaikin's corner cutting
        following = np.roll(points, -1, axis=0)
        points = np.stack([0.75 * points + 0.25 * following, 0.25 * points + 0.75 * following], 1).reshape(-1, 2)
    return points / np.abs(points).max(axis=0) * (-1 if style.mirrored else 1, 1)
