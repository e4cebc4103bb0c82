"""Chooses what is classified: a coarse pass over a small copy first, and a fine pass only where there is doubt."""

from collections.abc import Sequence

import numpy as np

from setsight.arrays import Array
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import area, axes, centres, contains, offsets, stack
from setsight.vision.model import COVERED, GLARE
from setsight.vision.photo.candidates import (
    Candidate,
    classify_candidates,
    corners_of,
    hidden_candidate,
    non_maximum_suppression,
)
from setsight.vision.photo.proposals.card_ends import is_blank, paper_stands_out, propose_card_ends
from setsight.vision.photo.proposals.contours import COARSE, FINE
from setsight.vision.photo.proposals.gaps import is_covered, propose_gaps
from setsight.vision.photo.proposals.proposer import ContourProposer
from setsight.vision.photo.proposals.residual_ink import propose_residual_ink
from setsight.vision.photo.thresholds import Contours, Filter, Search
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE


class Pipeline:
    """The candidates found in one picture so far."""

    def __init__(
        self, pyramid: Pyramid, classifier: Classifier, known: Sequence[Candidate] = (), odd_shapes: bool = False
    ) -> None:
        """`odd_shapes` seeks lopsided symbols even if the model knows none."""
        self._pyramid, self._classifier = pyramid, classifier
        self._odd_shapes = odd_shapes or classifier.info.odd_shapes
        self.candidates: list[Candidate] = list(known)
        self.hidden: list[Candidate] = []
        """Places where a card lies, though its ink may not show."""

    @property
    def hidden_places(self) -> Array:
        return stack([one.quad for one in self.hidden])

    def coarse_pass(self) -> bool:
        """Search a small copy. False if it shows no card, or cards so small that it may have lost some."""
        proposer = ContourProposer(self._pyramid, COARSE, self._odd_shapes)
        outlines = proposer.outlines[~_nested(proposer.outlines)]
        if self._mostly_small(outlines):
            return False
        self._classify_unconfirmed(outlines, True)
        inferred = proposer.inferred(self._confirmed())
        if self._mostly_small(inferred):
            return False
        self._classify_unconfirmed(inferred)
        self._refine()
        return bool(sure := self._sure()) and not self._small(corners_of(sure)).any()

    def has_residual_ink(self) -> bool:
        """Whether there is a sign of another card: one that is cut off, covered or in shadow."""
        return any(one.cardlike > Search.WORTH_REFINING for one in self._classify_residual_ink(COARSE.area // 4))

    def seek_hidden_cards(self) -> bool:
        """Whether bare paper, glare or a gap in the rows gives another card away."""
        if not self._sure():
            return False
        named = non_maximum_suppression([one for one in self.candidates if one.nameable])
        cards, papers = corners_of(named), np.array([one.paper for one in named])
        gaps = propose_gaps(cards)
        ends, glaring = propose_card_ends(self._pyramid, cards, papers, gaps)
        judged = self._classify(np.concatenate([ends, gaps]), False)
        # The leaflet and the napkins lie at the side, and a pale table has strips of its own.
        beside = contains(cards, ends.reshape(-1, 2), Filter.NEAR).any(axis=0).reshape(-1, 4).any(axis=1)
        telling = beside & (beside.any() and paper_stands_out(self._pyramid, cards, papers))
        blank = ends[telling & is_blank(self._pyramid, ends, papers)] if telling.any() else ()
        least = [*np.where(telling, Filter.TELLING_END, Filter.OTHER_END), *[Filter.GAP] * len(gaps)]
        likely = [one for one, needed in zip(judged, least, strict=True) if one.cardlike > needed]
        self.hidden += [one for one in sorted(likely, key=lambda one: -one.cardlike) if not _lies_across(one, cards)]
        self.hidden += [hidden_candidate(quad, GLARE) for quad in (*glaring, *blank)]
        self.hidden += [
            hidden_candidate(quad, COVERED) for quad in gaps[is_covered(gaps, cards, self._pyramid.picture)]
        ]
        return bool(self.hidden)

    def fine_pass(self) -> None:
        """Search a larger copy. Of the coarse pass, only cards with an edge all round are taken on trust."""
        self.candidates = [one for one in self.candidates if one.outlined and one.confidence >= Search.CONFIRMED]
        proposer = ContourProposer(self._pyramid, FINE, self._odd_shapes)
        outer = ~_nested(proposer.outlines)
        self._classify_unconfirmed(proposer.outlines[outer], True)
        inner = proposer.outlines[~outer]
        quads = np.concatenate([inner, proposer.inferred(self._confirmed())])
        outlined, nested = np.arange(len(quads)) < len(inner), _nested(quads)
        for batch in (~nested, nested):
            self._classify_unconfirmed(quads[batch], outlined[batch])
        self._classify_residual_ink(Contours.OVERVIEW_AREA)
        self._refine()
        self.seek_hidden_cards()

    def _classify_residual_ink(self, pixels: int) -> list[Candidate]:
        if not (sure := self._sure()):
            return []
        paper = np.median([one.paper for one in sure], axis=0)
        return self._classify_unconfirmed(propose_residual_ink(self._pyramid, corners_of(sure), paper, pixels))

    def _refine(self) -> None:
        """Crop again where the network puts the corners. That recovers a card of which one symbol was found."""
        latest = self.candidates
        for attempt in range(Search.MOST_REFINEMENTS):
            doubtful = non_maximum_suppression(
                [one for one in latest if one.cardlike > Search.WORTH_REFINING and one.confidence < Search.CONFIRMED]
            )
            # A steep angle can make a card's width look like its length.
            sideways = [one for one in doubtful if attempt == 0 and one.whole < Search.WORTH_TURNING]
            turned = [np.roll(one.quad, 1, axis=0) for one in sideways]
            latest = self._classify_unconfirmed(stack([one.corrected for one in doubtful] + turned))

    def _small(self, quads: Array) -> Array:
        return area(quads) < Search.SMALLEST_IF_COARSE * self._pyramid.width * self._pyramid.height

    def _mostly_small(self, quads: Array) -> bool:
        small = int(self._small(quads).sum())
        return small > max(Search.FEW_SMALL, len(quads) - small)

    def _sure(self) -> list[Candidate]:
        return [one for one in self.candidates if one.confidence >= SURE]

    def _confirmed(self) -> Array:
        return corners_of([one for one in self.candidates if one.confidence >= Search.CONFIRMED])

    def _classify_unconfirmed(self, quads: Array, outlined: Array | bool = False) -> list[Candidate]:
        if not len(quads):
            return []
        wanted = ~contains(self._confirmed(), centres(quads), Search.ON_A_CARD).any(axis=0)
        return self._classify(quads[wanted], np.broadcast_to(outlined, len(quads))[wanted])

    def _classify(self, quads: Array, outlined: Array | bool) -> list[Candidate]:
        if not len(quads):
            return []
        latest = classify_candidates(self._pyramid, quads, np.broadcast_to(outlined, len(quads)), self._classifier)
        self.candidates = self.candidates + latest
        return latest


def _lies_across(candidate: Candidate, cards: Array) -> bool:
    """Whether it is card-like only because it takes in part of one of these cards."""
    place = np.abs(offsets(centres(cards), candidate.quad[None])[0])
    turns = np.angle(axes(cards)[0] @ (1, 1j) / (axes(candidate.quad)[0] @ (1, 1j)))
    in_line = (np.abs(np.sin(turns)) < Filter.IN_LINE[0]) & (place[:, 1] < Filter.IN_LINE[1])
    under = contains(cards, centres(candidate.quad[None]), 1.2)[:, 0]
    return candidate.whole < Filter.WHOLE_IF_ACROSS and bool((under & ~in_line).any())


def _nested(quads: Array) -> Array:
    """Which quads lie in a much larger one, as the inside of a symbol lies in its card."""
    areas = area(quads)
    ratio = areas[:, None] / areas
    inside = contains(quads, centres(quads), Search.INSIDE)
    return np.asarray((inside & (ratio > Search.NESTED[0]) & (ratio < Search.NESTED[1])).any(axis=0))
