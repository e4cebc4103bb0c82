"""Chooses each tap of one game from the boards at rest, and checks what came of it. It does no I/O."""

import math
from dataclasses import dataclass, field

from setsight.errors import PhoneError
from setsight.game import DECK, Card
from setsight.phone.board import ScreenBoard, ScreenCard, Triple, cards_of
from setsight.phone.timing import TapTiming

_MOST_UNCONFIRMED = 2
# Some apps show a found set for a moment before they take it.
_SHOWN_SECONDS = 1.0
_LONGEST_PATIENCE = 2.0
_MOST_REPAIRS = 10
_GRAY_CODE = (0, 1, 0, 2)
NO_EFFECT = (
    "taps have no effect: clear any selection by hand, and check that the phone allows them "
    '("USB debugging (Security settings)" on some phones)'
)


@dataclass
class _Move:
    places: Triple
    tapped_at: list[float] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return len(self.tapped_at) == len(self.places)


class Moves:
    """While all goes well, a set's three taps are made together. After any doubt, the screen is read after each tap."""

    def __init__(self, timing: TapTiming, in_place_at: int | None) -> None:
        """`in_place_at` is the size of a board whose sets are replaced in place, if the deck is known to be full."""
        self.sets = 0
        self.repairs = 0
        self._timing, self._in_place_at = timing, in_place_at
        self._board: ScreenBoard | None = None
        self._unconfirmed: list[_Move] = []
        self._tried: list[frozenset[Card]] = []
        self._seen: set[Card] = set()
        self._most_dealt = 0
        self._unsettled = False
        """Whether taps may be under way whose effect is not known."""
        self._thawed_at = -math.inf
        """When a set went after repairs. Those may be queued behind the taps that took it."""
        self._repairs_in_a_row = 0
        self._in_doubt = self._selection_shows = False

    @property
    def repairing(self) -> bool:
        return self._in_doubt or self._unsettled

    @property
    def deck_spent(self) -> bool:
        """Whether every card has been seen, by name or by count."""
        return max(len(self._seen), self._most_dealt) >= len(DECK)

    @property
    def tried(self) -> frozenset[Card]:
        """The cards of sets that were tapped, but not yet seen to go."""
        return frozenset().union(*self._tried)

    def see(self, board: ScreenBoard) -> None:
        """The newest picture shows this board at rest."""
        self._board = board
        self._seen |= {place.card for place in board.places if place.sure}
        self._selection_shows |= bool(board.selected)
        self._count_taken(board)
        self._most_dealt = max(self._most_dealt, 3 * self.sets + len(board))
        for move in [move for move in self._unconfirmed if _gone(cards_of(move.places), board)]:
            self._unconfirmed.remove(move)
            if move.complete:
                self._timing.move_confirmed(board.time - move.tapped_at[-1])
            else:
                self._unsettled = True
        if self._unconfirmed and (not self._as_expected(board) or self._overdue(board)):
            self._give_up()
        if self._unsettled and self._overdue(board):
            self._unsettled = False

    def lose_sight(self, cards_in_view: bool) -> None:
        """The newest picture shows no board at rest. A card may well wobble while its set is being tapped."""
        self._board = None
        begun = self._unconfirmed and not self._unconfirmed[-1].complete
        if begun and (len(self._unconfirmed) > 1 or not cards_in_view):
            self._unconfirmed.pop()
            self._unsettled = True

    def interrupt(self) -> None:
        """Taps may have gone elsewhere."""
        self._board, self._unconfirmed, self._unsettled = None, [], True

    def finish(self) -> None:
        """The end screen confirms the last move."""
        self.sets += bool(self._tried)

    def next_tap(self, may_run_ahead: bool) -> ScreenCard | None:
        """The card to tap next, if any. Nothing is decided until `tapped` is called."""
        if self._unconfirmed and not (move := self._unconfirmed[-1]).complete:
            return move.places[len(move.tapped_at)]
        board = self._board
        if board is None or self._unsettled:
            return None
        if self._unconfirmed:
            chosen = self._choose(board) if may_run_ahead and self._can_run_ahead(board) else None
        elif self._in_doubt or board.selected:
            return self._repair(board)
        else:
            chosen = self._choose(board)
        return chosen[0] if chosen else None

    def tapped(self, place: ScreenCard, now: float) -> None:
        """`place` came from `next_tap`, and no board was seen since."""
        if self._unconfirmed and not self._unconfirmed[-1].complete:
            self._unconfirmed[-1].tapped_at.append(now)
            return
        assert self._board is not None
        if not self._unconfirmed and (self._in_doubt or self._board.selected):
            self.repairs += 1
            self._repairs_in_a_row += 1
            self._unsettled = True
            chosen = self._set_to_complete(self._board)
        else:
            chosen = self._choose(self._board)
            assert chosen is not None and chosen[0] == place
            self._unconfirmed.append(_Move(chosen, [now]))
        if chosen and cards_of(chosen) not in self._tried:
            self._tried.append(cards_of(chosen))

    def _count_taken(self, board: ScreenBoard) -> None:
        while taken := next((cards for cards in self._tried if _gone(cards, board)), None):
            self._tried = [cards for cards in self._tried if not cards & taken]
            self.sets += 1
            if self._repairs_in_a_row:
                self._unsettled, self._thawed_at = True, board.time
            self._in_doubt, self._repairs_in_a_row = False, 0

    def _as_expected(self, board: ScreenBoard) -> bool:
        """Whether every card is where it was, and those selected are the first that were tapped."""
        now = [board.at(place) for move in self._unconfirmed for place in move.places]
        then = [place for move in self._unconfirmed for place in move.places]
        for found, place in zip(now, then, strict=True):
            if found is None or (found.card != place.card and found.sure):
                return False
        return set(board.selected) == set(now[: min(len(board.selected), len(self._unconfirmed[0].tapped_at))])

    def _overdue(self, board: ScreenBoard) -> bool:
        if self._unconfirmed and not self._unconfirmed[-1].complete:
            return False
        # Doubling outlasts an app that has frozen, and would take all the taps when it thaws.
        patience = self._timing.patience * 2 ** max(0, self._repairs_in_a_row - 1)
        shown = _SHOWN_SECONDS * (frozenset(place.card for place in board.selected) in self._tried)
        waited = board.time - max(self._timing.last_tap, self._thawed_at)
        return waited >= max(min(patience, _LONGEST_PATIENCE), self._timing.patience) + shown

    def _give_up(self) -> None:
        self._unconfirmed, self._unsettled, self._in_doubt = [], True, True
        self._timing.tap_lost()

    def _can_run_ahead(self, board: ScreenBoard) -> bool:
        undealt = len(DECK) - len(board) - 3 * (self.sets + len(self._unconfirmed))
        in_place = len(board) == self._in_place_at and undealt >= 3
        return (
            in_place and self._timing.reliable and self._selection_shows and len(self._unconfirmed) < _MOST_UNCONFIRMED
        )

    def _choose(self, board: ScreenBoard) -> Triple | None:
        return choose_set(board.sets(without=cards_of(*(move.places for move in self._unconfirmed))))

    def _set_to_complete(self, board: ScreenBoard) -> Triple | None:
        """One that holds all that is selected; best of all one that was begun, in case a selection does not show."""
        fitting = [triple for triple in board.sets() if set(board.selected) <= set(triple)]
        return min(fitting, key=self._first_tried, default=None)

    def _first_tried(self, triple: Triple) -> float:
        return self._tried.index(cards_of(triple)) if cards_of(triple) in self._tried else math.inf

    def _repair(self, board: ScreenBoard) -> ScreenCard | None:
        wanted = [place for place in self._set_to_complete(board) or () if not place.selected] or board.selected
        if wanted and self._repairs_in_a_row >= _MOST_REPAIRS:
            raise PhoneError(NO_EFFECT)
        # Taps on one card undo each other if they all land late, so the same one is tapped again. Where the selection
        # does not show, or shows a whole set, a Gray code passes through every way of selecting the three.
        blind = not self._selection_shows or len(board.selected) >= 3
        turn = _GRAY_CODE[self._repairs_in_a_row % len(_GRAY_CODE)] * blind
        return wanted[turn % len(wanted)] if wanted else None


def choose_set(sets: list[Triple]) -> Triple | None:
    """The one that leaves most others whole, so that the next can be tapped without waiting."""
    held = [cards_of(triple) for triple in sets]
    spared = [sum(not cards & other for other in held) for cards in held]
    return sets[spared.index(max(spared))] if sets else None


def _gone(cards: frozenset[Card], board: ScreenBoard) -> bool:
    """One may seem to stay, where an app's inks or shapes are named anew on each board."""
    return len(cards & board.cards) <= 1 and not any(not place.sure for place in board.selected)
