"""Takes cards from a real photo by painting them out, and scores the rulings."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import cv2
import numpy as np

from harness.photos import Labels
from harness.scoring.referee import Score
from setsight import Card
from setsight.arrays import Array, Corners, Pixels
from setsight.config.settings import TableSettings
from setsight.game import is_set
from setsight.match.loop import Loop, Taken
from setsight.sim.hand import Arm
from setsight.sources.frame import Frame
from setsight.table.session import Session
from setsight.vision.load import Picture
from setsight.vision.reader import Read

_LONGEST_SIDE = 1536
# A card is painted out with its shadow. The paint is mixed on a copy this many times smaller.
_WITH_SHADOW, _COARSE = 1.1, 8
_SETTLING_FRAMES = 4


class PhotoTable:
    """A source that films scenes on a photo. The labels name the cards; the reader only outlines them for the paint."""

    def __init__(self, photo: Pixels, labels: Labels, read: Read, rng: np.random.Generator) -> None:
        scale = min(1, _LONGEST_SIDE / max(photo.shape))
        self._photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        height, width = self._photo.shape[:2]
        quads = [np.array(seen.corners) for seen in read(Picture(self._photo, width, height)).cards]
        self._quads = {
            Card.parse(name): min(quads, key=lambda quad: np.hypot(*(quad.mean(axis=0) - (x * width, y * height))))
            for x, y, name in labels["cards"]
        }
        self._card_length = float(np.median([np.linalg.norm(quad[1] - quad[0]) for quad in quads]))
        self._cloth = self._without_cards(quads)
        self._rng, self._arm = rng, Arm.random(rng)
        self._grain = [rng.integers(-3, 4, self._photo.shape, np.int8) for _ in range(3)]
        self.score = Score()
        self._frame = 0

    def frames(self) -> Iterator[Frame]:
        for number, picture in enumerate(self._scenes()):
            self._frame = number
            yield Frame(cv2.add(picture, self._grain[number % 3], dtype=cv2.CV_8U), number, number / 10)

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        pass

    def _scenes(self) -> Iterator[Pixels]:
        """A hand rests and the camera is bumped. Then three are taken and put back, twice wrongly and twice rightly."""
        photo, triples = self._photo, list(combinations(self._quads, 3))
        triples = [triples[at] for at in self._rng.permutation(len(triples))]
        yield from [photo] * _SETTLING_FRAMES
        yield from [self._reached(photo, triples[0][0])] * _SETTLING_FRAMES
        yield from [photo] * _SETTLING_FRAMES
        bump = np.hstack([np.eye(2), self._rng.uniform(-0.5, 0.5, (2, 1)) * self._card_length])
        yield from [cv2.warpAffine(photo, bump, photo.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)] * _SETTLING_FRAMES
        yield from [photo] * _SETTLING_FRAMES
        sets, others = ([cards for cards in triples if is_set(*cards) == valid] for valid in (True, False))
        # In a short layout with no set, picking cards up is clearing the table.
        for turn, cards in enumerate(others[:2] + sets[:2] if sets or len(self._quads) >= 12 else []):
            for taken in (1, 2, 3) if turn % 2 else (3,):
                picture = self._painted_out(cards[:taken])
                yield self._reached(picture, cards[taken - 1])
                if taken == 3:
                    self.score.claim(self._frame, frozenset(cards))
                yield from [picture] * _SETTLING_FRAMES
            self.score.end()
            yield self._reached(photo, cards[0])
            yield from [photo] * _SETTLING_FRAMES

    def _reached(self, picture: Pixels, card: Card) -> Pixels:
        shoulder = complex(picture.shape[1] / 2, 2 * len(picture))
        return self._arm.drawn_over(picture, shoulder, complex(*self._quads[card].mean(axis=0)), self._card_length)

    def _painted_out(self, cards: Sequence[Card]) -> Pixels:
        others = [quad for card, quad in self._quads.items() if card not in cards]
        paint = self._mask([self._quads[card] for card in cards], _WITH_SHADOW) & ~self._mask(others, 1)
        return np.where(paint[..., None] > 0, self._cloth, self._photo)

    def _without_cards(self, quads: list[Array]) -> Pixels:
        size = self._photo.shape[1::-1]
        small, mask = (
            cv2.resize(picture, None, fx=1 / _COARSE, fy=1 / _COARSE, interpolation=cv2.INTER_AREA)
            for picture in (self._photo, self._mask(quads, _WITH_SHADOW))
        )
        return cv2.resize(cv2.inpaint(small, mask, 3, cv2.INPAINT_TELEA), size)

    def _mask(self, quads: list[Array], growth: float) -> Pixels:
        mask = np.zeros(self._photo.shape[:2], np.uint8)
        for quad in quads:
            grown = quad.mean(axis=0) + growth * (quad - quad.mean(axis=0))
            cv2.fillConvexPoly(mask, grown.round().astype(np.int32), (255,))
        return mask


def play(photo: Pixels, labels: Labels, read: Read, rng: np.random.Generator) -> Score:
    table = PhotoTable(photo, labels, read, rng)
    for event in Loop(table, read, TableSettings(), Session()).run():
        if isinstance(event, Taken):
            table.score.verdict(event.frame, event.ruling)
    return table.score
