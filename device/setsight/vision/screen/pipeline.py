"""Chooses which of a screen's rectangles are the board, and looks for cards that they leave out."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import contains
from setsight.vision.model import OTHER, WHOLE
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE
from setsight.vision.screen.boxes import centres, corners, distances, grown, inside, sizes
from setsight.vision.screen.cuts import card_edges, find_cut_off
from setsight.vision.screen.face import Face, cut_face
from setsight.vision.screen.rectangles import find_rectangles, outliers, size_groups, usual_gap, vacancies
from setsight.vision.screen.thresholds import Rectangles, Tiles
from setsight.vision.stages import note_stage


@dataclass(frozen=True, eq=False)
class Tile:
    """A rectangle, and what the classifier made of it."""

    box: Array
    thumbnail: Pixels
    face: Face
    attributes: Array
    wholeness: Array
    figures: Array | None
    in_grid: bool = False
    """Whether it has the paper, the size and a place of the board's cards, which speaks for its being one."""
    features: Array | None = None

    @property
    def whole(self) -> float:
        alone = 0 if self.face.blank else float(self.wholeness[WHOLE])
        weighed = alone * (Tiles.ODDS_IN_A_GRID if self.in_grid else 1)
        return weighed / (weighed + 1 - alone)

    def has_paper(self, paper: Array) -> bool:
        return bool(np.abs(self.face.paper - paper).max() < Tiles.SAME_PAPER)


class BoardFinder:
    """Looks at one picture. A tile that is the same as one of the `known` is not classified again."""

    def __init__(self, picture: Pixels, classifier: Classifier, known: list[Tile]) -> None:
        self._picture, self._classifier, self._known = picture, classifier, known

    def recheck(self) -> list[Tile]:
        """At the known places alone. Gives nothing unless each still holds a card."""
        tiles = _placed(self._classify(boxes_of(self._known)), self._known)
        return tiles if all(tile.whole > SURE for tile in tiles) else []

    def find(self) -> tuple[list[Tile], Array]:
        """The cards, and the boxes of what may be cards but cannot be read."""
        pyramid = Pyramid(self._picture)
        area = pyramid.width * pyramid.height
        small = Rectangles.SMALL_CARD * math.sqrt(area / Rectangles.WORKING_AREA)

        def too_coarse(cards: list[Tile]) -> bool:
            return area > 2 * Rectangles.WORKING_AREA and (len(cards) < 3 or sizes(cards[0].box).min() < small)

        found: tuple[list[Tile], Array] = [], np.zeros((0, 4))
        if not (self._known and too_coarse(self._known)):
            found = self._find_among(find_rectangles(pyramid))
        if too_coarse(found[0]):
            finer = self._find_among(find_rectangles(pyramid, min(area, Rectangles.FINE_AREA)))
            return finer if len(finer[0]) >= len(found[0]) else found
        return found

    def _find_among(self, rectangles: Array) -> tuple[list[Tile], Array]:
        note_stage("rectangles", self._picture, corners(rectangles))
        for group in size_groups(rectangles)[: Tiles.GROUPS_TRIED]:
            tiles = self._classify(group)
            note_stage("rectangles of one size", self._picture, corners(group), [f"card {t.whole:.0%}" for t in tiles])
            cards = _likely_cards(tiles)
            if len(cards) >= min(3, len(tiles) / 2):
                break
        else:
            return [], np.zeros((0, 4))
        tiles = _without_buttons(tiles, cards)
        tiles = _placed(tiles, _likely_cards(tiles))
        cards = _without_piles(_likely_cards(tiles))
        paper = _usual_paper(cards)

        def on_paper(tile: Tile) -> bool:
            return not tile.face.blank and tile.has_paper(paper)

        # Past the grid's end, only paper and a clear card will do: there may be an icon there.
        outside = [tile for tile in self._classify(self._marked(vacancies(boxes_of(cards))[1])) if on_paper(tile)]
        cards += [tile for tile in outside if tile.whole > Tiles.CLEARLY_A_CARD]
        within = _placed(self._classify(self._marked(vacancies(boxes_of(cards))[0])), cards)
        cards += _likely_cards(within)
        doubts = [tile for tile in within if tile.whole <= 0.5 and (on_paper(tile) or tile.wholeness[OTHER] < 0.5)]
        # Words and icons beside the board have no card's edge round them.
        doubts += [
            tile
            for tile in outside
            if 0.3 < tile.whole <= Tiles.CLEARLY_A_CARD
            and card_edges(self._picture, tile.box[None], boxes_of(cards)).mean() > Tiles.OUTLINED
        ]
        doubts += [tile for tile in tiles if on_paper(tile) and 0.1 < tile.whole <= 0.5]
        cut = find_cut_off(self._picture, rectangles, boxes_of(cards), paper)
        cards = [card for card in cards if not contains(corners(card.box[None]), centres(cut)).any()] or cards
        unread = np.concatenate([cut, boxes_of(doubts)])
        return cards, unread[~np.tril(distances(unread, unread) < sizes(cards[0].box).min() / 2, -1).any(axis=1)]

    def _classify(self, boxes: Array) -> list[Tile]:
        pieces = [inside(self._picture, box) for box in boxes]
        thumbnails = [_thumbnail(piece) for piece in pieces]
        tiles = [self._recalled(box, thumbnail) for box, thumbnail in zip(boxes, thumbnails, strict=True)]
        new = [place for place, tile in enumerate(tiles) if tile is None]
        if new:
            faces = [cut_face(pieces[place]) for place in new]
            predicted = self._classifier.classify(np.array([face.crop for face in faces]))
            for row, place in enumerate(new):
                figures, features = (None if of is None else of[row] for of in (predicted.figures, predicted.features))
                answers = (predicted.attributes[row], predicted.wholeness[row], figures)
                tiles[place] = Tile(boxes[place], thumbnails[place], faces[row], *answers, features=features)
        return [tile for tile in tiles if tile is not None]

    def _recalled(self, box: Array, thumbnail: Pixels) -> Tile | None:
        for tile in self._known:
            if math.dist(tile.box, box) < 2 and cv2.norm(tile.thumbnail, thumbnail, cv2.NORM_INF) < Tiles.UNCHANGED:
                return replace(tile, box=box, in_grid=False)
        return None

    def _marked(self, boxes: Array) -> Array:
        """Those that lie on the screen and are not plain in the middle."""
        height, width = self._picture.shape[:2]
        boxes = boxes[(boxes > -2).all(axis=1) & (boxes[:, 2:] < (width + 2, height + 2)).all(axis=1)]
        middles = [inside(self._picture, box + np.tile(sizes(box), 2) * (0.15, 0.3, -0.15, -0.3)) for box in boxes]
        return boxes[np.array([cv2.meanStdDev(middle)[1].max() > 2 for middle in middles], bool)]


