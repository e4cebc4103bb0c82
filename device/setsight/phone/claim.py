"""Claims one set in any app: it taps, looks, and waits to see what the app makes of it."""

import math

from setsight.game import Card
from setsight.phone.board import ScreenBoard
from setsight.phone.buttons import find_button
from setsight.phone.changes import changed_for_good
from setsight.phone.link import Point
from setsight.phone.profile import AppButton
from setsight.phone.remote import Remote
from setsight.phone.scrolling import Scroller
from setsight.phone.selection import Selection
from setsight.phone.stops import Stop, StoppedError
from setsight.phone.tally import Cards, Tally, has_gone
from setsight.phone.timing import PRESS_AGAIN_AFTER

# All in seconds. An app may show a set, or a message, for this long before it plays on.
_SHOWN = 2.4
# Long enough for a clock to tick.
_A_TICK = 1.2
# Cards that give way to a message come back sooner than this.
_GONE_FOR_GOOD = 1.5
_LONGEST_PATIENCE = 2.0
_BEFORE_CONTINUE = 0.3
_MOST_MISSES, _MOST_STEPS, _MOST_PRESSES = 6, 24, 3


class _BoardChangedError(Exception):
    """The cards that the claim began with are no longer there."""


class Claim:
    """The third card is tapped only once the picture shows the other two selected, so no lost tap spoils a triple."""

    def __init__(self, cards: Cards, remote: Remote, scroller: Scroller, selection: Selection, tally: Tally) -> None:
        self._cards, self._remote, self._scroller = cards, remote, scroller
        self._selection, self._tally = selection, tally
        self._before = remote.board
        self._pressed: list[Point] = []
        self._misses = 0

    def make(self) -> bool:
        """Whether the app's ruling was seen, and told to the tally."""
        try:
            for _ in range(_MOST_STEPS):
                selection = self._selection
                strays = sorted(selection.presumed or selection.cards - self._cards, key=lambda card: card.index)
                wanted = sorted(self._cards - selection.cards, key=self._order)
                if strays or len(wanted) > 1:
                    together = len(wanted) == 3 and not self._remote.recovering and self._remote.board.find(wanted[1])
                    self._toggle(strays[:1] or wanted[: 2 if together else 1])
                elif self._complete(wanted):
                    return self._cards not in self._tally.tried
        except _BoardChangedError:
            return False
        raise StoppedError(Stop.TAPS_IGNORED)

    def _order(self, card: Card) -> tuple[bool, bool, int]:
        """Cards in view come first. The one that a web page marks as last touched is not plain, and comes last."""
        place = self._remote.board.find(card)
        return bool(place and place.holds(self._remote.last_touch)), place is None, card.index

    @property
    def _patience(self) -> float:
        # Doubling outlasts an app that has frozen, and would take all the taps when it thaws.
        usual = self._remote.timing.patience
        return max(usual, min(usual * 2.0**self._misses, _LONGEST_PATIENCE))

    def _tap(self, card: Card) -> None:
        remote = self._remote
        if remote.covered:
            raise _BoardChangedError
        hidden = self._selection.find_unread(card, remote.board) if card in self._selection.cards else None
        if not (place := remote.board.find(card) or hidden or self._scroller.find_card(card)):
            raise _BoardChangedError
        self._selection.tapping(remote.board, place)
        remote.tap((place.x, place.y), card)

    def _toggle(self, cards: list[Card]) -> bool:
        """Whether each tap showed."""
        was = set(self._selection.cards)
        for card in cards:
            self._tap(card)
        for board in self._remote.watch(self._patience):
            if not self._remote.covered:
                self._selection.see(board)
                if (was ^ self._selection.cards).issuperset(cards):
                    self._misses = 0
                    return True
        if was == self._selection.cards:
            self._missed()
        self._remote.recovering = True
        return False

    def _missed(self) -> None:
        if self._remote.covered:
            raise _BoardChangedError
        self._remote.recovering = True
        self._remote.timing.tap_lost()
        self._misses += 1
        if self._misses >= _MOST_MISSES:
            worked = self._selection.ever_shown or self._tally.sets
            raise StoppedError(Stop.TAPS_IGNORED if worked else Stop.NO_EFFECT)

    def _complete(self, last: list[Card]) -> bool:
        """False if the last tap was lost."""
        if self._cards not in self._tally.tried:
            self._tally.tried.append(self._cards)
        if confirm := self._remote.profile.confirm:
            if last and not self._toggle(last):
                return False
            self._press(confirm)
            return self._await_ruling(None)
        for card in last:
            self._tap(card)
        return self._await_ruling(next(iter(last), None))

    def _press(self, confirm: AppButton) -> None:
        point = self._scroller.find_button(confirm)
        # Some apps show it only once three cards are selected.
        later = (find_button(board.pixels, confirm) for board in self._remote.watch(_SHOWN))
        if not (point := point or next(filter(None, later), None)):
            raise StoppedError(Stop.BUTTON_NOT_SEEN, "confirm")
        self._press_at(point, "confirm button")

    def _press_at(self, point: Point, name: str) -> None:
        self._selection.touched_elsewhere()
        self._remote.tap(point, name)
        self._pressed.append(point)

    def _await_ruling(self, last: Card | None) -> bool:
        """False if nothing came of the tap on `last`."""
        remote, claimed = self._remote, self._remote.board
        claimed_at, first_two = remote.timing.last_tap, set(self._selection.cards)
        recent: list[ScreenBoard] = []
        gone_since, reacted = math.inf, last is None
        longest = max(remote.timing.patience, _SHOWN) + _A_TICK
        for board in remote.watch(longest):
            gone_since = min(gone_since, board.time) if self._left_the_view(claimed) else math.inf
            # Until the app has been seen to remove a set, it may be a puzzle that only hides the cards for a while.
            due = gone_since + _GONE_FOR_GOOD if self._tally.taken else claimed_at + longest
            if gone_since < math.inf and (len(board) >= len(claimed) or board.time >= due):
                remote.timing.move_confirmed(gone_since - claimed_at)
                self._taken()
                return True
            if not reacted:
                self._selection.see(board)
                reacted = remote.covered or self._selection.cards != first_two
                if not reacted and board.time >= claimed_at + self._patience:
                    self._missed()
                    return False
            if reacted and gone_since == math.inf:
                self._continue()
            recent.append(board)
            while len(recent) > 1 and recent[1].time <= board.time - _A_TICK:
                del recent[0]
        if not remote.covered:
            self._judge_what_is_left(claimed, recent, last)
        return True

    def _continue(self) -> None:
        button, board = self._remote.profile.continue_, self._remote.board
        presses = len(self._pressed) - (self._remote.profile.confirm is not None)
        due = self._remote.timing.last_tap + (PRESS_AGAIN_AFTER if presses else _BEFORE_CONTINUE)
        if button and presses < _MOST_PRESSES and board.time >= due and (point := find_button(board.pixels, button)):
            self._press_at(point, "continue button")

    def _left_the_view(self, claimed: ScreenBoard) -> bool:
        """Whether those of the cards that would be in view are missing, and not merely hard to read while selected."""
        board = self._remote.board
        shift = board.shift_from(claimed)
        places = [self._selection.find_unread(card, claimed) or claimed.find(card) for card in self._cards]
        places_in_view = [moved for place in places if place and (moved := place.shifted(shift)).on_screen]
        there = [now for place in places_in_view if (now := board.at(place))]
        dealt = any(now.sure and now.card not in claimed.cards for now in there)
        doubtful = not dealt and not all(now.sure for now in there)
        gone = has_gone(frozenset(place.card for place in places_in_view), board.cards)
        # On a table that is dealt anew, one or two of them may turn up again by chance.
        renewed = dealt and 2 * len(board.cards & claimed.cards) < len(board) and not self._cards <= board.cards
        return self._remote.at_rest and (gone or renewed) and not doubtful

    def _judge_what_is_left(self, claimed: ScreenBoard, recent: list[ScreenBoard], last: Card | None) -> None:
        remote = self._remote
        # A list of the sets found may push the board down.
        scored = bool(remote.board.shift_from(claimed)) or (
            not remote.board.shift_from(self._before) and changed_for_good(self._before, recent, self._pressed)
        )
        present = [card for card in self._cards - {last} if self._is_present(card)]
        if not present:
            self._taken()
            return
        self._scroller.find_card(present[0])
        self._selection.see(remote.board)
        selected = present[0] in self._selection.cards
        if not selected:
            self._selection.keep(())
        self._tally.leave(self._cards, selected, scored)

    def _is_present(self, card: Card) -> bool:
        board = self._remote.board
        # A selection may keep all three from being read. So may an unfamiliar new card, but hardly three.
        hidden = all(self._selection.find_unread(other, board) for other in self._cards)
        return hidden or bool(self._scroller.find_card(card))

    def _taken(self) -> None:
        board = self._remote.board
        self._tally.take(self._cards, rest_stayed=len(board.cards & self._before.cards) > len(board) / 2)
        self._selection.keep(())
