"""The gap cue: a place that the rows and columns leave empty. A card may lie there with too little showing to trace."""

import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import axes, centres, contains, from_offsets, offsets, sample, stack
from setsight.vision.photo.thresholds import Gaps

# In card coordinates: points just outside a card.
_RIM = 1.16 * np.array(
    [point for step in np.linspace(-1, 1, 6) for side in (-1, 1) for point in ((step, side), (side, step))]
)


def propose_gaps(cards: Array) -> Array:
    """The quads that would complete a block of two by two with three of these cards."""
    along, across = np.abs(offsets(centres(cards), cards)).transpose(2, 0, 1)
    lengths = axes(cards)[0] @ (1, 1j)
    parallel = np.abs(np.sin(np.angle(lengths[:, None] / lengths))) < Gaps.ASKEW
    ahead, beside = (
        parallel & (Gaps.STEP[0] < step) & (step < Gaps.STEP[1]) & (aside < Gaps.OUT_OF_LINE)
        for step, aside in ((along, across), (across, along))
    )
    corner, first, second = np.nonzero(ahead[:, :, None] & beside[:, None])
    middles = centres(cards)
    quads = cards[first] + (middles[second] - middles[corner])[:, None]
    gaps = stack([])
    for quad in quads[~contains(cards, centres(quads), Gaps.TAKEN).any(axis=0)]:
        if len(gaps) < Gaps.MOST and not contains(gaps, centres(quad[None]), Gaps.SAME).any():
            gaps = np.concatenate([gaps, quad[None]])
    return gaps


def is_covered(gaps: Array, cards: Array, picture: Pixels) -> Array:
    """Whether each gap shows something that is unlike the table, and runs on past the gap as no face-down card does."""

    def colors(quads: Array, points: Array) -> Array:
        return np.log(sample(picture, from_offsets(points, quads)) + np.float32(Gaps.BLACK))

    def share_alike(others: Array) -> Array:
        return np.asarray((np.abs(others - inside).max(axis=2) < Gaps.ALIKE).mean(axis=1))

    inside = np.median(colors(gaps, _RIM / 2), axis=1, keepdims=True)
    table = colors(cards, _RIM).reshape(1, -1, 3)
    return (share_alike(table) < Gaps.SELDOM) & (share_alike(colors(gaps, _RIM)) > Gaps.RUNS_ON)
