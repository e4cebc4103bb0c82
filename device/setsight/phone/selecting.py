"""Taps a set. While no other card is selected, no tap on its own cards can make a wrong triple."""

from dataclasses import replace

from setsight.game import Card
from setsight.phone.board import Place, Sighting
from setsight.phone.clearing import abandon, has_strays, look
from setsight.phone.pace import BEAT, LATE
from setsight.phone.scrolling import reach
from setsight.phone.state import Claim, Phase, Reread, State, Step, tap, wait
from setsight.phone.stops import Stop

# A place is not in play if this many taps do not select its card. Where taps have worked before, twice as many.
# It is even, so that a selection which does not show is undone.
_MOST_TAPS = 2


def select(state: State) -> Step:
    """Unless the app is trusted, each tap waits until those before it show."""
    claim = state.claims[-1]
    if not claim.tapped and _is_fading_in(state, claim):
        return state, ()
    if len(claim.tapped) < claim.together and not state.selection.cards:
        return _tap_card(state, claim, claim.order[len(claim.tapped)])
    if state.board.since_touch < 0:
        return state, ()
    was, state = state.selection.cards, look(state)
    if has_strays(state):
        return abandon(state), ()
    selected = state.selection.cards
    if not all(card in selected for card in claim.tapped):
        return tap_again(state, claim) if state.board.since_touch >= state.patience else (state, ())
    if claim.tapped and claim.tapped[-1] not in was:
        state = replace(state, pace=state.pace.answered(state.board.since_touch))
    if card := next((card for card in claim.order if card not in selected), None):
        return _tap_card(state, claim, card)
    return replace(state, phase=Phase.RULING), ()


def _is_fading_in(state: State, claim: Claim) -> bool:
    """Such a look would never come back, and the card would seem selected for good. But some cards never rest."""
    if state.instant or state.board.time >= claim.board.time + BEAT:
        return False
    earlier = (Sighting(state.recent[0], state.view[card]) for card in claim.order if card in state.view)
    return any(state.selection.differs(seen, state.board) for seen in earlier)


def _tap_card(state: State, claim: Claim, card: Card) -> Step:
    board, selection = state.board, state.selection
    if not (place := _find(state, card)):
        spot = None if card in board.cards else state.page.cards.get(card)
        if swipe := spot and reach(state, spot):
            return swipe
        return (abandon(state), (Reread(),)) if state.quiet >= LATE else wait(state, Stop.MOVING)
    plain = [Sighting(board, place)]
    if place.distance(claim.finger) > 0.5:  # A neighbour's border or glow may have reached it since the set was chosen.
        twins = sorted(claim.board.by_card.get(card, ()), key=lambda old: place.distance(old.centre))
        plain += [Sighting(claim.board, old) for old in twins[:1]]
    tapped = replace(claim, tapped=(*claim.tapped, card))
    if len(selection.cards) == 2:
        tapped, selection = replace(tapped, armed=board), selection.learning(board)
    phase = Phase.RULING if claim.cards <= {*tapped.tapped, *selection.cards} else Phase.SELECTING
    state = replace(state.with_claim(claim, tapped), phase=phase, selection=selection.tapping(plain[0], plain))
    taps = len(tapped.tapped)
    return tap(state, place.centre, hurry=taps < claim.together or taps == claim.together == 3)


def _find(state: State, card: Card) -> Place | None:
    """The mark of the last touch may keep a card from being read."""
    mark = state.selection.mark_of(card)
    known = mark.seen.on(state.board) if mark else None
    there = state.board.at(known) if known else None
    return state.view.get(card) or (known if there and not there.sure else None)


def tap_again(state: State, claim: Claim) -> Step:
    """Mends a lost tap, or learns that a card is not in play."""
    card = next(card for card in claim.order if card not in state.selection.cards)
    mark, used = state.selection.mark_of(card), card in state.ledger.used
    setbacks = state.setbacks + (not used)  # A list of found sets may be long.
    if mark and (place := mark.seen.on(state.board)):
        live = not used and (state.profile.quick or state.page.is_live(place))
        if claim.tapped.count(card) >= _MOST_TAPS * (2 if live else 1):
            # One that was tapped twice may look selected only because it was touched last.
            last = state.selection.marks[-1].card
            selection = state.selection if claim.tapped.count(last) % 2 else state.selection.without_the_last()
            state = abandon(replace(state, selection=selection))
            return replace(state, page=state.page.unanswered(place), setbacks=setbacks), ()
    after, actions = _tap_card(state, claim, card)
    if not actions or after.phase not in (Phase.SELECTING, Phase.RULING):
        return after, actions
    pace = state.pace.missed()
    if card == claim.order[0] and state.board.touched_at < state.ruled_at + LATE:
        pace = pace.wary(state.board.time - state.ruled_at)
    return replace(after, pace=pace, setbacks=setbacks, repairs=state.repairs + 1, shaken=True), actions
