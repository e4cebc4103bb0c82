"""The main flows in a second browser engine. Chromium's tests have the details."""

from contextlib import closing
from dataclasses import replace

import pytest

from harness.hearts import file_of
from harness.web.firefox import firefox as launched
from harness.web.night import Night
from harness.web.served import eventually
from setsight.match.edits import Edit
from setsight.sources.browser import BrowserCamera
from tests.panel.tables import FOUND

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def firefox():
    with launched() as browser:
        yield browser


def until(firefox, selector, words):
    eventually(lambda: words in " ".join(firefox.shown(selector)))


def test_the_live_table_a_hint_and_a_photo(firefox, served, photo):
    def lit():
        served.film((200, 0, 0))
        return len(firefox.shown("#cards .lit"))

    served.show(FOUND)
    firefox.visit(served.url)
    eventually(lambda: lit() == 3)
    blue = "return document.querySelector('#stage canvas').getContext('2d').getImageData(5, 5, 1, 1).data[2]"
    eventually(lambda: firefox.run(blue) > 190)
    firefox.click("[data-mode=hint]")
    eventually(lambda: lit() == 0 and firefox.shown("#answer") == ["There is a set"])
    firefox.click("#hint")
    eventually(lambda: lit() == 1)
    firefox.type("#file", photo)
    until(firefox, "#photo-answer", "There is a set among 12 cards")


def test_a_game_night(firefox, reader, tmp_path):
    with closing(Night(reader.read, tmp_path / "games.db")) as night:
        firefox.visit(night.url)
        firefox.click("#open-setup")
        firefox.type("[aria-label='Player 1']", "Ann")
        firefox.type("[aria-label='Player 2']", "Ben")
        firefox.send("ElementClick", id=firefox.find("#setup-rules [value=junior]"))
        firefox.click("#setup .primary")
        eventually(lambda: firefox.shown("#names bdi") == ["Ann", "Ben"])
        night.wait()
        night.deal(9)
        assert night.turn("left")
        night.wait(1)
        firefox.click("#answers button")
        eventually(lambda: firefox.shown("#names strong") == ["1", "0"])
        night.host.edit(night.host.game.key, Edit(action="stop"))
        eventually(lambda: not firefox.shown(".editing"))
        firefox.click("#to-recap")
        until(firefox, "#recap-title", "Winner: Ann")


def test_naming_a_card(firefox, home):
    home.add(file_of("1.jpg"))
    firefox.visit(f"{home.link}#decks/hearts/names")
    firefox.click("#label-reject")
    eventually(lambda: len(firefox.shown("#label-grid .rejected")) == 1)


def test_filming(firefox, serve):
    served = serve(camera=(camera := BrowserCamera(2)))
    camera.wanted = True
    firefox.visit(served.url)
    served.show(replace(FOUND, fault="no phone is filming"))
    firefox.click("#film")
    until(firefox, "#filming-words", "This device is filming")
    assert camera.filming
    firefox.click("#stop-filming")
