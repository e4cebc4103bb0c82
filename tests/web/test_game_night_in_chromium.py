import re
from contextlib import closing
from dataclasses import replace
from itertools import combinations

import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE
from harness.web.night import Night
from harness.web.served import NETWORK, eventually
from setsight import find_sets
from setsight.config.settings import Setup
from setsight.game import third_card

MARKUP = "<b>Zo\u00eb</b> & 'co'"
# Notes each tone that the page starts.
LISTEN = """() => {
  window.tones = [];
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (when) { tones.push(this.frequency.value); start.call(this, when); };
}"""


@pytest.fixture
def night(reader, tmp_path):
    with closing(Night(reader.read, tmp_path / "games.db", host=NETWORK)) as opened:
        yield opened


def on_a_phone(visit, night):
    page = visit(night.url, **PHONE)
    page.on("dialog", lambda question: question.accept())
    expect(page.locator("#answer")).to_have_text("No cards")
    return page


def set_up(page, players, **choices):
    page.get_by_role("button", name="Set up a game").tap()
    for number, (name, seat) in enumerate(players, 1):
        if number > 2:
            page.get_by_role("button", name="Add a player").tap()
        page.get_by_label(f"Player {number}").fill(name)
        page.get_by_label(f"Seat {number}").select_option(seat)
    for name, value in choices.items():
        page.locator(f"#setup [name={name}]").select_option(value)
    page.get_by_role("button", name="Save", exact=True).tap()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def correct(page, card, **attribute):
    page.locator(f"#cards [aria-label*='{card}'].pick").tap()
    for value in attribute.values():
        page.locator("#correct").get_by_label(str(value), exact=True).check()
    page.get_by_role("button", name="That is it").tap()
    expect(page.locator("#correct")).to_be_hidden()


def test_a_game_from_the_names_to_the_recap(night, visit):
    page = on_a_phone(visit, night)
    assert page.url.startswith("https://")
    points = page.locator("#names strong")
    set_up(page, [("Ann", "left"), (MARKUP, "right"), ("Gran", "")], rules="junior")
    expect(page.locator("#names bdi")).to_have_text(["Ann", MARKUP, "Gran"])
    night.wait()
    night.deal(9)

    assert night.turn("left") and night.turn("top")
    expect(points).to_have_text(["1", "0", "0"])
    expect(page.locator("#question-words")).to_have_text("Who took it?")
    page.locator("#answers").get_by_role("button", name="Gran").tap()
    expect(points).to_have_text(["1", "0", "1"])

    # A correction outlasts a hand, and can itself be corrected.
    card, other = next(
        (card, other)
        for card in night.layout.values()
        for number in (1, 2, 3)
        if (other := replace(card, number=number)) in night.deck
    )
    for old, new in ((card, other), (other, card)):
        correct(page, old, number=new.number)
        night.wait(2, palm=0j)
        night.wait()
        expect(page.locator(f"#cards .pick[aria-label*='{new}']")).to_have_count(1)
        expect(page.locator(f"#cards .pick[aria-label*='{old}']")).to_have_count(0)

    wrong = next(cards for cards in combinations(night.layout.values(), 3) if not find_sets(cards))
    night.take(wrong, "right")
    expect(page.locator("#figures")).to_contain_text("Wrong claims")
    page.get_by_role("button", name="Undo").tap()
    expect(page.locator("#figures")).not_to_contain_text("Wrong claims")
    night.put(wrong)

    night.close()
    expect(page.locator("#trouble-title")).to_have_text("Connection lost")
    night.start()
    expect(page.locator("#trouble")).to_be_hidden()
    expect(points).to_have_text(["1", "0", "1"])

    won = 0
    while night.sets or night.deck:
        won += night.turn("right")
    night.wait(8)
    expect(page.locator("#result")).to_have_text(f"Winner: {MARKUP}")
    expect(points).to_have_text(["1", str(won), "1"])
    assert fits(page)

    page.get_by_role("link", name="See the recap").tap()
    expect(page.locator("#step-words")).to_have_text(re.compile(r"A set by Ann after \d"))
    expect(page.locator("#recap-cards li")).to_have_count(9)
    page.get_by_label("The board after").tap()
    expect(page.locator("#step-words")).to_contain_text("A set by Gran")
    expect(page.locator(".legend strong")).to_have_text(["1", "0", "1"])
    assert fits(page) and not page.locator("main b").count()

    eventually(lambda: night.store.history().summaries[1].over)
    page.get_by_role("link", name="Games", exact=True).tap()
    expect(page.locator("#standings tr").first).to_contain_text(f"{MARKUP}11")
    page.locator("#game-list a").tap()
    page.get_by_role("button", name="Delete this game").tap()
    expect(page.get_by_text("None yet. Each game")).to_be_visible()
    assert night.store.history().summaries == {}


