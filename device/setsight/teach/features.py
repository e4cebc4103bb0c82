"""Measures what a card looks like, without knowing its deck, so that like cards can be grouped."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.classifier import Classifier
from setsight.vision.medium import Medium
from setsight.vision.screen.face import Face, cut_face

_FLAT = (192, 124)
_WIDER_THAN_A_SYMBOL = np.ones((27, 27), np.uint8)
_PAPER, _PAPER_NOISE = 245, 10
_SILHOUETTE = 24
_THUMBNAIL = (30, 20)
# Against a card's strongest ink; and shares of its width: how far from the middle a symbol lies, and its thinnest.
_INKED, _OFF_CENTRE, _THINNEST = 0.3, 0.22, 0.1
# The saturation, out of 255, of ink that is plainly coloured.
_COLOURED = 110
ONE_VALUE = (0.5, 0.08, 0.15, 0.015)
"""For each attribute, the squared distance within which two groups of cards show the same value."""


@dataclass(frozen=True)
class Features:
    """One row a card. Where there are two views, the second is of the card turned half round."""

    numbers: Array
    colors: Array
    fills: Array
    shapes: Array
    """Count x 2 views x pixels."""
    looks: Array
    """The whole card, small: count x 2 views x pixels."""
    papers: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array) -> "Features":
        return Features(*(measured[rows] for measured in vars(self).values()))

    @staticmethod
    def join(parts: Sequence["Features"]) -> "Features":
        return Features(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def attributes(self) -> tuple[Array, ...]:
        return self.numbers, self.colors, self.fills, self.shapes


def measure(crops: Sequence[Pixels], medium: Medium) -> Features:
    """The phone model has seen many odd symbols, so its count and fill are a fair guess for any deck."""
    faces = [cut_face(crop if medium.exact else _symbols_alone(crop)) for crop in crops]
    classifier, redrawn = Classifier("phone"), np.array([face.crop for face in faces])
    guesses = np.concatenate([classifier.classify(redrawn[i : i + 64]).attributes for i in range(0, len(faces), 64)])
    return Features(*map(np.array, zip(*map(_measure, faces, guesses), strict=True)))


def squared_distances(first: Array, second: Array) -> Array:
    """Between each row of `first` and each of `second`, in whichever view they are more alike."""
    if first.ndim == 3:
        return np.minimum(*(squared_distances(first[:, 0], second[:, view]) for view in range(2)))
    return np.maximum((first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T, 0)


def evenly_lit(crop: Pixels) -> Pixels:
    """Divided by its paper, which a closing shows with the shadows on it and without the symbols."""
    crop = crop if crop.shape[1] >= crop.shape[0] else cv2.rotate(crop, cv2.ROTATE_90_CLOCKWISE)
    card = cv2.resize(crop, _FLAT, interpolation=cv2.INTER_AREA)[3:-3, 4:-4]
    small = cv2.resize(card, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    paper = cv2.blur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, _WIDER_THAN_A_SYMBOL), (3, 3))
    return cv2.divide(card, cv2.resize(paper, card.shape[1::-1]), scale=_PAPER)


def _symbols_alone(crop: Pixels) -> Pixels:
    """Evenly lit, and without the table or a neighbour that shows at the edges of a crop."""
    card = evenly_lit(crop)
    darkness = _PAPER - card.min(axis=2).astype(int)
    height, width = darkness.shape
    peak = np.percentile(darkness[height // 4 : -height // 4, width // 6 : -width // 6], 99)
    inked = cv2.dilate((darkness > _INKED * peak).astype(np.uint8), np.ones((3, 3), np.uint8))
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(inked)
    left, top, across, down = boxes[:, :4].T
    at_edge = (np.minimum(left, top) == 0) | (left + across == width) | (top + down == height)
    like_a_symbol = (np.abs((top + down / 2) / height - 0.5) < _OFF_CENTRE) & (across > _THINNEST * height)
    stray = at_edge & ~(like_a_symbol & (down < height))
    # What reaches the middle may be a symbol that a shadow joins to the edge.
    stray[[0, *np.unique(pieces[height // 3 : -height // 3, width // 5 : -width // 5])]] = False
    card[cv2.dilate(stray[pieces].astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = _PAPER
    return _without_shadows(card)


def _without_shadows(card: Pixels) -> Pixels:
    """A shadow as narrow as a symbol is not taken out with the light. It is grey, unlike coloured ink."""
    saturation = cv2.blur(cv2.cvtColor(card, cv2.COLOR_BGR2HSV)[..., 1], (2, 2))
    if (peak := np.percentile(saturation, 99.5)) > _COLOURED:
        inked = cv2.dilate((saturation > _INKED * peak).astype(np.uint8), np.ones((5, 5), np.uint8))
        outlines = cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        card[cv2.fillPoly(inked, [cv2.convexHull(outline) for outline in outlines], (1,)) == 0] = _PAPER
    return card


def on_white(crop: Pixels, medium: Medium) -> Pixels:
    """The card's symbols on white paper, with the card on its long side."""
    if medium.exact:
        return cv2.resize(cut_face(crop).crop, None, fx=2, fy=2)
    return cv2.convertScaleAbs(_symbols_alone(crop), alpha=255 / (_PAPER - _PAPER_NOISE))


