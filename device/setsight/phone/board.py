"""The cards on a phone's screen, in shares of its width and height, so that pictures of any size compare."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from setsight.game import Card, find_sets
from setsight.vision.reading import Reading
from setsight.vision.screen.reader import ScreenReading

# Out of 255.
_SAME_PAPER = 5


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

    def has_paper_of(self, other: "ScreenCard") -> bool:
        return all(abs(mine - theirs) <= _SAME_PAPER for mine, theirs in zip(self.paper, other.paper, strict=True))


Triple = tuple[ScreenCard, ScreenCard, ScreenCard]


@dataclass(frozen=True)
class ScreenBoard:
    reading: Reading
    places: tuple[ScreenCard, ...]
    """In reading order."""
    time: float

    @classmethod
    def of(cls, result: ScreenReading, time: float) -> Self:
        reading, places = result.reading, []
        for seen, paper in zip(reading.cards, result.papers.tolist(), strict=True):
            (left, top), (right, bottom) = ((x / reading.width, y / reading.height) for x, y in seen.corners[::2])
            centre, size = ((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top)
            places.append(ScreenCard(seen.card, *centre, *size, tuple(paper), seen.sure, seen.selected))
        return cls(reading, tuple(places), time)

    def __len__(self) -> int:
        return len(self.places)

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


def cards_of(*triples: Triple) -> frozenset[Card]:
    return frozenset(place.card for triple in triples for place in triple)
