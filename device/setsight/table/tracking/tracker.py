"""All the tracks of one table, and how each new read is matched to them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Self

import numpy as np

from setsight.arrays import Corners
from setsight.game import Card
from setsight.game.card import differences
from setsight.table.layout.in_play import LayoutPrior
from setsight.table.motion.thumbnail import Change, Thumbnail
from setsight.table.thresholds import Tracking
from setsight.table.tracking.track import Evidence, Missed, Track, reading_of
from setsight.vision.geometry import same_place
from setsight.vision.reading import Reading, SeenCard

_Sighting = tuple[Evidence, Track | None]
"""A place's evidence, and the track that held it at the read before."""


@dataclass(frozen=True, eq=False)
class Tracks:
    """The one memory of the table. Each read adds evidence, and only a settled table changes the tracks' states."""

    all: tuple[Track, ...] = ()
    last_deal: tuple[Corners, ...] = ()
    """Where the cards lay when the layout was last complete."""
    put_back: int | None = None
    """How many played cards have come back into play. None until the table has first settled."""
    next_id: int = 1

    @property
    def in_play(self) -> list[Track]:
        return [track for track in self.all if track.in_play]

    @property
    def shown(self) -> dict[Track, Evidence]:
        """What is in view now, in play or not."""
        return {track: track.evidence for track in self.all if track.evidence and track.evidence.shown}

    @property
    def established(self) -> list[SeenCard]:
        """The cards that no pooled read has left in any doubt. Until their pixels change, they need no other."""
        # The reader would doubt a card that has the name of a corrected one, and the doubt would outlast a mistake.
        cards = (e.seen for t, e in self.shown.items() if e.reads[-1] is not Missed.NOTHING and not t.correction)
        return [seen for seen in cards if seen and seen.confidence >= Tracking.ESTABLISHED]

    @property
    def prior(self) -> LayoutPrior:
        played = frozenset(track.card for track in self.all if track.played and track.card)
        return LayoutPrior(self.last_deal, None if self.put_back is None else played)

    def reading(self, width: int, height: int) -> Reading:
        """What all the evidence says."""
        return reading_of(self.shown.values(), width, height)

    def observed(self, reading: Reading, thumbnail: Thumbnail, change: Change, handled: bool) -> Self:
        """Adds a read. `change` is since the read before.

        When the table has been `handled` since, a card may have been swapped for one that looks much the same, so a
        sure read overrules the past.
        """
        sightings = self._pooled(reading, lambda corners: not change.touches(thumbnail.region([corners])), handled)
        free = list(self.all)
        matched = _match(sightings, free, {}, partial(_is_corrected_card, thumbnail))
        sightings = [(matched[at].as_corrected(e) if at in matched else e, t) for at, (e, t) in enumerate(sightings)]
        copies = Counter(evidence.sure_card for evidence, _ in sightings)
        for at, (evidence, holder) in enumerate(sightings):
            if evidence.seen and copies[evidence.seen.card] > 1 and at not in matched:
                sightings[at] = (evidence.as_duplicate(), holder)
        for rule in (_has_its_name, _continues, _lies_in_its_place):
            matched = _match(sightings, free, matched, rule)
        ids = count(self.next_id)
        seen = [replace(matched.get(at) or Track(next(ids)), evidence=e) for at, (e, _) in enumerate(sightings)]
        unseen = [replace(track, evidence=None) for track in free if track.card or track.in_play]
        return replace(self, all=(*seen, *unseen), next_id=next(ids))

    def corrected(self, track_id: int, card: Card | None, label: str | None = None) -> Self:
        """A person says what a card in play is. It holds for as long as that card lies there. None takes it back."""

        def told(track: Track) -> Track:
            name = track.correction.card if track.correction else track.card
            if track.id == track_id and card:
                return track.corrected(card, label)
            is_void = track.id == track_id or (card and name == card)
            return replace(track, card=None, correction=None) if is_void else track

        known = any(track.id == track_id for track in self.in_play)
        return replace(self, all=tuple(map(told, self.all))) if known else self

    def without_view(self, same_size: bool) -> Self:
        """After the picture was lost. If it is back at another size, no place means what it did."""
        tracks = tuple(replace(track if same_size else track.gone(), evidence=None) for track in self.all)
        return replace(self, all=tracks) if same_size else type(self)(tracks, next_id=self.next_id)

    def _pooled(self, reading: Reading, unchanged: Callable[[Corners], bool], handled: bool) -> list[_Sighting]:
        """Adds each thing that was read to the evidence of its place, where that place's pixels are as they were."""
        earlier = [
            (evidence, track)
            for track in self.all
            if (evidence := track.evidence) and set(evidence.reads) != {Missed.NOTHING} and unchanged(evidence.corners)
        ]
        reads: list[tuple[Corners, SeenCard | Missed]] = [(seen.corners, seen) for seen in reading.cards]
        sightings: list[_Sighting] = []
        for corners, read in reads + [(corners, Missed.UNREAD) for corners in reading.unread]:
            sure = read.card if isinstance(read, SeenCard) and read.sure else None
            evidence, holder = Evidence(corners), None
            if len(here := np.flatnonzero(same_place([old.corners for old, _ in earlier], [corners]))):
                old, track = earlier.pop(here[0])
                if not (handled and sure and old.seen and sure not in (old.seen.card, track.misread_as)):
                    evidence, holder = old, track
            elif not sure and unchanged(corners):  # Earlier reads of the same pixels saw nothing here.
                evidence = Evidence(corners, (Missed.NOTHING, Missed.NOTHING))
            sightings.append((evidence.with_read(read, corners, reading.why_unread.get(corners, ())), holder))
        return sightings + [(old.with_read(Missed.NOTHING, old.corners), track) for old, track in earlier]


def is_another_card(seen: SeenCard | None, card: Card | None) -> bool:
    if seen is None or card is None:
        return False
    unlike = len(differences(seen.card, card))
    if seen.sure:
        return unlike > 0
    return unlike >= Tracking.OTHER_ATTRIBUTES and seen.confidence >= Tracking.OTHER_CONFIDENCE


def _match(
    sightings: list[_Sighting], free: list[Track], matched: dict[int, Track], rule: Callable[..., bool]
) -> dict[int, Track]:
    """Gives each sighting that has no track yet the first of the `free` ones that the rule allows."""
    for at, sighting in enumerate(sightings):
        if at not in matched and (track := next((track for track in free if rule(track, *sighting)), None)):
            matched[at] = track
            free.remove(track)
    return matched


def _is_corrected_card(thumbnail: Thumbnail, track: Track, evidence: Evidence, holder: Track | None) -> bool:
    if not (track.correction and track.reference):
        return False
    if not same_place([track.corners], [evidence.corners], Tracking.NUDGED).any():
        return False
    if evidence.seen and evidence.seen.card in (track.misread_as, track.correction.card):
        return True
    looks_the_same = not thumbnail.since(track.reference).touches(thumbnail.region([track.corners]))
    return looks_the_same and bool(same_place([track.corners], [evidence.corners]).any())


def _has_its_name(track: Track, evidence: Evidence, holder: Track | None) -> bool:
    return track.card is not None and track.card == evidence.sure_card and not track.correction


def _continues(track: Track, evidence: Evidence, holder: Track | None) -> bool:
    return holder is track and not is_another_card(evidence.seen, track.card)


def _lies_in_its_place(track: Track, evidence: Evidence, holder: Track | None) -> bool:
    here = track.in_play and same_place([track.corners], [evidence.corners]).any()
    return bool(here) and not is_another_card(evidence.seen, track.card)
