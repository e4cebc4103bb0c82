"""The player against made-up apps that behave as other people's do, in virtual time. The app keeps the score."""

from dataclasses import replace

import pytest

from harness.virtual_phone import VirtualPhone, player_of
from setsight.app.play import screen_reader
from setsight.game import DECK
from setsight.phone.buttons import button_at
from setsight.phone.pace import GIVE_UP_AFTER
from setsight.phone.profile import Profile
from setsight.phone.stops import Stop, StoppedError
from setsight.phone.window import Window
from setsight.sim.phone.app import PACKAGE, Position
from setsight.sim.phone.conditions import Rules
from setsight.sim.phone.other_app import CONFIRM, CONTINUE, DEAL
from setsight.sim.phone.view import Bounds, View
from tests.helpers import NO_SET

pytestmark = pytest.mark.slow

SHORT = Position(Position.shuffled(5).board, Position.shuffled(5).deck[:9])
NEEDS_A_DEAL = Position(tuple(NO_SET[:12]), tuple(card for card in DECK if card not in NO_SET[:12]))
NAMES = {CONFIRM: "confirm", DEAL: "deal", CONTINUE: "continue"}


def app_with(position=SHORT, seed=0, lost=0, **rules):
    return VirtualPhone(seed, position, streams=False, rules=Rules(**rules), lost_tap_share=lost)


def pointed_out(phone):
    """The profile of an owner who has pointed at each button."""
    dialog = View("page", buttons=((CONTINUE, Bounds(0.3, 0.5, 0.7, 0.555)),), message="Well done")
    views = [phone.app.view(0), *[dialog] * phone.conditions.rules.continue_button]
    buttons = {
        NAMES[label]: button_at(phone.painter.draw(view), box.centre) for view in views for label, box in view.buttons
    }
    return {PACKAGE: Profile(package=PACKAGE, **buttons)}


def play(phone, profiles=None, **options):
    """The report, what the app counted, and the error if there was one."""
    player = player_of(phone, profiles=profiles or {}, **options)
    try:
        report, error = player.play_game(), None
    except StoppedError as stopped:
        report, error = player.unfinished, stopped
    game = phone.app.results[-1]
    hidden = report.unconfirmed * (report.stopped == Stop.COVERED)
    assert (report.sets + hidden, report.refused, game.stray_taps) == (game.sets, game.wrong_triples, 0)
    assert phone.now < max([0, *(time for time, _ in phone.taps)]) + GIVE_UP_AFTER + 10
    return report, game, error


def assert_finished(phone, **options):
    report, game, error = play(phone, pointed_out(phone), **options)
    assert (error, report.finished, game.finished, game.wrong_triples) == (None, True, True, 0)
    return game


@pytest.mark.parametrize("hover", [False, True])
@pytest.mark.parametrize("selection", ["skin", "lift", "shadow", "hairline", "tint"])
def test_selection_is_learned_from_its_own_taps_and_lost_ones_are_mended(selection, hover):
    assert assert_finished(app_with(selection=selection, hover=hover, lost=0.2)).lost_taps


@pytest.mark.parametrize(
    "rules",
    [
        {"end_dialog": False},
        {"shows_triple_for": 2},
        {"confirm_button": True},
        {"continue_button": True},
        {"confirm_button": True, "continue_button": True, "selection": "shadow", "lost": 0.1},
        pytest.param({"deal_button": True, "position": NEEDS_A_DEAL}, marks=pytest.mark.slow),
        {"scrolls": True, "end_dialog": False},
        pytest.param({"scrolls": True, "position": None}, marks=pytest.mark.slow),
        pytest.param(
            {"scrolls": True, "confirm_button": True, "deal_button": True, "position": NEEDS_A_DEAL},
            marks=pytest.mark.slow,
        ),
    ],
    ids=lambda rules: "+".join(rules),
)
def test_buttons_dialogs_and_scrolling(rules):
    assert_finished(app_with(**rules))


