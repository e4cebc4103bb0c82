"""What hides part of a card in real play: another card, a hand, a lamp's reflection or a deep shadow.

Each function that paints also marks in `topmost`, the map of what shows at each pixel, where it hides ink.
"""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.sim.deck import CARD_ASPECT
from setsight.sim.layout import card_corners, on_card
from setsight.sim.noise import random_blob, random_color, smooth_noise

TABLE, COVER, GLARE, SHADOW = -1, -2, -3, -4
"""In `topmost`, where a card is its index."""
_PALE_SKIN, _DARK_SKIN = np.array([175, 195, 238]), np.array([42, 60, 96])
# As shares of the paper's brightness: strong ink, and the least contrast at which a symbol still shows.
_INK, _FAINTEST = 0.3, 0.1
_DEEPEST_SHADE = 0.09
# In card lengths: how far a spot of light or shade extends at most.
_REACH = 1.5


def place_over(quad: Quad, rng: np.random.Generator) -> Quad:
    """The corners of a card dropped on this one: square on one end, or any way round on any side."""
    if rng.random() < 0.72:
        centre, angle = complex(rng.choice([-1, 1]) * rng.uniform(0.3, 0.88), rng.normal(0, 0.08)), rng.normal(0, 0.1)
    else:
        centre, angle = rng.uniform(0.45, 0.9) * np.exp(7j * rng.random()), rng.uniform(0, np.pi)
    return on_card(card_corners(centre, angle), quad)


def draw_hand(picture: Pixels, topmost: Array, quad: Quad, rng: np.random.Generator) -> None:
    """Fingers, an arm, a sleeve or something put down, over part of the card."""
    window, centre, length = _around(picture, quad, rng, 2.2)
    region = picture[window]
    if not region.size:
        return
    size, kind = region.shape[1::-1], rng.random()
    mask = np.zeros(region.shape[:2], np.uint8)
    away = complex(*(np.add(centre, (window[1].start, window[0].start)) - quad.mean(axis=0)))
    heading = np.exp(1j * (np.angle(away) + rng.normal(0, 1.1)))
    if kind < 0.8:
        fingers = np.arange(rng.integers(1, 5)) if kind < 0.4 else np.zeros(1)
        thickness = rng.uniform(0.17, 0.26) if kind < 0.4 else rng.uniform(0.35, 0.9)
        for finger in fingers - fingers.mean():
            tip = (rng.normal(0, 0.08) if kind < 0.6 else -3) + 1j * finger * thickness * rng.uniform(0.95, 1.2)
            ends = [complex(*centre) + z * heading * length for z in (tip, 3 + 2j * finger * thickness / 3)]
            start, end = ((round(z.real), round(z.imag)) for z in ends)
            cv2.line(mask, start, end, (255,), max(1, round(thickness * length)))
    else:
        cv2.fillPoly(mask, [random_blob(rng, centre, length * rng.uniform(0.35, 1.1), 0.15)], (255,))
    skin = (_DARK_SKIN + (_PALE_SKIN - _DARK_SKIN) * rng.random() ** 0.6) * rng.uniform(0.92, 1.06, 3)
    color = skin if rng.random() < 0.7 else np.array(random_color(rng, rng.random()))
    soft = cv2.blur(mask, (int(length / 8) + 1,) * 2).astype(np.float32) / 255
    shading = 1 + rng.random() * (0.5 * (soft - 1) + 0.08 * smooth_noise(rng, size, rng.uniform(6, 40)))
    ground = (
        region * (1 - rng.uniform(-0.2, 0.6) * np.roll(soft, int(rng.normal(0, length / 14)), 0)).clip(0, 1)[..., None]
    )
    alpha = cv2.blur(mask, (int(rng.choice([2, 2, 3, 7])),) * 2).astype(np.float32) / 255
    hand = (shading[..., None] * color.astype(np.float32)).clip(0, 255)
    region[:] = cv2.blendLinear(hand.astype(np.uint8), ground.astype(np.uint8), alpha, 1 - alpha)
    topmost[window][mask > 0] = COVER


