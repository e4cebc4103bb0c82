"""Tells a board at rest from a menu, and from a screen that slides or fades."""

from setsight.phone.board import ScreenBoard

# A menu may show three cards, and they may well form a set.
_MOST_ON_A_MENU = 3
# As shares of a card.
_NOT_MOVED, _SAME_PLACE = 0.025, 0.05
_STILL_SECONDS = 0.09
# An app may leave gaps for a moment before it closes them.
_STILL_SECONDS_WITH_GAPS = 0.3
_INSTANT_CHANGES_TO_TRUST = 2


class StabilityDetector:
    """Follows one game.

    A video repeats a still screen only after 100 ms, so waiting for two equal pictures is slow. Where an app is known
    to change in an instant, one picture will do if its cards lie exactly where cards lay before.
    """

    def __init__(self, instant: bool) -> None:
        self.last: ScreenBoard | None = None
        """The latest board at rest."""
        self._instant_changes = _INSTANT_CHANGES_TO_TRUST * instant
        self._candidate: ScreenBoard | None = None
        self._moved = False

    @property
    def instant(self) -> bool:
        """Whether the app has lately changed from board to board with nothing in between."""
        return self._instant_changes >= _INSTANT_CHANGES_TO_TRUST

    def is_board(self, board: ScreenBoard) -> bool:
        if len(board) > _MOST_ON_A_MENU:
            return True
        if self.last is None or not board.places:
            return False
        return board.cards <= self.last.cards or all(self.last.at(place, _SAME_PLACE) for place in board.places)

    def at_rest(self, board: ScreenBoard) -> bool:
        if not self.is_board(board):
            self._candidate, self._moved = None, True
            return False
        if self._candidate is None or not _same(board, self._candidate):
            self._moved |= (
                self._candidate is not None and self.last is not None and not _same(self._candidate, self.last)
            )
            self._candidate = board
        last = self.last
        gaps = last is not None and len(board) < len(last) and not _closed_up(board, last)
        needed = _STILL_SECONDS_WITH_GAPS if gaps else _STILL_SECONDS
        at_once = self.instant and not self._moved and last is not None and _follows(board, last)
        if not at_once and board.time - self._candidate.time < needed:
            return False
        if last is not None and board.cards != last.cards:
            self._instant_changes = 0 if self._moved else self._instant_changes + 1
        self.last, self._moved = board, False
        return True


def _same(board: ScreenBoard, other: ScreenBoard) -> bool:
    """Selection aside."""
    return len(board) == len(other) and all(
        mine.lies_on(theirs, _NOT_MOVED if mine.selected == theirs.selected else 2 * _SAME_PLACE)
        and (mine.card == theirs.card or not (mine.sure or theirs.sure) or mine.selected != theirs.selected)
        and (mine.has_paper_of(theirs) or mine.selected != theirs.selected)
        for mine, theirs in zip(board.places, other.places, strict=True)
    )


def _closed_up(board: ScreenBoard, last: ScreenBoard) -> bool:
    return all(mine.lies_on(theirs, _SAME_PLACE) for mine, theirs in zip(board.places, last.places, strict=False))


def _follows(board: ScreenBoard, last: ScreenBoard) -> bool:
    """Whether whole, clean cards fill the places of the last board, or its first ones, or all and some more."""
    plain = next((place for place in last.places if not place.selected), None)
    if plain is None or not board.sure or (len(board) - len(last)) % 3:
        return False
    for place in board.places:
        if not place.has_paper_of(plain) and not (place.selected and place.card in last.cards):
            return False
    if len(board) < len(last):
        return board.cards <= last.cards and _closed_up(board, last)
    return all(board.at(place, _SAME_PLACE) for place in last.places)
