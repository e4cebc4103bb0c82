"""Moves a card-sized quad onto a row of symbols, for a card that shows no edge."""

import cv2
import numpy as np

from setsight.arrays import Array, Quad
from setsight.teach.features import evenly_lit
from setsight.vision.crop import crop_card
from setsight.vision.geometry import SQUARE, from_card
from setsight.vision.pyramid import Pyramid

_PROBE = (192, 124)
# The saturation, out of 255, from which ink is coloured.
_COLOURED = 70
# Against the strongest ink of a card: what counts as ink.
_INKED = 0.4
# In card coordinates: how far around a proposal ink is traced, and where on a card some of each symbol lies.
_AROUND, _SYMBOL_FIELD = 1.4, (0.85, 0.75)
# Shares of a card's sides: the least that symbols span across it, the most either way, and their thinnest piece.
_LEAST_SPAN, _MOST_SPAN, _THINNEST = 0.3, 1.1, 0.08
# Symbols of one card: how far out of line and apart, in card coordinates, and how much shorter than another.
_OUT_OF_LINE, _WIDEST_PITCH, _SHORTER = 0.25, 0.85, 0.7
_CENTRINGS, _CENTRED = 4, 0.04


def ink_strength(quad: Quad, pyramid: Pyramid) -> float:
    return _inked_things(quad, pyramid)[0]


def centre_on_ink(quad: Quad, least_ink: float, pyramid: Pyramid) -> tuple[Quad, int] | None:
    """Where the quad comes to rest around a row of like symbols and nothing else, if it does, and their number."""
    for _ in range(_CENTRINGS):
        strength, middles, sizes = _inked_things(quad, pyramid)
        if strength < least_ink or not len(middles):
            return None
        symbol = np.linalg.norm(middles, axis=1).argmin()
        in_row = (np.abs(middles[:, 1] - middles[symbol, 1]) < _OUT_OF_LINE) & (
            sizes[:, 1] > _SHORTER * sizes[symbol, 1]
        )
        ends = np.concatenate([middles[in_row] - sizes[in_row], middles[in_row] + sizes[in_row]])
        middle, reach = (ends.max(axis=0) + ends.min(axis=0)) / 2, np.ptp(ends, axis=0) / 2
        quad = from_card(SQUARE + middle, quad)
        if np.abs(middle).max() < _CENTRED:
            alone = not (sizes[~in_row].prod(axis=1) > _SHORTER**2 * sizes[symbol].prod()).any()
            fits = reach[1] > _LEAST_SPAN and reach.max() < _MOST_SPAN and in_row.sum() <= 3
            close = np.diff(np.sort(middles[in_row, 0])).max(initial=0) < _WIDEST_PITCH
            return (quad, int(in_row.sum())) if alone and fits and close else None
    return None


def _inked_things(quad: Quad, pyramid: Pyramid) -> tuple[float, Array, Array]:
    """The strength of a quad's ink, and in card coordinates the middle and half size of each thing that reaches in."""
    probe = evenly_lit(crop_card(pyramid, from_card(_AROUND * SQUARE, quad), _PROBE))
    shape = np.array(probe.shape[1::-1])
    x, y = (shape * (1 - np.array(_SYMBOL_FIELD) / _AROUND) / 2).astype(int)
    # Saturation shows coloured ink without the shadows. Black ink has only its darkness.
    ink = cv2.cvtColor(probe, cv2.COLOR_BGR2HSV)[..., 1]
    if (strength := float(np.percentile(ink[y:-y, x:-x], 99))) < _COLOURED:
        ink = 255 - cv2.cvtColor(probe, cv2.COLOR_BGR2GRAY)
        strength = float(np.percentile(ink[y:-y, x:-x], 99))
    inked = cv2.dilate((ink > _INKED * strength).astype(np.uint8), np.ones((2, 2), np.uint8))
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(inked)
    boxes = boxes[np.setdiff1d(pieces[y:-y, x:-x], [0]), :4] / np.tile(shape, 2) * _AROUND
    middles, sizes = 2 * boxes[:, :2] + boxes[:, 2:] - _AROUND, boxes[:, 2:]
    # A card's edge is thin, and the gaps between cards and the grain of wood run on beyond one card.
    things = ((sizes > _THINNEST) & (sizes < 1)).all(axis=1)
    return strength, middles[things], sizes[things]
