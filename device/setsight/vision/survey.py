"""Chooses what the classifier looks at: what is cheap to find first, and more only where there is doubt."""

import numpy as np

from setsight.arrays import Array
from setsight.vision.blobs import COARSE, FINE, OVERVIEW_AREA
from setsight.vision.classify import Classifier
from setsight.vision.geometry import area, centres, holds, stack
from setsight.vision.leftovers import propose_leftovers
from setsight.vision.looks import Look, corners_of, distinct, take_looks
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE
from setsight.vision.segment import Tracing

# A look this good is not worth repeating.
_SETTLED = 0.985
_WORTH_ANOTHER_CUT, _MOST_RECUTS = 0.3, 2
# As a share of the picture.
_SMALLEST_SKIMMED = 1 / 90
# So few small proposals may be clutter, and do not end a skim.
_FEW_SMALL = 12


class Survey:
    """The looks taken at one picture so far."""

    def __init__(self, pyramid: Pyramid, classifier: Classifier) -> None:
        self._pyramid, self._classifier = pyramid, classifier
        self.looks: list[Look] = []
        self.blanks = stack([])

    def skim(self) -> bool:
        """Search a small copy. False if it shows no card, or cards so small that it may have lost some."""
        tracing = Tracing(self._pyramid, COARSE, self._classifier.info.odd_shapes)
        self.blanks = tracing.blanks
        outlines = tracing.outlines[~_nested(tracing.outlines)]
        if self._mostly_small(outlines):
            return False
        self._look_at(outlines, True)
        inferred = tracing.inferred(self._settled())
        if self._mostly_small(inferred):
            return False
        self._look_where_unsettled(inferred)
        self._cut_again()
        return bool(sure := self._sure()) and not self._small(corners_of(sure)).any()

    def skim_overlooked_something(self) -> bool:
        """Whether there is a sign of another card: one that is cut off, covered or in shadow."""
        return any(look.cardlike > _WORTH_ANOTHER_CUT for look in self._look_at_leftovers(COARSE.area // 4))

    def search(self) -> None:
        """Search a larger copy. Of the skim, only cards with an edge all round are taken on trust."""
        self.looks = [look for look in self.looks if look.outlined and look.confidence >= _SETTLED]
        tracing = Tracing(self._pyramid, FINE, self._classifier.info.odd_shapes)
        self.blanks = tracing.blanks
        outer = ~_nested(tracing.outlines)
        self._look_where_unsettled(tracing.outlines[outer], True)
        inner = tracing.outlines[~outer]
        quads = np.concatenate([inner, tracing.inferred(self._settled())])
        outlined, nested = np.arange(len(quads)) < len(inner), _nested(quads)
        for batch in (~nested, nested):
            self._look_where_unsettled(quads[batch], outlined[batch])
        self._look_at_leftovers(OVERVIEW_AREA)
        self._cut_again()

    def _look_at_leftovers(self, pixels: int) -> list[Look]:
        if not (sure := self._sure()):
            return []
        paper = np.median([look.paper for look in sure], axis=0)
        return self._look_where_unsettled(propose_leftovers(self._pyramid, corners_of(sure), paper, pixels))

    def _cut_again(self) -> None:
        """Cut where the network puts the corners: that recovers a card of which one symbol was found."""
        latest = self.looks
        for attempt in range(_MOST_RECUTS):
            doubtful = distinct(
                [look for look in latest if look.cardlike > _WORTH_ANOTHER_CUT and look.confidence < _SETTLED]
            )
            # A steep angle can make a card's width look like its length.
            turned = [np.roll(look.quad, 1, axis=0) for look in doubtful if attempt == 0 and look.whole < 0.1]
            latest = self._look_where_unsettled(stack([look.corrected for look in doubtful] + turned))

    def _small(self, quads: Array) -> Array:
        return area(quads) < _SMALLEST_SKIMMED * self._pyramid.width * self._pyramid.height

    def _mostly_small(self, quads: Array) -> bool:
        small = int(self._small(quads).sum())
        return small > max(_FEW_SMALL, len(quads) - small)

    def _sure(self) -> list[Look]:
        return [look for look in self.looks if look.confidence >= SURE]

    def _settled(self) -> Array:
        return corners_of([look for look in self.looks if look.confidence >= _SETTLED])

    def _look_where_unsettled(self, quads: Array, outlined: Array | bool = False) -> list[Look]:
        if not len(quads):
            return []
        wanted = ~holds(self._settled(), centres(quads), 0.9).any(axis=0)
        return self._look_at(quads[wanted], np.broadcast_to(outlined, len(quads))[wanted])

    def _look_at(self, quads: Array, outlined: Array | bool) -> list[Look]:
        if not len(quads):
            return []
        latest = take_looks(self._pyramid, quads, np.broadcast_to(outlined, len(quads)), self._classifier)
        self.looks = self.looks + latest
        return latest


def _nested(quads: Array) -> Array:
    """Which quads lie in a much larger one, as the inside of a symbol lies in its card."""
    areas = area(quads)
    ratio = areas[:, None] / areas
    return np.asarray((holds(quads, centres(quads), 0.8) & (ratio > 3) & (ratio < 80)).any(axis=0))
