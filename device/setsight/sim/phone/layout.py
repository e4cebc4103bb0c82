"""Where the app puts things, measured on a 308 x 480 recording.

On a taller screen, sizes and the grid scale with the width, the bottom buttons stay at the bottom,
and the rows of the menu keep their share of the height.
"""

from setsight.game import Card
from setsight.sim.phone.view import Bounds, Screen, ShownCard

RECORDED_ASPECT = 480 / 308
MENU_CARDS = (
    Card(1, "purple", "striped", "diamond"),
    Card(1, "green", "open", "diamond"),
    Card(1, "red", "solid", "diamond"),
)


class Layout:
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
        }

    def place(self, index: int) -> Bounds:
        row, column = divmod(index, 3)
        return self._around(0.167 + 0.333 * column, (0.158 + 0.1187 * row) * self.scale, 0.315, 0.108)

    def button_at(self, screen: Screen, x: float, y: float) -> str | None:
        return next((label for label, box in self.buttons[screen].items() if box.holds(x, y)), None)

    def _around(self, x: float, y: float, width: float, recorded_height: float) -> Bounds:
        height = recorded_height * self.scale
        return Bounds(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
