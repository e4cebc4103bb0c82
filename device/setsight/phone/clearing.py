"""Lets go of what is selected. A triple can be wrong only if a card of another was left selected."""

from dataclasses import replace

from setsight.phone.board import Sighting
from setsight.phone.scrolling import reach
from setsight.phone.selection import Selection
from setsight.phone.state import Phase, State, Step, tap


def clear(state: State) -> Step:
    """One card at a time. Whether a tap has let a card go shows after the next tap, and one card alone is harmless."""
    if state.board.since_touch < state.patience or not state.steady:
        return state, ()
    state = look(state)
    selection = state.selection
    cards = frozenset(mark.card for mark in selection.marks)
    stayed = cards in state.ledger.refused + state.ledger.kept
    if stayed and selection.marks[-1].hovered and cards.isdisjoint(state.board.by_card):
        # The tap that was to let a card go has completed the set instead.
        state = replace(state, ledger=state.ledger.taking(cards))
        return replace(state, phase=Phase.CHOOSING, selection=selection.keeping(()), shaken=True), ()
    selected = next((mark.seen for mark in selection.marks if mark.selected), None)
    if not (seen := selected or next(iter(selection.suspects), None)):
        return replace(state, phase=Phase.CHOOSING), ()
    place = seen.on(state.board)
    if not place and (swipe := reach(state, seen.place.moved(0, seen.board.scrolled))):
        return swipe
    selection = selection if selected else replace(selection, suspects=selection.suspects[1:])
    state = replace(state, selection=selection, setbacks=state.setbacks + 1)
    if not place:
        return state, ()
    selection = selection.tapping(Sighting(state.board, place), letting_go=bool(selected))
    return tap(replace(state, selection=selection, repairs=state.repairs + 1), place.centre)


def look(state: State) -> State:
    """Sees what is selected. If the cards have moved, each that a tap may have reached is a suspect."""
    board, selection = state.board, state.selection
    selection = selection.seeing(board)
    if not (is_disturbed(state) or _has_missed(state, selection)):
        wanted = {card for claim in state.claims for card in claim.order}
        wanted |= {mark.card for mark in selection.marks if mark.selected or mark.hovered}
        return replace(state, selection=selection.keeping(wanted))
    tapped = [mark.seen.place for mark in state.selection.marks]
    places = [now for now in board.places if any(now.card == p.card or now.distance(p.centre) < 0.5 for p in tapped)]
    selection = replace(selection, marks=(), suspects=()).suspecting(board, places)
    return abandon(replace(state, selection=selection, pace=state.pace.wary(board.time - state.ruled_at)))


def _has_missed(state: State, selection: Selection) -> bool:
    """Whether the whole board has moved from under a tap, as when a message goes."""
    marks = [mark for mark in selection.marks if not mark.selected and mark.seen.board.scrolled == state.board.scrolled]
    moved = (now.distance(mark.seen.place.centre) > 0.5 for mark in marks if (now := mark.seen.on(state.board)))
    return state.phase is Phase.SELECTING and any(moved)


def is_disturbed(state: State) -> bool:
    """Whether other cards have come to rest on places that were not tapped."""
    if not state.selection.marks:
        return False
    first, board = state.selection.marks[0].seen, state.board
    before = first.board
    shift, tapped = board.shift_from(before, first.place), {mark.card for mark in state.selection.marks}
    places = [place.moved(*shift) for place in before.sure if place.card not in tapped | state.ledger.used]
    gone = [place for place in places if place.on_screen and not board.shows(place)]
    return sum(any(now.card == p.card or now.lies_on(p) for now in state.steady) for p in gone) > 1


def has_strays(state: State) -> bool:
    """Whether a card outside the set is selected, or may be."""
    return not state.claims or not state.claims[0].cards.issuperset(state.selection.cards)


def abandon(state: State) -> State:
    """A stray's plain look may be out of date, so it becomes a suspect."""
    selection, wanted = state.selection, state.claims[0].cards if state.claims else frozenset()
    strays = [place for place in selection.places_on(state.board) if place.card in set(selection.cards) - wanted]
    selection = selection.keeping({mark.card for mark in selection.marks} - {place.card for place in strays})
    state = replace(state, selection=selection.suspecting(state.board, strays))
    state = replace(state, phase=Phase.CHOOSING, claims=(), page=state.page.changed(), since=state.board.time)
    return replace(state, setbacks=state.setbacks + 1, shaken=True, pace=state.pace.missed())