def find_symbols(card: Pixels, count: int) -> list[Array]:
    """A mask of each of so many symbols on white paper."""
    inked = _inked(card)[0]
    return pieces if len(pieces := _pieces(inked)) == count else _slices(inked, count)


def _inked(card: Pixels) -> tuple[Pixels, Array, float]:
    """A mask of the ink, each pixel's darkness, and the darkest ink's."""
    darkness = 255 - cv2.cvtColor(card, cv2.COLOR_BGR2GRAY).astype(np.float32)
    peak = max(float(np.percentile(darkness, 99.3)), 1)
    inked = cv2.morphologyEx((darkness > 0.35 * peak).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return inked, darkness, peak


def _measure(face: Face, guess: Array) -> tuple[Array, ...]:
    inked, darkness, peak = _inked(cv2.resize(face.crop, None, fx=2, fy=2))
    pieces = _pieces(inked)
    count = int(guess[0].argmax()) + 1
    sure_of_count = len(pieces) == count or guess[0].max() > 0.99 or not 0 < len(pieces) <= 3
    symbols = pieces if len(pieces) == count or not sure_of_count else _slices(inked, count)
    silhouettes, insides = zip(*(_symbol(mask, darkness) for mask in symbols), strict=True)
    silhouette, inside = np.mean(silhouettes, axis=0), float(np.mean(insides))

    number = np.concatenate([guess[0], 0.7 * (np.arange(1, 4) == len(pieces))])
    chroma = face.ink[1:] / (np.hypot(*face.ink[1:]) + 0.12 * abs(face.ink[0]) + 1e-6)
    color = np.append(chroma, 0.5 * abs(face.ink[0]) / (np.linalg.norm(face.ink) + 1e-6))
    fill = np.array([1.5 * inside / peak, inside / 255, *(0.5 * guess[2])])
    look = (255 - cv2.GaussianBlur(cv2.resize(face.crop, _THUMBNAIL, interpolation=cv2.INTER_AREA), (3, 3), 0)) / 255
    views = (np.stack([plane.ravel(), plane[::-1, ::-1].ravel()]).astype(np.float32) for plane in (silhouette, look))
    return number, color, fill, next(views) / _SILHOUETTE, next(views), face.paper


def _pieces(inked: Pixels) -> list[Array]:
    """A mask of each separate thing of about the largest one's size."""
    contours = cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    areas = [cv2.contourArea(cv2.convexHull(contour)) for contour in contours]
    large = [contour for contour, size in zip(contours, areas, strict=True) if size > 0.3 * max(areas)]
    return [cv2.drawContours(np.zeros_like(inked), [contour], 0, (1,), cv2.FILLED) for contour in large[:4]]


def _slices(inked: Pixels, count: int) -> list[Array]:
    """For symbols that touch, or that fall apart into stripes."""
    left, _, width, _ = cv2.boundingRect(cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
    columns = np.floor((np.arange(inked.shape[1]) - left) * count / max(width, 1))
    return [inked * (columns == place).astype(np.uint8) for place in range(count)]


def _symbol(mask: Array, darkness: Array) -> tuple[Array, float]:
    """Its silhouette, at a fixed size, and how dark it is well inside its outline."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return np.zeros((_SILHOUETTE, _SILHOUETTE)), 0
    ink = np.pad(mask[top : top + height, left : left + width], 1)
    # Filled wherever ink lies on all four sides, which needs no closed line.
    solid = np.maximum.accumulate(ink, 0) & np.maximum.accumulate(ink, 1)
    solid &= (np.maximum.accumulate(ink[::-1, ::-1], 0) & np.maximum.accumulate(ink[::-1, ::-1], 1))[::-1, ::-1]
    depth = cv2.distanceTransform(solid.astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    inside = darkness[top : top + height, left : left + width][depth >= 0.55 * depth.max()]
    small = cv2.resize(solid[1:-1, 1:-1].astype(np.float32), (_SILHOUETTE, _SILHOUETTE), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (3, 3), 0), float(inside.mean())