def test_a_missed_set_is_mended_on_a_phone(night, visit):
    page = on_a_phone(visit, night)
    points, notice = page.locator("#names strong"), page.locator("#notice")

    def tap(name, within="body"):
        page.locator(within).get_by_role("button", name=name).tap()

    set_up(page, [("Ann", "left"), ("Ben", "right")], rules="junior")
    expect(points).to_have_count(2)
    night.wait()
    night.deal(9)
    night.take(night.sets[0], "left")
    # Ben's set holds a card that is dealt and taken before the table lies still.
    pair = next(pair for pair in combinations(night.layout.values(), 2) if third_card(*pair) in night.deck)
    night.deck.remove(unseen := third_card(*pair))
    night.take(pair, "right")
    night.deal(5)
    expect(page.locator("#question-words")).to_have_text("Did someone take a set?")
    for card in (*pair, unseen):
        expect(page.locator("#question-cards").get_by_label(str(card))).to_be_visible()
    tap("Ben", "#answers")
    expect(notice).to_have_text("Turn 2 is now a set by Ben. Before: cards gone with no ruling.")
    expect(page.locator("#question")).to_be_hidden()

    tap("Add a missed set")
    tap("Ben", "#turn")
    expect(points).to_have_text(["1", "2"])
    page.get_by_role("button", name="Undo").dblclick(delay=50)
    expect(notice).to_have_text("Undone. Removed turn 3: a set by Ben.")
    tap("Redo")
    expect(notice).to_have_text("Redone. Added turn 3: a set by Ben.")
    expect(points).to_have_text(["1", "2"])
    tap("End game")
    expect(page.locator("#result")).to_have_text("Winner: Ben")

    # The next game's set-up leaves this one as it is, and it can still be mended from the history.
    set_up(page, [("Eve", ""), ("Fay", "")])
    expect(page.locator("#setup-waits")).to_be_visible()
    tap("New game")
    expect(page.locator("#names bdi")).to_have_text(["Eve", "Fay"])
    page.get_by_role("link", name="Games", exact=True).tap()
    page.get_by_role("link", name="Winner: Ben").tap()
    page.locator("#recap-turns li button").first.tap()
    tap("Ann", "#turn")
    expect(page.locator("#recap-title")).to_have_text("Winner: Ann")
    assert night.store.history().summaries[1].scores == {"Ann": 2, "Ben": 1} and fits(page)


def test_blanking_one_player_and_renaming_the_next_keeps_the_points_with_their_owners(night, visit):
    page = on_a_phone(visit, night)
    set_up(page, [("Ann", "left"), ("Ben", "right")], rules="junior")
    expect(page.locator("#names li")).to_have_count(2)
    night.wait()
    night.deal(9)
    assert night.turn("left") and night.turn("right") and night.turn("right")
    set_up(page, [("", ""), ("Benny", "right")])
    expect(page.locator("#names li")).to_have_text(["Benny2"])
    set_up(page, [("Benny", "right"), ("Ann", "left")])
    expect(page.locator("#names li")).to_have_text(["Benny2", "Ann1"])


def test_the_turns_name_nobody_while_the_scores_are_hidden_and_a_question_leads_the_recap(night, visit):
    page = on_a_phone(visit, night)
    night.host.set_up(Setup(players=["Ann@left", "Ben@right"], rules="junior", hide_scores=True))
    night.wait()
    night.deal(9)
    assert night.turn("left") and night.turn("top")
    rows = page.locator("#turns li bdi")
    expect(rows).to_have_text(["Who took it?", "A set"])
    rows.last.tap()
    expect(page.locator("#turn-title")).to_have_text("Turn 1: a set by Ann")
    page.locator("#turn").get_by_role("button", name="Cancel").tap()
    page.get_by_role("button", name="End game").tap()
    expect(rows).to_have_text(["Who took it?", "A set by Ann"])
    page.get_by_role("button", name="New game").tap()
    page.get_by_role("link", name="Answer the last game's questions").tap()
    expect(page.locator("#recap-turns").get_by_text("Who took it?")).to_be_in_viewport()


def test_a_lone_player_is_led_to_the_recap(night, visit):
    page = on_a_phone(visit, night)
    set_up(page, [("Ann", "")], rules="junior")
    expect(page.locator("#names li")).to_have_count(1)
    night.deal(9)
    night.turn("top")
    page.get_by_role("button", name="End game").tap()
    page.get_by_role("link", name="See the recap").tap()
    expect(page.locator("#step-words")).to_contain_text("A set by Ann")


def test_a_refused_set_up_says_why_and_keeps_what_was_typed(night, visit):
    page = on_a_phone(visit, night)
    set_up(page, [("Ann", ""), ("ann", "top")])
    expect(page.locator("#setup-error")).to_have_text("Not saved: two players are called Ann")
    expect(page.get_by_label("Player 2")).to_have_value("ann")


def test_the_opponent_is_heard_until_the_sound_is_off(night, visit):
    page = on_a_phone(visit, night)
    page.evaluate(LISTEN)
    set_up(page, [], opponent="hard", rules="junior")
    expect(page.locator("#names bdi")).to_have_text(["You", "setsight"])
    night.deal(9)
    expect(page.locator("#answer")).to_have_text("Find a set")
    night.wait(36)
    expect(page.locator("#answer")).to_have_text("setsight calls SET!")
    assert page.evaluate("tones") == [880] * 4

    page.get_by_label("Sound").uncheck()
    night.take(night.session.state.called, "left")
    expect(page.locator("#names strong")).to_have_text(["0", "1"])
    assert page.evaluate("tones") == [880] * 4

    page.get_by_role("button", name="New game").tap()
    expect(page.locator("#names strong")).to_have_text(["0", "0"])
