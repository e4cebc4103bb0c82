"""A screenshot in, a Reading out."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from setsight.arrays import Array, Corners, Pixels
from setsight.errors import PictureError
from setsight.game import DECK, Card
from setsight.game.card import COLOR, FILL, SHAPE
from setsight.vision.classifier import Classifier, card_probabilities
from setsight.vision.crop import normalise
from setsight.vision.geometry import as_corners
from setsight.vision.load import GREYSCALE, Picture, is_greyscale
from setsight.vision.order import reading_order
from setsight.vision.reading import SURE, Doubt, Reading, SeenCard, attribute_losses, round_down, weightiest
from setsight.vision.screen.boxes import corners, sizes
from setsight.vision.screen.contrasts import ContrastNamer
from setsight.vision.screen.face import cut_face
from setsight.vision.screen.naming import (
    SOLID,
    colorless,
    name_colors,
    name_fills,
    name_shapes,
    tinted,
    with_tinted_mended,
)
from setsight.vision.screen.pipeline import Background, BoardFinder, Tile, boxes_of
from setsight.vision.screen.selection import find_selected
from setsight.vision.screen.thresholds import Cuts, Tiles
from setsight.vision.stages import note_stage

UNKNOWN_APP = "the model does not know this app's cards: teach it with `setsight teach NAME --source phone`"


@dataclass(frozen=True, eq=False)
class ScreenReading:
    """A reading, with what tells a board at rest from one that fades."""

    reading: Reading
    papers: Array
    """Each card's paper colour."""


