import json

import cv2
import pytest

from setsight import Card
from setsight.dataset.folders import read_dataset
from setsight.dataset.originals import Originals
from setsight.errors import DatasetError
from setsight.game import DECK
from setsight.sim.deck import draw_card
from tests.helpers import setsight, write_dataset


def test_the_folder_names_of_tomwhite_set_game_are_understood(tmp_path):
    def his(card):
        return f"{card.number}-{card.color}-{card.fill.replace('open', 'empty')}-{card.shape}{'s' * (card.number > 1)}"

    crops = read_dataset(write_dataset(tmp_path, DECK, his))
    assert {crop.path.parent.name: crop.card for crop in crops} == {his(card): card for card in DECK}
    assert {crop.source for crop in crops} == {"photo"}


def test_what_is_no_dataset_is_named(tmp_path):
    with pytest.raises(DatasetError, match="nowhere: no such file"):
        read_dataset(tmp_path / "nowhere")
    with pytest.raises(DatasetError, match="no labelled pictures"):
        read_dataset(tmp_path)
    (tmp_path / "2-blue-open-oval").mkdir()
    with pytest.raises(DatasetError, match=r"2-blue-open-oval: .*not a card"):
        read_dataset(tmp_path)


@pytest.mark.slow
def test_evaluate_counts_crops_either_way_up_and_lists_the_mistake(tmp_path):
    write_dataset(tmp_path, DECK)
    folder = tmp_path / "1-red-solid-diamond"
    cv2.imwrite(str(folder / "upright.jpg"), cv2.rotate(draw_card(DECK[0]), cv2.ROTATE_90_CLOCKWISE))
    cv2.imwrite(str(folder / "misfiled.jpg"), draw_card(Card.parse("1 green solid diamond")))
    report = json.loads(setsight("evaluate", tmp_path, "--json").stdout)
    assert (report["cards"], report["right"], report["sure_wrong"]) == (83, 82, 1)
    assert report["attributes"] == {"number": 83, "color": 82, "fill": 83, "shape": 83}
    assert "misfiled.jpg: read as 1 green solid diamond" in setsight("evaluate", tmp_path).stdout


def test_folder_names_in_any_case_order_and_separator_among_stray_files(tmp_path):
    names = ["Oval_RED_open_1", "two green striped diamonds", "3.purple.solid.squiggle"]
    cards = [Card.parse(text) for text in ("1 red open oval", "2 green striped diamond", "3 purple solid squiggle")]
    write_dataset(tmp_path, cards, lambda card: names[cards.index(card)])
    for stray in (".DS_Store", "notes.txt", f"{names[0]}/Thumbs.db", f"{names[0]}/._photo.png"):
        (tmp_path / stray).write_bytes(b"?")
    (tmp_path / "__MACOSX").mkdir()
    assert {crop.path.parent.name: crop.card for crop in read_dataset(tmp_path)} == dict(zip(names, cards, strict=True))


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"format": 2}', "newer setsight")])
def test_a_bad_record_of_a_picture_is_named_and_does_not_stop_training(tmp_path, content, message):
    (write_dataset(tmp_path, DECK[:1]) / ".pictures").mkdir()
    (tmp_path / ".pictures/0123456789.json").write_text(content)
    with pytest.raises(DatasetError, match=f"0123456789.json: .*{message}"):
        Originals(tmp_path)
    assert len(read_dataset(tmp_path)) == 1
