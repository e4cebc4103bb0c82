import numpy as np
import pytest
import torch

from setsight.vision.geometry import SQUARE
from setsight.vision.photo.locator import CENTRE, HIDDEN, QUAD, STANDARD, Locator, cell_centres, decode_quads
from setsight_training.checkpoint import Checkpoint
from setsight_training.locator import train
from setsight_training.locator.examples import PATCH, Table, wanted_maps
from setsight_training.muon import Muon

CARD = SQUARE @ np.array([(30, 10), (-6, 20)]) + (70, 100)


def maps_for(telling):
    picture = np.zeros((PATCH, PATCH, 3), np.uint8)
    return wanted_maps(Table(picture, CARD[None], np.array([STANDARD]), np.array([True]), np.array([telling])))


def test_the_wanted_maps_have_one_peak_that_decodes_to_the_card():
    maps = maps_for(telling=True).maps
    ((row, column),) = np.argwhere(maps[CENTRE] == 1)
    assert maps[HIDDEN, row, column] == 1
    assert decode_quads(maps[None, QUAD, row, column], cell_centres(column, row)[None])[0] == pytest.approx(
        CARD, abs=0.01
    )


def test_a_card_that_hardly_shows_is_neither_wanted_nor_held_against_the_network():
    patch = maps_for(telling=False)
    assert not patch.maps.any() and patch.ignored[100 // 8, 70 // 8] and not patch.ignored[0, 0]


def test_a_stopped_training_resumes_to_the_same_file_which_answers_as_pytorch_does(tmp_path, monkeypatch):
    monkeypatch.setattr(train, "_STEPS_PER_ROUND", 2)
    network = train.train_locator([], tmp_path / "whole.onnx", 4)
    save = Checkpoint.save

    def save_and_stop(checkpoint, rounds):
        save(checkpoint, rounds)
        if rounds == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as stopping, pytest.raises(KeyboardInterrupt):
        stopping.setattr(Checkpoint, "save", save_and_stop)
        train.train_locator([], tmp_path / "resumed.onnx", 4)
    train.train_locator([], tmp_path / "resumed.onnx", 4)
    assert (tmp_path / "resumed.onnx").read_bytes() == (tmp_path / "whole.onnx").read_bytes()
    picture = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)
    expected = network(torch.from_numpy(picture).permute(2, 0, 1)[None].float())[0].detach().numpy()
    assert Locator(tmp_path / "whole.onnx").maps(picture) == pytest.approx(expected, abs=1e-3)


def test_muon_steps_as_far_along_a_weak_direction_as_along_a_strong_one():
    weights = torch.zeros(16, 16, requires_grad=True)
    weights.grad = torch.diag(torch.logspace(0, -1.5, 16))
    optimiser = Muon([weights], weight_decay=0)
    optimiser.param_groups[0]["lr"] = 1
    optimiser.step()
    steps = -weights.detach().diagonal()
    assert steps.min() > 0.5 * steps.max() > 0
