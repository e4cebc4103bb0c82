"""Which cards the app has selected, learned from what the player's own taps change."""

import statistics
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from setsight.game import Card
from setsight.phone.board import ScreenBoard, ScreenCard
from setsight.phone.changes import card_change

# Out of 255.
_FAINTEST = 5
# Once an app's selection has been seen, a change below this share of it is noise.
_SHARE_OF_USUAL = 0.25


@dataclass(frozen=True)
class _Sighting:
    board: ScreenBoard
    place: ScreenCard
    selected: bool = False


class Selection:
    """A tapped card is selected while it looks different from before, be it by a border, a lift, a shadow or a tint.

    A web page also marks whatever was touched last, selected or not. For that one card, a change since its last tap
    counts as a toggle.
    """

    def __init__(self) -> None:
        self.cards: set[Card] = set()
        self.presumed: set[Card] = set()
        """Those of `cards` that only the reader calls selected. They were never seen plain."""
        self._plain: dict[Card, _Sighting] = {}
        self._last_tap: _Sighting | None = None
        self._changes: deque[float] = deque(maxlen=9)
        self._reader_errs = False

    @property
    def ever_shown(self) -> bool:
        return bool(self._changes)

    def presume(self, board: ScreenBoard) -> None:
        """Takes the reader's word for cards that were not tapped here: someone may have left a selection."""
        highlighted = {place.card for place in board.selected} - self._plain.keys()
        self.cards -= self.presumed
        self.presumed = set() if self._reader_errs or len(highlighted | self.cards) > 3 else highlighted
        self.cards |= self.presumed

    def tapping(self, board: ScreenBoard, place: ScreenCard) -> None:
        self._last_tap = _Sighting(board, place, place.card in self.cards)
        if place.card not in self.cards:
            self._plain.setdefault(place.card, self._last_tap)

    def touched_elsewhere(self) -> None:
        self._last_tap = None

    def see(self, board: ScreenBoard) -> None:
        tapped = self._last_tap
        for card, plain in self._plain.items():
            if not (tapped and tapped.place.card == card) and (change := self._change(plain, board)) is not None:
                if self._is_selection(change) and card not in self.cards:
                    self._changes.append(change)
                self._set(card, self._is_selection(change))
        if tapped and (change := self._change(tapped, board)) is not None:
            card, toggled = tapped.place.card, self._is_selection(change)
            if toggled and card in self.presumed and (now := board.find(card)) and now.selected:
                # It is still highlighted, so it was plain before the tap, and the others are too.
                self._plain[card] = self._last_tap = tapped = _Sighting(tapped.board, tapped.place)
                self.cards, self.presumed, self._reader_errs = self.cards - self.presumed, set(), True
            self._set(card, tapped.selected != toggled)

    def find_unread(self, card: Card, board: ScreenBoard) -> ScreenCard | None:
        """Where a tapped card lies on `board`, if its selection keeps it from being read."""
        plain = self._plain.get(card)
        place = plain.place.shifted(board.shift_from(plain.board)) if plain else None
        return place if place and place.on_screen and not ((now := board.at(place)) and now.sure) else None

    def keep(self, cards: Collection[Card]) -> None:
        """Forgets all others."""
        self.cards, self.presumed = self.cards.intersection(cards), self.presumed.intersection(cards)
        self._plain = {card: plain for card, plain in self._plain.items() if card in cards}
        if self._last_tap and self._last_tap.place.card not in cards:
            self._last_tap = None

    def _set(self, card: Card, selected: bool) -> None:
        self.cards = self.cards | {card} if selected else self.cards - {card}
        self.presumed &= self.cards

    def _change(self, since: _Sighting, board: ScreenBoard) -> float | None:
        """None if the card has been scrolled out of view."""
        scrolled = board.shift_from(since.board) or not board.cards & since.board.cards
        if scrolled and not (board.find(since.place.card) or self.find_unread(since.place.card, board)):
            return None
        return card_change(since.board, board, since.place, {since.place.card, *self._plain, *self.cards})

    def _is_selection(self, change: float) -> bool:
        return change > max(_FAINTEST, _SHARE_OF_USUAL * statistics.median(self._changes or [0]))
