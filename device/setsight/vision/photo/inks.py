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
    if len(cards) < 3 or attributes[:, COLOR].max(axis=1).min() > Inks.CLEAR:
        return attributes
    return weigh_by_ink(attributes, measure_inks(crop_cards(pyramid, cards)))


def measure_inks(crops: Pixels) -> Array:
    """Each card's ink (count x 3): the share of all the light it absorbs that is blue, green and red."""
    # Halved, since cameras smear a thin line's colour over the paper beside it.
    halves = cv2.resize(crops.reshape(-1, *crops.shape[2:]), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    paper = cv2.blur(cv2.morphologyEx(halves, cv2.MORPH_CLOSE, _WIDER_THAN_A_SYMBOL), (5, 3))
    absorbed = np.log((paper + np.float32(Inks.BLACK)) / (halves + np.float32(Inks.BLACK)))
    absorbed = absorbed.reshape(len(crops), -1, *halves.shape[1:])[:, 4:-4, 3:-3].reshape(len(crops), -1, 3)
    darkness = absorbed @ np.ones(3, np.float32)
    inked = darkness >= Inks.INKED * np.percentile(darkness, 98, axis=1, keepdims=True)
    totals = (inked[:, None] @ absorbed)[:, 0]
    return np.asarray(totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-6))


def weigh_by_ink(attributes: Array, inks: Array) -> Array:
    """Weighs each doubtful card's colours by how like its ink is to the likest card that is clearly of that colour."""
    colors = attributes[:, COLOR]
    likeness = (1 + (np.linalg.norm(inks[:, None] - inks, axis=2) / Inks.SPREAD) ** 2) ** -4
    clear = colors > Inks.CLEAR
    # One ink looks different as a thin line and as a solid, so only a card of the same fill can rule a colour out.
    fills = attributes[:, FILL].argmax(axis=1)
    least = np.where((fills[:, None] == fills) @ clear, Inks.UNLIKE, Inks.UNSEEN)
    likest = (likeness[..., None] * clear).max(axis=1) + least
    odds = colors * np.where(clear.any(axis=1, keepdims=True), 1, likest)
    weighed = attributes.copy()
    weighed[:, COLOR] = odds / odds.sum(axis=1, keepdims=True)
    return weighed
