"""Proposes where cards may be, by outline and by ink. The classifier judges the proposals."""

import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import area, axes, centres, contains, offsets, stack
from setsight.vision.photo.proposals.contours import Scale, find_blobs, find_broad_blobs, local_contrast
from setsight.vision.photo.proposals.ink import find_symbols, infer_cards
from setsight.vision.photo.proposals.outline import find_outlines, has_ink
from setsight.vision.photo.thresholds import Contours, Search
from setsight.vision.pyramid import Pyramid, scale_up
from setsight.vision.stages import note_stage


class ContourProposer:
    """The closed shapes in one working copy, and the cards that they suggest, in pixels of the original picture."""

    def __init__(self, pyramid: Pyramid, scale: Scale, odd_shapes: bool) -> None:
        """`odd_shapes` lets a symbol be lopsided or spiky, as a heart or a star is."""
        self._picture, self._shrink = pyramid.with_area(scale.area)
        self._odd_shapes, self._name = odd_shapes, scale.name
        contrast = local_contrast(self._picture, scale)
        self._blobs = find_blobs(contrast, odd_shapes, scale) + find_broad_blobs(self._picture, scale)
        outlines = find_outlines(self._blobs)
        inked = has_ink(outlines, contrast, Contours.FAINTEST_INK)
        note_stage(f"{scale.name} contours", contrast, (blob.contour for blob in self._blobs))
        note_stage(f"{scale.name} outline cue", self._picture, outlines[inked])
        self.outlines = _both_ways(scale_up(outlines[inked], self._shrink))[: Search.MOST_PER_CUE]
        """The inked outlines, with a turned copy of each that could lie either way."""

    def inferred(self, outside: Array) -> Array:
        """The cards that ink suggests, but for those that have an outline, and ink that the given cards explain."""
        blobs = self._blobs
        if len(outside) >= Search.ENOUGH_TO_KNOW_A_SIZE:
            sizes = area(outside) / self._shrink**2
            least, most = Search.SYMBOL_SHARES[0] * float(sizes.min()), Search.SYMBOL_SHARES[1] * float(sizes.max())
            blobs = [blob for blob in blobs if least < blob.area < most]
        if len(outside):
            starts = np.array([blob.contour[0, 0] for blob in blobs]).reshape(-1, 2)
            on_card = np.any(contains(outside, scale_up(starts, self._shrink), 1.05), axis=0)
            blobs = [blob for blob, explained in zip(blobs, on_card.tolist(), strict=True) if not explained]
        symbols = find_symbols(blobs, self._picture, self._odd_shapes) if blobs else None
        note_stage(f"{self._name} ink cue", self._picture, inferred := infer_cards(symbols) if symbols else stack([]))
        if not len(inferred):
            return inferred
        inferred = scale_up(inferred, self._shrink)
        return inferred[~_repeats(inferred, self.outlines)][: Search.MOST_PER_CUE]


def _both_ways(quads: Array) -> Array:
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(quads))
    return np.concatenate([quads, np.roll(quads[lengths < Search.SQUARISH * widths], -1, axis=1)])


def _repeats(inferred: Array, edged: Array) -> Array:
    """Which inferred cards have an outline of the same place, size and direction."""
    centred = np.abs(offsets(centres(inferred), edged)).max(axis=2) < 0.12
    ratio = area(edged)[:, None] / area(inferred)
    ends = np.abs(offsets(inferred[:, 1:3].mean(axis=1), edged))
    return (centred & (ratio > 0.7) & (ratio < 1.5) & (ends[..., 0] > 2 * ends[..., 1])).any(axis=0)
