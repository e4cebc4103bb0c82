"""Cuts the cards out of a photo or a screenshot."""

from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Corners, Pixels, Quad
from setsight.errors import DatasetError
from setsight.vision.classifier import embedder
from setsight.vision.crop import crop_card
from setsight.vision.geometry import axes, clockwise, contains, stack
from setsight.vision.load import Picture
from setsight.vision.medium import Medium
from setsight.vision.model import CLEAR, WHOLE
from setsight.vision.order import reading_order
from setsight.vision.photo.candidates import classify_places
from setsight.vision.photo.locator import shipped_locator
from setsight.vision.photo.reader import find_cards
from setsight.vision.photo.thresholds import Locating
from setsight.vision.pyramid import Pyramid
from setsight.vision.screen.boxes import corners, sizes, upright
from setsight.vision.screen.face import cut_face
from setsight.vision.screen.grid import in_line
from setsight.vision.screen.rectangles import find_rectangles, size_groups

_CROP = (288, 184)
# Fewer rectangles than this may be a menu's buttons.
_FEWEST_ON_A_SCREEN = 6
_TINTED = 8
_SHORTEST_SIDE = 16


@dataclass(frozen=True, eq=False)
class Cut:
    crop: Pixels
    corners: Quad
    """In shares of the picture's width and height."""


def cut_photo(picture: Pixels) -> list[Cut]:
    """Those whose symbols all show, in reading order."""
    pyramid = Pyramid(picture)
    found = find_cards(pyramid, Picture(picture, pyramid.width, pyramid.height), stack([]), embedder(screens=False))
    quads = found.quads[found.whole * found.views[:, CLEAR] > 0.5]
    return [Cut(crop_card(pyramid, quad, _CROP), _shares(quad, picture)) for quad in quads[reading_order(quads)]]


def cut_screen(picture: Pixels) -> list[Cut]:
    """In reading order. A card on tinted paper is left out, since its ink shows in another hue."""
    boxes, papers, crops = _board(picture)
    plain = np.abs(papers - np.median(papers, axis=0)).max(axis=1) <= _TINTED if len(papers) else []
    quads, buttons = corners(boxes), _are_buttons(boxes, crops)
    return [
        Cut(_limited(upright(picture, boxes[place])), _shares(quads[place], picture))
        for place in reading_order(quads)
        if plain[place] and not buttons[place]
    ]


def cut_at(picture: Pixels, point: tuple[float, float], medium: Medium) -> Cut | None:
    """A card that was missed, from a point on it. The point is in shares."""
    pyramid, size = Pyramid(picture), np.array(picture.shape[1::-1])
    if not medium.exact:
        places = shipped_locator(any_deck=True).locate(pyramid, Locating.FAINTEST).cards.quads
        found = classify_places(pyramid, places[contains(places, (size * point)[None])[:, 0]], embedder(screens=False))
        if not (found.cardlike > 0.5).any():
            return None
        quad = found.quads[found.whole.argmax()]
        return Cut(crop_card(pyramid, quad, _CROP), _shares(quad, picture))
    for group in size_groups(find_rectangles(pyramid)):
        for box in group[contains(corners(group), (size * point)[None])[:, 0]]:
            if not cut_face(crop := upright(picture, box)).blank:
                return Cut(_limited(crop), _shares(corners(box[None])[0], picture))
    return None


def cut_within(picture: Pixels, points: Corners, medium: Medium) -> Cut:
    """A card whose corners a person has marked, in shares and in any order."""
    hull = cv2.convexHull(np.array(points, np.float32) * np.array(picture.shape[1::-1], np.float32))[:, 0]
    if len(hull) != len(points) or min(cv2.minAreaRect(hull)[1]) < _SHORTEST_SIDE:
        raise DatasetError("those are not the four corners of a card")
    if medium.exact:
        box = np.rint([*hull.min(axis=0), *hull.max(axis=0), 0])
        return Cut(_limited(upright(picture, box)), _shares(corners(box[None])[0], picture))
    along, across = np.linalg.norm(axes(hull), axis=1)
    quad = clockwise(hull if along >= across else np.roll(hull, 1, axis=0))
    return Cut(crop_card(Pyramid(picture), quad, _CROP), _shares(quad, picture))


def is_screenshot(picture: Pixels) -> bool:
    """Whether it has a grid of cards more exact, and more evenly lit, than any photo's."""
    boxes, papers, _ = _board(picture)
    if not len(boxes):
        return False
    in_a_row = np.abs(boxes[:, None, 1] - boxes[:, 1]) < 0.02 * sizes(boxes[0]).min()
    same_paper = np.abs(papers - np.median(papers, axis=0)).max(axis=1) <= 1
    return bool(np.mean(in_a_row.sum(axis=1) > 1) > 0.7 and same_paper.mean() > 0.7)


def _board(picture: Pixels) -> tuple[Array, Array, Pixels]:
    """The rectangles that may be cards, with the paper and the crop of each."""
    for group in size_groups(find_rectangles(Pyramid(picture))):
        if len(group) >= _FEWEST_ON_A_SCREEN:
            faces = [cut_face(upright(picture, box)) for box in group]
            # A button of a card's size lies in no column of them.
            in_column = in_line(group, group)[:, 0]
            inked = np.array([not face.blank for face in faces]) & in_column
            if inked.sum() >= _FEWEST_ON_A_SCREEN:
                papers, crops = np.array([face.paper for face in faces]), np.array([face.crop for face in faces])
                return group[inked], papers[inked], crops[inked]
            break
    return np.zeros((0, 5)), np.zeros((0, 3)), np.zeros(0, np.uint8)


def _are_buttons(boxes: Array, crops: Pixels) -> Array:
    """A button looks like no card, and has no card in its row. If few boxes look like cards, the app is strange."""
    if not len(boxes):
        return np.zeros(0, bool)
    cardlike = embedder(screens=True).classify(crops).wholeness[:, WHOLE] > 0.5
    if cardlike.sum() < _FEWEST_ON_A_SCREEN:
        return np.zeros(len(boxes), bool)
    return np.asarray(~(cardlike | in_line(boxes, boxes[cardlike])[:, 1]))


def _limited(crop: Pixels) -> Pixels:
    scale = _CROP[0] / max(crop.shape)
    return cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else crop.copy()


def _shares(quad: Quad, picture: Pixels) -> Quad:
    return (quad / picture.shape[1::-1]).astype(np.float32)
