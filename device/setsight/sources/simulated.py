"""A simulated table as a source."""

import math
import time
from collections.abc import Callable, Iterator
from itertools import count

from setsight.clock import Clock
from setsight.sim.game import FPS, SIZE, SimulatedGame
from setsight.sources.frame import Frame, FrameLimiter, OpenSource


class SimulatedSource(OpenSource):
    """Game after game, in real time. On a machine too slow for that, the players slow down."""

    live = True

    def __init__(self, fps: float, clock: Clock = time, game: Callable[[int], SimulatedGame] | None = None) -> None:
        """`game` makes the first game from 0, the second from 1, and so on."""
        self._stride, self._clock, self._game = math.ceil(FPS / fps), clock, game or SimulatedGame
        self.description = "simulated table, {}x{}".format(*SIZE)

    def frames(self) -> Iterator[Frame]:
        limiter = FrameLimiter(FPS, self._clock)
        shots = (shot for number in count() for shot in self._game(number).shots())
        for index, shot in enumerate(shots):
            limiter.wait()
            if index % self._stride == 0:
                yield Frame(shot.picture, index // self._stride, index / FPS)
