"""Drawn pictures through the reader and the loop."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.game_night import play
from setsight import Card
from setsight.config.settings import Setup, TableSettings
from setsight.game import DECK
from setsight.game.rules import JUNIOR_RULES
from setsight.match.host import Host
from setsight.match.loop import Loop, Taken
from setsight.panel.wording import caption, doubt_lines
from setsight.sim.hand import Arm
from setsight.sim.layout import card_corners
from setsight.sources.frame import Frame
from setsight.table.motion.arms import Arms
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reading import Doubt, SeenCard
from tests.helpers import NO_SET
from tests.table.stories import EXTRA, Story, cells, centre

pytestmark = pytest.mark.slow

WITH_A_SET = [*NO_SET[:11], EXTRA[0]]
ITS_CELLS = [cells(12)[position] for position in (0, 8, 11)]
SHOULDERS = {"left": -8, "right": 8, "top": -6j, "bottom": 6j}
SEATED = Setup(players=[f"{side}@{side}" for side in SHOULDERS])


class Filmed:
    def __init__(self, story, read, setup=SEATED, mode=Mode.SHOW):
        self._pictures, self.session, self.states = story.pictures, Session(mode), []
        loop = Loop(self, read, TableSettings(), self.session, host=Host(self.session, setup))
        self.players = [event.player for event in loop.run() if isinstance(event, Taken)]

    def frames(self):
        for number, picture in enumerate(self._pictures):
            yield Frame(picture, number, number / 10)
            self.states.append(self.session.state)

    def tune(self, frame, cards):
        pass


def taking(*sides):
    story = Story(WITH_A_SET)
    story.film(3)
    for cell, side in zip(ITS_CELLS, sides, strict=True):
        story.film(palm=centre(cell), shoulder=SHOULDERS[side])
        story.table.lift(cell)
    return story


@pytest.mark.parametrize("side", SHOULDERS)
def test_the_taker_is_credited_and_not_the_dealer_who_follows(reader, side):
    story = taking(side, side, side)
    story.film()
    dealer = SHOULDERS["top" if side == "bottom" else "bottom"]
    for cell, card in zip(ITS_CELLS, [NO_SET[11], *EXTRA[1:]], strict=True):
        story.film(palm=centre(cell), shoulder=dealer)
        story.put(cell, card)
    story.film(5)
    assert Filmed(story, reader.read).players == [side]


def test_the_dealer_is_not_credited_where_a_taken_card_leaves_no_trace():
    story, arms = Story([card for card in DECK if card.fill == "open" and card.number == 1], surface="white"), Arms()
    story.film()
    for side in ("top", "right"):  # The frame between them looks as if the card still lay there.
        story.film(palm=centre((1, 1)), shoulder=SHOULDERS[side])
        story.film()
    first, *rest = (Thumbnail(picture, (1120, 630)) for picture in story.pictures[:-1])
    corners = story.table._pixels(card_corners(centre((1, 1)), np.pi / 2))
    arms.settle(first, [SeenCard(DECK[0], tuple(map(tuple, corners)), 1)])
    for thumbnail in rest:
        arms.see(thumbnail)
    assert arms.sides == {DECK[0]: {"top", "right"}}


def test_cards_that_go_to_two_sides_are_credited_to_nobody(reader):
    story = taking("left", "right", "right")
    story.film(5)
    assert Filmed(story, reader.read).players == [None]


def test_two_arms_on_the_same_cards_are_credited_to_nobody(reader):
    story, other = taking("bottom", "bottom", "bottom"), Arm((70, 90, 140), (20, 140, 200))
    for number, cell in enumerate(ITS_CELLS, 3):
        shoulder, palm = (complex(*point) for point in story.table._pixels(np.array([-6j, centre(cell)])))
        story.pictures[number] = other.drawn_over(story.pictures[number], shoulder, palm, 150)
    story.film(5)
    assert Filmed(story, reader.read).players == [None]


def test_referee_mode_takes_as_long_to_settle_with_a_set_as_without(reader):
    def settling(cards):
        story = Story(cards)
        story.film(4)
        story.film(6, palm=centre((3, 2)) + 0.6j)
        story.film(3)
        return [state.settled for state in Filmed(story, reader.read, mode=Mode.REFEREE).states]

    assert settling(WITH_A_SET) == settling(NO_SET) and len(set(settling(NO_SET))) == 2


def test_hint_mode_takes_as_long_to_settle_whichever_card_is_lifted(reader):
    def settling(cell):
        story = Story(WITH_A_SET)
        story.film(4)
        story.film(palm=centre(cell))
        story.table.lift(cell)
        story.film(4)
        return [caption(state) for state in Filmed(story, reader.read, mode=Mode.HINT).states]

    assert settling(ITS_CELLS[1]) == settling((1, 1)) and settling((1, 1))[-1] == "Waiting for 1 card"


def test_referee_mode_rules_at_once_on_a_set_taken_one_by_one_from_fifteen(reader):
    story = Story([*NO_SET, *EXTRA])
    story.film(4)
    for position in (0, 8, 12):
        story.film(palm=centre(cells(15)[position]), shoulder=SHOULDERS["top"])
        story.table.lift(cells(15)[position])
        story.film(4)
    assert Filmed(story, reader.read, mode=Mode.REFEREE).states[-1].ruling.valid


def test_junior_points_out_a_card_from_outside_its_deck(reader):
    solid = [card for card in JUNIOR_RULES.deck if card.number > 1 and card.shape != "oval" and card.color != "red"]
    story = Story([*sorted(solid, key=str), Card(1, "red", "open", "oval")])
    story.film(8)
    state = Filmed(story, reader.read, Setup(rules="junior")).session.state
    assert caption(state) == "1 card of another deck"
    assert doubt_lines(state) == [
        "The 1 red open oval does not belong to this game's deck.",
        "Take it out, and deal another.",
    ]


def test_junior_does_not_send_away_a_card_that_glare_makes_look_open(reader):
    def read(picture):
        reading = reader.read(picture)
        first, *others = reading.cards
        misread = replace(first, card=replace(first.card, fill="open"), confidence=0.5, doubts=(Doubt.GLARE,))
        return replace(reading, cards=(misread, *others))

    story = Story(sorted(JUNIOR_RULES.deck, key=str)[:9])
    story.film(8)
    assert doubt_lines(Filmed(story, read, Setup(rules="junior")).session.state)[1:] == [
        "Move the lamp or the camera to one side."
    ]


def test_a_whole_junior_game_with_four_seats_ends_with_the_right_score(reader):
    counts = play("junior", 2001, reader.read)
    assert (counts["right_scores"], counts["sets_credited"], counts["wrong_credits"]) == (1, counts["sets"], 0)
