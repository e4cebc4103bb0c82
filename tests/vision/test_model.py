import json

import onnx
import pytest

from setsight import Reader
from setsight.errors import ModelError
from setsight.vision.classifier import Classifier
from setsight.vision.model import find_model
from tests.helpers import ROOT


def test_the_shipped_model_is_small_float32_and_describes_itself():
    path = find_model("table")
    assert path.stat().st_size <= 1_000_000
    assert {tensor.data_type for tensor in onnx.load(path).graph.initializer} == {onnx.TensorProto.FLOAT}
    assert Classifier().info.training["datasets"] == [
        {"name": "crops-train", "crops": 13149},
        {"name": "crops-train-more", "crops": 994},
    ]
    assert str(ROOT).encode() not in path.read_bytes()


def foreign(model):
    del model.metadata_props[:]


def describing(**changes):
    def change(model):
        model.metadata_props[0].value = json.dumps({**json.loads(model.metadata_props[0].value), **changes})

    return change


def headless(model):
    model.graph.output.pop(0)


def not_a_number(model):
    bias = next(tensor for tensor in model.graph.initializer if tensor.name == "heads.0.bias")
    bias.raw_data = b"\xff" * len(bias.raw_data)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (foreign, "not one made by"),
        (describing(format=3), "newer setsight"),
        (describing(format="one"), "damaged"),
        (describing(input_size=[224, 224]), "input size"),
        (headless, "outputs"),
        (not_a_number, "damaged"),
    ],
)
def test_a_foreign_or_altered_model_is_refused(damage, cause, tmp_path):
    model = onnx.load(find_model("table"))
    damage(model)
    onnx.save(model, tmp_path / "other.onnx")
    with pytest.raises(ModelError, match=rf"other\.onnx: .*{cause}"):
        Reader(tmp_path / "other.onnx")


@pytest.mark.parametrize("kept", [0, 1000, 500_000])
def test_a_cut_short_model_is_refused(kept, tmp_path):
    (tmp_path / "cut.onnx").write_bytes(find_model("table").read_bytes()[:kept])
    with pytest.raises(ModelError, match=r"cut\.onnx: .*damaged"):
        Reader(tmp_path / "cut.onnx")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ModelError, match=r"tabel: no such model.*table"):
        Reader("tabel")
