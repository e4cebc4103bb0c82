"""Chooses the taps of quick play, for an app whose profile says how it deals. It does no I/O."""

from dataclasses import dataclass, field

from setsight.game import DECK, Card
from setsight.phone.board import ScreenBoard, ScreenCard, Triple, cards_of
from setsight.phone.tally import Cards, Tally, has_gone
from setsight.phone.timing import TapTiming

_MOST_UNCONFIRMED = 2
# Some apps show a found set for a moment before they take it.
_SHOWN_SECONDS = 1.0


@dataclass
class _Move:
    places: Triple
    tapped_at: list[float] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return len(self.tapped_at) == len(self.places)


class Moves:
    """A set's three taps are made together. At the first doubt it gives no more, and a `Claim` must take over."""

    def __init__(self, timing: TapTiming, in_place_at: int | None, tally: Tally | None = None) -> None:
        """`in_place_at` is the size of a board whose sets are replaced in place, if the deck is known to be full."""
        self.highlighted: set[Card] = set()
        """Cards that were seen selected, and so did not lose their taps."""
        self._timing, self._in_place_at, self._tally = timing, in_place_at, tally or Tally()
        self._board: ScreenBoard | None = None
        self._unconfirmed: list[_Move] = []
        self._in_doubt = False

    @property
    def sets(self) -> int:
        return self._tally.sets

    @property
    def repairing(self) -> bool:
        """Whether taps may have gone wrong."""
        return self._in_doubt

    @property
    def waiting(self) -> bool:
        """Whether a move awaits the picture that confirms it."""
        return bool(self._unconfirmed)

    @property
    def deck_spent(self) -> bool:
        return self._tally.deck_spent

    @property
    def tried(self) -> Cards:
        """The cards of sets that were tapped, but not yet seen to go."""
        return frozenset().union(*self._tally.tried)

    def see(self, board: ScreenBoard) -> None:
        """The newest picture shows this board at rest."""
        self._board = board
        self.highlighted |= {place.card for place in board.selected}
        # Cards that give way to a message, or that a selection has made unsure, have not gone.
        if not board.reading.unread and all(place.sure for place in board.selected):
            self._tally.see(board.cards, len(board))
            for move in [move for move in self._unconfirmed if has_gone(cards_of(move.places), board.cards)]:
                self._unconfirmed.remove(move)
                if move.complete:
                    self._timing.move_confirmed(board.time - move.tapped_at[-1])
                else:
                    self._in_doubt = True
        if self._unconfirmed and (not self._as_expected(board) or self._overdue(board)):
            self._timing.tap_lost()
            self.interrupt()
        elif board.selected and not self._unconfirmed:
            self.interrupt()

    def lose_sight(self, cards_in_view: bool) -> None:
        """The newest picture shows no board at rest. A card may well wobble while its set is being tapped."""
        self._board = None
        begun = self._unconfirmed and not self._unconfirmed[-1].complete
        if begun and (len(self._unconfirmed) > 1 or not cards_in_view):
            self.interrupt()

    def interrupt(self) -> None:
        """Taps may have gone elsewhere."""
        self._board, self._unconfirmed, self._in_doubt = None, [], True

    def finish(self) -> None:
        self._tally.finish()

    def next_tap(self, may_run_ahead: bool) -> ScreenCard | None:
        """The card to tap next, if any. Nothing is decided until `tapped` is called."""
        if self._unconfirmed and not (move := self._unconfirmed[-1]).complete:
            return move.places[len(move.tapped_at)]
        board = self._board
        if (
            board is None
            or self._in_doubt
            or (self._unconfirmed and not (may_run_ahead and self._can_run_ahead(board)))
        ):
            return None
        chosen = self._choose(board)
        return chosen[0] if chosen else None

    def tapped(self, place: ScreenCard, now: float) -> None:
        """`place` came from `next_tap`, and no board was seen since."""
        if not self._unconfirmed or self._unconfirmed[-1].complete:
            assert self._board is not None
            chosen = self._choose(self._board)
            assert chosen is not None and chosen[0] == place
            self._unconfirmed.append(_Move(chosen))
        (move := self._unconfirmed[-1]).tapped_at.append(now)
        if move.complete:
            self._tally.tried.append(cards_of(move.places))

    def _as_expected(self, board: ScreenBoard) -> bool:
        """Whether every card is where it was, and those selected are the first that were tapped."""
        then = [place for move in self._unconfirmed for place in move.places]
        now = [board.at(place) for place in then]
        for found, place in zip(now, then, strict=True):
            if found is None or (found.card != place.card and found.sure):
                return False
        return set(board.selected) == set(now[: min(len(board.selected), len(self._unconfirmed[0].tapped_at))])

    def _overdue(self, board: ScreenBoard) -> bool:
        shown = _SHOWN_SECONDS * (frozenset(place.card for place in board.selected) in self._tally.tried)
        return self._unconfirmed[-1].complete and board.time - self._timing.last_tap >= self._timing.patience + shown

    def _can_run_ahead(self, board: ScreenBoard) -> bool:
        undealt = len(DECK) - len(board) - 3 * (self.sets + len(self._unconfirmed))
        in_place = len(board) == self._in_place_at and undealt >= 3
        selection_shows = bool(self.highlighted)
        return in_place and self._timing.reliable and selection_shows and len(self._unconfirmed) < _MOST_UNCONFIRMED

    def _choose(self, board: ScreenBoard) -> Triple | None:
        sets = board.sets(without=cards_of(*(move.places for move in self._unconfirmed)))
        return choose_set([triple for triple in sets if not self._tally.has_ruled_on(cards_of(triple))])


def choose_set(sets: list[Triple]) -> Triple | None:
    """The one that leaves most others whole, so that the next can be tapped without waiting."""
    held = [cards_of(triple) for triple in sets]
    spared = [sum(not cards & other for other in held) for cards in held]
    return sets[spared.index(max(spared))] if sets else None
