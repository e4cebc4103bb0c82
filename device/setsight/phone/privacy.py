"""Tells the game's screens from those of other apps. Whatever stores or shows a phone's screen asks here first."""

import logging
from collections.abc import Collection
from functools import cached_property

from setsight.phone.link import Link, Screen
from setsight.vision.classifier import Classifier
from setsight.vision.reading import Reading
from setsight.vision.screen.reader import ScreenFollower, ScreenMedium

SETTLING_SECONDS = 1.0
"""An app gets the focus while the last one is still sliding off the screen."""
# A keypad or a grid of icons is read as cards too, but as the same few over and over.
_FEWEST_DIFFERENT_CARDS, _SHARE_DIFFERENT = 6, 2 / 3
log = logging.getLogger("setsight.progress")


def shows_a_board(reading: Reading) -> bool:
    """The cards need not be sure, since the app may be one that has yet to be taught."""
    cards = [seen.card for seen in reading.cards]
    return len(set(cards)) >= max(_FEWEST_DIFFERENT_CARDS, _SHARE_DIFFERENT * len(cards))


class GameFilter:
    def __init__(self, link: Link, profiled: Collection[str], package: str | None = None) -> None:
        """Without a `package`, the game is the first app in front that is among the `profiled` or shows a board."""
        self._link, self._profiled, self.package = link, profiled, package

    def admits(self, screen: Screen) -> bool:
        """Whether the game has been in front from before this screen was taken until now."""
        front = self._link.sole_app_since(screen.time - SETTLING_SECONDS)
        if front and not self.package and (front in self._profiled or self._shows_a_board(screen)):
            self.package = front
            log.info("The game is %s. The screens of other apps are left out.", front)
        return front is not None and front == self.package

    def _shows_a_board(self, screen: Screen) -> bool:
        return shows_a_board(self._reader.read(screen.pixels).reading)

    @cached_property
    def _reader(self) -> ScreenFollower:
        return ScreenFollower(Classifier(ScreenMedium.shipped_model))
