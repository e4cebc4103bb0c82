"""Chooses what the classifier looks at: one batched pass for a clear table, and more only where there is doubt."""

import numpy as np

from setsight.arrays import Array
from setsight.vision.classify import Classifier
from setsight.vision.geometry import area, holds, stack
from setsight.vision.leftovers import propose_leftovers
from setsight.vision.looks import Look, distinct, take_looks
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE
from setsight.vision.segment import Proposals

# A look this good is not worth repeating.
_SETTLED = 0.985
_MOST_RECUTS = 2


def survey(pyramid: Pyramid, proposals: Proposals, classifier: Classifier) -> list[Look]:
    nested = _nested(proposals.quads)
    looks = take_looks(pyramid, proposals.quads[~nested], proposals.outlined[~nested], classifier)

    def look_where_unsettled(quads: Array, outlined: Array) -> list[Look]:
        settled = stack([look.corners for look in looks if look.confidence >= _SETTLED])
        wanted = ~holds(settled, quads.mean(axis=1), 0.9).any(axis=0)
        return take_looks(pyramid, quads[wanted], outlined[wanted], classifier) if wanted.any() else []

    looks += look_where_unsettled(proposals.quads[nested], proposals.outlined[nested])
    if sure := [look for look in looks if look.confidence >= SURE]:
        paper = np.median([look.paper for look in sure], axis=0)
        leftovers = propose_leftovers(pyramid, stack([look.corners for look in sure]), paper)
        looks += look_where_unsettled(leftovers, np.zeros(len(leftovers), bool))
    latest = looks
    for attempt in range(_MOST_RECUTS):
        # Cut again where the network puts the corners: that recovers a card of which one symbol was found.
        doubtful = distinct([look for look in latest if look.cardlike > 0.3 and look.confidence < _SETTLED])
        if not doubtful:
            break
        # A steep angle can make a card's width look like its length.
        turned = [np.roll(look.quad, 1, axis=0) for look in doubtful if attempt == 0 and look.whole < 0.1]
        recuts = stack([look.corrected for look in doubtful] + turned)
        latest = look_where_unsettled(recuts, np.zeros(len(recuts), bool))
        looks += latest
    return looks


def _nested(quads: Array) -> Array:
    """Which quads lie in a much larger one, as the inside of a symbol lies in its card."""
    ratio = area(quads)[:, None] / area(quads)
    return np.asarray((holds(quads, quads.mean(axis=1), 0.8) & (ratio > 3) & (ratio < 80)).any(axis=0))
