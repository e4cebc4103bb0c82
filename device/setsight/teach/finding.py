"""Finds the cards of an unknown deck in a photo, among the reader's own proposals.

The shipped model takes some unknown symbols for no card at all. So it only picks out the first cards, and those
give the size and the ink by which the other proposals are judged.
"""

from functools import cache

import numpy as np

from setsight.arrays import Array, Quad
from setsight.teach.centring import centre_on_ink, ink_strength
from setsight.vision.classifier import Classifier
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.geometry import area, axes, centres, contains, nearest_first, stack
from setsight.vision.medium import PHOTOS
from setsight.vision.photo.candidates import Candidate, corners_of, non_maximum_suppression
from setsight.vision.photo.confidence import stretch
from setsight.vision.photo.inks import measure_inks
from setsight.vision.photo.pipeline import Pipeline
from setsight.vision.photo.proposals.gaps import propose_gaps
from setsight.vision.photo.proposals.residual_ink import propose_residual_ink
from setsight.vision.photo.thresholds import Contours, Inks
from setsight.vision.pyramid import Pyramid

# Against the usual card of a photo, in area.
_SMALLEST, _LARGEST = 0.4, 2.3
_LONGEST_CARD = 2.5
# Of the picture. Each card of a whole deck covers twice this.
_SMALLEST_SHARE = 0.003
_SURELY_WHOLE, _LIKELY_WHOLE = 0.9, 0.5
# Of more cards than this, none is stretched by more than this logarithm against its neighbours.
_FEW, _MOST_STRETCH = 3, 0.25
# In card coordinates: a place that is taken, how far the middle of a card beside it may be, and of one in a gap.
_TAKEN, _BESIDE, _IN_GAP = 1.2, 4, 0.7
# Against the root of a card's area.
_SAME_CORNER = 0.2
_MOST_ROUNDS, _NEARBY = 3, 5
# Against the darkest card found, and the one with the faintest ink.
_DARKEST, _FAINTEST = 0.5, 0.6


def find_cards(pyramid: Pyramid, read: Array) -> Array:
    """Their quads, in no order. `read` are the cards that a reader is sure of."""
    candidates = _candidates(pyramid)
    cards = _plain_cards(candidates, read, pyramid)
    if not len(cards):
        return cards
    paper = np.median(paper_white(crop_cards(pyramid, cards)), axis=0)
    residual = propose_residual_ink(pyramid, cards, paper, Contours.WORKING_AREA)
    proposals = np.concatenate([stack([one.quad for one in candidates]), residual])
    for _ in range(_MOST_ROUNDS):
        if not len(neighbours := _neighbours(cards, proposals, pyramid)):
            break
        cards = _apart(np.concatenate([cards, neighbours]))
    # Shadows that fall across a card hide its ink from that test, but not always from the model.
    likely = _whole(candidates, _LIKELY_WHOLE, pyramid)
    likely = likely[_are_free(likely, cards) & _alike(likely, cards).any(axis=1)]
    return _apart(np.concatenate([cards, _centred(likely, cards, pyramid)]))


def find_card_at(pyramid: Pyramid, point: Array, cards: Array) -> Quad | None:
    """The card that a person says lies at a point. `cards` are the others of the picture."""
    likeliest = corners_of(sorted(_candidates(pyramid), key=lambda one: -one.whole))
    quads = likeliest[contains(likeliest, point[None])[:, 0] & _could_be_cards(likeliest, pyramid)]
    if not len(cards):
        return quads[0] if len(quads) else None
    quads = quads[_alike(quads, cards).any(axis=1)]
    nearest = cards[np.linalg.norm(centres(cards) - point, axis=1).argmin()]
    moved = nearest - centres(nearest) + point
    least_ink = _FAINTEST * min(ink_strength(card, pyramid) for card in cards)
    tries = [*quads, moved]
    fits = [fit for quad in tries if (fit := centre_on_ink(quad, least_ink, pyramid))]
    if fits := [fit for fit in fits if contains(fit[0][None], point[None]).all()]:
        return max(fits, key=lambda fit: fit[1])[0]
    framed = stack(tries)[_could_be_cards(stack(tries), pyramid)]
    return next((quad for quad in framed if ink_strength(quad, pyramid) >= least_ink), None)


def _candidates(pyramid: Pyramid) -> list[Candidate]:
    pipeline = Pipeline(pyramid, _shipped_model(), odd_shapes=True)
    pipeline.fine_pass()
    return pipeline.candidates


@cache
def _shipped_model() -> Classifier:
    return Classifier(PHOTOS.shipped_model)


def _plain_cards(candidates: list[Candidate], read: Array, pyramid: Pyramid) -> Array:
    """Those with an edge all round, then those that a model takes for whole cards."""
    outlines = stack([one.quad for one in candidates if one.edges_seen])
    outlines, whole = outlines[_could_be_cards(outlines, pyramid)], _whole(candidates, _SURELY_WHOLE, pyramid)
    outlines = _outermost(_lengthways(outlines, np.concatenate([read, whole])))
    if not len(pool := np.concatenate([outlines, read, whole])):
        return pool
    alike = _alike(pool, pool)
    usual = alike[:, np.argmax(alike.sum(axis=0) * np.sqrt(area(pool)))]
    outlines, whole = outlines[usual[: len(outlines)]], whole[usual[len(outlines) + len(read) :]]
    if len(whole) > _FEW:  # A lopsided symbol turns and skews the card that is drawn around it.
        whole = whole[stretch(whole, whole) < _MOST_STRETCH]
    judged = _apart(np.concatenate([read, whole]))
    # Two cards that touch have one outline.
    single = contains(outlines, centres(judged)).sum(axis=1) < 2
    trusted = _apart(np.concatenate([outlines[single], read]))
    cards = _apart(np.concatenate([trusted, judged]))
    return _apart(np.concatenate([trusted, _centred(cards[len(trusted) :], cards, pyramid)]))


