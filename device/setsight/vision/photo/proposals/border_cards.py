"""Cards that the frame cuts. Half a symbol means little to the classifier, but the paper around it still shows."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import area, centres, contains, nearest_first, stack
from setsight.vision.photo.proposals.contours import COARSE, local_contrast
from setsight.vision.photo.thresholds import Border, Contours
from setsight.vision.pyramid import Pyramid, scale_down, scale_up
from setsight.vision.stages import note_stage

_INK = 2 * Contours.FAINTEST_INK


def find_border_cards(pyramid: Pyramid, cards: Array, papers: Array) -> Array:
    """Quads around pieces of inked paper at the frame, like that of `cards`, whose BGR colours are `papers`."""
    picture, shrink = pyramid.with_area(COARSE.area)
    cards = scale_down(cards, shrink)
    contrast = cv2.GaussianBlur(local_contrast(picture, COARSE), (3, 3), 0)
    even = (contrast <= Contours.FAINTEST_INK // 2).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(even, connectivity=4)
    at_frame = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
    sizes = area(cards)
    pieces = []
    for label in at_frame[at_frame > 0]:
        if not Border.SHOWN[0] * Border.LEAST_PAPER * sizes.min() < stats[label, cv2.CC_STAT_AREA] < sizes.max():
            continue
        paper = labels == label
        hull = cv2.convexHull(cv2.findNonZero(paper.view(np.uint8)))
        quad = stack([cv2.boxPoints(cv2.minAreaRect(hull))])
        nearest = nearest_first(quad, cards)[0, 0]
        size = cv2.contourArea(hull)
        sized = Border.SHOWN[0] < size / sizes[nearest] < Border.SHOWN[1]
        shaped = sized and size > Border.LEAST_FILLED * area(quad)[0]
        if not shaped or paper.sum() < Border.LEAST_PAPER * size or contains(cards, centres(quad), 1.1).any():
            continue
        if _is_paper(np.median(picture[paper], axis=0) / papers[nearest]) and _inked(contrast, hull) > Border.LEAST_INK:
            pieces.append(quad[0])
    note_stage("border cards", picture, pieces)
    return scale_up(stack(pieces), shrink)


def _is_paper(against_a_card: Array) -> bool:
    return bool(
        Border.LIGHTNESS[0] < against_a_card[1] < Border.LIGHTNESS[1]
        and against_a_card.max() < Border.MOST_TINT * against_a_card.min()
    )


def _inked(contrast: Pixels, hull: Array) -> float:
    """The share of ink inside the hull, away from its rim."""
    inside = np.zeros_like(contrast)
    cv2.fillConvexPoly(inside, hull, (1,))
    cv2.polylines(inside, [hull], True, (0,), 3)
    return float(np.mean(contrast[inside > 0] > _INK)) if inside.any() else 0.0
