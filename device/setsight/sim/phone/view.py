"""What the app shows at one moment, where it puts things, and how one board turns into the next."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from setsight.game import Card

Screen = Literal["menu", "board", "end", "page"]
"""A page is the one screen of a made-up app."""

SLIDE = 0.07
"""How far below its place a new screen starts, as a share of the height."""
FADE_SHARE = 0.4
DEALT_FROM_BELOW = 0.02
RECORDED_ASPECT = 480 / 308
MENU_CARDS = (
    Card(1, "purple", "striped", "diamond"),
    Card(1, "green", "open", "diamond"),
    Card(1, "red", "solid", "diamond"),
)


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
    mark: str = ""
    """What is drawn on it that the skin does not know: a shadow, a hairline, a tint, or the hover of a web page."""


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
    buttons: tuple[tuple[str, Bounds], ...] = ()
    """Those that come and go, with their labels."""
    message: str = ""
    """Of a dialog, which dims the rest."""
    score: int = 0

    @property
    def slide(self) -> float:
        return SLIDE * (1 - self.progress)

    @property
    def still(self) -> bool:
        return self.progress == 1 and not self.dealing


def between(before: tuple[ShownCard, ...], after: tuple[ShownCard, ...], progress: float) -> tuple[ShownCard, ...]:
    """The cards in view, the topmost last. Taken cards fade out, then the rest close up and new ones come in."""
    faded = min(1.0, progress / FADE_SHARE)
    moved = max(0.0, (progress - FADE_SHARE) / (1 - FADE_SHARE))
    staying = {shown.card for shown in after}
    origins = {shown.card: shown for shown in before}
    cards = [old._replace(opacity=old.opacity * (1 - faded)) for old in before if old.card not in staying]
    for goal in after:
        origin = origins.get(goal.card) or ShownCard(goal.card, goal.box.lowered(DEALT_FROM_BELOW), opacity=0.0)
        opacity = origin.opacity + (1 - origin.opacity) * moved
        cards.append(goal._replace(box=origin.box.towards(goal.box, moved), opacity=opacity))
    return tuple(shown for shown in cards if shown.opacity > 0)


class Layout:
    """Measured on a 308 x 480 recording."""

    def __init__(self, screen_size: tuple[int, int]) -> None:
        width, height = screen_size
        self.scale = min(1.0, RECORDED_ASPECT * width / height)
        """Turns a share of the recording's height into a share of this screen's."""
        self.menu_cards = tuple(
            ShownCard(card, self._around(0.221 + 0.2775 * i, 0.3155, 0.26, 0.123)) for i, card in enumerate(MENU_CARDS)
        )
        menu = {"FIND ALL": 0.568, "FIND 10": 0.689, "HIGH SCORES": 0.810}
        top = 1 - 0.065 * self.scale
        self.buttons: dict[Screen, dict[str, Bounds]] = {
            "menu": {label: self._around(0.5, y, 0.44, 0.068) for label, y in menu.items()},
            "board": {"SHOW SET": Bounds(0.01, top, 0.49, 1), "RESTART": Bounds(0.52, top, 0.99, 1)},
            "end": {"RESTART": Bounds(0.01, top, 0.24, 1), "MENU": Bounds(0.26, top, 0.49, 1)},
            "page": {},
        }

    def place(self, index: int) -> Bounds:
        row, column = divmod(index, 3)
        return self._around(0.167 + 0.333 * column, (0.158 + 0.1187 * row) * self.scale, 0.315, 0.108)

    def button_at(self, screen: Screen, x: float, y: float) -> str | None:
        return next((label for label, box in self.buttons[screen].items() if box.holds(x, y)), None)

    def _around(self, x: float, y: float, width: float, recorded_height: float) -> Bounds:
        height = recorded_height * self.scale
        return Bounds(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
