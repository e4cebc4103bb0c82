"""The cards on a phone's screen, in shares of its width and height, so that pictures of any size compare."""

import statistics
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from setsight.arrays import Pixels
from setsight.game import Card, find_sets
from setsight.phone.link import Point, Screen
from setsight.vision.reading import Doubt, Reading
from setsight.vision.screen.reader import ScreenReading

# Out of 255.
_SAME_PAPER = 5
# As a share of a card. Less is the reader's own unsteadiness.
_LEAST_SHIFT = 0.025


@dataclass(frozen=True)
class ScreenCard:
    card: Card
    x: float
    y: float
    width: float
    height: float
    paper: tuple[float, ...]
    sure: bool = True
    selected: bool = False

    def lies_on(self, other: "ScreenCard", slack: float) -> bool:
        """`slack` is a share of the card's size."""
        across = max(abs(self.x - other.x), abs(self.width - other.width) / 2) / other.width
        down = max(abs(self.y - other.y), abs(self.height - other.height) / 2) / other.height
        return max(across, down) < slack

    def has_paper_of(self, other: "ScreenCard", slack: float = _SAME_PAPER) -> bool:
        return all(abs(mine - theirs) <= slack for mine, theirs in zip(self.paper, other.paper, strict=True))

    def holds(self, point: Point) -> bool:
        return abs(point[0] - self.x) < self.width / 2 and abs(point[1] - self.y) < self.height / 2

    def shifted(self, down: float) -> "ScreenCard":
        return replace(self, y=self.y + down)

    @property
    def on_screen(self) -> bool:
        return abs(self.y - 0.5) < 0.5 - 0.45 * self.height


Triple = tuple[ScreenCard, ScreenCard, ScreenCard]


@dataclass(frozen=True)
class ScreenBoard:
    reading: Reading
    places: tuple[ScreenCard, ...]
    """In reading order."""
    time: float
    screen: Screen | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, result: ScreenReading, time: float, screen: Screen | None = None) -> Self:
        reading, places = result.reading, []
        for seen, paper in zip(reading.cards, result.papers.tolist(), strict=True):
            (left, top), (right, bottom) = ((x / reading.width, y / reading.height) for x, y in seen.corners[::2])
            centre, size = ((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top)
            places.append(ScreenCard(seen.card, *centre, *size, tuple(paper), seen.sure, seen.selected))
        return cls(reading, tuple(places), time, screen)

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def pixels(self) -> Pixels:
        assert self.screen is not None
        return self.screen.pixels

    @cached_property
    def cut_off(self) -> list[float]:
        """How far down the screen each card is that runs off its edge, or under a bar."""
        unread = self.reading.why_unread.items()
        cut = [corners for corners, doubts in unread if Doubt.CUT_OFF in doubts]
        return [(corners[0][1] + corners[2][1]) / 2 / self.reading.height for corners in cut]

    @cached_property
    def cards(self) -> frozenset[Card]:
        return frozenset(place.card for place in self.places)

    @property
    def selected(self) -> list[ScreenCard]:
        return [place for place in self.places if place.selected]

    @property
    def sure(self) -> bool:
        return not self.reading.unread and all(place.sure for place in self.places)

    def sets(self, without: frozenset[Card] = frozenset()) -> list[Triple]:
        """Among the sure cards."""
        free = [place for place in self.places if place.sure and place.card not in without]
        return [(free[i], free[j], free[k]) for i, j, k in find_sets(place.card for place in free)]

    def at(self, place: ScreenCard, slack: float = 0.2) -> ScreenCard | None:
        """What now lies there."""
        return next((mine for mine in self.places if mine.lies_on(place, slack)), None)

    def find(self, card: Card) -> ScreenCard | None:
        return next((place for place in self.places if place.card == card), None)

    def shift_from(self, earlier: "ScreenBoard") -> float:
        """How far the board has moved down as a whole, by scrolling or because a message has made room for itself."""
        pairs = [(now, then) for then in earlier.places if (now := self.find(then.card))]
        shift = statistics.median([now.y - then.y for now, then in pairs] or [0])
        # Cards that close up go different ways.
        together = sum(now.lies_on(then.shifted(shift), 0.2) for now, then in pairs) > 0.75 * len(pairs)
        return shift if together and abs(shift) > _LEAST_SHIFT * pairs[0][0].height else 0


def cards_of(*triples: Triple) -> frozenset[Card]:
    return frozenset(place.card for triple in triples for place in triple)