def draw_glare(picture: Pixels, topmost: Array, quad: Quad, rng: np.random.Generator) -> None:
    """A lamp seen in a glossy card: from a grainy sheen that makes solid ink pale, to a burnt-out spot."""
    sheen = rng.random() < 0.55
    window, centre, length = _around(picture, quad, rng, _REACH)
    region = picture[window]
    on_cards = topmost[window] >= 0
    if not on_cards.any():
        return
    paper = np.percentile(region[on_cards][::7], 80, axis=0).astype(np.float32) + 1
    if sheen:
        veil = _spot(region, centre, length, rng.uniform(0.45, 1.1), 2, rng) * rng.uniform(0.4, 0.98)
        lamp = paper * rng.uniform(0.98, 1.25) * rng.uniform(0.95, 1.05, 3)
    else:
        veil = _spot(region, centre, length, rng.uniform(0.22, 0.7), rng.uniform(2, 7), rng) * rng.uniform(0.95, 1.6)
        lamp = np.full(3, rng.choice([255, rng.uniform(255, 420)])) if rng.random() < 0.8 else paper * 1.1
    veil = veil.clip(0, 1)
    grain = smooth_noise(rng, region.shape[1::-1], region.shape[1] / rng.uniform(1, 3))
    veil = (veil + veil * (1 - veil) * grain * 0.45 * rng.random() ** 2).clip(0, 1)
    if rng.random() < 0.5:  # A matt table does not shine.
        veil *= cv2.blur(on_cards.astype(np.float32), (2, 2))
    region[:] = (region + veil[..., None] * (lamp.astype(np.float32) - region)).clip(0, 255)
    light, dark = (np.minimum(level + veil * (lamp.min() - level), 255) for level in paper.min() * np.array([1, _INK]))
    topmost[window][on_cards & (light - dark < _FAINTEST * light)] = GLARE


def draw_shadow(picture: Pixels, topmost: Array, quad: Quad, rng: np.random.Generator) -> None:
    window, centre, length = _around(picture, quad, rng, _REACH)
    region = picture[window]
    if not region.size:
        return
    depth = 1 - np.exp(rng.uniform(-4, -1))
    light = 1 - depth * _spot(region, centre, length, rng.uniform(0.3, 0.9), rng.uniform(4, 20), rng)
    region[:] = region * light[..., None] + rng.uniform(0, 14) * (1 - light[..., None])
    topmost[window][light < _DEEPEST_SHADE] = SHADOW


def _around(
    picture: Pixels, quad: Quad, rng: np.random.Generator, reach: float
) -> tuple[tuple[slice, slice], Array, float]:
    """A window around a point of the card, most often near an end; that point in it; and the card's length."""
    along = rng.choice([-1, 1]) * rng.uniform(0.45, 1.1) if rng.random() < 0.8 else rng.uniform(-0.5, 0.5)
    centre = on_card(np.array([complex(along, rng.normal(0, 0.3) / CARD_ASPECT) / 2]), quad)[0]
    length = float(np.linalg.norm(quad[1] - quad[0] + quad[2] - quad[3]) / 2)
    corners = np.clip([centre - reach * length, centre + reach * length], 0, picture.shape[1::-1]).astype(int)
    (left, top), (right, bottom) = corners.tolist()
    return (slice(top, bottom), slice(left, right)), centre - (left, top), length


def _spot(
    region: Pixels, centre: Array, length: float, radius: float, steepness: float, rng: np.random.Generator
) -> Array:
    """1 at the centre, fading to 0 around an ellipse whose radius is in card lengths."""
    height, width = region.shape[:2]
    x, y = np.meshgrid(np.linspace(0, width, 48) - centre[0], np.linspace(0, height, 48) - centre[1])
    turned = (x + 1j * y) * np.exp(7j * rng.random()) / length
    distance = np.hypot(turned.real, turned.imag * rng.uniform(0.5, 1)) / radius
    taper = np.clip(2 * (_REACH - np.abs(turned)), 0, 1)
    return cv2.resize((taper * np.exp(-(distance**steepness))).astype(np.float32), (width, height))
