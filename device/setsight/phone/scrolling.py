"""Reaches the cards and buttons of a board that is longer than the screen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from setsight.game import Card
from setsight.phone.board import ScreenBoard, ScreenCard
from setsight.phone.buttons import find_button
from setsight.phone.link import Point
from setsight.phone.profile import AppButton
from setsight.phone.remote import Remote
from setsight.phone.tally import Cards

Found = TypeVar("Found")
_UP, _DOWN = -1, 1
# As shares of the screen. Views must overlap by more than a card, even after a fling.
_STEP, _CLEAR_OF_EDGES = 0.35, 0.08
_MOST_STEPS = 12
_GLIDE_SECONDS = 1.5


@dataclass(frozen=True)
class Survey:
    """The cards in play, from one view or several."""

    cards: Cards
    """Those that are sure."""
    count: int
    sure: bool
    whole: bool
    """False if more cards may lie where the player has not looked."""

    @classmethod
    def of(cls, views: Sequence[ScreenBoard], whole: bool) -> Self:
        cards = frozenset(place.card for view in views for place in view.places if place.sure)
        doubtful = {place.card for view in views for place in view.places} - cards
        unread = any(len(view.reading.unread) > len(view.cut_off) for view in views)
        count = len(views[0]) if len(views) == 1 else len(cards | doubtful)
        return cls(cards, count, count == len(cards) and not unread, whole)


class Scroller:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._steps = 0
        """How far down it has scrolled. A swipe past the top could make a browser reload the game."""
        self._has_scrolled = False
        self._last_seen: dict[Card, int] = {}

    def in_view(self) -> Survey:
        return Survey.of([self._remote.board], whole=not (self._cards_beyond(_UP) or self._cards_beyond(_DOWN)))

    def survey(self) -> Survey:
        """Scrolls past every card."""
        views, blocked = [self._remote.board], False
        for direction in (_UP, _DOWN):
            views += self._scroll(direction, self._cards_beyond)
            blocked |= self._is_cut(direction)
        return Survey.of(views, whole=not blocked)

    def find_card(self, card: Card) -> ScreenCard | None:
        first = _UP if self._last_seen.get(card, self._steps) < self._steps else _DOWN
        return self._seek(lambda board: board.find(card), first, self._cards_beyond)

    def find_button(self, button: AppButton) -> Point | None:
        def may_lie_beyond(direction: int) -> bool:
            return self._steps > 0 if direction == _UP else self._has_scrolled or self._cards_beyond(_DOWN)

        return self._seek(lambda board: find_button(board.pixels, button), _UP, may_lie_beyond)

    def _seek(
        self, find: Callable[[ScreenBoard], Found | None], first: int, goes_on: Callable[[int], bool]
    ) -> Found | None:
        if found := find(self._remote.board):
            return found
        views = (view for direction in (first, -first) for view in self._scroll(direction, goes_on))
        return next(filter(None, map(find, views)), None)

    def _is_cut(self, direction: int) -> bool:
        places = self._remote.board.places
        middle = sum(place.y for place in places) / max(1, len(places))
        return any(direction * (y - middle) > 0 for y in self._remote.board.cut_off)

    def _cards_beyond(self, direction: int) -> bool:
        """Whether a card is cut off on that side, or the screen ends before another row could show whole."""
        if direction == _UP and not self._steps:
            return self._is_cut(_UP)
        places = self._remote.board.places
        if not places or self._is_cut(direction):
            return True
        last = max(places, key=lambda place: direction * place.y)
        pitches = [pitch for place in places if (pitch := abs(place.y - last.y)) > last.height / 2]
        return not last.shifted(direction * min(pitches, default=last.height)).on_screen

    def _scroll(self, direction: int, goes_on: Callable[[int], bool]) -> Iterator[ScreenBoard]:
        for _ in range(_MOST_STEPS):
            if not goes_on(direction) or not self._step(direction):
                return
            yield self._remote.board

    def _step(self, direction: int) -> bool:
        """Whether the cards moved."""
        remote, before = self._remote, self._remote.board
        if not before.places:
            return False
        self._last_seen |= dict.fromkeys(before.cards, self._steps)
        # The finger goes down on a card, since a list may scroll inside a page that does not.
        grip = max(before.places, key=lambda place: direction * place.y)
        start = min(max(grip.y, _CLEAR_OF_EDGES), 1 - _CLEAR_OF_EDGES)
        end = min(max(start - direction * _STEP, _CLEAR_OF_EDGES), 1 - _CLEAR_OF_EDGES)
        if abs(end - start) < _CLEAR_OF_EDGES or not remote.swipe((grip.x, start), (grip.x, end)):
            return False
        for board in remote.watch(max(remote.timing.patience, _GLIDE_SECONDS)):
            if remote.at_rest and (board.shift_from(before) or board.cards != before.cards):
                break
        moved = bool(remote.board.shift_from(before)) or not remote.board.cards & before.cards
        self._has_scrolled |= moved
        self._steps = max(0, self._steps + direction) if moved else self._steps * (direction == _DOWN)
        return moved
