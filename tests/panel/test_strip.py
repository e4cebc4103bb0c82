"""Finding the LEDs, lighting them, and keeping their light out of the frames, on a simulated table."""

import json
from dataclasses import replace
from functools import cache
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock

import numpy as np
import pytest

from setsight.app.doctor.strip import check_running_strip
from setsight.config.settings import StripSettings, TableSettings
from setsight.game import DECK
from setsight.match.loop import Loop
from setsight.panel.strip.led_map import LedMap
from setsight.panel.strip.lighting import Strip
from setsight.panel.wording import advice_lines
from setsight.sim.deck import STANDARD
from setsight.sim.hand import Arm
from setsight.sim.strip import GameWithStrip, Optics, SimulatedStrip, in_rows
from setsight.sim.tabletop import Tabletop
from setsight.sources.frame import Frame, Outage, Source
from setsight.table.board import Board
from setsight.table.motion.thumbnail import Thumbnail, is_change
from setsight.table.rulings import Ruling
from setsight.table.session import Session
from setsight.table.state import Button, Mode
from setsight.vision.geometry import as_corners, centres, stack
from setsight.vision.reading import Reading, SeenCard

SIZE = (480, 270)
CARDS = [DECK[at] for at in (0, 1, 2, 4, 13, 50)]
"""The first three are the only set."""
CENTRES = [complex(column, 1.35 * row - 0.75) for row in range(2) for column in (-1, 0, 1)]
PLACES = in_rows(-1.5, 1.5, [-0.15, 1.2])
ARM = Arm((150, 170, 220), (90, 40, 40))


class Table:
    """Six cards, each row against a run of the string. The light of the room stays the same."""

    def __init__(self, optics=None, dead=(), path=None, places=PLACES, found=True, arm=ARM, on="wood", **settings):
        rng = np.random.default_rng(0)
        self.top = Tabletop(rng, SIZE, on, STANDARD, 3.6 + 2j)
        for card, centre in zip(CARDS, CENTRES, strict=True):
            self.top.put(card, card, centre, np.pi / 2)
        self.string = SimulatedStrip(places, optics or Optics(), rng, dead)
        self.unlit = SimulatedStrip(places, Optics(), rng)
        self.session, self.settings = Session(Mode.HINT), StripSettings(**{"kind": "apa102", "length": 20} | settings)
        self._folder = TemporaryDirectory()
        path = path or Path(self._folder.name) / "led-map.json"
        if found:
            (usual_map() if found is True else found).save(path)
        self.strip = Strip(self.session, lambda: self.settings, path, lambda _: self.string)
        self.palm = self.outage = None
        self.time, self.step, self._arm = 0, 0.1, arm
        self._frames = self.strip.over(self).frames()
        self.read()

    def frames(self):
        for number in count():
            reach = None if self.palm is None else (self._arm, 5j, self.palm)
            self.shot, self.time = (self.top.shoot(0, reach), self.top, reach), self.time + self.step
            yield self.outage or Frame(self.string.drawn_over(*self.shot), number, self.time)

    def read(self):
        cards = tuple(
            SeenCard(card, as_corners(quad), 1) for card, quad in zip(CARDS, self.top.loose_cards(), strict=True)
        )
        self.session.update(lambda state: state.with_board(Board(Reading(*SIZE, cards))))

    def run(self, frames):
        return list(islice(self._frames, frames))

    def until(self, phase, most=200):
        """The frames up to that phase."""
        frames = []
        while not frames or self.strip.phase != phase:
            frames += self.run(1)
            assert len(frames) < most, self.strip.trouble
        return frames

    def shows_light(self, frame):
        """Whether the latest frame is unlike what it would have been with the string dark."""
        dark, now = Thumbnail.of(replace(frame, pixels=self.unlit.drawn_over(*self.shot))), Thumbnail.of(frame)
        return is_change(now.changed_since(dark, now.gains_since(dark)))

    def change(self, **changes):
        self.session.update(lambda state: replace(state, **changes))

    def rule(self, *positions):
        self.change(ruling=Ruling(tuple(self.session.state.board.cards[at] for at in positions)))

    @property
    def lit_cards(self):
        """The positions of the cards that are nearest the lit LEDs."""
        lit = self.string.places[self.string.colors.any(axis=1)]
        return {int(np.abs(np.array(CENTRES) - place).argmin()) for place in lit}

    @property
    def errors(self):
        """How far each LED is from where it was found, in card lengths."""
        truth = self.top.seen_at(self.string.places)
        return {led: np.hypot(*(truth[led] - at)) / self.top.card_length for led, at in self.strip.map.places.items()}


