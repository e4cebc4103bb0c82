"""Makes an app's profile from where its owner points on the screen. It never taps, and saves each change at once."""

import threading
from collections import deque
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from setsight.arrays import Pixels
from setsight.errors import PhoneError
from setsight.phone.buttons import button_at, find_button
from setsight.phone.link import Link, Point
from setsight.phone.privacy import GameFilter
from setsight.phone.profile import Profile, known_profiles, save_profile

# The owner points at a picture that is a moment old.
_SCREENSHOTS_KEPT = 4


@dataclass(frozen=True, eq=False)
class Screenshot:
    number: int
    pixels: Pixels
    package: str


class ProfileEditor:
    """Any thread may call it."""

    def __init__(self, link: Link) -> None:
        self.saved: dict[str, Path] = {}
        """The files that it has written, by package."""
        self._link, self._profiles = link, known_profiles()
        self._game = GameFilter(link, self._profiles)
        self._screenshots: deque[Screenshot] = deque(maxlen=_SCREENSHOTS_KEPT)
        self._numbers, self._lock = count(1), threading.Lock()

    def look(self) -> Screenshot | None:
        """None while the game is not in front."""
        with self._lock:
            screen = self._link.screenshot()
            if not (self._game.admits(screen) and self._game.package):
                return None
            screenshot = Screenshot(next(self._numbers), screen.pixels, self._game.package)
            self._screenshots.append(screenshot)
        return screenshot

    def screenshot(self, number: int) -> Screenshot:
        if found := next((kept for kept in tuple(self._screenshots) if kept.number == number), None):
            self._screenshots.append(found)  # The page goes on showing one that has just been used.
            return found
        raise PhoneError("that picture is too old: try again on the new one")

    def profile_for(self, screenshot: Screenshot) -> Profile:
        return self._profiles.get(screenshot.package) or Profile(package=screenshot.package)

    def buttons_on(self, screenshot: Screenshot) -> dict[str, Point | None]:
        """The profile's buttons, each with where the player would tap it if it shows."""
        buttons = self.profile_for(screenshot).buttons
        return {name: find_button(screenshot.pixels, button) for name, button in buttons.items()}

    def point_out(self, screenshot: Screenshot, name: str, point: Point | None) -> None:
        """With no point, the button is forgotten."""
        self._change(screenshot, {name: point and button_at(screenshot.pixels, point)})

    def set_clear_table(self, screenshot: Screenshot, clear_table: bool) -> None:
        self._change(screenshot, {"clear_table": clear_table})

    def _change(self, screenshot: Screenshot, values: dict[str, object]) -> None:
        with self._lock:
            self._profiles |= known_profiles()  # The file may have been edited by hand meanwhile.
            old = self.profile_for(screenshot).model_dump(by_alias=True, exclude_defaults=True)
            profile = Profile.model_validate(old | values)
            self.saved[profile.package] = save_profile(profile)
            self._profiles[profile.package] = profile
