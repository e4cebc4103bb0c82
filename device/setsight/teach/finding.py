"""Finds the cards of an unknown deck in a photo. The table model cannot name them, but it can place their corners."""

from functools import cache

import numpy as np

from setsight.arrays import Array, Quad
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import centres, contains
from setsight.vision.model import COVERED
from setsight.vision.photo.candidates import Candidates, classify_places
from setsight.vision.photo.detections import without_strays
from setsight.vision.photo.locator import PLAYING_CARD, first_at_each_place, shipped_locator
from setsight.vision.photo.outline import trace_outlines
from setsight.vision.photo.thresholds import Locating
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE

_table_model = cache(Classifier)
# The locator can take a coarsely striped symbol for a card. In a copy this small, the stripes run together.
_AREA = Locating.WORKING_AREA / 2


def find_cards(pyramid: Pyramid) -> Array:
    """The quads of those whose symbols all show, in no order."""
    located = shipped_locator(_table_model().threads).locate(pyramid, Locating.LIKELY, _AREA).cards
    located = located[located.kinds[:, PLAYING_CARD] < 0.9]
    found = classify_places(pyramid, located.quads, _table_model())
    return _fitted(pyramid, found[(located.hidden < 0.5) | (found.whole * (1 - found.views[:, COVERED]) > SURE)])


def find_card_at(pyramid: Pyramid, point: Array) -> Quad | None:
    """The card that a person says lies at a point. A faint one will do."""
    quads = shipped_locator(_table_model().threads).locate(pyramid, Locating.FAINTEST).cards.quads
    found = classify_places(pyramid, quads[contains(quads, point[None])[:, 0]], _table_model())
    quads = _fitted(pyramid, found[found.cardlike >= 0.5])
    quads = quads[contains(quads, point[None])[:, 0]]
    return quads[np.linalg.norm(centres(quads) - point, axis=1).argmin()] if len(quads) else None


def _fitted(pyramid: Pyramid, found: Candidates) -> Array:
    """Cards that show all their symbols do not overlap, so a place whose middle is on a clearer card is none."""
    quads = without_strays(found).quads
    return trace_outlines(pyramid, quads[first_at_each_place(quads, 1)])[0]