@cache
def usual_map():
    table = Table(found=False)
    table.until("ready")
    return table.strip.map


@pytest.mark.slow
@pytest.mark.parametrize("optics", [Optics(0, 0, 0.3, 0), Optics(7, 0.3, 3, 1)], ids=["quick", "slow and bright"])
def test_each_led_that_shows_is_found_in_a_few_seconds_and_no_other(optics):
    table = Table(optics, dead=[3, 11], places=np.append(PLACES, [CENTRES[0], 9]), found=False, length=150)
    table.until("finding")
    frames = table.until("ready")
    assert len(frames) < 60
    assert set(table.errors) == set(range(len(PLACES))) - {3, 11}
    assert max(table.errors.values()) < 0.04
    assert all(frame.pixels is frames[0].pixels for frame in frames[:-1])


@pytest.mark.slow
@pytest.mark.parametrize("surface", ["wood", "dark"])
def test_a_hand_is_seen_before_it_reaches_a_card_and_stops_the_flashing_which_begins_again_later(surface):
    table = Table(found=False, on=surface)
    table.until("finding")
    table.run(8)
    table.palm = 2.3j
    frame = table.run(1)[0]
    assert (table.strip.phase, table.lit_cards) == ("waiting", set())
    assert frame.pixels is frame.shown
    assert table.strip.trouble is None
    table.palm = None
    table.until("ready")
    assert len(table.errors) == len(PLACES)


@pytest.mark.slow
def test_a_string_that_does_not_light_is_reported_and_tried_ever_less_often():
    table = Table(dead=range(len(PLACES)), found=False)
    table.string.reconnect = Mock()
    first = len(table.until("finding"))
    table.until("waiting")
    assert "the camera saw no LED light up" in advice_lines(table.session.state)[0]
    table.string.reconnect.assert_called_once()
    assert len(table.until("finding")) > 1.5 * first


@pytest.mark.slow
@pytest.mark.parametrize("upset", ["hand", "outage"])
def test_flashing_that_is_always_cut_short_does_not_go_on_and_on(upset):
    table, searches = Table(found=False), 0
    for _ in range(4):
        table.step = 0.3
        table.run(10)
        searches += table.strip.phase == "finding"
        table.palm, table.outage = (0j, None) if upset == "hand" else (None, Outage("no picture"))
        table.run(1)
        table.palm = table.outage = None
    assert searches == 2


@pytest.mark.slow
def test_a_string_that_was_unplugged_all_night_rests_and_is_found_when_people_come():
    table, phases = Table(dead=range(len(PLACES)), found=False), []
    table.step = 60
    for _ in range(60):
        table.run(1)
        phases.append(table.strip.phase)
    assert "finding" in phases[:30] and "finding" not in phases[40:]
    table.string.works[:], table.step, table.palm = True, 0.1, 0j
    table.run(1)
    table.palm = None
    assert len(table.until("ready")) < 70


@pytest.mark.slow
def test_the_map_outlasts_a_controller_that_is_away():
    table = Table()
    table.string.trouble, table.string.works[:] = "it is away", False
    table.change(mode=Mode.SHOW)
    table.run(12)
    assert "it is away" in advice_lines(table.session.state)[0]
    table.string.trouble, table.string.works[:] = None, True
    table.run(4)
    assert table.lit_cards == {0, 1, 2}


@pytest.mark.slow
def test_flashes_that_slip_a_step_give_no_map():
    table = Table(found=False)
    table.until("finding")
    table.run(9)
    table.string.show, held = lambda colors: None, table.string.show
    table.run(4)
    table.string.show = held
    table.until("waiting")
    assert "could not be told apart" in table.strip.trouble


@pytest.mark.slow
def test_a_glow_that_would_cover_the_cards_is_dimmed():
    table = Table(Optics(glare=40), found=False)
    table.until("ready")
    assert table.strip.map.level < table.settings.level


@pytest.mark.slow
def test_nothing_is_lit_but_the_hints_that_were_given():
    table, lit = Table(), []
    for _ in range(4):
        table.run(4)
        lit.append(table.lit_cards)
        table.session.press(Button.HINT)
    assert lit == [set(), {0}, {0, 1}, {0, 1, 2}]
    assert table.string.colors.max(axis=0).tolist() == [0, table.settings.level, 0]


def test_a_set_turns_the_string_green_and_a_wrong_claim_blinks_it_red():
    table, level = Table(), usual_map().level
    table.rule(0, 1, 2)
    table.run(3)
    assert (table.string.colors == (0, level, 0)).all()
    table.rule(0, 1, 3)
    shown = {tuple(color) for _ in range(6) if table.run(1) for color in table.string.colors.tolist()}
    assert shown == {(level, 0, 0), (0, 0, 0)}


