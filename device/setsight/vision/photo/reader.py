"""A photo in, a Reading out."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from setsight.arrays import Array, Corners, Pixels, Quad
from setsight.errors import PictureError
from setsight.game import find_sets
from setsight.vision.classifier import Classifier
from setsight.vision.crop import crop_cards, normalise, whole_picture
from setsight.vision.geometry import area, as_corners, stack
from setsight.vision.load import GREYSCALE, Picture, is_greyscale
from setsight.vision.photo.candidates import known_candidates
from setsight.vision.photo.confidence import with_palette_doubt
from setsight.vision.photo.detections import Detection, decide, explain_unread
from setsight.vision.photo.pipeline import Pipeline
from setsight.vision.photo.proposals.border_cards import find_border_cards
from setsight.vision.photo.thresholds import Confidence, Search
from setsight.vision.pyramid import Pyramid, scale_down, scale_up
from setsight.vision.reading import SURE, Doubt, Reading, SeenCard, round_down

STANDARD_DECK = "this is the standard deck, and the model was taught another: use --model table"


@dataclass(frozen=True)
class PhotoMedium:
    name: ClassVar[str] = "photos"
    shipped_model: ClassVar[str] = "table"
    exact: ClassVar[bool] = False

    def read(self, picture: Picture, classifier: Classifier) -> Reading:
        pixels, origin = picture.pixels, (0, 0)
        if is_greyscale(pixels):
            raise PictureError(GREYSCALE)
        scale = (picture.width / pixels.shape[1], picture.height / pixels.shape[0])
        known = scale_down(stack([seen.corners for seen in picture.known]), scale)
        found = _detect(Pyramid(pixels), picture, known, classifier)
        # Distant cards are too small in a working copy, so their part of the picture is read again by itself.
        if window := close_up(found.quads, pixels.shape[1], pixels.shape[0]):
            left, top, right, bottom = window
            closer = _detect(
                Pyramid(np.ascontiguousarray(pixels[top:bottom, left:right])), picture, known - (left, top), classifier
            )
            if len(closer.quads) >= sum(card.confidence >= SURE for card in found.cards):
                found, origin = closer, (left, top)

        def full_size(quad: Quad) -> Corners:
            return as_corners(scale_up(stack([quad])[0] + origin, scale))

        label, warnings = classifier.info.label, picture.warnings
        if classifier.info.tells_standard:
            found = _with_standard_doubted(found)
            warnings += (STANDARD_DECK,) * any(Doubt.STANDARD_DECK in one.doubts for one in found.cards)
        cards = tuple(
            SeenCard(one.card, full_size(one.corners), round_down(one.confidence), False, label(one.card), one.doubts)
            for one in found.cards
        )
        unread = tuple(map(full_size, found.unread))
        return Reading(picture.width, picture.height, cards, unread, warnings, found.unread_doubts)

    def model_input(self, card: Pixels) -> Pixels:
        return crop_cards(Pyramid(card), whole_picture(card)[None])[0]

    def normalise(self, crops: Pixels) -> Array:
        return normalise(crops)


@dataclass(frozen=True)
class _Findings:
    cards: list[Detection]
    unread: list[Quad]
    unread_doubts: tuple[tuple[Doubt, ...], ...]

    @property
    def quads(self) -> Array:
        return stack([card.corners for card in self.cards] + self.unread)

    @property
    def all_read(self) -> bool:
        return not self.unread and all(one.confidence >= SURE for one in self.cards)

    @property
    def has_set(self) -> bool:
        return self.all_read and bool(find_sets(one.card for one in self.cards))


def _detect(pyramid: Pyramid, picture: Picture, known: Array, classifier: Classifier) -> _Findings:
    """`pyramid` is of the picture or a part of it, and `known` is where the picture's known cards lie in that."""
    pipeline = Pipeline(
        pyramid, classifier, known_candidates(pyramid, known.astype(np.float32), picture.known) if len(known) else ()
    )

    def conclude() -> _Findings:
        candidates = list(map(with_palette_doubt, pipeline.candidates)) if picture.few_colors else pipeline.candidates
        cards, unread = decide(candidates, pipeline.hidden_places, pyramid)
        return _Findings(
            cards, unread, tuple(explain_unread(quad, pipeline.hidden + candidates, pyramid) for quad in unread)
        )

    plain = pipeline.coarse_pass() and (found := conclude()).all_read and not pipeline.has_residual_ink()
    if plain and pipeline.seek_hidden_cards():
        plain = (found := conclude()).all_read
    if not plain:
        pipeline.fine_pass()
        found = conclude()
    # A card that the frame cuts can make only "no set" false, so it is sought only then.
    if found.cards and found.all_read and not found.has_set:
        cut = list(find_border_cards(pyramid, found.quads, np.array([one.paper for one in found.cards])))
        return _Findings(found.cards, cut, ((Doubt.CUT_OFF,),) * len(cut))
    return found


def _with_standard_doubted(found: _Findings) -> _Findings:
    """A few standard cards give the whole table away. The others may look like the taught deck's, and be misnamed."""
    standard = [one.other_game > Confidence.STANDARD for one in found.cards]
    suspects = sum(one.other_game > Confidence.MAYBE_STANDARD for one in found.cards)
    if suspects >= max(Confidence.FEWEST_STANDARD, Confidence.STANDARD_SHARE * len(standard)):
        standard = [True] * len(standard)
    cards = [
        replace(one, confidence=min(one.confidence, 1 - Confidence.STANDARD), doubts=(Doubt.STANDARD_DECK,))
        if is_standard
        else one
        for one, is_standard in zip(found.cards, standard, strict=True)
    ]
    return replace(found, cards=cards)


def close_up(cards: Array, width: int, height: int) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of a window around the cards, if they are small and lie together."""
    if not len(cards) or (size := float(np.median(area(cards)))) > Search.DISTANT * width * height:
        return None
    points, margin = cards.reshape(-1, 2), Search.MARGIN * size**0.5
    window = np.clip([points.min(axis=0) - margin, points.max(axis=0) + margin], 0, (width, height))
    left, top, right, bottom = window.astype(int).ravel().tolist()
    helps = 0 < (right - left) * (bottom - top) < Search.LARGEST_WINDOW * width * height
    return (left, top, right, bottom) if helps else None
