"""One physical card: the reads of it, pooled so that one poor frame changes nothing, and what it is known to be."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import Self

from setsight.arrays import Corners
from setsight.game import Card
from setsight.game.card import differences
from setsight.table.board import Place
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.thresholds import Tracking
from setsight.vision.reading import SURE, Doubt, Reading, SeenCard, round_down


class Visibility(StrEnum):
    VISIBLE = "visible"
    HIDDEN = "hidden"
    """In play but not read: under a hand, in glare, or beyond the picture's edge."""
    GONE = "gone"
    """Out of play. It may still be in view, among someone's winnings."""


class Missed(Enum):
    """What a read found at a place where it named no card."""

    UNREAD = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Evidence:
    """The latest reads of one place, since its pixels last changed."""

    corners: Corners
    reads: tuple[SeenCard | Missed, ...] = ()
    shown: bool = False
    """Whether enough of them found something."""
    seen: SeenCard | None = None
    """The card that they support best."""
    why_unread: tuple[Doubt, ...] = ()

    @property
    def sure_card(self) -> Card | None:
        return self.seen.card if self.shown and self.seen and self.seen.sure else None

    def with_read(self, read: SeenCard | Missed, corners: Corners, why_unread: tuple[Doubt, ...] = ()) -> Self:
        reads = (*self.reads, read)[-Tracking.READS_POOLED :]
        found = sum(read is not Missed.NOTHING for read in reads)
        shown = found >= len(reads) * (Tracking.STILL_SHOWN if self.shown else Tracking.SHOWN)
        named = [read for read in reads if isinstance(read, SeenCard)]
        return type(self)(
            corners, reads, shown, self._pooled(named, corners) if named else None, why_unread or self.why_unread
        )

    def as_duplicate(self) -> Self:
        """For a card that is sure in another place too."""
        assert self.seen
        return replace(self, seen=replace(self.seen, confidence=Tracking.CONTESTED, doubts=(Doubt.DUPLICATE,)))

    def _pooled(self, named: list[SeenCard], corners: Corners) -> SeenCard:
        support = {one.card: sum(other.confidence for other in named if other.card == one.card) for one in named}
        card = max(support, key=support.__getitem__)
        # The mean, not the product: frames of a still table share their faults.
        confidence = support[card] / len(named)
        rivals = [one for one in named if one.card != card]
        was_sure = self.seen and self.seen.sure and self.seen.card == card
        if was_sure and confidence >= Tracking.STILL_SURE and not any(rival.sure for rival in rivals):
            confidence = max(confidence, SURE)
        weakest = min((one for one in named if one.card == card), key=lambda one: one.confidence)
        disputed = [Doubt(name) for rival in rivals for name in differences(rival.card, card)]
        doubts = () if confidence >= SURE else tuple(dict.fromkeys([*weakest.doubts, *disputed]))
        return SeenCard(card, corners, round_down(confidence), label=weakest.label, doubts=doubts)


def reading_of(places: Collection[Evidence], width: int, height: int) -> Reading:
    cards = tuple(place.seen for place in places if place.seen)
    unread = {place.corners: place.why_unread for place in places if not place.seen}
    return Reading(width, height, cards, tuple(unread), unread_doubts=tuple(unread.values()))


@dataclass(frozen=True)
class Correction:
    """A person's word on what a card is."""

    card: Card
    label: str | None = None
    misread_as: Card | None = None


@dataclass(frozen=True, eq=False)
class Track:
    id: int
    evidence: Evidence | None = None
    """None while nothing is seen of the card."""
    correction: Correction | None = None

    # The rest is as of when the table last settled.
    state: Visibility = Visibility.GONE
    corners: Corners = ()
    card: Card | None = None
    """Its name, if it was read surely while in play. A hidden or gone card keeps it."""
    place: Place | None = None
    reference: Thumbnail | None = None
    """How the table looked when the card was last visible. Only a card in play has one."""
    played: bool = False
    """Whether it has been in play in this game, or was in view when the game began."""

    @property
    def in_play(self) -> bool:
        return self.state is not Visibility.GONE

    @property
    def sure_card(self) -> Card | None:
        """What it surely shows now."""
        return self.evidence.sure_card if self.evidence else None

    @property
    def misread_as(self) -> Card | None:
        return self.correction.misread_as if self.correction else None

    def corrected(self, card: Card, label: str | None) -> Self:
        read_as = self.evidence.seen.card if self.evidence and self.evidence.seen else self.card
        return replace(self, correction=Correction(card, label, self.misread_as if self.correction else read_as))

    def as_corrected(self, evidence: Evidence) -> Evidence:
        assert self.correction
        seen = SeenCard(self.correction.card, evidence.corners, 1, label=self.correction.label)
        return replace(evidence, shown=True, seen=seen)

    def gone(self) -> Self:
        return replace(self, state=Visibility.GONE, reference=None, correction=None)
