"""Sees what the app makes of a triple, and presses the buttons that it wants for that."""

from dataclasses import replace

from setsight.game import DECK
from setsight.phone.board import Place, Sighting
from setsight.phone.buttons import find_button
from setsight.phone.choosing import begin, best, is_next_game
from setsight.phone.clearing import abandon, has_strays, is_disturbed, look
from setsight.phone.link import Point
from setsight.phone.looks import scored
from setsight.phone.pace import BEAT, GIVE_UP_AFTER, LATE, LONG
from setsight.phone.scrolling import explore, reach
from setsight.phone.selecting import tap_again
from setsight.phone.state import Claim, Phase, Reread, State, Step, finish, tap, wait
from setsight.phone.stops import Stop

_MOST_PRESSES = 3


def await_ruling(state: State) -> Step:
    state = _count_earlier_set(state)
    claim, board, profile = state.claims[0], state.board, state.profile
    answered = board.since_touch >= state.pace.patience(for_ruling=False)
    if board.since_touch >= 0 and len(state.claims) == 1:
        submitted = claim.pressed or not profile.confirm
        if profile.continue_ and submitted and "continue" not in claim.pressed[-1:]:
            if not answered:
                return state, ()
            if point := find_button(board.screen.pixels, profile.continue_):
                return _press(state, claim, "continue", point)
        last = state.selection.marks[-1].seen
        if (
            claim.pressed
            and not _places(state, claim)
            and (swipe := reach(state, last.place.moved(0, last.board.scrolled)))
        ):
            return swipe
        if _has_left(state, claim) and (submitted or _is_refilled(state, claim)):
            return _await_deal(state, claim)
    if ahead := _run_ahead(state):
        return ahead, ()
    if board.since_touch < 0 or not (answered or profile.confirm):
        return state, ()
    if len(state.claims) == 2:  # The app has fallen behind.
        state = replace(state, pace=state.pace.doubting())
    was, state = state.selection.cards, look(state.with_claim(claim, replace(claim, left_at=None)))
    if has_strays(state):
        return abandon(state), ()
    if was != state.selection.cards and board.since_touch < GIVE_UP_AFTER:
        state = replace(state, since=board.time)
    return _judge(state, state.claims[0])


def _press(state: State, claim: Claim, button: str, point: Point) -> Step:
    armed = state.board if button == "confirm" else claim.armed
    return tap(state.with_claim(claim, replace(claim, armed=armed, pressed=(*claim.pressed, button))), point)


def _places(state: State, claim: Claim) -> list[Place]:
    """Of those of its cards that are in view."""
    return [place for place in state.selection.places_on(state.board) if place.card in claim.cards]


def _has_left(state: State, claim: Claim) -> bool:
    """Whether its cards are missing, and not merely hard to read while they are selected."""
    places, first = _places(state, claim), state.selection.mark_of(claim.order[0])
    if not places:  # No swipe leads back to them, so the page has shrunk.
        return bool(claim.pressed)
    if claim.armed and claim.cards.isdisjoint(state.board.by_card) and is_disturbed(state):
        return True  # The others have closed up, so places tell nothing.
    if 2 * sum(not state.board.shows(place) for place in places) <= len(places):
        return False
    if claim.armed and first and first.selected and first.seen.on(state.board):
        selected = first.seen.on(claim.armed)
        return not selected or state.selection.differs(Sighting(claim.armed, selected), state.board)
    return True


def _is_refilled(state: State, claim: Claim) -> bool:
    if state.profile.quick and state.steady == state.board.sure and state.fills_the_table(state.board):
        return True
    return len(state.view.keys() - claim.cards) >= len(state.leftovers) + len(_places(state, claim))


def _await_deal(state: State, claim: Claim) -> Step:
    """Gaps may be filled or closed a while later. And cards that give way to a message come back."""
    state = replace(state, page=state.page.answered(_places(state, claim)))
    board, refilled = state.board, _is_refilled(state, claim)
    if (left_at := claim.left_at) is None:
        pace = state.pace.ruled(board.since_touch)
        state = replace(state, pace=pace.doubting() if state.profile.quick and not state.instant else pace)
        state = state.with_claim(claim, replace(claim, left_at=(left_at := board.time)))
    if not refilled and board.time < max(left_at, state.since) + LATE:
        return state, ()
    if is_next_game(state):
        return finish(state)
    state = replace(_moved_on(state), ledger=state.ledger.taking(claim.cards), selection=state.selection.keeping(()))
    return replace(state, phase=Phase.SETTLING) if refilled else replace(state, since=left_at), ()


