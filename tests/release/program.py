"""A program that uses each name in the released docs/api.md, as that page shows it. It must go on running.

Usage: python program.py PHOTO FOLDER, where PHOTO shows 12 cards with a set among them.
"""

import io
import sys
from pathlib import Path

from rich.console import Console

import setsight
from setsight import Card, Doubt, Reader, Reading, Rules, SetsightError, find_sets
from setsight.config.load import find_config, load_settings
from setsight.config.settings import CameraSettings, GameSettings, PanelSettings, Settings, TableSettings, WebSettings
from setsight.game import ATTRIBUTES, DECK, STANDARD_RULES, is_set, third_card
from setsight.game.notation import read_cards
from setsight.game.odds import simulate_deals
from setsight.game.puzzle import count_sets_by_board
from setsight.game.reach import find_expression
from setsight.game.words import STANDARD_WORDS
from setsight.panel import gpio, lcd, leds, matrix, terminal, wording
from setsight.phone.profile import AppButton, Profile, known_profiles, load_profile
from setsight.phone.profile import Button as ProfileButton
from setsight.table.board import Board, BoardVerdict, Place
from setsight.table.display import Display, Press
from setsight.table.referee import Phase, Referee, Sight
from setsight.table.rulings import Ruling, Tally
from setsight.table.state import Answer, Button, Mode, TableState
from setsight.vision.annotate import annotate
from setsight.vision.load import Picture, load_picture
from setsight.vision.reading import SeenCard, Verdict

photo, folder = sys.argv[1], Path(sys.argv[2])

# Reading
reader = setsight.Reader(model="table", threads=1)
reading, picture = reader.read(source=photo), load_picture(photo)
assert isinstance(reader, Reader) and isinstance(reading, Reading) and isinstance(picture, Picture)
assert reader.read(picture.pixels) == reader.read(picture) == reading
assert (reading.verdict, len(reading.cards), reading.unread, reading.warnings) == (Verdict.SETS, 12, (), ())
assert (reading.width, reading.height) == (picture.width, picture.height)
assert list(reading.sets) == find_sets(reading.cards) and reading.to_dict()["verdict"] == "sets"
first = reading.cards[0]
assert first.card == Card(first.number, first.color, first.fill, first.shape) == Card.parse(str(first))
assert (first.sure, first.selected, first.label, len(first.corners)) == (True, False, None, 4)
assert SeenCard(first.card, first.corners, first.confidence, False, None) == first
assert (Doubt("duplicate"), first.doubts, reading.unread_doubts) == ("duplicate", (), ())
assert annotate(picture.pixels, reading).shape[1] == 1600
try:
    reader.read(folder / "missing.jpg")
    raise AssertionError("a missing file was read")
except SetsightError as error:
    assert "no such file" in str(error)

# The game
assert (len(DECK), len(ATTRIBUTES), len(find_sets(DECK))) == (81, 4, 1080)
assert Rules(DECK, 12) == STANDARD_RULES
assert is_set(DECK[0], DECK[1], third_card(DECK[0], DECK[1]))
assert DECK[read_cards("2sgo")[0].place].number == 2
assert list(count_sets_by_board([" ".join(map(str, DECK[:12]))])) == [13]
assert find_expression(24, (3, 3, 8, 8)) and simulate_deals(100, 12, 0).deals == 100
assert str(STANDARD_WORDS.label(DECK[0])) == str(DECK[0])

# The referee
taken = [reading.cards[position] for position in reading.sets[0]]
referee = Referee().after(Sight((), 0, 0)).after(Sight(cards=reading.cards, time=5, touched=4))
referee = referee.after(Sight(tuple(seen for seen in reading.cards if seen not in taken), 15, 12))
(ruling,) = referee.rulings
assert isinstance(ruling, Ruling) and (ruling.valid, ruling.seconds, set(ruling.cards)) == (True, 7, set(taken))
assert referee.tally == Tally((ruling,), 0, True, 69, False) and len(referee.layout) == 9
assert referee.phase is Phase.PLAYING and Referee(9) == Referee(rules=Rules(full_deal=9))

# The panel
board = Board(reading, tuple(Place(at // 4, at % 4, at % 4, at // 4) for at in range(12)))
assert board.verdict is BoardVerdict("sets")
state = TableState().with_board(board)
assert (state.answer, state.lit, state.pressed(Button.MODE).mode) == (Answer.SET, reading.sets[0], Mode.HINT)
assert lcd.draw_lcd(state, size=(320, 240), picture=None, area=(0, 0, 1, 1)).size == (320, 240)
assert {frame.size for frame in matrix.matrix_frames(state)} == {(8, 8)}
assert (leds.led_signals(state).green, leds.led_signals(state).red) == ("on", "off")
assert wording.caption(state) == f"Set 1 of {len(reading.sets)}"
screen = io.StringIO()
press: Press = print
display: Display = terminal.TerminalPanel(press=press, console=Console(file=screen))
display.show(state)
display.preview(picture.pixels)
display.close()
assert wording.caption(state) in screen.getvalue()
try:
    gpio.open_gpio_panel(settings=PanelSettings(), press=print, warn=print, area=(0, 0, 1, 1)).close()
except SetsightError as error:  # This is no Pi.
    assert "GPIO" in str(error)

# Settings and profiles
(folder / "config.toml").write_text("[table]\nfull_deal = 9")
assert load_settings(find_config(folder / "config.toml")) == Settings(table=TableSettings(full_deal=9))
assert Settings(camera=CameraSettings(), web=WebSettings(), game=GameSettings()) == Settings()
(folder / "app.toml").write_text('package = "org.example.set"')
assert load_profile(folder / "app.toml") == Profile(package="org.example.set")
assert isinstance(known_profiles()["com.nelis.set"].start, AppButton) and ProfileButton is AppButton
print("the program ran")
