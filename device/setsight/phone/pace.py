"""What the player has learned of an app's timing, and how far it trusts the app. Times are in seconds."""

from dataclasses import dataclass, replace

STILL = 0.09
"""Readings must agree for this long. A video repeats a still screen only after 0.1."""
BEAT = 1.0
"""A tap gets at least this long to show, unless a profile says that the app is quick."""
LATE = 4.0
"""An app may show a ruling, or put off a deal, for this long."""
LONG = 2 * LATE
GIVE_UP_AFTER = 30.0
"""No wait is longer."""
# Moves that must go right in a row before the player looks less: at first, and after a lost tap.
_TRIAL, _TRIAL_AFTER_A_LOSS = 3, 50
# A lost tap widens the gap between taps. That, and the longest delay seen, wear off with each move.
_WIDENING, _WIDEST, _WEARING_OFF = 1.3, 4, 0.97


@dataclass(frozen=True)
class Pace:
    answer: float = 0.0
    """How long a selection has taken to show. It is 0 until one has."""
    ruling: float = 0.0
    """How long a set has taken to leave."""
    aftermath: float | None = None
    """How long the app goes on changing its cards, or ignoring taps, after a ruling."""
    stretch: float = 1.0
    """Of the profile's gap between taps."""
    trial: int = _TRIAL

    @property
    def trusted(self) -> bool:
        return self.trial <= 0

    def patience(self, for_ruling: bool) -> float:
        """A picture this long after a tap shows its effect, if it has any."""
        if for_ruling:
            return 2 * max(self.ruling, self.answer) if self.ruling else LATE
        return 2 * (self.answer or self.ruling or BEAT)

    def answered(self, delay: float) -> "Pace":
        return replace(self, answer=min(max(delay, self.answer * _WEARING_OFF, STILL), LATE))

    def ruled(self, delay: float) -> "Pace":
        ruling = min(max(delay, self.ruling * _WEARING_OFF, STILL), LATE)
        return replace(self, ruling=ruling, stretch=max(1, self.stretch * _WEARING_OFF), trial=self.trial - 1)

    def doubting(self) -> "Pace":
        return replace(self, trial=max(self.trial, _TRIAL))

    def missed(self) -> "Pace":
        return replace(self, stretch=min(self.stretch * _WIDENING, _WIDEST), trial=_TRIAL_AFTER_A_LOSS)

    def wary(self, seconds: float) -> "Pace":
        """The app was still busy this long after a ruling."""
        return replace(self, aftermath=max(self.aftermath or 0, min(seconds, LATE)))