def _likely_cards(tiles: list[Tile]) -> list[Tile]:
    return [tile for tile in tiles if tile.whole > 0.5]


def _usual_paper(cards: list[Tile]) -> Array:
    return np.median([card.face.paper for card in cards], axis=0)


def _without_buttons(tiles: list[Tile], cards: list[Tile]) -> list[Tile]:
    """A tile of another colour is a selected card only in a row of the plain cards, or clearly so in a column."""
    paper = _usual_paper(cards)
    plain = np.array([tile.has_paper(paper) for tile in tiles])
    clear = np.array([tile.whole > SURE for tile in tiles])
    if len(anchors := [tiles[place] for place in np.flatnonzero(plain & clear)]) < 3:
        return tiles
    in_column, in_row = _in_line(tiles, anchors).max(axis=1).T
    return [tiles[place] for place in np.flatnonzero(plain | in_row | (in_column & clear))]


def _in_line(tiles: list[Tile], cards: list[Tile]) -> Array:
    """Tiles x cards x whether they share a column, and a row."""
    return np.asarray(np.abs(boxes_of(tiles)[:, None, :2] - boxes_of(cards)[:, :2]) < 0.1 * sizes(cards[0].box))


def _without_piles(cards: list[Tile]) -> list[Tile]:
    """Cards are dealt in threes, so one or two too many that lie apart are the tops of piles."""
    apart = outliers(boxes_of(cards))
    spare = len(cards) > 3 and apart.sum() == len(cards) % 3
    return [card for card, is_apart in zip(cards, apart, strict=True) if not (spare and is_apart)]


def _placed(tiles: list[Tile], cards: list[Tile]) -> list[Tile]:
    """Marks the tiles that have the cards' paper, and share a row with one. A short row may be centred."""
    paper = _usual_paper(cards)
    in_line = _in_line(tiles, cards)
    in_a_row = (in_line[..., 1] & ~in_line[..., 0]).max(axis=1)
    return [
        replace(tile, in_grid=bool(placed and tile.has_paper(paper)))
        for tile, placed in zip(tiles, in_a_row, strict=True)
    ]


def _thumbnail(piece: Pixels) -> Pixels:
    """Of the middle, so that a card is still known once it has a selection frame."""
    inset = round(Tiles.FRAME * min(piece.shape[:2]))
    middle = piece[inset : len(piece) - inset, inset : piece.shape[1] - inset]
    larger = cv2.resize(middle, (4 * Tiles.THUMBNAIL[0], 4 * Tiles.THUMBNAIL[1]))
    return cv2.resize(larger, Tiles.THUMBNAIL, interpolation=cv2.INTER_AREA)


def boxes_of(tiles: list[Tile]) -> Array:
    return np.array([tile.box for tile in tiles]).reshape(-1, 4)


class Background:
    """What lies between and beside the cards. While it stays the same, no card has come or moved."""

    def __init__(self, picture: Pixels, boxes: Array) -> None:
        size, gap = sizes(boxes[0]), usual_gap(boxes)
        grid = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
        self._region, self._shape = grown(grid, gap + Tiles.REACH * size.min() + Tiles.MARGIN), picture.shape
        self._pixels = inside(picture, self._region).copy()
        mask = np.full(picture.shape[:2], 255, np.uint8)
        for box in boxes:
            inside(mask, grown(box, Tiles.MARGIN))[:] = 0
        self._mask = inside(mask, self._region)

    def shows_in(self, picture: Pixels) -> bool:
        if picture.shape != self._shape:
            return False
        difference = cv2.cvtColor(cv2.absdiff(inside(picture, self._region), self._pixels), cv2.COLOR_BGR2GRAY)
        return bool(cv2.bitwise_and(difference, self._mask).max() < Tiles.CHANGED)
