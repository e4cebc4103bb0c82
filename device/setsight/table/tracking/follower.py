"""Follows the cards while the camera is held in the hand. Pixels cannot then be compared, so every frame is read."""

import math
from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from setsight.arrays import Array, Corners
from setsight.config.settings import TableSettings
from setsight.game import Card, find_sets
from setsight.sources.frame import Frame
from setsight.table.aim import WHOLE_PICTURE
from setsight.table.board import EMPTY_BOARD, Board
from setsight.table.layout.in_play import LayoutPrior, is_in_area, lay_out
from setsight.table.thresholds import Handheld, Occlusion
from setsight.table.tracking.camera_shift import camera_shift, match_landmarks
from setsight.table.tracking.track import Evidence, Missed, reading_of
from setsight.table.tracking.tracker import Tracks
from setsight.vision.geometry import area, as_corners, centres, same_place
from setsight.vision.reader import Read
from setsight.vision.reading import Doubt, Reading, SeenCard


class Follower:
    """The cards are its landmarks: how they have moved tells where each place's evidence now lies."""

    def __init__(self, read: Read, settings: TableSettings, board: Board, tracks: Tracks, time: float) -> None:
        """`board` is how the cards lay in the frame before, if that is known."""
        self._read, self._area = read, settings.area
        self._settings = settings.model_copy(update={"area": WHOLE_PICTURE})
        self._misread = {track.correction.card: track.misread_as for track in tracks.in_play if track.correction}
        self._begin(board, board.reading)
        self._reads, self._first_move = 0, math.inf
        self._time = self._moved_at = self._found_at = time

    def _begin(self, board: Board, reading: Reading) -> None:
        self.board, self._places, self._resting = board, _pooled([], reading, {}), reading.cards
        self._warp_so_far = np.eye(3)
        self._lost: dict[Card, Corners] = {}

    @property
    def following(self) -> bool:
        """Whether the cards have moved together. Only then is `board` to be shown."""
        return self._first_move < math.inf

    @property
    def held(self) -> bool:
        """Whether they have done so for longer than a bump explains."""
        return self._moved_at - self._first_move > Handheld.BUMP

    @property
    def at_rest(self) -> bool:
        still, moving = self._found_at - self._moved_at, self._moved_at - self._first_move
        return not self.held or still >= min(Handheld.AT_REST, moving)

    @property
    def given_up(self) -> bool:
        if self.held:
            return self._time - self._found_at > Handheld.BLIND
        return self._time - self._moved_at > Handheld.NEXT_MOVE and self._reads > 2

    def see(self, frame: Frame) -> None:
        reading, self._time, self._reads = self._read(frame.picture), frame.time, self._reads + 1
        if (warp := _warp(self._landmarks, reading.cards)) is None:
            if sum(seen.sure for seen in reading.cards) >= Occlusion.FEWEST_LANDMARKS:
                # Other cards. As at rest, one read alone makes no board.
                self._begin(EMPTY_BOARD, reading)
            return
        self._places = _pooled([_moved(place, warp) for place in self._places], reading, self._misread)
        self._warp_so_far, self._found_at = np.vstack([warp, (0, 0, 1)]) @ self._warp_so_far, frame.time
        if camera_shift(self._resting, reading.cards, Handheld.LEAST_MOVE) is not None:
            self._resting, self._moved_at = reading.cards, frame.time
            self._first_move = min(self._first_move, frame.time)
        before = {seen.card: seen.corners for seen in self.board.cards if seen.sure} | self._lost
        places = {card: _warped(corners, warp) for card, corners in before.items()}
        self._lost = self._still_lost(places, frame.size)
        deal = tuple(places.values()) if self.board.complete or self._lost else ()
        sure = (place.corners for place in self._places if place.seen and place.seen.sure)
        outside = sum(not self._is_in_area(corners, frame.size) for corners in sure)
        self.board = replace(lay_out(self._reading(*frame.size), self._settings, LayoutPrior(deal)), outside=outside)

    def _still_lost(self, places: dict[Card, Corners], size: tuple[int, int]) -> dict[Card, Corners]:
        """Cards in play that are not read now. Unless a set has gone, they may be covered or out of the picture."""
        found = {seen.card: seen.corners for seen in self._landmarks}
        lost = {
            card: at
            for card, at in places.items()
            if card not in found and not same_place([at], [*found.values()]).any()
        }
        in_view = [card for card, corners in lost.items() if _in_picture(corners, size).all()]
        taken = {in_view[position] for members in find_sets(in_view) for position in members}
        return {card: corners for card, corners in lost.items() if card not in taken}

    def _is_in_area(self, corners: Corners, size: tuple[int, int]) -> bool:
        """The play area moves with the cards."""
        start = (np.linalg.inv(self._warp_so_far) @ (*np.mean(corners, axis=0), 1))[:2]
        return is_in_area(start, size, self._area)

    @property
    def _landmarks(self) -> list[SeenCard]:
        return [place.seen for place in self._places if place.seen and place.sure_card]

    def _reading(self, width: int, height: int) -> Reading:
        shown = [place for place in self._places if place.shown and self._is_in_area(place.corners, (width, height))]
        names = [place.sure_card for place in shown]

        places = [place.as_duplicate() if place.seen and names.count(place.seen.card) > 1 else place for place in shown]
        for corners in self._lost.values():
            if not same_place([corners], [place.corners for place in shown]).any():
                why = Doubt.COVERED if _in_picture(corners, (width, height)).all() else Doubt.CUT_OFF
                places.append(Evidence(corners, why_unread=(why,)))
        return reading_of(places, width, height)


