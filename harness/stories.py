"""Short scripted scenes at a simulated table, and readings made by hand."""

import cv2
import numpy as np

from harness.cards import NO_SET
from setsight import Card
from setsight.config.settings import TableSettings
from setsight.match.loop import Loop, NewBoard
from setsight.sim.deck import STANDARD
from setsight.sim.hand import Arm
from setsight.sim.layout import card_corners
from setsight.sim.tabletop import Tabletop
from setsight.sources.frame import Frame
from setsight.table.session import Session
from setsight.vision.reading import Reading, SeenCard

# With NO_SET, each of the first two makes sets, and the third makes none.
EXTRA = [Card(1, "red", "striped", "oval"), Card(2, "green", "open", "diamond"), Card(3, "purple", "open", "oval")]
ARM = Arm(skin=(120, 150, 205), sleeve=(120, 60, 30))


def centre(cell):
    row, column = cell
    return complex(0.8 * (column - 2), 1.15 * (row - 1))


def corners_at(place, angle=np.pi / 2):
    return tuple((500 + 100 * z.real, 400 + 100 * z.imag) for z in card_corners(place, angle).tolist())


def cells(count):
    return [(index % 3, index // 3) for index in range(count)]


def seen_in_grid(cards, confidence=0.99):
    return [SeenCard(card, corners_at(centre(cell)), confidence) for card, cell in zip(cards, cells(21), strict=False)]


def reading_of(cards, unread=()):
    return Reading(1000, 800, tuple(cards), tuple(unread))


def in_shadow(picture, middle, radii=(330, 190)):
    """As from someone who leans between the lamp and the table."""
    light = cv2.ellipse(np.full_like(picture, 255), middle, radii, 0, 0, 360, (150, 145, 140), -1)
    return cv2.multiply(picture, cv2.blur(light, (45, 45)), scale=1 / 255)


class Story:
    def __init__(self, cards=NO_SET, size=(1120, 630), surface="wood"):
        self.table = Tabletop(np.random.default_rng(1), size, surface, STANDARD, complex(3.7, 2.1))
        self.pictures = []
        for cell, card in zip(cells(21), cards, strict=False):
            self.put(cell, card)

    def put(self, cell, card):
        self.table.put(cell, card, centre(cell), np.pi / 2)

    def film(self, frames=1, palm=None, shoulder=6j):
        """Add frames, and give the number of the last."""
        reach = None if palm is None else (ARM, shoulder, palm)
        self.pictures += [self.table.shoot(len(self.pictures) + step, reach) for step in range(frames)]
        return len(self.pictures) - 1


class Replay:
    """Runs pictures, or anything else that a source gives, through the loop, and keeps the state after each."""

    def __init__(self, items, read, settings=None, fps=10):
        self._items, self._fps, self._session = items, fps, Session()
        self.states, self.read_at, self.tuned = [], [], []

        def counted(picture):
            self.read_at.append(len(self.states))
            return read(picture)

        self.events = list(Loop(self, counted, settings or TableSettings(), self._session).run())
        self.boards = [event.board for event in self.events if isinstance(event, NewBoard)]
        self.verdicts = [board.verdict for board in self.boards]
        self.answers = [state.answer for state in self.states]

    def frames(self):
        for number, item in enumerate(self._items):
            yield Frame(item, number, number / self._fps) if isinstance(item, np.ndarray) else item
            self.states.append(self._session.state)

    def tune(self, frame, cards):
        self.tuned.append((frame.number, len(cards)))
