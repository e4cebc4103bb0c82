"""Sets a logged game against the cards in view: whether they are its cards, and which of them a person has named."""

from collections.abc import Iterator

from setsight.game import Card, find_sets, is_set, third_card
from setsight.match.log import Claimed, Log
from setsight.table.board import Board
from setsight.table.game import Game, cards_of
from setsight.table.rulings import Sight

# Between the last write and a power cut, a set may be taken and three more dealt.
_ONE_TURN = 3


def lies_in(sight: Sight, game: Game) -> bool:
    """Whether the cards on the table are this game's, at most one turn on."""
    layout = cards_of(game.layout)
    meant = {read: card for card, read in game.corrections.items() if card in layout and read not in layout}
    cards = {meant.get(card, card) for card in sight.names}
    gone = layout - cards
    if game.ended or game.played_out:  # In referee mode, the players may not know yet that it is over.
        return not game.ended and len(cards) >= 3 and cards == layout
    one_turn = len(gone) <= min(sight.doubts, _ONE_TURN) or (len(gone) == 3 and is_set(*gone))
    is_familiar = len(layout & cards) >= 3 and len(cards - layout) <= _ONE_TURN
    # A claim that people overruled has a misread card, and the real one of that name may have been dealt since.
    won = {card for claim in game.claims if claim.valid and find_sets(claim.cards) for card in claim.cards}
    return one_turn and is_familiar and won.isdisjoint(cards)


def last_set_is_back(log: Log, sight: Sight) -> bool:
    """Whether a person has taken back the set that ended a game, and it lies among the last cards again."""
    game = log.game
    if not game.played_out or game.ended:
        return False
    ruled = [event.claim.cards for event in log.events if isinstance(event, Claimed) and event.claim.valid]
    last = next(filter(None, reversed(ruled)), ())
    return bool(last) and game.tally.won.isdisjoint(last) and sight.names == cards_of(game.layout).union(last)


def due_corrections(game: Game, board: Board, sight: Sight) -> Iterator[tuple[int, Card | None]]:
    """The tracks that must be told again what a person said, or with None, that it was said of another card.

    A track forgets its correction when its card is lifted or setsight restarts, and cannot tell when a card that
    reads the same is dealt in its place.
    """
    layout = cards_of(game.layout)
    gone = layout - sight.names - sight.hidden
    if 2 * len(gone) >= len(layout):  # This may be the next game.
        return
    read = (*board.cards, *[None] * len(board.unread_places))
    things = list(zip(board.tracks, read, board.places + board.unread_places, strict=False))
    for card, row, column in (laid for laid in game.layout if laid.card in game.corrections):
        read_as, others = game.corrections[card], gone - {card}
        was_taken = any(third_card(card, other) in others for other in others)
        for track, seen, place in things:
            reads_as_it = seen is not None and seen.card == read_as
            in_its_place = row is not None and (place.row, place.column) == (row, column)
            could_be_it = reads_as_it or not (seen and seen.sure)
            is_it = (in_its_place and could_be_it) or (reads_as_it and read_as not in layout)
            if seen and seen.card == card and was_taken and len(gone) == 2 and len(things) >= len(layout):
                yield track, None
            elif card in gone and not was_taken and is_it:
                yield track, card
                break
