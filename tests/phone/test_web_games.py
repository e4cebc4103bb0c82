"""The player against the habits of games that are web pages, on the plain link and in virtual time."""

import random
from dataclasses import replace

import pytest

from setsight.game import DECK, find_sets
from setsight.phone.stops import Stop, StoppedError
from setsight.sim.phone.app import Position
from setsight.sim.phone.conditions import Rules
from setsight.sim.phone.other_app import OtherApp
from setsight.sim.phone.view import Bounds
from tests.phone.test_other_apps import SHORT, app_with, assert_finished, play
from tests.phone.virtual import VirtualPhone, player_of


class Page(OtherApp):
    """`ruled` is called after each triple, and `later` is the page's timer."""

    def __init__(self, phone, position, pause):
        self.phone, self.pause, self.triples, self.marked = phone, pause, [], ()
        super().__init__(0, phone.conditions, phone.conditions.rules, position)

    def later(self, action):
        self.phone.at(self.phone.now + self.pause, lambda: (action(), self._show(self.phone.now)))

    def for_a_while(self, name, value):
        usual = getattr(self, name)
        setattr(self, name, value)
        self.later(lambda: setattr(self, name, usual))

    def _rule_on(self, triple):
        before = self._position
        self.triples.append(triple)
        super()._rule_on(triple)
        self.ruled(triple, before)

    def ruled(self, triple, before):
        pass


def opened(page, pause=0, position=SHORT, **rules):
    phone = VirtualPhone(streams=False, fps=20, rules=Rules(**rules))
    phone.app = page(phone, position, pause)
    return phone


class BorderNudges(Page):
    def _shown(self, card, index):
        shown, chosen = super()._shown(card, index), [self._position.board.index(other) for other in self._selected]
        x = (2 * sum(i // 3 == index // 3 and i < index for i in chosen) - len(chosen)) / 180
        y = len({i // 3 for i in chosen if i // 3 < index // 3}) / 200
        left, top, right, bottom = shown.box
        return shown._replace(box=Bounds(left + x, top + y, right + x, bottom + y))


class MessageAfterEachSet(Page):
    def ruled(self, triple, before):
        self.for_a_while("_message", "Set!")


class PlacesStayMarked(Page):
    def ruled(self, triple, before):
        self.for_a_while("marked", [before.board.index(card) for card in triple])

    def _shown(self, card, index):
        shown = super()._shown(card, index)
        return shown._replace(mark="tint") if index in self.marked and card not in self._selected else shown


class DealsLate(Page):
    def ruled(self, triple, before):
        self.for_a_while("_position", replace(before, board=tuple(card for card in before.board if card not in triple)))


class NewTableAfterEachSet(Page):
    def ruled(self, triple, before):
        others = [card for card in DECK if card not in before.board]
        board = [*sorted(triple, key=DECK.index)[:2], *self._luck.sample(others, 10)]
        self._position = Position(tuple(board), tuple(card for card in others if card not in board)).topped_up()


class CardsGiveWayToWords(Page):
    def ruled(self, triple, before):
        self.for_a_while("marked", triple)

    def view(self, now):
        view = super().view(now)
        return replace(view, cards=tuple(shown for shown in view.cards if shown.card not in self.marked))


class StartsAgain(Page):
    def ruled(self, triple, before):
        if not self._position.sets_left:
            self._games[-1].finished = True
            self.start_game(self.phone.now)


class NeverDeals(Page):
    def ruled(self, triple, before):
        self._position = replace(before, board=tuple(card for card in before.board if card not in triple))


class ListPushesTheBoard(Page):
    def _place(self, index):
        return super()._place(index).lowered(0.02 * len(self._found))


@pytest.mark.parametrize(
    ("page", "options"),
    [
        (BorderNudges, {}),
        pytest.param(MessageAfterEachSet, {"pause": 5, "position": None}, marks=pytest.mark.slow),
        (PlacesStayMarked, {"pause": 0.5, "selection": "hairline"}),
        (PlacesStayMarked, {"pause": 2, "selection": "hairline"}),
        (DealsLate, {"pause": 3}),
        (ListPushesTheBoard, {"position": Position(DECK[:7]), "cards_stay": True}),
        (CardsGiveWayToWords, {"pause": 2.5, "position": Position(DECK[:7]), "cards_stay": True}),
        (Page, {"shows_triple_for": 5, "end_dialog": False}),
    ],
)
def test_it_finishes_and_counts_right(page, options):
    assert_finished(opened(page, **options))


def test_a_new_table_after_each_set_is_no_refusal():
    assert play(opened(NewTableAfterEachSet, ends_after=5))[1].sets == 5


@pytest.mark.parametrize(
    ("page", "pause"), [(CardsGiveWayToWords, 2.5), (CardsGiveWayToWords, 4.8), (MessageAfterEachSet, 4)]
)
def test_a_refusal_behind_a_long_message_is_not_counted_or_repeated(page, pause):
    phone = opened(page, pause, Position(DECK[:12]), refuses=99)
    assert play(phone)[0].stopped == Stop.REFUSED
    assert len(set(phone.app.triples)) == len(phone.app.triples) == 3


@pytest.mark.slow
def test_a_fresh_deal_with_no_end_screen_ends_one_game_and_begins_the_next():
    phone = opened(StartsAgain)
    player = player_of(phone, profiles={})
    reports = [player.play_game(), player.play_game()]
    assert [(report.finished, report.sets) for report in reports] == [(True, g.sets) for g in phone.app.results[:2]]


def test_a_table_that_only_a_button_refills_is_not_a_spent_deck():
    cards = tuple(random.Random(1).sample(DECK, len(DECK)))
    assert play(opened(NeverDeals, position=Position(cards[:15], cards[15:])))[0].stopped == Stop.NEEDS_DEAL


@pytest.mark.parametrize("seconds", [8, 8.3, 8.6, 8.9])
def test_a_triple_tapped_as_the_time_runs_out_is_not_counted(seconds):
    phone = opened(Page, seconds, Position(DECK[:18], DECK[18:]))
    phone.app.later(lambda: setattr(phone.app, "_message", "Time is up"))
    player = player_of(phone, profiles={})
    with pytest.raises(StoppedError):
        player.play_game()
    assert player.unfinished.sets <= phone.app.results[0].sets


def test_a_game_joined_half_way_is_finished_when_the_end_screen_hides_the_last_deal():
    position = next(
        short
        for seed in range(100)
        if (short := Position(Position.shuffled(seed).board[:12])) and len(find_sets(short.board)) == 1
    )
    first = Position((*DECK[:3], *position.board[3:]), position.board[:3])
    assert_finished(app_with(first))
