"""Five decks in styles that no training draws. Each is a function from a card and a generator to its face."""

import cv2
import numpy as np

from harness.strange_decks import BOLT, DROP, HEART, HOUSE, MOON, TEE, Outline
from setsight.game.words import Words
from setsight.sim.noise import smooth_noise
from setsight.sim.skin import hsv

SIZE = (356, 228)
FISH = Outline(((5, 0), (8, 2), (9, 5), (6, 9), (9, 13), (1, 13), (4, 9), (1, 5), (2, 2)))
FIR = Outline(((5, 0), (8, 4), (6, 4), (10, 9), (6, 9), (6, 12), (4, 12), (4, 9), (0, 9), (4, 4), (2, 4)))
CROWN = Outline(((0, 0), (3, 4), (5, 0), (7, 4), (10, 0), (9, 9), (1, 9)))
BOAT = Outline(((5, 0), (9, 7), (5.5, 7), (5.5, 8), (10, 8), (8, 11), (2, 11), (0, 8), (4.5, 8)))
_Y, _X = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)


def _symbols(card, shapes, size, rng, slack):
    """A mask from 0 to 1, and each pixel's depth within it."""
    mask = np.zeros(SIZE[::-1], np.uint8)
    for step in np.arange(card.number) - (card.number - 1) / 2:
        turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 6 * slack), np.exp(rng.normal(0, 0.04 * slack)))[:, :2]
        centre = np.divide(SIZE, 2) + rng.normal((102 * step, 0), 3 * slack)
        cv2.fillPoly(mask, [np.int32(shapes[card.digits[3]].outline(*size) @ turn + centre)], 1)
    return np.float32(mask), cv2.distanceTransform(mask, cv2.DIST_L2, 3)


def _filled(card, mask, depth, rim, pattern):
    return mask * np.maximum(depth < rim, (1, pattern, 0)[card.digits[2]])


def _painted(paper, ink, cover):
    return np.uint8(np.clip(paper + cover[..., None] * np.subtract(ink, paper), 0, 255))


def watercolour(card, rng):
    """The paint runs at its edges, and pools there."""
    mask, depth = _symbols(card, (FISH, HEART, FIR), (80, 130), rng, 1)
    wet = _filled(card, mask, depth, 7, (_Y + 3 * smooth_noise(rng, SIZE, 8)) % 24 < 9)
    wet = cv2.GaussianBlur(np.float32(wet), (0, 0), 2) + 0.07 * smooth_noise(rng, SIZE, 60)
    wet = np.clip((wet - 0.3) * 4, 0, 1)
    pooled = wet * (0.7 + 0.12 * smooth_noise(rng, SIZE, 12) + 0.6 * (wet - cv2.GaussianBlur(wet, (0, 0), 3)))
    ink = (hsv(350, 0.85, 0.85), hsv(165, 0.9, 0.55), hsv(225, 0.8, 0.75))[card.digits[1]]
    return _painted(np.array([240, 250, 253]), ink, pooled.clip(0, 1))


def stamps(card, rng):
    """A rubber stamp prints unevenly, and leaves a faint second image."""
    mask, depth = _symbols(card, (CROWN, DROP, BOAT), (84, 104), rng, 1.2)
    rubber = np.float32(_filled(card, mask, depth, 6, (_X - _Y) % 17 < 6))
    taken = np.clip(1.3 + 0.35 * smooth_noise(rng, SIZE, 7) + 0.45 * smooth_noise(rng, SIZE, 70), 0, 1)
    cover = np.maximum(rubber * taken, 0.15 * np.roll(rubber, rng.integers(-4, 5, 2), (0, 1)))
    ink = (hsv(5, 0.85, 0.8), hsv(0, 0, 0.15), hsv(205, 0.9, 0.7))[card.digits[1]]
    return _painted(np.array([205, 228, 240]), ink, cover)


def cross_stitch(card, rng):
    """Each symbol is made of small crosses, on cloth with a grid of holes."""
    mask, depth = _symbols(card, (HEART, HOUSE, BOLT), (88, 128), rng, 0.3)
    cells = np.s_[np.int32(_Y // 7 * 7 + 3).clip(max=SIZE[1] - 1), np.int32(_X // 7 * 7 + 3).clip(max=SIZE[0] - 1)]
    stitched = _filled(card, mask, depth, 7, _Y // 7 % 3 == 0)[cells]
    cross = np.abs(np.abs(_X % 7 - 3) - np.abs(_Y % 7 - 3)) < 2
    ink = (hsv(30, 0.95, 0.9), hsv(130, 0.8, 0.5), hsv(280, 0.7, 0.6))[card.digits[1]]
    cloth = 250.0 - 35 * ((_X % 7 == 0) & (_Y % 7 == 0))[..., None]
    return _painted(cloth, ink, stitched * (0.35 + 0.65 * cross))


def stickers(card, rng):
    """Foam shapes, which cast a shadow and catch the light. The third fill is a ring."""
    mask, depth = _symbols(card, (MOON, FIR, CROWN), (82, 112), rng, 1.3)
    foam = np.float32(_filled(card, mask, depth, 8, 1))
    shadow = cv2.GaussianBlur(np.roll(foam, rng.integers(-3, 4, 2), (0, 1)), (0, 0), 2)
    ink = (hsv(45, 0.95, 0.95), hsv(325, 0.75, 0.9), hsv(190, 0.9, 0.75))[card.digits[1]]
    face = _painted(_painted(np.full(3, 255), (90, 90, 90), 0.5 * shadow).astype(float), ink, foam)
    spots = (np.hypot(_X % 18 - 9, _Y % 18 - 9) < 5.5) * (depth > 3) * (card.fill == "striped")
    gloss = np.clip(0.2 * smooth_noise(rng, SIZE, 10), 0, 1) * foam
    return _painted(face.astype(float), (255, 255, 255), np.maximum(spots, gloss))


def spray_paint(card, rng):
    """Through a stencil, with a mist around each symbol."""
    mask, depth = _symbols(card, (TEE, FISH, BOLT), (80, 140), rng, 0.7)
    stencil = np.float32(_filled(card, mask, depth, 7, _X % 16 < 7))
    chance = 0.9 * stencil * (1 + 0.15 * smooth_noise(rng, SIZE, 6)) + 0.25 * cv2.GaussianBlur(stencil, (0, 0), 8)
    ink = (hsv(12, 0.9, 0.9), hsv(95, 0.9, 0.6), hsv(262, 0.7, 0.5))[card.digits[1]]
    return _painted(np.full(3, 245), ink, cv2.blur(np.float32(rng.random(chance.shape) < chance), (2, 2)))


CRAFTED = {
    "watercolour": (watercolour, Words(("rose", "teal", "blue"), shape=("fish", "heart", "fir"))),
    "stamps": (stamps, Words(("red", "black", "blue"), shape=("crown", "drop", "boat"))),
    "cross-stitch": (cross_stitch, Words(("orange", "green", "purple"), shape=("heart", "house", "bolt"))),
    "stickers": (stickers, Words(("yellow", "pink", "cyan"), ("solid", "spotted", "open"), ("moon", "fir", "crown"))),
    "spray-paint": (spray_paint, Words(shape=("tee", "fish", "bolt"))),
}