@pytest.mark.parametrize("rules", [{"selection": "lift"}, {"scrolls": True, "deal_button": True, "selection": "tint"}])
def test_a_whole_deck_with_the_real_reader(rules):
    assert assert_finished(app_with(None, **rules), read=screen_reader("phone")).sets > 20


@pytest.mark.parametrize("rules", [{"end_dialog": False}, {"confirm_button": True}])
def test_a_puzzle_whose_cards_stay_gets_each_set_once(rules):
    assert assert_finished(app_with(Position(DECK[:7]), cards_stay=True, **rules)).sets > 1


def test_a_refused_set_is_neither_counted_nor_tried_again():
    _, game, _ = play(app_with(Position(DECK[:18], DECK[18:]), refuses=1, ends_after=3))
    assert (game.sets, game.wrong_triples) == (3, 1)


def test_a_few_refusals_end_the_run():
    report, game, error = play(app_with(Position(DECK[:12]), refuses=99))
    assert (game.sets, game.wrong_triples, report.stopped) == (0, 6, Stop.REFUSED)
    assert "refused 6 sets" in str(error)


def test_a_dialog_after_the_first_set_is_no_ending():
    report, _, error = play(app_with(continue_button=True))
    assert (report.stopped, report.sets, report.unconfirmed, error.lacks) == (Stop.COVERED, 0, 1, "continue")


def test_an_end_screen_that_hides_more_sets_is_not_taken_for_the_end_of_the_deck():
    report, game, _ = play(app_with(Position(DECK[:18], DECK[18:]), ends_after=3))
    assert (report.stopped, report.sets, report.unconfirmed, game.sets) == (Stop.COVERED, 2, 1, 3)


@pytest.mark.parametrize(
    ("button", "rules"),
    [
        ("confirm", {"confirm_button": True}),
        ("continue", {"continue_button": True}),
        ("deal", {"deal_button": True, "position": replace(NEEDS_A_DEAL, deck=NEEDS_A_DEAL.deck[:6])}),
    ],
)
def test_a_watched_game_waits_for_its_button_to_be_pointed_out_and_goes_on(button, rules):
    phone, seen = app_with(**rules), []
    window, profile = Window(phone), pointed_out(phone)[PACKAGE]
    phone.at(50, lambda: (seen.append(window.look()), window.offer(profile)))
    report, game, error = play(phone, window=window)
    assert (seen[0].lacks, seen[0].screen is None, "`setsight profile`" in seen[0].status) == (button, False, False)
    assert next(time for time, _ in phone.taps if time > 50) < 52
    assert (error, report.finished, game.finished, game.wrong_triples) == (None, True, True, 0)
    assert window.look().sets == game.sets


@pytest.mark.parametrize(
    ("rules", "stop"),
    [
        ({"confirm_button": True}, Stop.NEEDS_CONFIRM),
        ({"deal_button": True, "position": NEEDS_A_DEAL}, Stop.NEEDS_DEAL),
        ({"cards_stay": True, "position": Position(DECK[:4]), "end_dialog": False}, Stop.CARDS_STAY),
        ({"ends_after": 3, "position": None, "end_dialog": False}, Stop.TAPS_IGNORED),
    ],
)
def test_without_a_profile_it_names_the_true_cause(rules, stop):
    report, game, _ = play(app_with(**rules))
    assert (report.stopped, report.finished, game.wrong_triples) == (stop, False, 0)


def test_cards_below_a_screen_that_does_not_scroll_are_named():
    phone = app_with(
        Position((*NO_SET[:11], *(card for card in DECK[:40] if card not in NO_SET[:11]))[:15]), scrolls=True
    )
    phone.swipes = False
    assert play(phone)[0].stopped == Stop.OFF_SCREEN


def test_a_profiles_button_that_is_not_there_is_not_tapped():
    profiles = pointed_out(app_with(confirm_button=True, deal_button=True))
    report, *_ = play(
        app_with(confirm_button=True), {PACKAGE: Profile(package=PACKAGE, confirm=profiles[PACKAGE].deal)}
    )
    assert report.stopped == Stop.BUTTON_NOT_SEEN