@pytest.mark.slow
def test_the_light_is_in_no_frame_however_it_changes_and_however_late_a_frame_is():
    table, filmed = Table(), 0
    changes = [lambda: table.change(mode=Mode.SHOW), lambda: table.rule(0, 1, 3), lambda: table.change(ruling=None)]
    for change in [*changes, lambda: table.change(mode=Mode.HINT)]:
        change()
        for number in range(8):
            table.step = 2 if number == 6 else 0.1
            frame = table.run(1)[0]
            assert not table.shows_light(frame)
            filmed += table.shows_light(replace(frame, pixels=frame.shown))
    assert filmed > 10


def test_the_light_is_taken_out_with_no_copy_of_the_frame_and_people_still_see_it_as_filmed():
    table, drawn = Table(), []
    table.rule(0, 1, 2)
    table.run(6)
    picture = table.string.drawn_over(*table.shot)
    table.string.drawn_over = lambda *_: drawn.append(picture.copy()) or drawn[0]
    frame = table.run(1)[0]
    assert frame.pixels is drawn[0] and not table.shows_light(frame)
    assert (frame.shown == picture).all()


@pytest.mark.slow
def test_leds_go_out_ahead_of_a_hand_which_shows_whole_and_then_they_come_back():
    table = Table()
    table.rule(0, 1, 2)
    table.run(6)
    for depth in np.arange(3.5, 0, -0.12):
        table.palm = -1.2 + 1j * depth
        assert not table.shows_light(table.run(1)[0])
    assert table.lit_cards and 3 not in table.lit_cards
    table.palm = None
    table.run(12)
    assert table.string.colors.any(axis=1).all()


def test_a_hand_that_outruns_the_camera_is_not_hidden_and_leaves_no_light_behind():
    table = Table(found=usual_map().model_copy(update={"lag": 0.6}), optics=Optics(5))
    table.rule(0, 1, 2)
    table.run(10)
    table.palm = PLACES[3]
    frame, (x, y) = table.run(1)[0], table.top.seen_at(PLACES[3:4])[0].astype(int)
    assert (frame.pixels[y, x] == frame.shown[y, x]).all()
    table.palm = None
    assert not any(table.shows_light(table.run(1)[0]) for _ in range(8))


@pytest.mark.slow
@pytest.mark.parametrize("shift", [0.4 + 0.5j, 0.07j], ids=["beyond the glow", "within it"])
def test_after_a_bump_of_the_camera_the_leds_are_found_again(shift):
    table = Table(found=usual_map().model_copy(update={"glow": 22}))
    table.rule(0, 1, 2)
    table.run(12)
    table.change(ruling=None)
    table.run(8)
    assert table.strip.phase == "ready"
    table.top.aim(shift, 0)
    table.read()
    table.run(2)
    table.rule(0, 1, 2)
    assert len(table.until("waiting")) < 12
    table.change(ruling=None, mode=Mode.SHOW)
    table.until("ready")
    table.run(4)
    assert table.lit_cards == {0, 1, 2}


def test_an_arm_that_leaves_as_the_string_lights_is_not_taken_for_stray_light():
    table = Table(found=usual_map().model_copy(update={"glow": 22}), arm=Arm((5, 5, 5), (5, 5, 5)))
    table.palm = -1j
    table.rule(0, 1, 2)
    table.run(4)
    table.palm = None
    table.run(8)
    assert table.strip.phase == "ready"


def test_a_card_that_is_dealt_as_the_string_lights_is_not_taken_for_stray_light():
    table = Table(Optics(7), found=usual_map().model_copy(update={"lag": 0.8}))
    table.rule(0, 1, 2)
    table.run(4)
    table.palm = 2.6 + 0.5j
    table.run(2)
    table.top.put("dealt", DECK[70], table.palm, np.pi / 2)
    table.palm = None
    table.run(4)
    assert table.strip.phase == "ready"


@pytest.mark.slow
def test_a_reflection_is_no_led_and_is_kept_out_of_the_frames_too():
    class Mirrored(SimulatedStrip):
        def drawn_over(self, *shot):
            picture = super().drawn_over(*shot)
            x, y = table.top.seen_at(PLACES[2:3])[0].astype(int)
            picture[20:44, 30:54] = 0.7 * picture[y - 12 : y + 12, x - 12 : x + 12]
            return picture

    table = Table(Optics(glare=3), found=False)
    table.string.__class__ = table.unlit.__class__ = Mirrored
    table.until("ready")
    assert max(table.errors.values()) < 0.04
    table.rule(0, 1, 2)
    assert not any(table.shows_light(table.run(1)[0]) for _ in range(10))
    assert table.strip.map.echoes
    assert table.string.colors.any(axis=1).all()