def _moved_on(state: State) -> State:
    board, page = state.board, state.page.changed()
    state = replace(state, phase=Phase.CHOOSING, claims=(), page=page, since=board.time, ruled_at=board.touched_at)
    return replace(state, deals=(), setbacks=0, forgiven=False)


def settle(state: State) -> Step:
    """An app may go on changing its new cards, or ignoring taps. The first set shows for how long."""
    board, earlier = state.board, state.recent[0]
    aftermath = 0.0 if state.profile.quick else state.pace.aftermath
    if aftermath is None:
        dealt = [Sighting(earlier, place) for place in earlier.sure if place.card not in state.leftovers][:3]
        moved = earlier.cards != board.cards or len(state.steady) < len(board.sure)
        if moved or any(state.selection.differs(seen, board) for seen in dealt):
            state = replace(state, since=board.time)
        if board.since_touch < LATE:
            return state, ()
        state = replace(state, pace=state.pace.wary(state.since - state.ruled_at))
    elif board.since_touch < aftermath:
        return state, ()
    return replace(state, phase=Phase.CHOOSING), ()


def _judge(state: State, claim: Claim) -> Step:
    """The cards are still there: a tap was lost, or the app has let them go, or it holds all three selected."""
    board, selected, confirm = state.board, state.selection.cards, state.profile.confirm
    earlier = {place.card for place in _places(state, claim)} - {claim.tapped[-1]}
    claimed = claim.armed and (claim.pressed or not confirm)
    let_go, held = claimed and earlier and earlier.isdisjoint(selected), len(selected) == 3
    if not (let_go or held):
        # An app that has answered the last tap may be showing its ruling.
        patience = LATE if claimed and claim.tapped[-1] in selected else state.patience
        return tap_again(state, claim) if state.quiet >= patience else (state, ())
    presses = claim.pressed.count("confirm")
    if held and confirm and presses < _MOST_PRESSES and (not presses or state.quiet >= LATE):
        if point := find_button(board.screen.pixels, confirm):
            return _press(state, claim, "confirm", point)
        # Some apps show it only once three cards are selected.
        swipe = explore(state, "confirm") if board.since_touch >= BEAT else None
        return swipe or wait(state, Stop.BUTTON_NOT_SEEN, "confirm", LATE)
    if (due_in := (LONG if held else LATE) - state.quiet) > 0:
        return state.with_claim(claim, replace(claim, lately=board)) if due_in > BEAT else state, ()
    if held and len(earlier) == 2 and not (confirm or state.ledger.sets or state.profile.quick):
        return wait(state, Stop.NEEDS_CONFIRM, limit=0)
    ledger = state.ledger.leaving(claim.cards, scored(claim.board, claim.lately or board, board))
    selection = state.selection if held else state.selection.without_the_last().keeping({claim.tapped[-1]})
    state = replace(_moved_on(state), ledger=ledger, selection=selection, shaken=held)
    return replace(state, page=state.page.answered(_places(state, claim))), (Reread(),)


def _run_ahead(state: State) -> State | None:
    """Begins the next set before the picture shows the last one gone, where the deal cannot move its cards."""
    claim, count = state.claims[0], len(state.board.places)
    trusted = state.started and state.ledger.refills and state.pace.trusted and not state.shaken
    if len(state.claims) > 1 or not (trusted and state.instant):
        return None
    undealt = len(DECK) - count - 3 * state.ledger.sets
    sets = state.ledger.untried(state.view.keys() - claim.cards)
    return begin(state, best(state, sets)) if sets and count == state.profile.replaced_in_place_at and undealt else None


def _count_earlier_set(state: State) -> State:
    """While it runs ahead, the two rulings may be seen in either order."""
    for done, other in (state.claims, state.claims[::-1]) if len(state.claims) == 2 else ():
        if _has_left(state, done) and _is_refilled(state, done):
            selection, ledger = state.selection.keeping(other.cards), state.ledger.taking(done.cards)
            state = replace(state, claims=(other,), selection=selection, ledger=ledger, table=state.board)
            return replace(state, leftovers=frozenset(state.view) - other.cards, since=state.board.time)
    return state
