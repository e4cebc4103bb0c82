import json

import cv2
import pytest

from setsight import Card
from setsight.dataset.folders import read_dataset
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


def test_evaluate_counts_crops_either_way_up_and_lists_the_mistake(tmp_path):
    write_dataset(tmp_path, DECK)
    folder = tmp_path / "1-red-solid-diamond"
    cv2.imwrite(str(folder / "upright.jpg"), cv2.rotate(draw_card(DECK[0]), cv2.ROTATE_90_CLOCKWISE))
    cv2.imwrite(str(folder / "misfiled.jpg"), draw_card(Card.parse("1 green solid diamond")))
    report = json.loads(setsight("evaluate", tmp_path, "--json").stdout)
    assert (report["cards"], report["right"], report["sure_wrong"]) == (83, 82, 1)
    assert report["attributes"] == {"number": 83, "color": 82, "fill": 83, "shape": 83}
    assert "misfiled.jpg: read as 1 green solid diamond" in setsight("evaluate", tmp_path).stdout
