"""The board as context for colour: a deck has three inks, and the clear cards show how each looks in this light."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game.card import COLOR, FILL
from setsight.vision.crop import crop_cards
from setsight.vision.photo.thresholds import Inks
from setsight.vision.pyramid import Pyramid

_WIDER_THAN_A_SYMBOL = np.ones((1, 15), np.uint8)


def with_board_colors(attributes: Array, cards: Array, pyramid: Pyramid) -> Array:
    """`cards` are the quads that the `attributes` were read from."""
    if len(cards) < 3 or attributes[:, COLOR].max(axis=1).min() > Inks.CERTAIN:
        return attributes
    return weigh_by_ink(attributes, *measure_inks(crop_cards(pyramid, cards)))


def measure_inks(crops: Pixels) -> tuple[Array, Array]:
    """The shares of blue, green and red in the light that each card's ink absorbs, and whether it is colourless."""
    # Halved, since cameras smear a thin line's colour over the paper beside it.
    halves = cv2.resize(crops.reshape(-1, *crops.shape[2:]), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    paper = cv2.blur(cv2.morphologyEx(halves, cv2.MORPH_CLOSE, _WIDER_THAN_A_SYMBOL), (5, 3))
    inner = np.stack([paper, halves]).reshape(2, len(crops), -1, *halves.shape[1:])[:, :, 4:-4, 3:-3]
    paper, shown = inner.reshape(2, len(crops), -1, 3) + np.float32(Inks.BLACK)
    absorbed = np.log(paper / shown)
    darkness = absorbed @ np.ones(3, np.float32)
    inked = darkness >= Inks.INKED * np.percentile(darkness, 98, axis=1, keepdims=True)
    totals = inked[:, None] @ np.stack([absorbed, paper - shown])
    inks, drops = totals[:, :, 0] / np.maximum(totals.sum(axis=3), 1e-6)
    # Where compression has kept only a line's brightness, every channel drops by the same number of levels.
    return inks, np.linalg.norm(drops - 1 / 3, axis=1) < Inks.COLORLESS


def weigh_by_ink(attributes: Array, inks: Array, colorless: Array) -> Array:
    """Weighs each doubtful card's colours by how like its ink is to the likest card that is clearly of that colour."""
    colors = attributes[:, COLOR]
    likeness = (1 + (np.linalg.norm(inks[:, None] - inks, axis=2) / Inks.SPREAD) ** 2) ** -4
    clear = colors > Inks.CLEAR
    # One ink looks different as a thin line and as a solid, so only a card of the same fill can rule a colour out.
    fills = attributes[:, FILL].argmax(axis=1)
    least = np.where((fills[:, None] == fills) @ clear, Inks.UNLIKE, Inks.UNSEEN)
    likest = (likeness[..., None] * clear).max(axis=1) + least
    weights = np.where(clear.any(axis=1, keepdims=True), 1, likest)
    odds = colors * np.where(colorless[:, None], Inks.FADING, weights)
    weighed = attributes.copy()
    weighed[:, COLOR] = odds / odds.sum(axis=1, keepdims=True)
    return weighed
