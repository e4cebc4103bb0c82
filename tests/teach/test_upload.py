"""An uploaded model is data."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from setsight.errors import ModelError
from setsight.teach.upload import LARGEST_UPLOAD, check_model
from setsight.vision.classifier import Classifier
from setsight.vision.model import METADATA_KEY, find_model, shipped_models

STORED = Path(__file__).parents[1] / "release/stored"
OURS = [*sorted(shipped_models().values()), *sorted(STORED.rglob("*.onnx"))]
node = helper.make_node


def table(*nodes, **tensors):
    """The shipped model, with more in its graph."""
    model = onnx.load(find_model("table"))
    model.graph.node.extend(nodes)
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(value), name) for name, value in tensors.items())
    return model


def refusal(model):
    with pytest.raises(ModelError) as caught:
        check_model(model if isinstance(model, bytes) else model.SerializeToString())
    assert str(caught.value) == caught.value.cause  # It names no temporary file.
    return caught.value.cause


def zeros(*shape):
    return np.zeros(shape, np.float32)


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """A tensor whose numbers are kept in a file in the working folder."""
    monkeypatch.chdir(tmp_path)
    Path("numbers.bin").write_bytes(zeros(3, 128).tobytes())
    tensor = TensorProto(name="outside", data_type=TensorProto.FLOAT, dims=[3, 128])
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="numbers.bin")
    return tensor


@pytest.mark.parametrize("path", OURS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_each_of_our_models_passes(path):
    assert check_model(path.read_bytes()) == Classifier(path).info


def test_a_large_file_is_refused():
    assert "too large" in refusal(bytes(LARGEST_UPLOAD + 1))


@pytest.mark.parametrize("length", [0, 1, 1000, 500_000])
def test_a_cut_file_is_refused(length):
    assert "damaged" in refusal(find_model("table").read_bytes()[:length])


def test_other_files_are_refused():
    assert "not an ONNX model" in refusal((STORED / "34fcdbe/kitchen.jpg").read_bytes())
    assert "not one made by setsight" in refusal(find_model("table").with_name("locator.onnx").read_bytes())


@pytest.mark.parametrize(("description", "cause"), [("{", "damaged"), ('{"format": 99}', "needs a newer setsight")])
def test_a_bad_description_is_refused(description, cause):
    helper.set_model_props(model := table(), {METADATA_KEY: description})
    assert cause in refusal(model)


def test_answers_that_are_no_numbers_are_refused():
    model = table()
    (bias,) = (tensor for tensor in model.graph.initializer if tensor.name == "heads.1.bias")
    bias.raw_data = np.full(3, np.nan, np.float32).tobytes()
    assert "not usable numbers" in refusal(model)


@pytest.mark.parametrize("place", ["initializer", "attribute", "sparse", "subgraph", "function", "training"])
def test_a_reference_to_another_file_is_found_anywhere(place, outside):
    model, constant = table(), node("Constant", [], ["read"], value=outside)
    inner = helper.make_graph([constant], "inner", [], [])
    if place == "initializer":
        model.graph.initializer.append(outside)
    elif place == "attribute":
        model.graph.node.append(constant)
    elif place == "sparse":
        model.graph.sparse_initializer.add(values=outside)
    elif place == "subgraph":
        model.graph.node.append(node("If", ["papers"], ["chosen"], then_branch=inner, else_branch=inner))
    elif place == "function":
        model.functions.add(name="Read", node=[constant])
    else:
        model.training_info.add(algorithm=inner)
    assert "refers to another file" in refusal(model)


def test_a_model_given_by_its_path_reads_no_other_file_either(outside):
    model = table()
    (weights,) = (tensor for tensor in model.graph.initializer if tensor.name == "heads.1.weight")
    outside.name = weights.name
    weights.CopyFrom(outside)
    Path("reads.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(ModelError, match="damaged"):
        Classifier("reads.onnx")


@pytest.mark.parametrize("operator", ["Loop", "Scan", "Expand", "ConstantOfShape", "Tile", "Range", "Pad"])
def test_an_operator_that_can_loop_or_fill_memory_is_refused(operator):
    assert f"the operator {operator}" in refusal(table(node(operator, ["papers"], ["more"])))


def test_a_familiar_name_cannot_stand_for_something_else():
    assert "the operator Relu" in refusal(table(node("Relu", ["papers"], ["more"], domain="other")))
    (model := table()).functions.add(name="Relu")
    assert "a function" in refusal(model)


DOUBLINGS = [node("Concat", [f"d{at}", f"d{at}"], [f"d{at + 1}"], axis=0) for at in range(40)]
COSTLY = {
    "broadcast": ([node("Add", ["a", "b"], ["c"])], {"a": zeros(50_000, 1), "b": zeros(1, 50_000)}),
    "doubling": (DOUBLINGS, {"d0": [1, 2]}),
    "only with many cards": (
        [node("Reshape", ["crops", "tall"], ["a"]), node("Add", ["a", "b"], ["c"])],
        {"tall": [-1, 1], "b": zeros(1, 200)},
    ),
    "padding": ([node("Conv", ["crops", "a"], ["b"], pads=[50_000] * 4)], {"a": zeros(1, 3, 1, 1)}),
    "wide filter": ([node("Conv", ["crops", "a"], ["b"], pads=[150] * 4)], {"a": zeros(1, 3, 300, 300)}),
    "wide window": ([node("MaxPool", ["crops"], ["b"], kernel_shape=[200, 200], pads=[100] * 4)], {}),
    "products": (
        [node("Add", ["a", "b"], ["c"]), node("MatMul", ["c", "c"], ["d"])],
        {"a": zeros(6000, 1), "b": zeros(1, 6000)},
    ),
}


@pytest.mark.parametrize("trick", COSTLY)
def test_a_costly_model_is_refused_without_being_run(trick):
    nodes, tensors = COSTLY[trick]
    assert "far too much memory or time" in refusal(table(*nodes, **tensors))


@pytest.mark.parametrize(
    "source",
    [node("Shape", ["papers"], ["pair"]), node("Cast", ["first"], ["pair"], to=TensorProto.INT64)],
    ids=["the count", "the picture"],
)
def test_a_size_that_depends_on_the_cards_is_refused(source):
    first = node("ReduceMax", ["papers", "zero"], ["first"], keepdims=0)
    nodes = [node("Slice", ["pair", "zero", "one"], ["end"]), node("Slice", ["a", "zero", "end"], ["b"])]
    assert "cannot be told" in refusal(table(first, source, *nodes, a=zeros(500), zero=[0], one=[1]))


def test_a_vast_graph_is_refused():
    assert "too many parts" in refusal(table(*(node("Relu", ["papers"], [f"r{at}"]) for at in range(3000))))