def test_the_string_goes_dark_when_the_picture_is_lost():
    table = Table()
    table.change(mode=Mode.SHOW)
    table.run(4)
    assert table.lit_cards == {0, 1, 2}
    table.outage = Outage("no picture")
    assert table.run(1) == [table.outage]
    assert table.lit_cards == set()


@pytest.mark.parametrize("position", [0, 5])
def test_a_card_with_no_led_is_named_whether_it_is_in_a_set_or_not(position):
    table, places = Table(), usual_map().places
    table.run(1)
    assert advice_lines(table.session.state) == []
    own = table.strip.beside(table.session.state)[position]
    table = Table(found=usual_map().model_copy(update={"places": {led: places[led] for led in places.keys() - own}}))
    table.run(1)
    assert advice_lines(table.session.state)[0].startswith(f"No LED lies beside the {CARDS[position]}.")


def test_an_led_is_no_cards_if_it_is_midway_under_one_or_far_away():
    cards = [((0, top), (156, top), (156, top + 100), (0, top + 100)) for top in (0, 130)]
    places = dict(enumerate([(50, 105), (50, 115), (50, 125), (50, 50), (220, 50), (100, 106)]))
    led_map = usual_map().model_copy(update={"places": places})
    assert led_map.beside(cards) == [[0, 5], [2]]
    assert led_map.beside(cards[:1], in_view=cards) == [[0, 5]]
    assert led_map.beside([]) == []


def test_a_card_whose_corners_are_a_little_off_does_not_lose_its_led_to_the_next():
    """The LED lies between them, a little nearer the first, whose true corners are at 99, 262, 266 and 103."""
    cards = [((757, 112), (758, 255), (653, 270), (651, 94)), ((896, 110), (897, 266), (787, 271), (789, 105))]
    assert usual_map().model_copy(update={"places": {5: (768, 281)}}).beside(cards)[1] == []


def test_the_checks_tell_how_the_string_stands():
    def outcomes():
        return [(one.outcome, one.text) for one in check_running_strip(table.strip, None)]

    table = Table()
    assert outcomes() == [("ok", f"{len(PLACES)} LEDs found")]
    table.strip.find()
    table.run(1)
    assert outcomes()[0][0] == "note"
    table.string.trouble = "it is away"
    assert outcomes() == [("FAIL", "The LED string cannot be driven: it is away.")]
    table.settings = StripSettings()
    assert outcomes() == []


@pytest.mark.slow
def test_the_map_outlasts_a_restart_but_not_another_length(tmp_path):
    table = Table(path=(path := tmp_path / "led-map.json"), found=False)
    table.until("ready")
    assert json.loads(path.read_text())["format"] == 1
    assert LedMap.load(path) == table.strip.map
    for length, phase in ((20, "ready"), (21, "waiting")):
        again = Table(path=path, found=False, length=length)
        again.run(1)
        assert again.strip.phase == phase


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 2},
        {"places": {}},
        {"places": {"20": [5, 5]}},
        {"places": {"1": [5, 5000]}},
        {"level": 255},
        {"glow": 9000},
        {"lag": float("nan")},
        {"lag": 1e9},
    ],
)
def test_a_map_that_cannot_be_right_lights_nothing_and_is_made_again(tmp_path, damage):
    (path := tmp_path / "led-map.json").write_text(json.dumps(usual_map().model_dump() | damage))
    table = Table(path=path, found=False)
    table.rule(0, 1, 2)
    table.run(4)
    assert (table.strip.phase, table.lit_cards) == ("waiting", set())


@pytest.mark.slow
def test_in_a_game_the_set_is_lit_and_the_loop_takes_its_light_for_no_motion(reader):
    game, session, settled = GameWithStrip(7, (1024, 576), "wood", lambda _: True, hurried=True), Session(), []
    strip = Strip(session, lambda: StripSettings(kind="apa102", length=70), connect=lambda _: game.strip)

    class Filmed(Source):
        def frames(self):
            for number, shot in enumerate(islice(game.shots(), 150)):
                yield Frame(shot.picture, number, number / 10)
                if game.strip.colors.any() and strip.phase == "ready":
                    settled.append(session.state.settled)

    list(Loop(strip.over(Filmed()), reader.read, TableSettings(), session).run())
    assert len(settled) > 20
    assert all(settled)
    middles = centres(stack(session.state.board.quads))
    lit = [strip.map.places[led] for led in np.flatnonzero(game.strip.colors.any(axis=1))]
    assert {np.linalg.norm(middles - place, axis=1).argmin() for place in lit} == set(session.state.lit) != set()