class ScreenFollower:
    """Reads one screen after another, and classifies only the cards that have changed."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._namer = ContrastNamer(classifier)
        self._known: list[Tile] = []
        self._background: Background | None = None
        self._notable: list[SeenCard] = []
        self._repeats = 0

    def read(self, pixels: Pixels) -> ScreenReading:
        result = self.read_picture(Picture(pixels, pixels.shape[1], pixels.shape[0]))
        notable = [seen for seen in result.reading.cards if seen.selected or not seen.sure]
        self._repeats = self._repeats + 1 if notable and notable == self._notable else 0
        self._notable = notable
        # A doubt or a highlight that lasts may date from a frame that was still moving, or that the video had smeared.
        if self._repeats == Tiles.REPEATS_BEFORE_A_FRESH_READ:
            self._known = [tile for tile, seen in zip(self._known, result.reading.cards, strict=True) if seen.sure]
            self._background, self._repeats = None, 0
        return result

    def read_picture(self, picture: Picture) -> ScreenReading:
        pixels = picture.pixels
        tiles, unread = self._find_cards(pixels)
        note_stage("cards", pixels, corners(boxes_of(tiles)))
        papers = np.array([tile.face.paper for tile in tiles]).reshape(-1, 3)
        if not tiles:
            return ScreenReading(Reading(picture.width, picture.height, (), (), picture.warnings), papers)
        scale = np.tile((picture.width / pixels.shape[1], picture.height / pixels.shape[0]), 2)

        def full_size(box: Array) -> Corners:
            return as_corners(corners(box * scale))

        named = _name(tiles, _by_rule(tiles) if tiles[0].features is None else self._by_contrast(tiles))
        inks = np.array([tile.face.ink for tile in tiles])
        selected = find_selected(pixels, boxes_of(tiles), papers, inks).tolist()
        cards = tuple(
            SeenCard(card, full_size(tile.box), confidence, highlighted, self._classifier.info.label(card), doubts)
            for tile, (card, confidence, doubts), highlighted in zip(tiles, named, selected, strict=True)
        )
        strange = len(cards) > 3 and sum(not seen.sure for seen in cards) > len(cards) / 4
        warnings = picture.warnings + (UNKNOWN_APP,) * strange
        short = [(size < Cuts.SHOWN * sizes(tiles[0].box)).any() for size in sizes(unread)]
        reasons = tuple((Doubt.CUT_OFF if is_short else Doubt.NOT_A_CARD,) for is_short in short)
        reading = Reading(picture.width, picture.height, cards, tuple(map(full_size, unread)), warnings, reasons)
        return ScreenReading(reading, papers)

    def _by_contrast(self, tiles: list[Tile]) -> Array:
        attributes = self._namer.name(tiles).copy()
        # The network is often unsure of ink on a strong tint. Measuring may bear out its answer, but not change it.
        faces, colors = [tile.face for tile in tiles], attributes[:, COLOR]
        attributes[:, COLOR] = np.maximum(colors, with_tinted_mended(faces, colors) * (colors > 0))
        # Two inks can turn into one grey.
        if colorless(faces) and len(faces) > 3:
            attributes[:, COLOR] *= Tiles.DOUBTED
        return attributes

    def _find_cards(self, pixels: Pixels) -> tuple[list[Tile], Array]:
        finder = BoardFinder(pixels, self._classifier, self._known)
        if self._background and self._background.shows_in(pixels) and (tiles := finder.recheck()):
            self._known = tiles
            return tiles, np.zeros((0, 4))
        tiles, unread = finder.find()
        self._known = [tiles[place] for place in reading_order(corners(boxes_of(tiles)))]
        self._background = Background(pixels, boxes_of(tiles)) if tiles and not len(unread) else None
        return self._known, unread


@dataclass(frozen=True)
class ScreenMedium:
    name: ClassVar[str] = "screenshots"
    shipped_model: ClassVar[str] = "phone"
    exact: ClassVar[bool] = True

    def read(self, picture: Picture, classifier: Classifier) -> Reading:
        reading = ScreenFollower(classifier).read_picture(picture).reading
        if reading.cards and is_greyscale(picture.pixels):  # A screen with no cards may well be all grey.
            raise PictureError(GREYSCALE)
        return reading

    def model_input(self, card: Pixels) -> Pixels:
        return cut_face(card).crop

    def normalise(self, crops: Pixels) -> Array:
        return normalise(crops, on_white=True)


def _by_rule(tiles: list[Tile]) -> Array:
    """The probabilities of each card's attributes, from a model that has no board network."""
    attributes = np.array([tile.attributes for tile in tiles])
    faces = [tile.face for tile in tiles]
    if tiles[0].figures is None:  # It was taught this app.
        attributes[:, COLOR] = with_tinted_mended(faces, attributes[:, COLOR])
    else:
        solid = attributes[:, FILL, SOLID] > 0.98
        attributes[:, COLOR] = name_colors(faces, attributes[:, COLOR], solid)
        attributes[:, FILL] = name_fills(faces, attributes[:, FILL], attributes[:, COLOR].argmax(axis=1))
        attributes[:, SHAPE] = name_shapes(np.array([tile.figures for tile in tiles]))
    return attributes


def _name(tiles: list[Tile], attributes: Array) -> list[tuple[Card, float, tuple[Doubt, ...]]]:
    """Each card, the confidence in it, and any doubts."""
    chances = card_probabilities(attributes)
    indices, confidences = chances.argmax(axis=1), chances.max(axis=1) * [tile.whole for tile in tiles]
    sure = indices[confidences >= SURE]
    # A screen is sharp, so one card seen twice means that the model cannot tell two of the app's values apart.
    # That does not follow from a card that a selection has tinted, which puts only itself and its twin in doubt.
    plain = indices[(confidences >= SURE) & ~tinted([tile.face for tile in tiles])]
    repeated = len(set(plain.tolist())) < len(plain)
    named = []
    for tile, row, index, chance in zip(tiles, attributes, indices.tolist(), confidences.tolist(), strict=True):
        losses = attribute_losses(row, DECK[index]) | {Doubt.NOT_A_CARD: 1 - tile.whole}
        twice = np.count_nonzero(sure == index) > 1
        losses |= {Doubt.DUPLICATE: float(twice), Doubt.UNKNOWN_DECK: repeated}
        confidence = round_down(chance * Tiles.DOUBTED if repeated or twice else chance)
        named.append((DECK[index], confidence, () if confidence >= SURE else weightiest(losses)))
    return named
