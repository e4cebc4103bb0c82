"""PyTorch to ONNX and back. Batch normalisation stays unfolded, so the file alone can start another training."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch

from setsight.arrays import Pixels
from setsight.errors import ModelError
from setsight.files import write_atomically
from setsight.vision.classifier import Classifier
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH
from setsight.vision.geometry import SQUARE
from setsight.vision.medium import PHOTOS, Medium
from setsight.vision.model import INPUT, METADATA_KEY, OUTPUT_WIDTHS, PAPER_INPUT, ModelInfo
from setsight_training.batches import network_inputs
from setsight_training.network import Network

_OPSET = 18
_IR_VERSION = 10  # the newest that onnxruntime 1.21 opens
_TOLERANCE = 1e-3


def export(network: Network, info: ModelInfo, out: Path, probes: Pixels) -> None:
    """Write the model, once onnxruntime has given the same answers as PyTorch on the probe crops."""
    content = _serialise(network.eval(), info)
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder) / out.name
        trial.write_bytes(content)
        gap = disagreement(network, Classifier(trial), probes)
    if not gap < _TOLERANCE:
        raise ModelError(f"not written: the exported model differs from PyTorch's by {gap:.2g}", out)
    write_atomically(out, content)


@torch.no_grad()
def disagreement(network: Network, classifier: Classifier, crops: Pixels) -> float:
    """The largest difference in any output."""
    outputs = network.eval()(*network_inputs(crops, network.medium))
    *logits, corners = outputs[: len(OUTPUT_WIDTHS)]
    predicted = classifier.classify(crops)
    chances = np.concatenate([predicted.attributes, predicted.wholeness[:, None]], axis=1)
    gaps = [
        chances - torch.stack(logits, dim=1).softmax(dim=2).numpy(),
        predicted.corners - SQUARE - corners.view(-1, 4, 2).numpy(),
    ]
    if predicted.views is not None:
        gaps.append(predicted.views - outputs[-1].softmax(dim=1).numpy())
    if predicted.embeddings is not None:
        gaps.append(predicted.embeddings - outputs[-1].numpy())
    return float(np.abs(np.concatenate([gap.ravel() for gap in gaps])).max())


def import_network(model: str | Path, medium: Medium = PHOTOS, likeness: bool = False) -> Network:
    """The parts that the model lacks, such as an output for likeness or views, start untrained."""
    classifier = Classifier(model)
    path = classifier.path
    stored = {
        tensor.name: onnx.numpy_helper.to_array(tensor)
        for tensor in onnx.load_from_string(path.read_bytes()).graph.initializer
    }
    network = Network(medium, likeness)
    new_heads = tuple(f"heads.{at}." for at, output in enumerate(network.outputs) if output not in classifier.outputs)
    for name, weights in network.state_dict().items():
        is_new = name.startswith(new_heads) or (name.startswith("paper.") and name not in stored)
        if is_new or name.endswith("num_batches_tracked"):
            continue
        if name not in stored or stored[name].shape != weights.shape:
            raise ModelError("cannot be trained further: its layers are not those of setsight's network", path)
        weights.copy_(torch.tensor(stored[name]))
    return network


def with_biases(network: torch.nn.Module) -> torch.nn.Module:
    """The exporter computes a missing bias at run time, which stops onnxruntime from fusing the layers."""
    network = copy.deepcopy(network)
    for layer in network.modules():
        if isinstance(layer, torch.nn.Conv2d) and layer.bias is None:
            layer.bias = torch.nn.Parameter(torch.zeros(layer.out_channels))
    return network


def _serialise(network: Network, info: ModelInfo) -> bytes:
    inputs = {INPUT: torch.zeros(2, 3, CROP_HEIGHT, CROP_WIDTH), PAPER_INPUT: torch.zeros(2, 3)}
    model = to_onnx(with_biases(network), inputs, list(network.outputs))
    onnx.helper.set_model_props(model, {METADATA_KEY: info.to_json()})
    return model.SerializeToString()


def to_onnx(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], free_axes: Sequence[int] = (0,)
) -> onnx.ModelProto:
    """The inputs may have any size along `free_axes`."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            module,
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=(dict.fromkeys(free_axes, torch.export.Dim.DYNAMIC),) * len(inputs),
            opset_version=_OPSET,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    model.ir_version = _IR_VERSION
    graph = model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    return model
