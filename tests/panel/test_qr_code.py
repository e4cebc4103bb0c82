from dataclasses import replace

import cv2
import numpy as np
import pytest

from setsight.panel.lcd import LCD_SIZE, draw_lcd
from setsight.table.state import Button, Mode
from tests.panel.tables import AIM, EMPTY, EVERY_SCREEN, FAULT

LINK = "https://raspberrypi.local:8182/?token=Jq0_uX3-hT9kLmW2aZ7bcQ"


def scan(state, size=LCD_SIZE):
    return cv2.QRCodeDetectorAruco().detectAndDecode(np.array(draw_lcd(state, size)))[0]


@pytest.mark.parametrize("size", [LCD_SIZE, LCD_SIZE[::-1]])
@pytest.mark.parametrize("link", [LINK, LINK.replace("raspberrypi", 63 * "a")], ids=["usual", "longest-hostname"])
def test_the_code_scans(size, link):
    assert scan(replace(EMPTY, link=link), size) == link


def test_it_never_hides_cards_or_a_fault_unasked():
    assert {name for name, state in EVERY_SCREEN.items() if replace(state, link=LINK).shows_link} == {
        "empty",
        "starting",
    }


@pytest.mark.parametrize("state", [AIM, FAULT.in_mode(Mode.AIM)], ids=["cards", "fault"])
def test_in_aim_mode_next_shows_it(state):
    asked = replace(state, link=LINK).pressed(Button.NEXT)
    assert scan(asked) == scan(asked.forgotten("lost")) == LINK
    assert not asked.pressed(Button.NEXT).shows_link
    assert not asked.pressed(Button.MODE).shows_link
