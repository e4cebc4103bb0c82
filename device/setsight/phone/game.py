"""Plays one game, from its first board to its end."""

import math
from collections.abc import Callable

from setsight.clock import Clock
from setsight.phone.buttons import find_button
from setsight.phone.capture import Capture
from setsight.phone.changes import any_card_changed
from setsight.phone.claim import Claim
from setsight.phone.ending import GRACE, Ending
from setsight.phone.link import Link
from setsight.phone.moves import Moves
from setsight.phone.remote import AppLeftError, Remote
from setsight.phone.report import GameReport
from setsight.phone.scrolling import Scroller, Survey
from setsight.phone.selection import Selection
from setsight.phone.start import UNSURE_SECONDS, Start
from setsight.phone.stops import GIVE_UP_AFTER, NO_SET_HERE, Stop, StoppedError
from setsight.phone.tally import Cards, Tally, can_be_cleared
from setsight.phone.timing import PRESS_AGAIN_AFTER, TapTiming
from setsight.vision.wording import counted

# In seconds.
_LONGEST_AFTERMATH = 5.0
_MOST_REFUSALS, _MOST_FUTILE_DEALS, _MOST_DEALS_IN_A_ROW, _MOST_BROKEN_OFF = 3, 3, 40, 8
# With more cards than this left, they can nearly always be split into sets.
_ENDGAME = 30
_WAITS = {
    Stop.COVERED: "waiting for the board to come back",
    Stop.MOVING: "waiting for the cards to lie still",
    Stop.UNSURE: "no set among the cards that are sure",
    Stop.NEEDS_DEAL: NO_SET_HERE,
}


