"""What the app shows at one moment. Equal views look the same."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from setsight.game import Card

Screen = Literal["menu", "board", "end"]

SLIDE = 0.07
"""How far below its place a new screen starts, as a share of the height."""


class Bounds(NamedTuple):
    """A rectangle in shares of the screen."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def lowered(self, by: float) -> "Bounds":
        return Bounds(self.left, self.top + by, self.right, self.bottom + by)

    def towards(self, goal: "Bounds", share: float) -> "Bounds":
        return Bounds(*(end + (start - end) * (1 - share) for start, end in zip(self, goal, strict=True)))


class ShownCard(NamedTuple):
    card: Card
    box: Bounds
    selected: bool = False
    opacity: float = 1.0


@dataclass(frozen=True)
class View:
    screen: Screen
    cards: tuple[ShownCard, ...] = ()
    """Where they are at this moment, the screen's slide included. The menu's three are here too."""
    undealt: int = 0
    clock: int = 0
    """Whole seconds."""
    progress: float = 1.0
    """How far this screen has faded and slid in over `behind`."""
    behind: "View | None" = None
    dealing: bool = False
    """Cards are fading or sliding."""

    @property
    def slide(self) -> float:
        return SLIDE * (1 - self.progress)

    @property
    def still(self) -> bool:
        return self.progress == 1 and not self.dealing
