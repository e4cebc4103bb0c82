"""The things on the table, where the players see them and as each should be marked."""

from dataclasses import dataclass

from setsight.game import Card
from setsight.table.board import Place
from setsight.table.state import TableState
from setsight.vision.reading import SeenCard

CARD_WIDTH = 0.64
"""In card lengths."""
_GAP = 0.1


@dataclass(frozen=True)
class Spot:
    seen: SeenCard | None
    """None for something unread."""
    lit: bool
    doubtful: bool
    place: Place
    row: int
    column: int
    """From 0, and no two spots share both. Where there is no grid, they are the nearest that fits."""

    @property
    def card(self) -> Card | None:
        return self.seen.card if self.seen else None


def spots(state: TableState) -> list[Spot]:
    board, lit = state.board, lit_cards(state)
    marks: list[tuple[SeenCard | None, bool, bool]] = [
        (seen, position in lit, not seen.sure) for position, seen in enumerate(board.cards)
    ]
    marks += [(None, False, True)] * len(board.unread_places)
    places = (*board.places, *board.unread_places)
    cells = _cells(places, board.upright)
    return [Spot(*mark, place, *cell) for mark, place, cell in zip(marks, places, cells, strict=True)]


def lit_cards(state: TableState) -> tuple[int, ...]:
    """None during a ruling, which would seem to be about them."""
    return () if state.announced else state.lit


def grid_size(layout: list[Spot]) -> tuple[int, int]:
    """Rows and columns."""
    return 1 + max(spot.row for spot in layout), 1 + max(spot.column for spot in layout)


def card_size(upright: bool) -> tuple[float, float]:
    """Width and height as the players see them, in card lengths."""
    return (CARD_WIDTH, 1) if upright else (1, CARD_WIDTH)


def _cells(places: tuple[Place, ...], upright: bool) -> list[tuple[int, int]]:
    width, height = card_size(upright)
    cells = {}
    for position, place in sorted(enumerate(places), key=lambda item: (item[1].row is None, item[1].x)):
        row = round(place.y / (height + _GAP)) if place.row is None else place.row
        column = round(place.x / (width + _GAP)) if place.column is None else place.column
        while (row, column) in cells:
            column += 1
        cells[row, column] = position
    top = min((row for row, _ in cells), default=0)
    left = min((column for _, column in cells), default=0)
    return [(row - top, column - left) for row, column in sorted(cells, key=cells.__getitem__)]
