"""A whole screen of a made-up app, with the truth about each card."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from string import ascii_letters, digits

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import Card
from setsight.sim.faces import draw_face, fill_rounded, plain
from setsight.sim.skin import Skin, hsv, is_dark

_WORDS = (
    "New game",
    "Deal more",
    "HINT",
    "Score: 10",
    "0:08",
    "SET!",
    "OK",
    "+3",
    "81",
    "Menu",
    "RESTART",
    "00",
    "Undo",
)


@dataclass(frozen=True)
class Screenshot:
    picture: Pixels
    cards: tuple[Card, ...]
    boxes: Array
    """The left, top, right and bottom of each card, in pixels."""


def draw_screenshot(
    cards: Sequence[Card], skin: Skin, rng: np.random.Generator, selected: Collection[int] = (), length: int = 170
) -> Screenshot:
    """A grid of cards whose longer side is `length` pixels, between two rows of buttons."""
    size = np.round(np.array(skin.sides) * length).astype(int)
    columns = int(rng.integers(3, 6))
    gap = max(2, round(size.min() * rng.uniform(0.02, 0.22)))
    corner = np.array([gap + round(length * rng.uniform(0, 0.3)), round(length * rng.uniform(0.9, 1.3))])
    grid = (size + gap) * (columns, math.ceil(len(cards) / columns)) - gap
    picture = plain(tuple((grid + 2 * corner).tolist()), skin.background)
    for top in (0, corner[1] + grid[1] + gap):
        _draw_buttons(picture[top : top + corner[1] - gap], skin, size, rng)
    origins = corner + (size + gap) * np.array([divmod(place, columns)[::-1] for place in range(len(cards))])
    boxes = np.hstack([origins, origins + size]).reshape(-1, 4)
    boxes[list(selected)] += _displacement(skin, size, gap)
    if skin.shadow:
        _draw_shadows(picture, boxes, skin, rng)
    for place, (card, (left, top, right, bottom)) in enumerate(zip(cards, boxes.tolist(), strict=True)):
        face = draw_face(card, skin, (right - left, bottom - top), place in selected)
        if place in selected and skin.selection == "glow":
            reach = max(2, min(gap - 1, round(skin.selection_width * size.min())))
            around = (left - reach, top - reach, right + reach, bottom + reach)
            fill_rounded(picture, around, skin.corner * size.min(), skin.selection_color)
        shown = np.full_like(face, 0 if skin.shadow else 255)
        if skin.shadow:  # The shadow shows in the rounded corners.
            fill_rounded(shown, (0, 0, right - left, bottom - top), skin.corner * size.min(), (255, 255, 255))
        cv2.copyTo(face, shown, picture[top:bottom, left:right])
    return Screenshot(picture, tuple(cards), boxes)


def _displacement(skin: Skin, size: Array, gap: int) -> Array:
    """Of a selected card's edges. It stays clear of its neighbours."""
    if skin.selection == "lift":
        return np.array([0, -1, 0, -1]) * min(gap - 1, round(skin.selection_width * size.min()))
    growth = min(skin.selection_width * 0.7, (gap - 1) / 2 / size.max()) * (skin.selection == "grow")
    return np.rint(np.concatenate([-size, size]) * growth).astype(int)


def _draw_shadows(picture: Pixels, boxes: Array, skin: Skin, rng: np.random.Generator) -> None:
    side = (boxes[0, 2:] - boxes[0, :2]).min()
    spread = max(1, round(skin.shadow * side))
    drop, darkness = np.tile(rng.uniform(0, 0.6, 2) * (rng.random() < 0.3, 1), 2) * spread, rng.uniform(25, 100)
    shade = np.zeros_like(picture)
    for box in boxes:
        fill_rounded(shade, tuple(box + drop), skin.corner * side, (darkness,) * 3)
    picture[:] = cv2.subtract(picture, cv2.blur(cv2.blur(shade, (spread + 1,) * 2), (spread + 1,) * 2))


def compress(picture: Pixels, rng: np.random.Generator) -> Pixels:
    """As a video stream or a shared file would. WebP is a video codec's key frame."""
    if rng.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 0.9))
    suffix, setting = (".webp", cv2.IMWRITE_WEBP_QUALITY) if rng.random() < 0.3 else (".jpg", cv2.IMWRITE_JPEG_QUALITY)
    decoded = cv2.imdecode(cv2.imencode(suffix, picture, [setting, int(rng.uniform(45, 95))])[1], cv2.IMREAD_COLOR)
    assert decoded is not None
    return np.asarray(decoded, np.uint8)


def _draw_buttons(strip: Pixels, skin: Skin, card: Array, rng: np.random.Generator) -> None:
    """Plates with words or an icon, many of them in the colour and size of a card."""
    left = int(rng.integers(2, 20))
    while left < strip.shape[1] - 30:
        width, height = card if rng.random() < 0.4 else (card.max() * rng.uniform((0.4, 0.25), (1.5, 0.7))).astype(int)
        height = min(height, len(strip) - 8)
        plate = skin.paper if rng.random() < 0.5 else hsv(rng.uniform(0, 360), rng.random() ** 2, rng.random())
        ink = skin.inks[rng.integers(3)] if rng.random() < 0.4 else (255.0 * is_dark(plate),) * 3
        if skin.border:
            fill_rounded(strip, (left - 2, 2, left + width + 2, height + 6), skin.corner * height, skin.border_color)
        fill_rounded(strip, (left, 4, left + width, height + 4), skin.corner * height, plate)
        draw_label(strip[4 : height + 4, left : left + width], ink, rng)
        left += width + int(rng.integers(8, 60))


def draw_label(plate: Pixels, ink: Sequence[float], rng: np.random.Generator) -> None:
    """Words, a scribble for an icon, or nothing."""
    height, width = plate.shape[:2]
    kind = rng.random()
    if kind < 0.7:
        letters = "".join(rng.choice(list(ascii_letters + digits), rng.integers(2, 9)))
        text, font = str(rng.choice(_WORDS)) if kind < 0.4 else letters, int(rng.choice([0, 2, 3, 4]))
        extent = np.array(cv2.getTextSize(text, font, 1, 1)[0])
        scale = float(np.min((width, 0.6 * height) / extent) * rng.uniform(0.25, 0.9))
        x, y = ((width, height) + extent * scale * (-1, 1)) / 2
        cv2.putText(
            plate, text, (round(x), round(y)), font, scale, ink, max(1, round(scale * rng.uniform(1, 4))), cv2.LINE_AA
        )
    elif kind < 0.9:
        scribble = rng.uniform(0.15, 0.85, (int(rng.integers(5, 14)), 2)) * (width, height)
        cv2.polylines(plate, [scribble.astype(np.int32)], False, ink, int(rng.integers(1, 4)), cv2.LINE_AA)
