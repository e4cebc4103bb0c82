"""Draws the cards of other games, which end up on the same tables. Faces are landscape, like those of `deck`."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.sim.deck import CARD_ASPECT
from setsight.sim.noise import random_blob, random_color

_SUITS = ("diamond", "diamond", "heart", "heart", "spade", "club")
# By rank: where the pips of each outer column lie along the card, and those of the middle one.
_PIPS: dict[int, tuple[tuple[float, ...], tuple[float, ...]]] = {
    1: ((), (0,)),
    2: ((), (-1, 1)),
    3: ((), (-1, 0, 1)),
    4: ((-1, 1), ()),
    5: ((-1, 1), (0,)),
    6: ((-1, 0, 1), ()),
    7: ((-1, 0, 1), (-0.5,)),
    8: ((-1, 0, 1), (-0.5, 0.5)),
    9: ((-1, -0.33, 0.33, 1), (0,)),
    10: ((-1, -0.33, 0.33, 1), (-0.67, 0.67)),
}
_COURT_INKS = ((40, 30, 200), (40, 200, 235), (140, 60, 30), (25, 25, 25), (255, 255, 255))
_LENGTH = 280
_WIDTH = round(_LENGTH / CARD_ASPECT)


def draw_playing_card(rng: np.random.Generator) -> Pixels:
    face: Pixels = np.full((_LENGTH, _WIDTH, 3), 255, np.uint8)
    suit, rank = str(rng.choice(_SUITS)), int(rng.integers(1, 15))
    red = (rng.uniform(20, 80), rng.uniform(10, 50), rng.uniform(150, 235))
    ink = red if suit in ("diamond", "heart") else (rng.uniform(15, 60),) * 3
    pip = _pip(suit, rng) * rng.uniform(0.075, 0.1) * _LENGTH
    spread = rng.uniform((0.19, 0.29), (0.24, 0.35)) * (_WIDTH, _LENGTH)

    def stamp(centre: Array, scale: float) -> None:
        cv2.fillPoly(face, [((pip * scale + centre) * 16).astype(np.int32)], ink, cv2.LINE_AA, 4)

    if rank in _PIPS:
        outer, middle = _PIPS[rank]
        places = [(x, y) for x in (-1.0, 1.0) for y in outer] + [(0.0, y) for y in middle]
    else:
        _draw_picture(face, rng, court=rank < 14)
        places = [(-0.9, -0.95), (0.9, 0.95)]
    for x, y in places:
        stamp(spread * (x, y) + (_WIDTH / 2, _LENGTH / 2), -1 if y > 0 else 1)
    index = {1: "A", 11: "J", 12: "Q", 13: "K", 14: "+2"}.get(rank, str(rank))
    size = rng.uniform(0.6, 1)
    for _ in range(2):
        cv2.putText(face, index, (5, 34), cv2.FONT_HERSHEY_SIMPLEX, size / len(index) ** 0.6, ink, 2, cv2.LINE_AA)
        stamp(np.array([15, 52]), 0.45)
        face = cv2.rotate(face, cv2.ROTATE_180)
    return cv2.rotate(face, cv2.ROTATE_90_CLOCKWISE)


def _pip(suit: str, rng: np.random.Generator) -> Array:
    """An upright outline from -1 to 1 in height."""
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    sin, cos = np.sin(turn), np.cos(turn)
    if suit == "diamond":
        hollow = rng.uniform(2.05, 2.6)  # 2 would give straight sides
        outline = np.column_stack([np.sign(wave) * np.abs(wave) ** hollow for wave in (sin, cos)])
        return outline * (rng.uniform(0.68, 0.85), 1)
    stem = np.array([(-0.06, 0.4), (-0.3, 1), (0.3, 1), (0.06, 0.4)])
    if suit == "club":
        lobes = 0.25 + 0.65 * np.abs(np.sin(1.5 * turn)) ** 0.6
        return np.vstack([stem, np.column_stack([sin * lobes, cos * lobes - 0.1])])
    heart = np.column_stack([sin**3 * rng.uniform(0.75, 0.95), 0.12 - 0.9 * cos + 0.3 * np.cos(2 * turn)])
    heart[:, 1] += 0.12 * np.cos(3 * turn) - 0.28
    return heart if suit == "heart" else np.vstack([stem, heart * (1, -0.8) - (0, 0.1)])


def _draw_picture(face: Pixels, rng: np.random.Generator, court: bool) -> None:
    """A court card's figure in its frame, or another game's picture on a coloured ground."""
    margin = round(_WIDTH * (0.16 if court else 0.06))
    panel = face[margin:-margin, margin:-margin]
    inks = np.array(_COURT_INKS if court else [*(random_color(rng) for _ in range(2)), (255, 255, 255)], float)
    if not court:
        panel[:] = inks[0]
    for radius in np.geomspace(60, 6, 70 if court else 5):
        blob = random_blob(rng, rng.uniform((0.25, 0.1), (0.75, 0.9)) * panel.shape[1::-1], radius, 0.5)
        cv2.fillPoly(panel, [blob], rng.choice(inks).tolist(), cv2.LINE_AA)
        cv2.polylines(panel, [blob], True, (60, 30, 20), 1, cv2.LINE_AA)
    cv2.rectangle(face, (margin, margin), (_WIDTH - margin, _LENGTH - margin), (90, 40, 30), 1)
