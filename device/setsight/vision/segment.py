"""Proposes where cards may be, by outline and by ink. The classifier judges the proposals."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array
from setsight.vision.blobs import FAINTEST_INK, WORKING_AREA, find_blobs, find_broad_blobs, local_contrast
from setsight.vision.geometry import area, axes, offsets
from setsight.vision.ink import infer_cards
from setsight.vision.outlines import find_outlines, has_ink
from setsight.vision.pyramid import Pyramid
from setsight.vision.symbols import find_symbols

# Twice a whole deck. A busy tablecloth cannot make a read cost more than this many crops per cue.
_MOST_PER_CUE = 162
# An outline this square may be a card seen at a steep angle, lying either way.
_SQUARISH = 1.3


@dataclass(frozen=True)
class Proposals:
    """Quads in pixels of the original picture."""

    quads: Array
    outlined: Array
    """For each quad, whether its edges were seen, not inferred."""
    blanks: Array
    """Outlines with no ink to be seen: a napkin, the inside of a symbol, or a card lost in glare."""


def segment(pyramid: Pyramid, odd_shapes: bool = False) -> Proposals:
    """`odd_shapes` lets a symbol be lopsided or spiky, as a heart or a star is."""
    picture, shrink = pyramid.with_area(WORKING_AREA)
    contrast = local_contrast(picture)
    blobs = find_blobs(contrast, odd_shapes) + find_broad_blobs(picture)
    outlines = find_outlines(blobs)
    inked = has_ink(outlines, contrast, FAINTEST_INK)
    edged = _both_ways(outlines[inked])[:_MOST_PER_CUE]
    inferred = infer_cards(find_symbols(blobs, picture, odd_shapes))
    inferred = inferred[~_repeats(inferred, edged)][:_MOST_PER_CUE]
    quads = np.concatenate([edged, inferred])
    return Proposals(
        quads=(quads + 0.5) * shrink - 0.5,
        outlined=np.arange(len(quads)) < len(edged),
        blanks=(outlines[~inked] + 0.5) * shrink - 0.5,
    )


def _both_ways(quads: Array) -> Array:
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(quads))
    return np.concatenate([quads, np.roll(quads[lengths < _SQUARISH * widths], -1, axis=1)])


def _repeats(inferred: Array, edged: Array) -> Array:
    """Which inferred cards have an outline of the same place, size and direction."""
    centred = np.abs(offsets(inferred.mean(axis=1), edged)).max(axis=2) < 0.12
    ratio = area(edged)[:, None] / area(inferred)
    ends = np.abs(offsets(inferred[:, 1:3].mean(axis=1), edged))
    return (centred & (ratio > 0.7) & (ratio < 1.5) & (ends[..., 0] > 2 * ends[..., 1])).any(axis=0)
