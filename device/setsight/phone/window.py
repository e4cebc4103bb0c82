"""What the player shows to a page, and what the page hands back. Any thread may call it."""

from collections import deque
from dataclasses import dataclass, replace

from setsight.errors import PhoneError
from setsight.phone.link import Link, Point, Screen
from setsight.phone.privacy import GameFilter
from setsight.phone.profile import ButtonName, Profile
from setsight.phone.stops import Stop
from setsight.vision.reading import Reading


@dataclass(frozen=True, eq=False)
class Progress:
    screen: Screen | None = None
    reading: Reading | None = None
    """The cards on that screen."""
    profile: Profile | None = None
    """The game's, once an app has been taken for the game. An app with no file has one that only names it."""
    taps: tuple[Point, ...] = ()
    """Where the set lies that is being tapped, or that a dry run proposes."""
    sets: int = 0
    status: str = ""
    """What the player is doing, or why it waits or has stopped."""
    stop: Stop | None = None
    lacks: ButtonName | None = None
    """The button that would mend that stop."""


class Window:
    """While the player has one, a stop that a button would mend waits for that button."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._progress = Progress()
        self._offered: deque[Profile] = deque(maxlen=1)
        self.closed = False

    def look(self) -> Progress:
        """It has a screen only if that is the game's. This asks the phone, so the player itself never waits for it."""
        progress = self._progress
        try:
            game = progress.profile and GameFilter(self._link, (), progress.profile.package)
            shown = game and progress.screen and game.admits(progress.screen)
        except PhoneError:  # A phone that is lost can vouch for no screen.
            shown = False
        return progress if shown else replace(progress, screen=None, reading=None, taps=())

    def offer(self, profile: Profile) -> None:
        """The player goes on with this profile from its next screen."""
        self._offered.append(profile)

    def close(self) -> None:
        """The player returns after its next screen."""
        self.closed = True

    def publish(self, progress: Progress) -> None:
        self._progress = progress

    def take_offer(self) -> Profile | None:
        return self._offered.pop() if self._offered else None
