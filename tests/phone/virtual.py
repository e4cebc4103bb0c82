"""The simulated app behind a link and a clock that take no real time, so that games are quick and repeatable."""

import math
import random
from dataclasses import dataclass, replace

from benchmarks.rivals import true_sight
from setsight.phone.player import Player
from setsight.phone.profile import known_profiles
from setsight.sim.phone.app import PACKAGE
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter
from setsight.sim.phone.other_app import open_app
from setsight.sim.skin import FIND_A_SET

REPEATS, REPEAT_AFTER = 10, 0.1


class OutOfTime(Exception):
    pass


@dataclass
class DrawnScreen:
    view: object
    time: float
    painter: Painter

    @property
    def pixels(self):
        return self.painter.draw(self.view)


class VirtualPhone:
    """Both the Link and the Clock. `at(time, action)` schedules a fault."""

    description = "virtual"
    swipes = True

    def __init__(self, seed=0, position=None, streams=True, size=(360, 800), skin=FIND_A_SET, **conditions):
        self.conditions = Conditions(**conditions)
        self.app = open_app(seed, self.conditions, position)
        self.painter = Painter(size, skin, self.app.layout)
        self.streams, self.now, self.deadline = streams, 0.0, 3600
        self.front, self.cover, self.taps = PACKAGE, None, []
        self.stalled_until = self.frozen_until = 0
        self.dropped = set()
        """Numbers of taps that never arrive."""
        self._luck, self._events, self._frames = random.Random(seed), [], []
        self._vsync, self._sent, self._sent_at, self._repeats = 0, None, 0, 0

    def at(self, time, action):
        self._events = sorted([*self._events, (time, action)], key=lambda event: event[0])

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        end = self.now + seconds
        if end > self.deadline:
            raise OutOfTime
        while (vsync := self._vsync / self.conditions.fps) <= end:
            self.now = max(self.now, vsync)
            while self._events and self._events[0][0] <= self.now:
                self._events.pop(0)[1]()
            if self.streams:
                self._capture()
            self._vsync += 1
        self.now = end

    def next_screen(self, timeout):
        if not self.streams:
            return self.screenshot()
        end = self.now + timeout
        while self.now < end and not (self._frames and self._frames[0][0] <= self.now):
            arrival = self._frames[0][0] if self._frames else math.inf
            self.sleep(max(1e-6, min(end, arrival, self._vsync / self.conditions.fps) - self.now))
        arrived = [screen for arrival, screen in self._frames if arrival <= self.now]
        del self._frames[: len(arrived)]
        return arrived[-1] if arrived else None

    def screenshot(self):
        screen = DrawnScreen(self._view(), self.now, self.painter)
        self.sleep(self.conditions.screencap)
        return screen

    def tap(self, x, y):
        self.sleep(0 if self.streams else self.conditions.input_tap)
        self.taps.append((self.now, self.front))
        if len(self.taps) in self.dropped or self.front != PACKAGE:
            return
        if self.now < self.frozen_until:
            self.frozen_until += 0.021
            self.at(self.frozen_until, lambda time=self.frozen_until: self.app.tap(x, y, time))
        else:
            self.app.tap(x, y, self.now)

    def swipe(self, start, end):
        if self.swipes:
            self.sleep(0.6)
            self.app.swipe(start, end, self.now)
        return self.swipes

    def app_in_front(self, since):
        return self.front

    def leave(self, package, blank=False):
        """Another app comes to the front, showing a picture of the game or nothing."""
        view = self.app.view(self.now)
        self.front, self.cover = package, replace(view, cards=()) if blank else view

    def come_back(self):
        self.front, self.cover = PACKAGE, None

    def _view(self):
        return self.cover or self.app.view(self.now)

    def _capture(self):
        view = self._view()
        if view != self._sent:
            self._repeats = 0
        elif self._repeats < REPEATS and self.now >= self._sent_at + REPEAT_AFTER:
            self._repeats += 1
        else:
            return
        least, most = self.conditions.latency_range
        arrival = max(
            self.now + self._luck.uniform(least, most), self.stalled_until, *(a for a, _ in self._frames[-1:])
        )
        self._frames.append((arrival, DrawnScreen(view, self.now + least, self.painter)))
        self._sent, self._sent_at = view, self.now


def player_of(phone, read=None, profiles=None, status=lambda text: None):
    read = read or (lambda screen: true_sight(screen.view))
    return Player(phone, read, known_profiles() if profiles is None else profiles, status, clock=phone)
