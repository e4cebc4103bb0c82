"""What the player has learned of a phone's timing. It lasts from game to game. Times are in seconds."""

import math
from collections import deque

PRESS_AGAIN_AFTER = 1.5
"""An app has this long to answer a press of one of its buttons."""
_WIDENING, _NARROWING, _WIDEST = 1.3, 0.98, 4
_FIRST_PATIENCE, _LEAST_PATIENCE = 3.0, 0.15
# Moves that must go right before the player taps ahead of the picture: at first, and after a lost tap.
_FIRST_TRIAL, _TRIAL_AFTER_A_LOSS = 3, 50


class TapTiming:
    def __init__(self, tap_gap: float) -> None:
        self.gap = self._least_gap = tap_gap
        self.last_tap = -math.inf
        self.aftermath: float | None = None
        """For how long after a set's last tap the app goes on changing its cards, once that has been watched."""
        self._delays: deque[float] = deque(maxlen=8)
        self._trial, self._losses = _FIRST_TRIAL, 0

    @property
    def patience(self) -> float:
        """A picture this long after a tap shows its effect, if it has any."""
        return max(_LEAST_PATIENCE, 1.5 * max(self._delays) + 0.05) if self._delays else _FIRST_PATIENCE

    @property
    def reliable(self) -> bool:
        """A tap made ahead of the picture completes a wrong triple if one before it was lost."""
        return self._trial <= 0

    def move_confirmed(self, delay: float) -> None:
        self._delays.append(delay)
        self._trial -= 1
        self.gap = max(self._least_gap, self.gap * _NARROWING)

    def tap_lost(self) -> None:
        self._losses += 1
        self._trial = _TRIAL_AFTER_A_LOSS * self._losses
        self.gap = min(self.gap * _WIDENING, _WIDEST * self._least_gap)
