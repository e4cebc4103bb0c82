"""What the game so far tells about the table: where the layout lies, and which cards have been played."""

from dataclasses import dataclass
from typing import Self

from setsight.arrays import Corners
from setsight.game import Card
from setsight.table.board import Board
from setsight.vision.reading import Reading

# A set that was called wrongly goes back. If more played cards than that return, the deck has been shuffled.
_MOST_PUT_BACK = 3


@dataclass(frozen=True)
class History:
    last_deal: tuple[Corners, ...] = ()
    """Where the cards lay when the layout was last complete."""
    played: frozenset[Card] | None = None
    """Cards that have been in play, or lay aside from the start. Apart from the layout, they are someone's winnings."""
    in_play: frozenset[Card] = frozenset()
    put_back: int = 0

    def after(self, board: Board, everything: Reading) -> Self:
        in_play = frozenset(seen.card for seen in board.cards if seen.sure)
        played = self.played or frozenset()
        put_back = self.put_back + len((in_play - self.in_play) & played)
        if self.played is None or put_back > _MOST_PUT_BACK:
            played, put_back = frozenset(seen.card for seen in everything.cards), 0
        last_deal = tuple(seen.corners for seen in board.cards) if board.complete or not board.quads else self.last_deal
        return type(self)(last_deal, played | in_play, in_play, put_back)