def _lengthways(outlines: Array, judged: Array) -> Array:
    """An outline may be proposed both ways. Its longer side is the card's, unless a model sees that a tilt misleads."""
    outlines = outlines[np.greater_equal(*(np.linalg.norm(axis, axis=1) for axis in axes(outlines)))]
    for card in judged:
        for turned in (np.roll(outlines, 1, axis=1), np.roll(outlines, -1, axis=1)):
            same = np.linalg.norm(turned - card, axis=2).max(axis=1) < _SAME_CORNER * np.sqrt(area(card))
            outlines[same] = turned[same]
    return outlines


def _centred(quads: Array, cards: Array, pyramid: Pyramid) -> Array:
    """A model misplaces a card whose symbols it does not know. Each is moved onto its ink, if that can be traced."""
    fits = [[fit for one in _like_usual(quad, cards) if (fit := centre_on_ink(one, 0, pyramid))] for quad in quads]
    return stack(
        [max(some, key=lambda fit: fit[1])[0] if some else quad for quad, some in zip(quads, fits, strict=True)]
    )


def _whole(candidates: list[Candidate], least: float, pyramid: Pyramid) -> Array:
    quads = corners_of(non_maximum_suppression([one for one in candidates if one.whole > least]))
    return quads[_could_be_cards(quads, pyramid)]


def _alike(quads: Array, cards: Array) -> Array:
    """Whether each quad (rows) has about the size of each card (columns)."""
    ratios = area(quads)[:, None] / area(cards)
    return (ratios > _SMALLEST) & (ratios < _LARGEST)


def _could_be_cards(quads: Array, pyramid: Pyramid) -> Array:
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(quads))
    framed = ((quads > 0) & (quads < (pyramid.width - 1, pyramid.height - 1))).all(axis=(1, 2))
    return (
        framed & (area(quads) > _SMALLEST_SHARE * pyramid.width * pyramid.height) & (lengths < _LONGEST_CARD * widths)
    )


def _outermost(outlines: Array) -> Array:
    """Neither the inside of a symbol, nor the mat that the cards lie on."""
    ratios = area(outlines)[:, None] / area(outlines)
    within = contains(outlines, centres(outlines)) & (ratios > 1)
    is_mat = (within & (ratios > 3) & (within & (ratios > 3)).any(axis=1)).any(axis=1) | (within.sum(axis=1) > 6)
    return outlines[~is_mat & ~within[~is_mat].any(axis=0)]


def _apart(quads: Array) -> Array:
    """The first at each place."""
    clashes, kept = contains(quads, centres(quads)), list[int]()
    for index in range(len(quads)):
        if not (clashes[index, kept] | clashes[kept, index]).any():
            kept.append(index)
    return quads[kept]


def _neighbours(cards: Array, proposals: Array, pyramid: Pyramid) -> Array:
    """The proposals beside the cards that, at their size, show their ink on their paper. Most symbols first."""
    least_ink = _FAINTEST * min(ink_strength(card, pyramid) for card in cards)
    gaps = propose_gaps(cards)
    fits = [
        fit
        for proposal in (*gaps, *proposals[_are_free(proposals, cards)])
        for quad in _like_usual(proposal, cards)
        if (fit := centre_on_ink(quad, least_ink, pyramid))
    ]
    fits.sort(key=lambda fit: -fit[1])
    quads, several = stack([quad for quad, _ in fits]), np.array([count > 1 for _, count in fits], bool)
    possible = _are_free(quads, cards) & _could_be_cards(quads, pyramid)
    if not len(quads := quads[possible]):
        return quads
    crops, known = crop_cards(pyramid, quads), crop_cards(pyramid, cards)
    like_ink = np.linalg.norm(measure_inks(crops)[:, None] - measure_inks(known), axis=2).min(axis=1) < Inks.SPREAD
    like_paper = np.median(crops, axis=(1, 2, 3)) > _DARKEST * np.median(known, axis=(1, 2, 3)).min()
    # Several symbols in a row, or one where the layout has a gap, may be in an ink that no card so far has shown.
    in_gap = contains(gaps, centres(quads), _IN_GAP).any(axis=0)
    return quads[((like_ink | several[possible]) & like_paper) | in_gap]


def _are_free(quads: Array, cards: Array) -> Array:
    middles = centres(quads)
    return np.asarray(contains(cards, middles, _BESIDE).any(axis=0) & ~contains(cards, middles, _TAKEN).any(axis=0))


def _like_usual(proposal: Quad, cards: Array) -> list[Quad]:
    """The most usual nearby card in the proposal's place: as it lies, since dealt cards lie alike, and as proposed."""
    near = cards[nearest_first(proposal[None], cards)[0, :_NEARBY]]
    # Squared, so that a card is the same when turned half round.
    sides = (np.stack(axes(near), axis=1) @ (1, 1j)) ** 2
    usual = near[np.abs(sides[:, None] - sides).sum(axis=(1, 2)).argmin()]
    form = (usual - centres(usual)) @ (1, 1j)
    turn = np.angle(axes(proposal)[0] @ (1, 1j) / (axes(usual)[0] @ (1, 1j)))
    return [np.column_stack([one.real, one.imag]) + centres(proposal) for one in (form, form * np.exp(1j * turn))]
