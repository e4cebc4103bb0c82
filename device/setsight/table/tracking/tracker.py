"""The one memory of the table. Each frame that moves tells it what is covered, and each read what lies there."""

import math
from collections.abc import Iterator

import numpy as np

from setsight.arrays import Array
from setsight.game import Card
from setsight.table.aim import Area
from setsight.table.board import MOST_LYING_ABOUT
from setsight.table.layout.in_play import is_in_area
from setsight.table.motion.thumbnail import Thumbnail, is_change
from setsight.table.thresholds import Camera, Change, Covering, Tracking
from setsight.table.tracking.arms import Arms
from setsight.table.tracking.background import Background, Foreground, rim
from setsight.table.tracking.camera import STILL, camera_motion, warped
from setsight.table.tracking.matching import match
from setsight.table.tracking.track import Detection, Track, detections
from setsight.vision.geometry import area, as_corners, same_place, stack
from setsight.vision.reading import Doubt, Reading, SeenCard


class Tracker:
    def __init__(self, first: Thumbnail, play_area: Area, ids: Iterator[int]) -> None:
        self.tracks: list[Track] = []
        self.gone: dict[Card, Track] = {}
        """The sure cards that have left play."""
        self.hand = self.covers_a_card = False
        """Whether the latest read found an arm or an object at the layout, and whether that hides a card in play."""
        self.new_view = False
        """Whether it found that the picture before was of something else, or too dark or blurred."""
        self._area, self._ids, self._is_new = play_area, ids, True
        self._background, self._read_by = Background(first, []), math.inf
        self._is_stale = self._has_new_arm = self._lies_open = False
        self._card_side = math.sqrt(first.pixels[..., 0].size / Covering.CARDS_IN_VIEW)
        self._view = Foreground(first, self._background, self._card_side)
        self._arms = Arms(self._view)
        self._occluders = np.zeros(first.pixels.shape[:2], np.int32)
        self._no_arm_at = np.full(first.pixels.shape[:2], -math.inf)

    def known(self, now: Thumbnail) -> tuple[SeenCard, ...]:
        """The cards that need no other read, since their pixels have not changed."""
        self._watch(now)
        # The reader would doubt a card that has the name of a corrected one, and the doubt would outlast a mistake.
        cards = (track.seen for track in self.tracks if not track.touched and not track.correction)
        return tuple(seen for seen in cards if seen and seen.confidence >= Tracking.ESTABLISHED)

    def has_changed(self, now: Thumbnail) -> bool:
        """Whether anything at all is unlike the table as it was last laid."""
        return is_change(self._watch(now).changed)

    def is_disturbed(self, now: Thumbnail, zone: Array) -> bool:
        """Whether anything but a shadow or a speck has changed there. On a card, a speck counts."""
        differs = self._watch(now).differs
        on_cards = (is_change(differs.take(track.pixels(now))) for track in self.tracks if track.in_play)
        return int(np.count_nonzero(differs & zone)) > Covering.LEAST_LEFT * self._card_side**2 or any(on_cards)

    def has_news(self, zone: Array, time: float) -> bool:
        """Whether something lies open there that must be read now, or it may be taken unread."""
        if is_loose := self._lies_open or self._view.has_loose_thing(zone):
            self._read_by = min(self._read_by, time + Tracking.QUICKEST_GRAB * (not self._has_new_arm))
        return is_loose and time >= self._read_by

    def has_hand_in_line(self, first: Array, last: Array) -> bool:
        """Whether the latest read found an occluder anywhere on the line through these points."""
        far = 100 * (last - first)
        return bool(self._occluders[self._view.now.region([as_corners(np.array([first - far, last + far]))])].any())

    def interrupt(self) -> None:
        """Frames were lost, so the arms on either side of the gap say nothing of who took what."""
        self._arms.edges = set()
        for track in self.tracks:
            track.touched, track.sides = True, None

    def correct(self, track_id: int, seen: SeenCard | None) -> None:
        """A person says what a card in play is. It holds for as long as that card lies there. None takes it back."""
        for track in self.tracks:
            if track.id == track_id and track.in_play:
                track.correction, track.touched, track.settled_as = seen, True, track.settled_as if seen else None

    def follow(self, reading: Reading, now: Thumbnail) -> Array | None:
        """Moves with the camera, and gives its motion. None if the reading has too few of the cards to tell."""
        warp = camera_motion(filter(None, (track.seen for track in self.tracks if not track.held)), reading.cards)
        if warp is None or warp is STILL:
            return warp
        if not self._background.move(warp, now, self._view.blobs > 0, [read.corners for read in detections(reading)]):
            return STILL
        self._is_stale = True
        for track in self.tracks:
            track.move_to(warped(track.corners, warp))
            track.touched = True
        return warp

    def update(self, reading: Reading, now: Thumbnail, swaying: bool, again: bool) -> None:
        """With a read, which may be of the same still table `again`. A `swaying` camera takes the play area along."""
        view, reads, before = self._watch(now), detections(reading), list(self.tracks)
        sure, layout = [read.corners for read in reads if read.sure], [t.corners for t in before if t.in_play]
        if quads := sure or [read.corners for read in reads]:
            self._card_side = math.sqrt(np.median(area(stack(quads)))) * now.scale
        new_scene, self._is_new, self._read_by = self._is_new or view.is_new_scene, False, math.inf
        all_at_once = len(layout) <= MOST_LYING_ABOUT < len(sure) - len(before)
        self.new_view = new_scene or (all_at_once and view.was_blurred(now.region(sure)))
        self._occluders = (self._occluders if again else self._find_occluders(reads)) * (not new_scene)
        held = [read for read in reads if is_change(self._occluders[now.region([read.corners], 2 * Covering.RIM)])]
        pairs = self._update_tracks(reads, held, swaying)
        on_cards = now.region(sure, Covering.RIM)
        for read in (read for read in reads if read not in pairs.values()):
            if read.sure or new_scene or not view.is_cloth(now.region([read.corners]) & ~on_cards):
                self._add(read, read in held)
        for track in self.tracks:
            track.new_for = max(0, track.new_for - 1) * (swaying and not track.card)
            if track.in_area is None or not (swaying or track.in_area):
                track.in_area = is_in_area(np.mean(track.corners, axis=0), now.full_size, self._area)
        arms = np.intersect1d(rim(self._occluders), self._occluders[now.region(layout, Covering.BESIDE)])
        self.covers_a_card = bool(self._over_unread_cards().any())
        self.hand = self.covers_a_card or bool(arms.any())
        laid = [t for t in self.tracks if t.card and not (t.touched or t.intact or pairs.get(t, t.read) in held)]
        self._learn(laid, [track for track in before if track not in self.tracks], new_scene)

    def _learn(self, laid: list[Track], gone: list[Track], new_scene: bool) -> None:
        """Brings the background up to date where cards have been laid, and where they have gone."""
        now = self._view.now
        left = now.region([track.corners for track in gone], Covering.RIM) & (self._occluders == 0)
        if new_scene:
            self._background = Background(now, [track.corners for track in self.tracks])
        elif laid or left.any():
            self._background.learn(now, now.region([track.corners for track in laid], Covering.RIM) | left)
        for track in laid:
            track.intact = True

    def accept(self, time: float) -> None:
        """Takes the frame of the latest read for the background, but for what covers a card or may be an arm."""
        now, clear = self._view.now, [track.corners for track in self.tracks if track.card and not track.touched]
        arms = self._view.from_outside(now.region(clear, Covering.RIM))
        self._no_arm_at[~arms] = time
        free = ~self._over_unread_cards() & ~(arms & (time < self._no_arm_at + Covering.LONGEST_REST))
        things = now.region([track.corners for track in self.tracks], Covering.RIM)
        self._background.learn(now, free, free & ~things & (self._occluders == 0))
        if not self.hand:  # A loose thing has stayed, so it is no hand.
            self._arms.unseen, self._arms.loose = set(), self._arms.loose[:0]
        for track in self.tracks:
            track.held, track.sides = False, track.sides if track.touched else frozenset()

    def _watch(self, now: Thumbnail) -> Foreground:
        """Notes, once a frame, what covers each card. A card whose place shows the bare table has gone."""
        if self._view.now is now and not self._is_stale:
            return self._view
        self._view = view = Foreground(now, self._background, self._card_side)
        arms, vacated = Arms(view, self._arms), []
        self._is_stale = self._lies_open = False
        self._has_new_arm, self._arms = not arms.edges <= self._arms.edges, arms
        masks = np.stack([view.changed, view.differs, view.not_bare, view.on_table]).reshape(4, -1)
        for track in self.tracks:
            changed, differs, not_bare, on_table = masks.take(track.pixels(now), axis=1).sum(axis=1).tolist()
            track.touched |= changed >= Change.FEWEST
            track.intact = differs < Change.FEWEST <= on_table
            if track.intact and track.settled_as and not track.hidden:
                track.sides = frozenset()
            elif differs >= Change.FEWEST:
                sides = arms.sides_at(track.pixels(now), track.corners)
                may_hide_another = sides and not arms.unseen <= sides
                track.sides = None if track.sides is None or may_hide_another else track.sides | sides
                if not_bare < Covering.BARE * changed and not track.is_cut(now):
                    vacated.append(track)
                elif track.in_play and not sides:
                    self._lies_open = True
        if vacated:
            self._remove(vacated)
            self._background.learn(now, now.region([track.corners for track in vacated], Covering.RIM) & ~view.not_bare)
        return view

    def _find_occluders(self, reads: list[Detection]) -> Array:
        """An unmoved card counts as table: where cards lie close together, a hand shows on little else."""
        sure = [read for read in reads if read.sure]
        close = same_place([track.corners for track in self.tracks], [read.corners for read in sure], Tracking.UNMOVED)
        unmoved = {
            self.tracks[row]: sure[column]
            for row, column in np.argwhere(close).tolist()
            if self.tracks[row].read.card == sure[column].card and self.tracks[row].settled_as
        }
        laid = [read for read in reads if read.seen and read not in unmoved.values()]
        places = [read.corners for read in laid] + [track.corners for track in self.tracks if track not in unmoved]
        return self._view.occluders([read.corners for read in laid if read.sure], places)

    def _update_tracks(self, reads: list[Detection], held: list[Detection], swaying: bool) -> dict[Track, Detection]:
        pairs, ousted = match(self.tracks, reads, held)
        for track in self.tracks:
            read = pairs.get(track)
            may_be_blurred = swaying and track.card and track.misses < Camera.BLURRED_READS and track not in ousted
            if may_be_blurred and not (read and track.agrees_with(read)):
                track.misses += 1
            elif read:
                track.update(read, read in held)
            elif track in ousted or not self._may_lie_unread(track):
                self._remove([track])
        in_play = [track for track in self.tracks if track.in_play]
        if all(track.hidden and track.is_cut(self._view.now) for track in in_play):  # Their layout has been cleared.
            self._remove(in_play)
        return pairs

    def _add(self, read: Detection, held: bool) -> None:
        """A card that comes back keeps its id, and its arms. If one of those holds it now, that one took it."""
        back = self.gone.get(read.card) if read.card and read.sure else None
        track = Track(back.id if back else next(self._ids), read, held=held, new_for=Camera.BLURRED_READS)
        if back:
            holders = self._arms.sides_at(track.pixels(self._view.now), read.corners) if held else set()
            track.sides = back.sides and (back.sides & holders or back.sides)
        self.tracks.append(track)

    def _may_lie_unread(self, track: Track) -> bool:
        track.misses += 1
        if track.held:
            return False
        if not track.card:
            return (track.intact or not track.touched) and track.misses < Tracking.MISSES_OF_A_GHOST
        if not track.touched:
            return True
        is_cut, pixels = track.is_cut(self._view.now), track.pixels(self._view.now)
        track.hidden = (Doubt.CUT_OFF if is_cut else Doubt.COVERED,)
        is_unchanged = track.intact and not is_change(self._view.changed.take(pixels))
        return track.in_play and (is_cut or is_unchanged or is_change(self._occluders.take(pixels)))

    def _over_unread_cards(self) -> Array:
        unread = [track.corners for track in self.tracks if track.in_play and track.card and track.touched]
        over = self._occluders[self._view.now.region(unread)]
        return np.isin(self._occluders, np.unique(over[over > 0]))

    def _remove(self, tracks: list[Track]) -> None:
        self.tracks = [track for track in self.tracks if track not in tracks]
        self.gone |= {track.card: track for track in tracks if track.card and track.in_play}
