"""The pictures that a taught model carries, from the crops to the displays."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from harness.strange_decks import DECKS
from setsight import Card, SeenCard
from setsight.dataset.folders import LabelledCrop
from setsight.dataset.store import Store
from setsight.errors import ModelError
from setsight.game import DECK
from setsight.panel.faces import seen_face
from setsight.panel.lcd import draw_lcd
from setsight.teach.portraits import portray_symbols
from setsight.vision.medium import PHOTOS
from setsight.vision.model import METADATA_KEY, ModelInfo
from tests.panel.tables import FOUND, WRONG_CLAIM, taught

pytestmark = pytest.mark.slow
SKIN, WORDS = DECKS["hearts"]


@pytest.fixture(scope="module")
def symbols(hearts):
    paths = Store(hearts[0] / "dataset").paths
    return portray_symbols([LabelledCrop(paths[name], card) for name, card in hearts[1].items()], WORDS, PHOTOS)


def seen(card):
    return SeenCard(card, (), 1, label=str(WORDS.label(card)))


def test_each_card_is_drawn_with_its_number_of_symbols_in_its_ink(symbols):
    assert len(symbols) == 27
    for card in DECK:
        face = seen_face(seen(card), 180, 120, symbols)
        inked = face.min(axis=2) < 200
        absorbed, inks = (255 - face[inked]).sum(axis=0)[::-1], 255 - np.array(SKIN.inks, float)
        assert np.argmax(inks @ absorbed / np.linalg.norm(inks, axis=1)) == card.digits[1]
        assert np.count_nonzero(np.diff(inked.any(axis=0))) == 2 * card.number


def test_the_lcd_draws_them_and_writes_a_card_that_has_none(symbols):
    for state in (taught(FOUND, WORDS), taught(WRONG_CLAIM, WORDS)):
        assert draw_lcd(replace(state, symbols=symbols)) != draw_lcd(state)
    last = seen(Card(2, "purple", "open", "squiggle"))
    assert np.array_equal(seen_face(last, 56, 64, symbols[:-1]), seen_face(last, 56, 64))


def test_a_model_keeps_them_and_a_damaged_one_is_refused(symbols):
    info = ModelInfo({}, {}, words=WORDS, symbols=symbols)
    assert ModelInfo.from_metadata({METADATA_KEY: info.to_json()}, Path("mine.onnx")) == info
    described = json.loads(info.to_json())
    described["symbols"][0]["jpeg"] = described["symbols"][0]["jpeg"][:400]
    with pytest.raises(ModelError, match="damaged"):
        ModelInfo.from_metadata({METADATA_KEY: json.dumps(described)}, Path("mine.onnx"))