class Game:
    def __init__(
        self, start: Start, link: Link, capture: Capture, timing: TapTiming, clock: Clock, status: Callable[[str], None]
    ) -> None:
        self._start, self._profile, self._timing, self._status = start, start.profile, timing, status
        self._remote = Remote(start, link, capture, timing, clock, status)
        self._scroller, self._selection, self._tally = Scroller(self._remote), Selection(), Tally()
        self._ending = Ending(start, self._remote, self._tally)
        self._selection.presume(start.board)
        self._highlighted: Cards = frozenset()
        """What quick play saw selected before it gave up."""
        self._survey: tuple[Cards, Survey] | None = None
        """The cards that were in view when the last survey ended, and what it found."""
        self._futile_deals = self._deals_in_a_row = self._broken_off = 0
        self._finished = False
        self.next_game_dealt = False
        self._stopped: Stop | None = None

    @property
    def report(self) -> GameReport:
        spent, tally = self._remote.stopwatch.until_last_tap, self._tally
        counts = self._remote.repairs, tally.refusals, self._stopped, len(tally.tried)
        return GameReport(self._finished, tally.sets, sum(spent.values()), spent, *counts)

    def play(self) -> None:
        try:
            while not self._finished:
                try:
                    self._take_a_turn()
                except AppLeftError:
                    self._remote.recovering = True
        except StoppedError as error:
            self._stopped = error.stop
            raise

    def _take_a_turn(self) -> None:
        remote, tally, sets = self._remote, self._tally, self._tally.sets
        if self._profile.quick and remote.at_rest and not (remote.recovering or self._selection.cards):
            self._play_quickly()
        if (cards := self._await_set()) is None:
            tally.finish()
            self._finished = True
            return
        self._say_the_score()
        ruled = Claim(cards, remote, self._scroller, self._selection, tally).make()
        remote.recovering, self._survey, self._futile_deals, self._deals_in_a_row = not ruled, None, 0, 0
        self._broken_off = 0 if ruled or tally.sets > sets else self._broken_off + 1
        if self._broken_off >= _MOST_BROKEN_OFF:
            raise StoppedError(Stop.MOVING)
        if ruled and not self._profile.quick:
            self._await_aftermath()

    def _await_aftermath(self) -> None:
        """An app may deal, or unmark a set's places, a while after it has ruled. The first set shows how long."""
        remote, timing = self._remote, self._timing
        if timing.aftermath is None:
            last = remote.board
            timing.aftermath = min(last.time - timing.last_tap, _LONGEST_AFTERMATH)
            for board in remote.watch(_LONGEST_AFTERMATH):
                if any_card_changed(last, board):
                    timing.aftermath, last = board.time - timing.last_tap, board
        while remote.board.time < timing.last_tap + timing.aftermath:
            remote.look()

    def _say_the_score(self) -> None:
        self._status(f"{counted(self._tally.sets, 'set')}, {counted(len(self._remote.board), 'card')} on the board")

    def _play_quickly(self) -> None:
        """For as long as every move goes as the profile says."""
        remote = self._remote
        moves = Moves(self._timing, self._profile.replaced_in_place_at if self._start.full_deck else None, self._tally)
        moves.see(at_rest := remote.board)
        while not moves.repairing:
            place = moves.next_tap(may_run_ahead=remote.instant)
            if place is None:
                long_unsettled = remote.board.time > max(at_rest.time, self._timing.last_tap) + GRACE
                if not moves.waiting or long_unsettled or (remote.covered and self._ending.shows_restart()):
                    break
                remote.look()
            elif not remote.look_before_tapping():
                self._selection.tapping(at_rest, at_rest.find(place.card) or place)
                self._selection.touched_elsewhere()
                remote.tap((place.x, place.y), place.card)
                moves.tapped(place, self._timing.last_tap)
                continue
            if remote.at_rest:
                moves.see(at_rest := remote.board)
                self._selection.keep(at_rest.cards)
                self._say_the_score()
            else:
                moves.lose_sight(not remote.covered)
        remote.recovering = moves.repairing or moves.waiting
        self._highlighted = frozenset(moves.highlighted)

    def _await_set(self) -> Cards | None:
        """The set to claim next, or None once the game is over. Meanwhile it deals, and closes dialogs."""
        remote = self._remote
        began = since = remote.now()
        obstacle = Stop.MOVING
        while True:
            last, obstacle, table = obstacle, Stop.COVERED if remote.covered else Stop.MOVING, None
            # After a doubt, taps may still be on their way.
            calm = not remote.recovering or remote.board.time >= self._timing.last_tap + self._timing.patience
            if remote.at_rest and calm:
                if self._tally.is_next_game(remote.board.cards):
                    self.next_game_dealt = True
                    return None
                table = self._look_over_the_table()
                if cards := self._choose(table):
                    return cards
                obstacle = self._why_no_set(table)
            since = since if obstacle is last else min(remote.board.time, remote.now())
            lasted = remote.board.time - since
            if self._ending.is_over(obstacle, table, lasted, self._may_deal()):
                return None
            if table and lasted >= GRACE * (not self._deals_in_a_row) and self._deal(obstacle, table, lasted):
                began = since = remote.now()
                continue
            if obstacle is Stop.COVERED:
                self._continue()
            limit = GRACE if obstacle not in _WAITS else 2 * UNSURE_SECONDS if obstacle is Stop.UNSURE else math.inf
            if lasted > limit or remote.board.time - began > GIVE_UP_AFTER:
                if obstacle is Stop.COVERED and self._ending.may_have_ended():
                    return None
                raise self._give_up(obstacle)
            if remote.board.time - began > GRACE and obstacle in _WAITS:
                self._status(_WAITS[obstacle])
            remote.look()

    def _look_over_the_table(self) -> Survey:
        """Scrolls only if the cards in view do not do. Settles what was tried with no ruling seen."""
        remote, tally, selection = self._remote, self._tally, self._selection
        table = self._scroller.in_view()
        tally.see_returned(table.cards)
        if not table.whole and (tally.tried or not self._choose(table)):
            if not self._survey or self._survey[0] != remote.board.cards:
                table = self._scroller.survey()
                self._survey = remote.board.cards, table
            table = self._survey[1]
        if table.whole and (table.sure or tally.untried(table.cards)):
            tally.see(table.cards | remote.board.cards, table.count)
            selection.keep(table.cards | remote.board.cards)
        if remote.recovering:
            selection.see(remote.board)
            selection.presume(remote.board)
            for cards in list(tally.tried):
                # With two moves under way, one lost tap makes a wrong triple of both.
                landed = bool(cards & self._highlighted) or not self._profile.quick
                cleared = not selection.cards and len(tally.tried) == 1 and landed
                if cleared or selection.cards == cards:
                    tally.leave(cards, selected=not cleared, scored=False)
            self._highlighted = frozenset()
        if len(tally.refused) + len(tally.held) >= _MOST_REFUSALS:
            raise self._give_up(Stop.REFUSED)
        return table

    def _choose(self, table: Survey) -> Cards | None:
        tally = self._tally
        sets, untaken = tally.untried(table.cards), tally.untaken
        if (
            self._profile.clear_table
            and len(untaken) <= _ENDGAME
            and table.cards <= untaken
            and can_be_cleared(untaken)
        ):
            clearing = [cards for cards in sets if can_be_cleared(untaken - cards)]
            sets = clearing if clearing or (table.cards != untaken and self._may_deal()) else sets
        # A card of a triple that stayed on the board may be misread.
        suspects = frozenset().union(*tally.refused, *tally.kept)

        def rank(cards: Cards) -> tuple[int, ...]:
            out_of_view = cards - self._remote.board.cards
            return (
                len(cards & suspects),
                -len(cards & self._selection.cards),
                cards not in tally.tried,
                len(out_of_view),
            )

        return min(sets, key=rank, default=None)

    def _why_no_set(self, table: Survey) -> Stop:
        if any(cards <= table.cards for cards in self._tally.refused + self._tally.held):
            return Stop.REFUSED
        if not table.whole:
            return Stop.OFF_SCREEN
        if not table.sure:
            return Stop.UNSURE
        if self._tally.kept:
            return Stop.CARDS_STAY
        return Stop.DEAL_IGNORED if self._profile.deal else Stop.NEEDS_DEAL

    def _may_deal(self) -> bool:
        tries = 1 if self._tally.deck_spent else _MOST_FUTILE_DEALS
        return bool(self._profile.deal and self._futile_deals < tries and self._deals_in_a_row < _MOST_DEALS_IN_A_ROW)

    def _deal(self, obstacle: Stop, table: Survey, lasted: float) -> bool:
        """Presses the deal button, if it may help."""
        remote, button = self._remote, self._profile.deal
        hopeless = obstacle is Stop.OFF_SCREEN and self._futile_deals
        if not (button and self._may_deal()) or hopeless or (obstacle is Stop.UNSURE and lasted < UNSURE_SECONDS):
            return False
        self._deals_in_a_row += 1
        self._futile_deals += 1
        if not (point := self._scroller.find_button(button)):
            # An app may hide it once the deck is spent.
            if self._tally.nothing_to_deal:
                return True
            raise StoppedError(Stop.BUTTON_NOT_SEEN, "deal")
        before, self._survey = remote.board, None
        remote.tap(point, "deal button")
        for board in remote.watch(max(self._timing.patience, PRESS_AGAIN_AFTER)):
            if remote.at_rest and board.cards != before.cards:
                break
        if remote.at_rest and self._look_over_the_table().cards - table.cards:
            self._futile_deals = 0
        return True

    def _continue(self) -> None:
        remote, button = self._remote, self._profile.continue_
        due = remote.board.time >= self._timing.last_tap + PRESS_AGAIN_AFTER
        if button and due and (point := find_button(remote.board.pixels, button)):
            remote.tap(point, "continue button")

    def _give_up(self, obstacle: Stop) -> StoppedError:
        tally = self._tally
        if obstacle is not Stop.REFUSED:
            return StoppedError(obstacle)
        if not tally.refusals:
            return StoppedError(Stop.NEEDS_CONFIRM)
        return StoppedError(Stop.REFUSED, counted(tally.refusals, "set"))
