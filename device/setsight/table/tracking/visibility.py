"""Decides, once for each read, which tracks are visible, which are hidden and which have gone."""

from dataclasses import replace
from enum import IntEnum
from functools import cache

import numpy as np

from setsight.arrays import Corners
from setsight.config.settings import TableSettings
from setsight.table.layout.in_play import lay_out
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.thresholds import Tracking
from setsight.table.tracking.camera_shift import camera_shift
from setsight.table.tracking.occlusion import Occluder, find_occluders
from setsight.table.tracking.track import Track, Visibility
from setsight.table.tracking.tracker import Tracks, is_another_card
from setsight.vision.geometry import as_corners, same_place
from setsight.vision.reading import SeenCard


class RestingHand(IntEnum):
    """What has come to rest at the layout since the table last settled."""

    NONE = 0
    BESIDE = 1
    OVER_A_CARD = 2


class Observation:
    """One read, set against the tracks as they were when the table last settled."""

    def __init__(self, tracks: Tracks, thumbnail: Thumbnail, settings: TableSettings, in_game: bool = True) -> None:
        """Before a game, what is in play may be a card on the box or a deal half done, so no card is held to it."""
        self.thumbnail, self._tracks, self._area, self._shown = thumbnail, tracks, settings.area, tracks.shown
        self.everything = tracks.reading(*thumbnail.full_size)
        board = lay_out(self.everything, settings, tracks.prior)
        by_corners = {evidence.corners: track for track, evidence in self._shown.items()}
        laid_out = [by_corners[corners] for corners in board.quads]
        self.board = replace(board, tracks=tuple(track.id for track in laid_out))
        self._places = dict(zip(laid_out, board.places + board.unread_places, strict=True))

        landmarks = [SeenCard(track.card, track.corners, 1) for track in tracks.in_play if track.card]
        self.shift = camera_shift(landmarks, board.cards)
        self.visible = {by_corners[seen.corners]: seen for seen in board.cards if seen.sure}
        """The cards in play that are read surely."""
        if in_game:  # A card that lies where it lay is in play, even if a gap or a bump has cut it off from the layout.
            sure = {by_corners[seen.corners]: seen for seen in self.everything.cards if seen.sure}
            self.visible |= {track: seen for track, seen in sure.items() if track.card and self._has_stayed(track)}
        self.missing = [track for track in tracks.in_play if track not in self.visible]
        self._occluders = cache(self._find_occluders)
        self.hidden = [track for track in self.missing if in_game and track.card and self._is_hidden(track)]

    def hand(self, settled: Thumbnail) -> RestingHand:
        """`settled` is how the table looked when it last settled."""
        in_view = [seen.corners for seen in self.everything.cards]
        vacant = [track.corners for track in self.missing if not same_place([track.corners], in_view).any()]
        gaps = self.thumbnail.region(vacant)
        arrived = [occluder for occluder in self._occluders(settled) if occluder.arrived]
        if any((occluder.mask & gaps).any() for occluder in arrived):
            return RestingHand.OVER_A_CARD
        return RestingHand.BESIDE if any(occluder.reaches_in for occluder in arrived) else RestingHand.NONE

    def doubts(self) -> int:
        """How many things in play are not read surely, and are not what shows of a hidden card."""
        doubtful = [self._shown[track].corners for track in self._places if track not in self.visible]
        explained = same_place([self._expected_at(track) for track in self.hidden], doubtful, Tracking.ON_THE_CARD)
        return int(np.count_nonzero(~explained.any(axis=0)))

    def settled_tracks(self) -> Tracks:
        """The tracks, once this read is taken to be how the table lies."""
        before, board = self._tracks, self.board
        put_back = (before.put_back or 0) + sum(track.played and not track.in_play for track in self.visible)
        tracks = list(map(self._settled, before.all))
        # A new game: only what is in view has been played.
        if before.put_back is None or put_back > Tracking.MOST_PUT_BACK:
            tracks = [replace(t, card=t.card or t.sure_card, played=t.in_play or bool(t.sure_card)) for t in tracks]
            put_back = 0
        whole = board.complete or not board.quads
        last_deal = tuple(seen.corners for seen in board.cards) if whole else before.last_deal
        return replace(before, all=tuple(tracks), last_deal=last_deal, put_back=put_back)

    def _settled(self, track: Track) -> Track:
        if track in self.hidden:
            reference = track.reference if self.shift is None else self.thumbnail
            return replace(track, state=Visibility.HIDDEN, corners=self._expected_at(track), reference=reference)
        if track not in self.visible and track not in self._places:
            return track.gone()
        seen = self.visible.get(track)
        return replace(
            track,
            state=Visibility.VISIBLE,
            corners=self._shown[track].corners,
            card=seen.card if seen else None,
            place=self._places.get(track, track.place),
            reference=self.thumbnail,
            played=seen is not None,
        )

    def _expected_at(self, track: Track) -> Corners:
        return track.corners if self.shift is None else as_corners(track.corners + self.shift)

    def _has_stayed(self, track: Track) -> bool:
        return track.in_play and bool(same_place([self._expected_at(track)], [self._shown[track].corners]).any())

    def _is_hidden(self, track: Track) -> bool:
        place, shown = self._expected_at(track), self._shown.values()
        if same_place([place], [e.corners for e in shown if e.sure_card or is_another_card(e.seen, track.card)]).any():
            return False
        if same_place([place], [e.corners for e in shown if not e.sure_card], Tracking.ON_THE_CARD).any():
            return True
        if self.shift is not None:
            return not self._is_in_view(place)
        assert track.reference
        region = self.thumbnail.region([place])
        if not self.thumbnail.since(track.reference).touches(region):
            return True
        return any((occluder.mask & region).any() for occluder in self._occluders(track.reference))

    def _is_in_view(self, corners: Corners) -> bool:
        points = np.array(corners) / self.thumbnail.full_size
        centre = points.mean(axis=0)
        in_area = (self._area[:2] <= centre).all() and (centre <= self._area[2:]).all()
        return bool(in_area and ((points >= 0) & (points <= 1)).all())

    def _find_occluders(self, before: Thumbnail) -> list[Occluder]:
        if self.shift is not None:
            return []
        cards = {track: evidence.corners for track, evidence in self._shown.items() if evidence.seen}
        unmoved = [t for t in cards if t.in_play and same_place([t.corners], [cards[t]], Tracking.UNMOVED).any()]
        laid = [corners for track, corners in cards.items() if track not in unmoved]
        layout = [track.corners for track in self._tracks.in_play]
        return find_occluders(self.thumbnail, before, layout, [track.corners for track in unmoved], laid)
