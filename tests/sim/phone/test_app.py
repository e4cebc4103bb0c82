import math

import pytest

from setsight.game import DECK, find_sets, is_set
from setsight.sim.phone.app import App, Position
from setsight.sim.phone.conditions import Conditions

FIND_ALL = (0.5, 0.568)
END_RESTART = (0.12, 0.97)
NO_SET = tuple(card for card in DECK if 2 not in card.digits)


class Finger:
    """Taps in virtual time, starting on the first still board."""

    def __init__(self, seed=0, position=None, **conditions):
        self.app = App(seed, Conditions(**conditions), position)
        self.now = 0.0
        while not self.app.results:
            self.tap(FIND_ALL)
        self.now += 0.27

    @property
    def view(self):
        return self.app.view(self.now)

    @property
    def cards(self):
        return [shown.card for shown in self.view.cards]

    @property
    def selected(self):
        return [index for index, shown in enumerate(self.view.cards) if shown.selected]

    @property
    def result(self):
        return self.app.results[-1]

    def tap(self, point, gap=0.02):
        self.now += gap
        self.app.tap(*point, self.now)

    def tap_places(self, *places, gap=0.02):
        for place in places:
            self.tap(self.app.layout.place(place).centre, gap)

    def play_out(self):
        while sets := find_sets(self.cards):
            self.tap_places(*sets[0])
        self.now += 1


def test_the_menu_shows_a_set_that_is_no_board():
    app = App()
    menu = app.view(0)
    assert menu.screen == "menu" and is_set(*(shown.card for shown in menu.cards))
    app.tap(*menu.cards[0].box.centre, 1)
    assert app.view(2) == menu and app.results == [] and app.next_change(2) == math.inf
    app.tap(*FIND_ALL, 3)
    assert app.results[0].stray_taps == 1


def test_the_board_slides_up_over_the_menu():
    app = App()
    app.tap(*FIND_ALL, 1)
    sliding, still = app.view(1.1), app.view(1.27)
    assert 0 < sliding.progress < 1 and sliding.behind == app.view(0.9)
    assert sliding.cards[0].box.top > still.cards[0].box.top
    assert still.still and still.undealt == 69 and still == app.view(2.2)
    assert app.next_change(1.5) == pytest.approx(2.27) and app.view(2.3).clock == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_game_ends_by_itself(seed):
    finger = Finger(seed)
    finger.play_out()
    result = finger.result
    assert finger.view.screen == "end" and result.finished and result.sets >= 21
    assert (result.sets_left, result.wrong_triples, result.lost_taps, result.stray_taps) == (0, 0, 0, 0)
    assert result.seconds == pytest.approx(result.sets * 3 * 0.02)


def test_each_game_has_its_own_deal_whatever_the_faults():
    finger = Finger(seed=7)
    finger.play_out()
    finger.tap(END_RESTART)
    assert [result.seed for result in finger.app.results] == [7, 8]
    assert finger.cards == Finger(seed=8).cards == Finger(seed=8, lost_tap_share=0.5).cards


def test_twelve_cards_are_replaced_in_place():
    finger = Finger(position=Position(DECK[:12], DECK[12:]))
    finger.tap_places(6, 0, 3)
    assert finger.cards == [DECK[i] for i in (12, 1, 2, 13, 4, 5, 14, 7, 8, 9, 10, 11)]


@pytest.mark.parametrize("count", [15, 18, 21])
def test_more_than_twelve_close_up_and_stay_on_the_screen(count):
    finger = Finger(position=Position(DECK[:count], DECK[count:]), screen_size=(308, 480))
    assert finger.view.cards[-1].box.bottom < finger.app.layout.buttons["board"]["RESTART"].top
    finger.tap_places(0, 1, 2)
    assert finger.cards == list(DECK[3:count])


def test_a_board_with_no_set_gets_three_more():
    assert Finger(position=Position(NO_SET[:12], DECK[2:18:3])).view.undealt == 3


def test_a_game_can_clear_the_table():
    finger = Finger(position=Position(DECK[:3]))
    assert finger.result.sets_left == 1
    finger.tap_places(0, 1, 2)
    assert (finger.view.screen, finger.cards, finger.result.finished) == ("board", [], True)
    assert finger.app.view(finger.now + 0.1).behind.screen == "board"


@pytest.mark.parametrize(
    ("rule", "at_once", "after_another"),
    [("stay", [0, 1, 3], [0, 1, 3]), ("replace", [0, 1, 3], [5]), ("clear", [], [5])],
)
def test_what_follows_a_wrong_triple(rule, at_once, after_another):
    finger = Finger(position=Position(DECK[:12]), after_wrong_triple=rule)
    finger.tap_places(0, 1, 3)
    assert finger.selected == at_once
    finger.tap_places(5)
    assert (finger.selected, finger.result.wrong_triples) == (after_another, 1)


def test_a_stuck_selection_is_mended_by_tapping_the_wrong_card_again():
    finger = Finger(position=Position(DECK[:12]))
    finger.tap_places(0, 1, 3, 3, 2)
    assert (finger.result.sets, finger.result.wrong_triples) == (1, 1)


def test_a_tap_that_comes_too_soon_is_lost():
    finger = Finger(position=Position(DECK[:12]))
    finger.tap_places(0, 1, 3, gap=0.019)
    assert (finger.selected, finger.result.lost_taps) == ([0, 3], 1)


def test_a_share_of_taps_is_lost():
    finger = Finger(lost_tap_share=0.1)
    finger.tap_places(*[0] * 1000)
    assert 70 < finger.result.lost_taps < 130


def test_a_tap_during_an_animation_hits_the_card_under_the_finger():
    finger = Finger(position=Position(DECK[:15]), animation=1.0)
    finger.tap_places(0, 1, 2)
    finger.tap_places(0, 3, gap=0.1)
    assert not finger.view.still and finger.view.cards[0].opacity == pytest.approx(0.5)
    finger.now += 1
    assert finger.view.still and finger.cards[0] == DECK[3] and finger.selected == [0]
