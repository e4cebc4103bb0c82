"""A phone's screen as a source."""

import logging
import time
from collections.abc import Iterator
from itertools import count

from setsight.phone.adb.connect import connect
from setsight.phone.privacy import SETTLING_SECONDS, GameFilter
from setsight.phone.profile import known_profiles
from setsight.sources.frame import Frame, FrameLimiter, OpenSource, Outage

log = logging.getLogger(__name__)


class Screenshots(OpenSource):
    """Full-size screenshots of the game, at most `fps` a second. Puts nothing on the phone."""

    live = True

    def __init__(self, serial: str | None, fps: float) -> None:
        profiles = known_profiles()
        self._link, self._fps = connect(serial, fast=False, notice=log.warning), fps
        self._game = GameFilter(self._link, profiles)
        self.description = f"the {self._link.description}"

    def frames(self) -> Iterator[Frame | Outage]:
        time.sleep(SETTLING_SECONDS)  # No earlier screen would be admitted.
        limiter = FrameLimiter(self._fps, time)
        for number in count():
            limiter.wait(at_most=1 / self._fps + 1)
            screen = self._link.screenshot()
            if self._game.admits(screen):
                yield Frame(screen.pixels, number, screen.time)
            elif self._game.package:
                yield Outage(f"waiting for {self._game.package} to be in front again")
            else:
                yield Outage("waiting for a board: open the game on the phone, and start it so that its cards show")

    def close(self) -> None:
        self._link.close()
