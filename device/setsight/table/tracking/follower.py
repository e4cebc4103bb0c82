"""Follows the cards while the camera is held in the hand. Pixels cannot then be compared, so every frame is read."""

from dataclasses import replace

import cv2
import numpy as np

from setsight.arrays import Array, Corners
from setsight.config.settings import TableSettings
from setsight.sources.frame import Frame
from setsight.table.aim import WHOLE_PICTURE
from setsight.table.board import EMPTY_BOARD, Board
from setsight.table.layout.in_play import LayoutPrior, lay_out
from setsight.table.thresholds import Handheld, Occlusion, Tracking
from setsight.table.tracking.camera_shift import camera_shift
from setsight.table.tracking.track import Evidence, Missed
from setsight.vision.geometry import area, centres, same_place, stack
from setsight.vision.reader import Read
from setsight.vision.reading import Doubt, Reading, SeenCard


class Follower:
    """The cards are its landmarks: how they have moved tells where each place's evidence now lies."""

    def __init__(self, read: Read, settings: TableSettings, board: Board, time: float) -> None:
        """`board` is how the cards lay in the frame before, if that is known."""
        # A part of the picture is no part of the table any more.
        self._read, self._settings = read, settings.model_copy(update={"area": WHOLE_PICTURE})
        self.board, self._places = board, _pooled([], board.reading)
        self._resting, self._moves, self._reads = board.cards, 0, 0
        self._time = self._moved_at = self._found_at = time

    @property
    def following(self) -> bool:
        """Whether the cards have moved together. Only then is `board` to be shown."""
        return self._moves > 0

    @property
    def held(self) -> bool:
        """Whether they have done so more than once, which a bump does not explain."""
        return self._moves > 1

    @property
    def at_rest(self) -> bool:
        return not self.held or self._found_at - self._moved_at >= Handheld.AT_REST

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
                self.board, self._places, self._resting = EMPTY_BOARD, _pooled([], reading), reading.cards
            return
        self._places, self._found_at = _pooled([_moved(place, warp) for place in self._places], reading), frame.time
        if camera_shift(self._resting, reading.cards) is not None:
            self._resting, self._moved_at, self._moves = reading.cards, frame.time, self._moves + 1
        deal = tuple(_warped(seen.corners, warp) for seen in self.board.cards) if self.board.complete else ()
        self.board = lay_out(self._reading(*frame.size), self._settings, LayoutPrior(deal))

    @property
    def _landmarks(self) -> list[SeenCard]:
        return [place.seen for place in self._places if place.seen and place.sure_card]

    def _reading(self, width: int, height: int) -> Reading:
        shown = [place for place in self._places if place.shown]
        names = [place.sure_card for place in shown]

        cards = tuple(
            replace(seen, confidence=Tracking.CONTESTED, doubts=(Doubt.DUPLICATE,))
            if names.count(seen.card) > 1
            else seen
            for place in shown
            if (seen := place.seen)
        )
        unread = {place.corners: place.why_unread for place in shown if not place.seen}
        return Reading(width, height, cards, tuple(unread), unread_doubts=tuple(unread.values()))


def _warp(before: list[SeenCard], now: tuple[SeenCard, ...]) -> Array | None:
    """The turn, scale and shift that most cards have made."""
    earlier = {seen.card: seen.corners for seen in before}
    both = [seen for seen in now if seen.sure and seen.card in earlier]
    if len(both) < Occlusion.FEWEST_LANDMARKS:
        return None
    old, new = stack([earlier[seen.card] for seen in both]), stack([seen.corners for seen in both])
    reach = Handheld.ASTRAY / 2 * float(np.sqrt(np.median(area(new))))
    return cv2.estimateAffinePartial2D(centres(old), centres(new), ransacReprojThreshold=reach)[0]


def _warped(corners: Corners, warp: Array) -> Corners:
    return tuple(map(tuple, (np.array(corners) @ warp[:, :2].T + warp[:, 2]).tolist()))


def _moved(place: Evidence, warp: Array) -> Evidence:
    corners = _warped(place.corners, warp)
    return replace(place, corners=corners, seen=place.seen and replace(place.seen, corners=corners))


def _pooled(places: list[Evidence], reading: Reading) -> list[Evidence]:
    reads: dict[Corners, SeenCard | Missed] = {seen.corners: seen for seen in reading.cards}
    reads |= dict.fromkeys(reading.unread, Missed.UNREAD)
    pooled, size = [], (reading.width, reading.height)
    for place in places:
        here = np.flatnonzero(same_place([place.corners], list(reads), Handheld.ASTRAY))
        corners = list(reads)[here[0]] if len(here) else place.corners
        read = reads.pop(corners, Missed.NOTHING)
        in_picture = ((np.array(place.corners) > 0) & (np.array(place.corners) < size)).all(axis=1)
        named = read if isinstance(read, SeenCard) else None
        # Blur and the picture's edge hide a card for a moment, but do not change it.
        agrees = named and named.card == place.sure_card
        if place.sure_card and not (named and named.sure) and (agrees or 0 < in_picture.sum() < 4):
            pooled.append(place)
        elif in_picture.any():
            pooled.append(place.with_read(read, corners, reading.why_unread.get(corners, ())))
    earlier = (Missed.NOTHING,) * 2 if places else ()
    pooled += [Evidence(at, earlier).with_read(read, at, reading.why_unread.get(at, ())) for at, read in reads.items()]
    return [place for place in pooled if set(place.reads) != {Missed.NOTHING}]
