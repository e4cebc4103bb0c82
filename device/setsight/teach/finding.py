"""Finds the cards of an unknown deck in a photo. The table model cannot name them, but it can place their corners."""

from functools import cache

import numpy as np

from setsight.arrays import Array, Quad
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import centres, contains
from setsight.vision.photo.candidates import classify_places
from setsight.vision.photo.detections import with_cards_around_symbols, without_strays
from setsight.vision.photo.locator import PLAYING_CARD, shipped_locator
from setsight.vision.photo.outline import trace_outlines
from setsight.vision.photo.thresholds import Locating
from setsight.vision.pyramid import Pyramid

_table_model = cache(Classifier)


def find_cards(pyramid: Pyramid) -> Array:
    """The quads of those whose symbols all show, in no order."""
    found = with_cards_around_symbols(shipped_locator(_table_model().threads).locate(pyramid, Locating.LIKELY).cards)
    wanted = (found.hidden < 0.5) & (found.kinds[:, PLAYING_CARD] < 0.9)
    return _fitted(pyramid, found.quads[wanted])


def find_card_at(pyramid: Pyramid, point: Array) -> Quad | None:
    """The card that a person says lies at a point. A faint one will do."""
    quads = shipped_locator(_table_model().threads).locate(pyramid, Locating.FAINTEST).cards.quads
    quads = _fitted(pyramid, quads[contains(quads, point[None])[:, 0]], 0.5)
    quads = quads[contains(quads, point[None])[:, 0]]
    return quads[np.linalg.norm(centres(quads) - point, axis=1).argmin()] if len(quads) else None


def _fitted(pyramid: Pyramid, places: Array, least_cardlike: float = 0) -> Array:
    found = without_strays(classify_places(pyramid, places, _table_model()))
    return trace_outlines(pyramid, found.quads[found.cardlike >= least_cardlike])[0]
