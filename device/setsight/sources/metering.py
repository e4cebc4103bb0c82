"""When a camera should meter, focus or go back to automatic. Decisions only: no camera."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from setsight.arrays import Corners, Pixels
from setsight.sources.exposure import Paper
from setsight.vision.geometry import area

_CARDS_TO_FOCUS_ON = 3
# Cards whose area has changed so much are at another distance: the camera was moved.
_MOVED = 1.3
_EMPTY_READS_TO_UNLOCK = 3


class Step(Enum):
    METER = auto()
    FOCUS = auto()
    UNLOCK = auto()


class Tuner:
    cards: tuple[Corners, ...]
    """Where they were last seen."""
    _locked_on: Paper | None
    _focused_area: float | None

    def __init__(self, can_focus: bool) -> None:
        self._can_focus = can_focus
        self._forget()

    def review(self, pixels: Pixels, cards: Sequence[Corners]) -> list[Step]:
        """What to do after a read of a still table. Tell `metered` and `focused` what came of it."""
        if not cards:
            return self._review_empty(pixels)
        self.cards, self._empty_reads = tuple(cards), 0
        steps = [Step.METER] if self._needs_metering(Paper.measure(pixels, cards)) else []
        return [*steps, Step.FOCUS] if self._needs_focus() else steps

    def metered(self, paper: Paper) -> None:
        self._locked_on = paper

    def focused(self, succeeded: bool) -> None:
        """After a failure, the next try waits for more cards to focus on."""
        self._focused_area = self._card_area() if succeeded else None
        self._cards_for_focus = _CARDS_TO_FOCUS_ON + (0 if succeeded else len(self.cards))

    def _review_empty(self, pixels: Pixels) -> list[Step]:
        if self._locked_on is None:
            return []
        # Something white may pass for a card at one exposure only. While it lies there, unlocking at once would hunt.
        self._empty_reads += 1
        if self._empty_reads < _EMPTY_READS_TO_UNLOCK and Paper.measure(pixels, self.cards).acceptable:
            return []
        self._forget()
        return [Step.UNLOCK]

    def _needs_metering(self, paper: Paper) -> bool:
        # Where the target was out of reach, trying again helps only once the light has changed.
        return self._locked_on is None or not (paper.acceptable or paper.resembles(self._locked_on, 0.05, 0.04))

    def _needs_focus(self) -> bool:
        if not self._can_focus or len(self.cards) < self._cards_for_focus:
            return False
        return self._focused_area is None or not 1 / _MOVED < self._card_area() / self._focused_area < _MOVED

    def _card_area(self) -> float:
        return max(1.0, float(np.median(area(np.array(self.cards)))))

    def _forget(self) -> None:
        self.cards = ()
        self._locked_on = None
        self._focused_area = None
        self._cards_for_focus = _CARDS_TO_FOCUS_ON
        self._empty_reads = 0
