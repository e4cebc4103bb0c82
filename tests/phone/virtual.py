"""The simulated app behind a link and a clock that take no real time, so that games are quick and repeatable."""

import math
from dataclasses import dataclass, replace

from benchmarks.rivals import true_sight
from setsight.app.simulated_link import SimulatedLink
from setsight.phone.player import Player
from setsight.phone.profile import known_profiles
from setsight.sim.phone.app import PACKAGE
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter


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


class VirtualPhone(SimulatedLink):
    """Both the Link and the Clock. `at(time, action)` schedules a fault."""

    swipes = True

    def __init__(self, seed=0, position=None, streams=True, size=(360, 800), **conditions):
        self.now, self.deadline = 0.0, 3600
        super().__init__(seed, Conditions(**conditions), streams, position, size, clock=self)
        self.front, self.cover, self.taps = PACKAGE, None, []
        self.front_since = -math.inf
        self.stalled_until = self.frozen_until = 0
        self.dropped = set()
        """Numbers of taps that never arrive."""
        self._events = []

    def at(self, time, action):
        self._events = sorted([*self._events, (time, action)], key=lambda event: event[0])

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        end = self.now + seconds
        if end > self.deadline:
            raise OutOfTime
        while self._events and self._events[0][0] <= end:
            self._advance(self._events[0][0])
            self._events.pop(0)[1]()
        self._advance(end)

    def _advance(self, time):
        self.now = max(self.now, time)
        self.film(self.now)

    def view_at(self, moment):
        return self.cover or self.app.view(moment)

    def screen_of(self, view, moment):
        return DrawnScreen(view, moment, self.painter)

    def arrival_of(self, due):
        return max(due, self.stalled_until)

    def land_tap(self, x, y, moment):
        self.taps.append((moment, self.front))
        if len(self.taps) in self.dropped or self.front != PACKAGE:
            return
        if moment < self.frozen_until:
            self.frozen_until += 0.021
            self.at(self.frozen_until, lambda time=self.frozen_until: self.app.tap(x, y, time))
        else:
            self.app.tap(x, y, moment)

    def swipe(self, start, end):
        return self.swipes and super().swipe(start, end)

    def app_in_front(self, since):
        return self.front

    def sole_app_since(self, start):
        return self.front if self.front_since <= start else None

    def leave(self, package, blank=False):
        """Another app comes to the front, showing a picture of the game or nothing."""
        view = self.app.view(self.now)
        self.front, self.cover = package, replace(view, cards=()) if blank else view
        self.front_since = self.now

    def come_back(self):
        self.front, self.cover, self.front_since = PACKAGE, None, self.now


def player_of(phone, read=None, profiles=None, status=lambda text: None):
    read = read or (lambda screen: true_sight(screen.view))
    return Player(phone, read, known_profiles() if profiles is None else profiles, status, clock=phone)
