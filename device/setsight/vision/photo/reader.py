"""A photo in, a Reading out."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from setsight.arrays import Array, Corners, Pixels, Quad
from setsight.errors import PictureError
from setsight.game import find_sets
from setsight.vision.classifier import Classifier
from setsight.vision.crop import crop_cards, normalise, whole_picture
from setsight.vision.geometry import area, stack
from setsight.vision.load import GREYSCALE, Picture, is_greyscale
from setsight.vision.photo.confidence import with_palette_doubt
from setsight.vision.photo.detections import Detection, decide
from setsight.vision.photo.pipeline import Pipeline
from setsight.vision.photo.proposals.border_cards import find_border_cards
from setsight.vision.photo.thresholds import Search
from setsight.vision.pyramid import Pyramid, scale_up
from setsight.vision.reading import SURE, Reading, SeenCard, round_down


@dataclass(frozen=True)
class PhotoMedium:
    name: ClassVar[str] = "photos"
    shipped_model: ClassVar[str] = "table"
    exact: ClassVar[bool] = False

    def read(self, picture: Picture, classifier: Classifier) -> Reading:
        pixels, origin = picture.pixels, (0, 0)
        if is_greyscale(pixels):
            raise PictureError(GREYSCALE)
        found, unread = _detect(pixels, picture.few_colors, classifier)
        # Distant cards are too small in a working copy, so their part of the picture is read again by itself.
        if window := close_up(stack([card.corners for card in found] + unread), pixels.shape[1], pixels.shape[0]):
            left, top, right, bottom = window
            closer = _detect(np.ascontiguousarray(pixels[top:bottom, left:right]), picture.few_colors, classifier)
            if len(closer[0]) + len(closer[1]) >= sum(card.confidence >= SURE for card in found):
                (found, unread), origin = closer, (left, top)
        scale = (picture.width / pixels.shape[1], picture.height / pixels.shape[0])

        def full_size(quad: Quad) -> Corners:
            return tuple(map(tuple, scale_up(stack([quad])[0] + origin, scale).tolist()))

        label = classifier.info.label
        cards = tuple(
            SeenCard(one.card, full_size(one.corners), round_down(one.confidence), False, label(one.card), one.doubts)
            for one in found
        )
        return Reading(picture.width, picture.height, cards, tuple(map(full_size, unread)), picture.warnings)

    def model_input(self, card: Pixels) -> Pixels:
        return crop_cards(Pyramid(card), whole_picture(card)[None])[0]

    def normalise(self, crops: Pixels) -> Array:
        return normalise(crops)


def _detect(pixels: Pixels, few_colors: bool, classifier: Classifier) -> tuple[list[Detection], list[Quad]]:
    pyramid = Pyramid(pixels)
    pipeline = Pipeline(pyramid, classifier)

    def conclude() -> tuple[list[Detection], list[Quad]]:
        candidates = list(map(with_palette_doubt, pipeline.candidates)) if few_colors else pipeline.candidates
        return decide(candidates, pipeline.blanks, pyramid)

    if pipeline.coarse_pass() and _is_plain(*(coarse := conclude())) and not pipeline.has_residual_ink():
        return coarse
    pipeline.fine_pass()
    found, unread = conclude()
    # A card that the frame cuts can make only "no set" false, so it is sought only then.
    if found and _all_read(found, unread) and not find_sets(one.card for one in found):
        papers = np.array([one.paper for one in found])
        unread = list(find_border_cards(pyramid, stack([one.corners for one in found]), papers))
    return found, unread


def _all_read(found: list[Detection], unread: list[Quad]) -> bool:
    return not unread and all(one.confidence >= SURE for one in found)


def close_up(cards: Array, width: int, height: int) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of a window around the cards, if they are small and lie together."""
    if not len(cards) or (size := float(np.median(area(cards)))) > Search.DISTANT * width * height:
        return None
    points, margin = cards.reshape(-1, 2), Search.MARGIN * size**0.5
    window = np.clip([points.min(axis=0) - margin, points.max(axis=0) + margin], 0, (width, height))
    left, top, right, bottom = window.astype(int).ravel().tolist()
    helps = 0 < (right - left) * (bottom - top) < Search.LARGEST_WINDOW * width * height
    return (left, top, right, bottom) if helps else None


def _is_plain(found: list[Detection], unread: list[Quad]) -> bool:
    """Whether the coarse pass is enough. It never is for "no set", which needs every card to have been found."""
    return _all_read(found, unread) and bool(find_sets(one.card for one in found))
