"""The card end cue: a strip of paper as wide as a card that no card accounts for. Its ink may be hidden."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.vision.geometry import (
    CARD_ASPECT,
    SQUARE,
    area,
    axes,
    centres,
    clockwise,
    contains,
    from_offsets,
    nearest_first,
    sample,
    stack,
)
from setsight.vision.photo.thresholds import Contours, Ends
from setsight.vision.pyramid import Pyramid, scale_down, scale_up
from setsight.vision.stages import note_stage

# In card coordinates: points a little way outside a card.
_AROUND = np.array([(x, y) for x in (-1.4, 0, 1.4) for y in (-1.6, 0, 1.6) if x or y])
# And where its symbols would be.
_WITHIN = np.array([(x, y) for x in np.linspace(-0.7, 0.7, 15) for y in (-0.5, 0, 0.5)])


def propose_card_ends(pyramid: Pyramid, cards: Array, papers: Array, gaps: Iterable[Quad] = ()) -> tuple[Array, Array]:
    """A card's quad for each end that shows outside `cards`, and one for each patch of glare that could hide a card.

    `papers` are the cards' BGR colours. The end that shows is at x = -1 in its quad's card coordinates.
    """
    overview, shrink = pyramid.with_area(Contours.OVERVIEW_AREA)
    cards = scale_down(cards, shrink)
    paper, middles = _like_paper(overview, cards, papers), centres(cards)
    for card in middles[:, None] + (cards - middles[:, None]) * Ends.RIM:
        cv2.fillConvexPoly(paper, card.round().astype(np.int32), (0,))
    thinnest = np.ones((2 * round(Ends.THINNEST * np.sqrt(np.median(area(cards))) / 2) + 1,) * 2, np.uint8)
    pieces = cv2.morphologyEx(paper, cv2.MORPH_OPEN, thinnest)
    burnt_out = max(Ends.BURNT_OUT, Ends.ABOVE_PAPER * float(np.median(papers.min(axis=1))))
    burnt = cv2.inRange(overview, np.full(3, round(burnt_out)), np.full(3, 255))
    glare = cv2.morphologyEx(burnt & paper, cv2.MORPH_OPEN, thinnest)

    ends = [quad for piece in _pieces(pieces, cards, Ends.SIZES[0]) for quad in _cards_ending_at(*piece)][: Ends.MOST]
    places = ends + [scale_down(gap, shrink) for gap in gaps]
    glaring = [quad for piece in _pieces(glare, cards, Ends.LEAST_GLARE) for quad in _card_under(*piece, places)]
    note_stage("card ends", pieces // 3, ends + glaring)
    return scale_up(clockwise(stack(ends)), shrink), scale_up(clockwise(stack(glaring)), shrink)


def paper_stands_out(pyramid: Pyramid, cards: Array, papers: Array) -> bool:
    """Whether the table around these cards is unlike their paper, so that a strip of paper means something."""
    around = from_offsets(_AROUND, cards)
    like_paper = (sample(pyramid.picture, around) >= Ends.DARKEST * papers[:, None]).all(axis=2).ravel()
    on_table = ~contains(cards, around.reshape(-1, 2), Ends.RIM).any(axis=0)
    return bool(like_paper[on_table].sum() < Ends.SELDOM_ON_TABLE * on_table.sum())


def is_blank(pyramid: Pyramid, quads: Array, papers: Array) -> Array:
    """Whether each quad is all paper, as a card is whose ink has been washed out."""
    points = from_offsets(_WITHIN, quads)
    return np.asarray((sample(pyramid.picture, points) >= Ends.DARKEST * np.median(papers, axis=0)).all(axis=(1, 2)))


def _pieces(mask: Pixels, cards: Array, smallest: float) -> Iterator[tuple[Array, Quad]]:
    """The rim of each piece that is not far from a card's size, with the card nearest to it."""
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        rim = contour[:, 0].astype(np.float32)
        nearest = cards[nearest_first(stack([[rim.mean(axis=0)] * 4]), cards)[0, 0]]
        if smallest < -cv2.contourArea(contour, oriented=True) / area(nearest) < Ends.SIZES[1]:
            yield rim, nearest


def _card_under(rim: Array, neighbour: Quad, places: list[Quad]) -> list[Quad]:
    """Where a card would lie under this glare: in one of these places, or else as its neighbour does."""
    middle = rim.mean(axis=0)
    if np.linalg.norm(middle - centres(neighbour)) > Ends.NEAR * np.linalg.norm(axes(neighbour)[0]):
        return []
    ending = [quad for quad in places if contains(quad[None], middle[None], 1.5).any()]
    return ending[:1] or [neighbour - centres(neighbour) + middle]


def _like_paper(overview: Pixels, cards: Array, papers: Array) -> Pixels:
    """255 where every channel is nearly as light as the paper of the cards nearby, or lighter."""
    height, width = overview.shape[:2]
    x, y = np.meshgrid((np.arange(16) + 0.5) * width / 16, (np.arange(12) + 0.5) * height / 12)
    weights = (np.abs((x + 1j * y)[..., None] - centres(cards) @ (1, 1j)) + 1) ** -6
    white = weights @ papers / weights.sum(axis=2, keepdims=True)
    least = cv2.resize((Ends.DARKEST * white).astype(np.uint8), (width, height))
    return cv2.inRange(cv2.subtract(least, overview), np.zeros(3), np.zeros(3))


def _cards_ending_at(rim: Array, neighbour: Array) -> list[Array]:
    """Works in the plane of the table, which the neighbouring card gives, with a card's width as the unit."""
    plane = np.array(axes(neighbour)) / [[CARD_ASPECT], [1]]
    points = rim @ np.linalg.inv(plane) @ (1, 1j)
    squared = np.exp(
        1j * np.radians(cv2.minAreaRect(np.column_stack([points.real, points.imag]).astype(np.float32))[2])
    )
    ways = [squared, squared * 1j] + [1] * bool(abs((squared**2).imag) > Ends.ASKEW)
    quads = []
    for inwards in (*ways, *(-way for way in ways)):
        turned = points / inwards
        end = turned.real.min()
        side = turned.imag[turned.real < end + Ends.DEPTH]
        if Ends.WIDTHS[0] < np.ptp(side) < Ends.WIDTHS[1]:
            centre = complex(end + CARD_ASPECT / 2, (side.min() + side.max()) / 2)
            corners = (centre + SQUARE @ (CARD_ASPECT, 1j) / 2) * inwards
            quads.append(np.column_stack([corners.real, corners.imag]) @ plane)
    return quads
