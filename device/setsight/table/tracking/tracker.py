"""Pools the evidence for each card over reads, so that one poor frame changes nothing."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from setsight.arrays import Corners
from setsight.game import Card
from setsight.vision.geometry import same_place
from setsight.vision.reading import SURE, Reading, SeenCard

_READS_POOLED = 5
# A sure card stays so down to this, or one that hovers about SURE would flicker.
_STILL_SURE = 0.7
_CONTESTED = 0.5


@dataclass(frozen=True)
class _Vote:
    card: Card | None
    """None for something card-like that could not be read."""
    confidence: float = 0
    label: str | None = None


@dataclass
class _Track:
    corners: Corners
    votes: deque[_Vote | None] = field(default_factory=lambda: deque(maxlen=_READS_POOLED))
    """None for a read that found nothing here."""
    shown: bool = False
    best: SeenCard | None = None

    def add(self, vote: _Vote | None) -> None:
        self.votes.append(vote)
        sightings = [vote for vote in self.votes if vote is not None]
        self.shown = len(sightings) >= len(self.votes) * (0.4 if self.shown else 0.5)
        named = [vote for vote in sightings if vote.card is not None]
        support = {vote.card: sum(v.confidence for v in named if v.card == vote.card) for vote in named if vote.card}
        if not support:
            self.best = None
            return
        card = max(support, key=support.__getitem__)
        # The mean, not the product: frames of a still table share their faults.
        confidence = support[card] / len(named)
        contradicted = any(vote.card != card and vote.confidence >= SURE for vote in named)
        if self.best and self.best.sure and self.best.card == card and confidence >= _STILL_SURE and not contradicted:
            confidence = max(confidence, SURE)
        label = next(vote.label for vote in named if vote.card == card)
        self.best = SeenCard(card, self.corners, int(confidence * 1e4) / 1e4, label=label)


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []

    def pool(self, reading: Reading, unchanged: Callable[[Corners], bool], handled: bool) -> Reading:
        """Add a read, and give what all the evidence says.

        `unchanged` tells whether a place looks as it did at the last read. When the table has been `handled` since,
        a card may have been swapped for one that looks much the same, so a sure read overrules the past.
        """
        earlier = [track for track in self._tracks if any(track.votes) and unchanged(track.corners)]
        sightings = [(seen.corners, _Vote(seen.card, seen.confidence, seen.label)) for seen in reading.cards]
        sightings += [(corners, _Vote(None)) for corners in reading.unread]
        self._tracks = []
        for corners, vote in sightings:
            track = _take_track_at(corners, earlier)
            if track is None and vote.confidence < SURE and unchanged(corners):
                track = _Track(corners)
                track.votes += [None, None]  # Earlier reads of the same pixels saw nothing here.
            if track is None or (handled and vote.confidence >= SURE and track.best and track.best.card != vote.card):
                track = _Track(corners)
            track.corners = corners
            track.add(vote)
            self._tracks.append(track)
        for track in earlier:
            track.add(None)
        self._tracks += earlier
        return self._pooled(reading)

    def _pooled(self, latest: Reading) -> Reading:
        shown = [track for track in self._tracks if track.shown]
        cards = [track.best for track in shown if track.best]
        copies = Counter(seen.card for seen in cards if seen.sure)
        cards = [replace(seen, confidence=_CONTESTED) if copies[seen.card] > 1 else seen for seen in cards]
        return replace(latest, cards=tuple(cards), unread=tuple(track.corners for track in shown if not track.best))


def _take_track_at(corners: Corners, tracks: list[_Track]) -> _Track | None:
    matches = np.flatnonzero(same_place([track.corners for track in tracks], [corners]))
    return tracks.pop(matches[0]) if len(matches) else None
