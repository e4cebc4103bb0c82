"""Tells the end of a game from a pause in it."""

from setsight.phone.buttons import find_button
from setsight.phone.remote import Remote
from setsight.phone.scrolling import Survey
from setsight.phone.start import Start
from setsight.phone.stops import Stop
from setsight.phone.tally import Tally

GRACE = 1.0
"""Seconds. An app gets this long to deal by itself, or to bring its board back."""


class Ending:
    def __init__(self, start: Start, remote: Remote, tally: Tally) -> None:
        self._start, self._remote, self._tally = start, remote, tally

    def is_over(self, obstacle: Stop, table: Survey | None, lasted: float, may_deal: bool) -> bool:
        """`obstacle` is what has kept the player from a set for the last `lasted` seconds."""
        tally = self._tally
        if obstacle in (Stop.COVERED, Stop.UNSURE):
            # An end dialog hides the board, or enough of it to make the rest unsure.
            hidden = table is None or not tally.table <= table.cards
            over = (lasted >= GRACE and hidden and tally.would_be_over) or self.shows_restart()
        elif table and obstacle in (Stop.NEEDS_DEAL, Stop.DEAL_IGNORED) and lasted >= GRACE:
            over = tally.nothing_to_deal and not may_deal
        elif obstacle is Stop.CARDS_STAY:
            over = tally.is_puzzle
        else:
            return False
        if over:
            self._remote.check_front(self._remote.board.time)
        return over

    def may_have_ended(self) -> bool:
        """Of a board that has gone for good. The deck of a game that was joined half way cannot be counted."""
        tally = self._tally
        last_set = bool(tally.taken and tally.tried) and tally.no_set_left and not self._start.full_deck
        return tally.would_be_spent or last_set

    def shows_restart(self) -> bool:
        """A button that shows during play too is no sign of the end."""
        button = self._start.profile.restart
        if not button or not find_button(self._remote.board.pixels, button):
            return False
        return not find_button(self._start.board.pixels, button)
