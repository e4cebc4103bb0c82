"""The motion gate: says which frames are worth reading."""

import math
from dataclasses import replace

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.table.motion.thumbnail import Change, Thumbnail
from setsight.table.thresholds import Motion


class MotionGate:
    """Compares each frame with the one before, for motion, and with the one last read, for change."""

    def __init__(self, first: Thumbnail, time: float) -> None:
        self._thumbnail = self._last_read = first
        self._time = self._still_at = self._restless_at = time
        self._read_at = -math.inf
        self._ignored: Array | None = None
        self._busy = np.zeros(first.pixels.shape[:2], np.int32)
        self._busy_frames = 0
        self._as_read = True
        self._stirred = np.zeros(first.pixels.shape[:2], bool)
        self._renewed_at = -math.inf
        self.motion = self.change = first.since(first)

    def see(self, thumbnail: Thumbnail, time: float) -> None:
        change = thumbnail.since(self._last_read)
        self._stirred |= change.mask
        was_as_read, self._as_read = self._as_read, not change.mask.any()
        # Two frames in a row that are both like the one last read need not be compared with each other.
        motion = change if was_as_read and self._as_read else thumbnail.since(self._thumbnail)
        if self._ignored is not None and motion.touches(self._ignored):
            self._restless_at = time
        if time - self._restless_at > Motion.RESTLESS:
            self._ignored = None
        self.motion, self.change = self._heeded(motion), self._heeded(change)
        self._thumbnail, self._time = thumbnail, time

    @property
    def moves_all_over(self) -> bool:
        return self._thumbnail.moves_all_over(self.motion)

    def wants_read(self, zone: Array, area: Array, eager: bool) -> bool:
        """Motion in `zone` delays a read. Elsewhere in `area` it does not, or a fidgeting player would stop reads."""
        if self.motion.touches(zone):
            if not self._busy_frames:
                self._busy[:] = 0
            self._busy += self.motion.mask
            self._busy_frames += 1
            return self._time - max(self._still_at, self._read_at) >= Motion.RESTLESS
        self._still_at, self._busy_frames = self._time, 0
        return bool(
            eager
            or self.change.touches(zone)
            or (self.change.touches(area) and not self.motion.touches(area))
            or np.abs(np.log(self.change.gains)).max() > Motion.LIGHT_DRIFT
            or self._time - self._read_at >= (Motion.REFRESH if self._ignored is None else Motion.REFRESH_IF_RESTLESS)
        )

    def since_read(self) -> Change:
        """What has changed since the last read. Before the first, everything is new."""
        return self.change if self._read_at > -math.inf else replace(self.change, mask=np.ones_like(self._stirred))

    def stirred(self) -> Change | None:
        """All that has changed since the last read, if only for a frame. None if every card is due a new look."""
        due = self._time - self._renewed_at >= Motion.REFRESH
        return None if due else Change(self._stirred.copy(), self.change.gains)

    def mark_read(self) -> None:
        if self.stirred() is None:
            self._renewed_at = self._time
        self._stirred[:] = False
        self._last_read, self._read_at = self._thumbnail, self._time
        self._as_read = True

    def ignore_lasting_motion(self) -> None:
        """For motion that never stops yet changes no card, such as a flickering lamp or the shadow of leaves."""
        busy = (self._busy > Motion.BUSY_SHARE_OF_FRAMES * self._busy_frames).astype(np.uint8)
        grown = cv2.dilate(busy, np.ones((9, 9), np.uint8)).astype(bool)
        self._ignored = grown if self._ignored is None else grown | self._ignored
        self._restless_at = self._time

    def _heeded(self, change: Change) -> Change:
        return change if self._ignored is None else replace(change, mask=change.mask & ~self._ignored)
