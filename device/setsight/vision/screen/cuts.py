"""Finds the cards that the screen's edge or a bar cuts off, as when a list of cards is scrolled."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import sample
from setsight.vision.screen.boxes import OUTWARD, around, centres, inside, sizes
from setsight.vision.screen.face import cut_face
from setsight.vision.screen.rectangles import usual_gap, vacancies
from setsight.vision.screen.thresholds import Cuts, Tiles

_ALONG = np.linspace(-1, 1, 41)


def find_cut_off(picture: Pixels, rectangles: Array, cards: Array, paper: Array) -> Array:
    """The box of what shows of each, which is short of a card. Some may be among `cards`, and have passed for whole."""
    size = sizes(cards[0])
    places = np.concatenate([*vacancies(cards), cards])
    slack, lost = Cuts.IN_LINE * size.min(), size - sizes(rectangles)
    # A card's box is centred on its rectangle, however short that is.
    centred = (np.abs(centres(rectangles)[:, None] - centres(places)) < slack).all(axis=2)
    there = centred | ((np.abs(rectangles[:, None] - places) < slack).sum(axis=2) >= 3)
    there &= (np.abs(lost).min(axis=1) < 2 * slack)[:, None]
    # A selection's frame takes as much from the width as from the height.
    short = (lost > (1 - Cuts.SHOWN) * size).any(axis=1) & (lost.min(axis=1) < lost.max(axis=1) / 2)
    traced = rectangles[short & there[:, ~there[~short].any(axis=0)].any(axis=1)]
    at_edge = ((traced[:, :2] < slack) | (traced[:, 2:] > np.array(picture.shape[1::-1]) - slack)).any(axis=1)
    cut = [box for box, edge in zip(traced, at_edge, strict=True) if edge or not _has_words(picture, box)]

    # Under a bar of the paper's colour, or with symbols that reach the cut, a card is no rectangle.
    if len(untraced := places[~there.any(axis=0)]):
        edges = card_edges(picture, untraced, cards)
        cut += [part for pair in zip(untraced, edges, strict=True) if (part := _part(*pair)) is not None]
    reach = usual_gap(cards) + 2 * slack
    cut = [box for box in cut if _gap(box, cards) < reach and _has_paper(inside(picture, box), paper)]
    return np.array(cut).reshape(-1, 4)


def card_edges(picture: Pixels, boxes: Array, cards: Array) -> Array:
    """Where each box has an edge such as the cards have: boxes x sides x places along a side."""
    usual = np.median(_contrasts(picture, cards[:: max(1, len(cards) // 4)]), axis=(0, 2))
    return np.asarray(_contrasts(picture, boxes) > np.maximum(Cuts.FAINTER * usual, Cuts.FAINTEST)[:, None])


def _gap(box: Array, cards: Array) -> float:
    return float((np.abs(centres(cards) - centres(box)) - (sizes(cards) + sizes(box)) / 2).max(axis=1).min())


def _has_paper(piece: Pixels, paper: Array) -> bool:
    if not piece.size:
        return False
    colors = cv2.cvtColor(cv2.resize(piece, (16, 16), interpolation=cv2.INTER_NEAREST), cv2.COLOR_BGR2YCrCb)
    return bool((np.abs(colors - paper).max(axis=2) < Tiles.SAME_PAPER).mean() > Cuts.LEAST_PAPER)


def _contrasts(picture: Pixels, boxes: Array) -> Array:
    """The contrast across each side, from its top or left end: boxes x sides x places. Off the screen it is zero."""
    size = sizes(boxes[0])
    depth = max(3, round(Cuts.RIM * size.min()))
    outward = OUTWARD[:, None]
    points = centres(boxes)[:, None, None] - 0.5 + size / 2 * (outward + np.abs(outward[..., ::-1]) * _ALONG[:, None])
    across = np.multiply.outer(np.arange(-depth, depth + 1), outward)[:, None]
    last = np.array(picture.shape[1::-1]) - 1
    contrast = np.ptp(sample(picture, points + across), axis=0).max(axis=3)
    return np.asarray(contrast * ((points > -depth) & (points < last + depth)).all(axis=3))


def _part(place: Array, edges: Array) -> Array | None:
    """The part of a place that has one end of a card, and both of the sides that run from it until they stop."""
    for end in np.flatnonzero(edges.mean(axis=1) > 0.7).tolist():
        sides = (edges[end - 1] & edges[end - 3])[:: 1 if end < 2 else -1]
        length = int(np.argmax(np.cumsum(sides - 0.5))) + 1
        if sides[:length].sum() > 2 and length < Cuts.SHOWN * len(sides):
            part, other = place.copy(), end - 2
            part[other] = place[end] + (place[other] - place[end]) * (length - 1) / (len(sides) - 1)
            return part
    return None


def _has_words(picture: Pixels, box: Array) -> bool:
    """A button of a card's width has black or white words. A strip of card is blank, or has colour."""
    # Only the middle counts, since a black border would pass for words.
    face = cut_face(inside(picture, around(centres(box), sizes(box) * 0.6)))
    return bool(np.hypot(*face.ink[1:]) < 0.12 * abs(face.ink[0]))