def _warp(before: list[SeenCard], now: tuple[SeenCard, ...]) -> Array | None:
    """The turn, scale and shift that most cards have made."""
    if (landmarks := match_landmarks(before, now)) is None:
        return None
    old, new = landmarks
    reach = Handheld.ASTRAY / 2 * float(np.sqrt(np.median(area(new))))
    return cv2.estimateAffinePartial2D(centres(old), centres(new), ransacReprojThreshold=reach)[0]


def _warped(corners: Corners, warp: Array) -> Corners:
    return as_corners(np.array(corners) @ warp[:, :2].T + warp[:, 2])


def _moved(place: Evidence, warp: Array) -> Evidence:
    corners = _warped(place.corners, warp)
    return replace(place, corners=corners, seen=place.seen and replace(place.seen, corners=corners))


def _in_picture(corners: Corners, size: tuple[int, int]) -> Array:
    return np.asarray(((np.array(corners) > 0) & (np.array(corners) < size)).all(axis=1))


def _pooled(places: list[Evidence], reading: Reading, misread: Mapping[Card, Card | None]) -> list[Evidence]:
    """`misread` has what each corrected card is read as."""
    reads: dict[Corners, SeenCard | Missed] = {seen.corners: seen for seen in reading.cards}
    reads |= dict.fromkeys(reading.unread, Missed.UNREAD)
    pooled, size = [], (reading.width, reading.height)
    for place in places:
        here = np.flatnonzero(same_place([place.corners], list(reads), Handheld.ASTRAY))
        corners = list(reads)[here[0]] if len(here) else place.corners
        read = reads.pop(corners, Missed.NOTHING)
        in_picture = _in_picture(place.corners, size)
        named = read if isinstance(read, SeenCard) else None
        # Blur and the picture's edge hide a card for a moment, but do not change it.
        agrees = named and named.card == place.sure_card
        unclear = not (named and named.sure) and (agrees or 0 < in_picture.sum() < 4)
        if place.sure_card and (unclear or (named and named.card == misread.get(place.sure_card))):
            pooled.append(place)
        elif in_picture.any():
            pooled.append(place.with_read(read, corners, reading.why_unread.get(corners, ())))
    earlier = (Missed.NOTHING,) * 2 if places else ()
    pooled += [Evidence(at, earlier).with_read(read, at, reading.why_unread.get(at, ())) for at, read in reads.items()]
    return [place for place in pooled if set(place.reads) != {Missed.NOTHING}]
