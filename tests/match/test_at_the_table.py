"""Drawn pictures through the reader and the loop."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from harness.scoring.game_night import play
from harness.stories import ARM, EXTRA, Story, cells, centre, in_shadow
from setsight import Card
from setsight.config.settings import Setup, TableSettings
from setsight.game import DECK
from setsight.game.rules import JUNIOR_RULES
from setsight.match.host import Host
from setsight.match.loop import Loop, Taken
from setsight.panel.wording import caption, doubt_lines
from setsight.sim.hand import Arm
from setsight.sources.frame import Frame
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reading import Doubt
from tests.helpers import NO_SET

pytestmark = pytest.mark.slow

WITH_A_SET = [*NO_SET[:11], EXTRA[0]]
ITS_CELLS = [cells(12)[position] for position in (0, 8, 11)]
SHOULDERS = {"left": -8, "right": 8, "top": -6j, "bottom": 6j}
SEATED = Setup(players=[f"{side}@{side}" for side in SHOULDERS])


class Filmed:
    def __init__(self, story, read, setup=SEATED, mode=Mode.SHOW):
        """A picture of None is a frame that was lost."""
        self._pictures, self.session, self.states = story.pictures, Session(mode), []
        loop = Loop(self, read, TableSettings(), self.session, host=Host(self.session, setup))
        self.players = [event.player for event in loop.run() if isinstance(event, Taken)]

    def frames(self):
        for number, picture in enumerate(self._pictures):
            if picture is not None:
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


def test_the_dealer_is_not_credited_where_a_taken_card_leaves_little_trace(reader):
    faint = [card for card in DECK if card.fill == "open" and card.number == 1]
    story = Story([*faint, *(card for card in NO_SET if card.number > 1)][:12], surface="white")
    story.film(3)
    for shoulder in (SHOULDERS["top"], SHOULDERS["right"]):
        for row in range(3):
            story.film(palm=centre((row, 0)), shoulder=shoulder)
            if shoulder == SHOULDERS["top"]:
                story.table.lift((row, 0))
        story.film()
    story.film(4)
    assert Filmed(story, reader.read).players == ["top"]


def test_cards_that_go_to_two_sides_are_credited_to_nobody(reader):
    story = taking("left", "right", "right")
    story.film(5)
    assert Filmed(story, reader.read).players == [None]


def test_two_arms_on_the_same_cards_are_credited_to_nobody(reader):
    story, other = taking("bottom", "bottom", "bottom"), Arm((70, 90, 140), (20, 140, 200))
    for number, cell in enumerate(ITS_CELLS, 3):
        shoulder, palm = (complex(*point) for point in story.table.seen_at(np.array([-6j, centre(cell)])))
        story.pictures[number] = other.drawn_over(story.pictures[number], shoulder, palm, 150)
    story.film(5)
    assert Filmed(story, reader.read).players == [None]


@pytest.mark.parametrize("edge", [0, 1120], ids=["a rival's", "the taker's"])
def test_a_shadow_is_no_arm(reader, edge):
    story = taking("right", "right", "right")
    story.film(5)
    story.pictures[2:-3] = [in_shadow(picture, (edge, 315), (850, 240)) for picture in story.pictures[2:-3]]
    assert Filmed(story, reader.read).players == ["right"]


def test_a_head_that_crosses_a_side_where_nobody_sits_does_not_cost_the_point(reader):
    story = taking("right", "right", "right")
    story.film(5)
    for picture in story.pictures[2:-3]:
        cv2.ellipse(picture, (1120, 150), (290, 330), 0, 0, 360, (100, 80, 70), -1)
    assert Filmed(story, reader.read, Setup(players=["left@left", "right@right"])).players == ["right"]


def test_a_rival_gets_no_point_when_the_taker_reaches_in_round_a_corner(reader):
    story, rival = Story(WITH_A_SET), Arm((70, 90, 140), (20, 140, 200))
    story.film(3)
    for cell in ITS_CELLS:
        story.film(palm=centre(cell), shoulder=centre(cell) + 6 + 3.5j)
        shoulder, palm = (complex(*at) for at in story.table.seen_at(np.array([-8, centre(cell)])))
        story.pictures[-1] = rival.drawn_over(story.pictures[-1], shoulder, palm, 150)
        story.table.lift(cell)
    story.film(5)
    assert Filmed(story, reader.read, Setup(players=["left@left", "right@right"])).players == [None]


def test_a_rival_gets_no_point_when_the_takers_sleeve_cannot_be_seen(reader):
    story = Story(WITH_A_SET)
    story.film(3)
    for cell, hand in zip([None, *ITS_CELLS], [centre((1, 5.2)), *map(centre, ITS_CELLS)], strict=True):
        story.film(palm=centre(cell or (1, 0)), shoulder=SHOULDERS["left"])
        cv2.circle(story.pictures[-1], story.table.seen_at(np.array([hand + 0.2]))[0].astype(int), 70, ARM.skin, -1)
        if cell:
            story.table.lift(cell)
    story.film(5)
    assert Filmed(story, reader.read, Setup(players=["left@left", "right@right"])).players == [None]


def test_a_card_that_is_read_in_one_hand_was_not_taken_by_the_other_that_was_on_it(reader):
    story, rival = taking("right", "right", "right"), Arm((70, 90, 140), (20, 140, 200))
    for number, cell in enumerate(ITS_CELLS, 3):
        shoulder, palm = (complex(*point) for point in story.table.seen_at(np.array([-8, centre(cell)])))
        story.pictures[number] = rival.drawn_over(story.pictures[number], shoulder, palm, 150)
    story.table.put("held", WITH_A_SET[11], centre((2, 2)), np.pi / 2)
    story.film(4, palm=centre((2, 2)) + 1.3 + 0.2j, shoulder=SHOULDERS["right"])
    story.table.lift("held")
    story.film(5)
    assert Filmed(story, reader.read).players == ["right"]


def test_a_set_with_an_unsure_card_is_credited(reader):
    def read(picture):
        reading = reader.read(picture)
        doubted = [replace(seen, confidence=0.6) if seen.card == EXTRA[0] else seen for seen in reading.cards]
        return replace(reading, cards=tuple(doubted))

    story = taking("right", "right", "right")
    story.pictures.insert(0, story.pictures[0])
    story.film(6)
    assert Filmed(story, read).players == ["right"]


def test_the_arms_on_either_side_of_a_gap_in_the_frames_get_no_point(reader):
    story = Story(WITH_A_SET)
    story.film(3)
    for cell in ITS_CELLS:
        story.film(palm=centre(cell), shoulder=SHOULDERS["top"])
    story.film(palm=centre((2, 3)), shoulder=SHOULDERS["left"])
    story.pictures += [None] * 50
    for cell in ITS_CELLS:
        story.table.lift(cell)
    story.film(2, palm=centre((2, 2)), shoulder=SHOULDERS["right"])
    story.film(5)
    assert Filmed(story, reader.read).players == [None]


def test_a_set_with_a_card_that_was_only_seen_while_the_dealer_was_busy_is_credited(reader):
    story = Story(WITH_A_SET)
    story.table.lift(ITS_CELLS[0])
    story.film(3)
    story.film(palm=centre(ITS_CELLS[0]), shoulder=SHOULDERS["bottom"])
    story.put(ITS_CELLS[0], WITH_A_SET[0])
    for step in range(9):
        story.film(palm=centre((2, 4)) + 0.3 * (step % 2), shoulder=centre((2, 4)) + 6j)
    for cell in ITS_CELLS[::-1]:
        story.film(palm=centre(cell), shoulder=SHOULDERS["top"])
        story.table.lift(cell)
    story.film(5)
    assert Filmed(story, reader.read).players == ["top"]


def test_cards_that_are_slid_into_a_stack_and_then_lifted_are_credited(reader):
    story, beside = Story(WITH_A_SET), centre((1, 4)) + 0.2
    story.film(3)
    for position, cell in zip((0, 8, 11), ITS_CELLS, strict=True):
        story.film(palm=centre(cell), shoulder=SHOULDERS["right"])
        story.table.lift(cell)
        story.table.put("stack", WITH_A_SET[position], beside, np.pi / 2)
        story.film(3, palm=beside + 1.4, shoulder=SHOULDERS["right"])
    story.film(palm=beside, shoulder=SHOULDERS["right"])
    story.table.lift("stack")
    story.film(5)
    filmed = Filmed(story, reader.read)
    assert (filmed.players, len(filmed.states[-1].board.quads)) == (["right"], 9)


def test_referee_mode_takes_as_long_to_settle_with_a_set_as_without(reader):
    def settling(cards):
        story = Story(cards)
        story.film(4)
        story.film(6, palm=centre((3, 2)) + 0.6j)
        story.film(3)
        return [state.settled for state in Filmed(story, reader.read, mode=Mode.REFEREE).states[1:]]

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
    assert (counts["ended"], counts["right_scores"], counts["sets_credited"], counts["wrong_credits"]) == (
        1,
        1,
        counts["sets"],
        0,
    )
