"""Checks a model that somebody else may have made, before onnxruntime sees it.

An ONNX file is a program: it can name other files, loop, and ask for any amount of memory. Ours do none of that.
"""

import tempfile
from collections.abc import Iterator
from itertools import islice
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from setsight.errors import ModelError
from setsight.files import printable, write_atomically
from setsight.teach.decks import LARGEST_UPLOAD
from setsight.vision.classifier import Classifier
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH
from setsight.vision.model import INPUT, METADATA_KEY, PAPER_INPUT, ModelInfo

# These only move numbers about. The exporter puts the shapes of tensors together with them.
_ARRANGING = {"Cast", "Concat", "Constant", "Gather", "Identity", "Reshape", "Slice", "Squeeze", "Unsqueeze"}
_OPERATORS = {
    *_ARRANGING,
    *("CastLike", "Shape", "Split", "Transpose", "Flatten"),
    *("Conv", "Gemm", "MatMul", "MaxPool", "AveragePool", "GlobalAveragePool", "GlobalMaxPool"),
    *("BatchNormalization", "LayerNormalization", "Relu", "Sigmoid", "Tanh", "Softplus", "Softmax", "LogSoftmax"),
    *("Abs", "Add", "Clip", "Div", "Exp", "Log", "Max", "Min", "Mul", "Neg", "Pow", "Reciprocal", "Sqrt", "Sub"),
    *(f"Reduce{how}" for how in ("L1", "L2", "LogSum", "LogSumExp", "Max", "Mean", "Min", "Prod", "Sum", "SumSquare")),
}
_BYTES: dict[int, int] = {TensorProto.FLOAT: 4, TensorProto.INT32: 4, TensorProto.INT64: 8, TensorProto.DOUBLE: 8}
# Each limit is several times what the largest of our models needs.
_MOST_PARTS, _MOST_NODES, _MOST_AXES, _LONGEST_SHAPE = 50_000, 2_000, 8, 16
_MANY_CARDS = 127
_MOST_BYTES, _MOST_PRODUCTS = 800e6, 30e9
_NOT_OURS = "an ONNX model, but not one made by setsight"


def check_model(content: bytes) -> ModelInfo:
    """What the model says of itself. Raises ModelError, with no path, unless it is safe to use."""
    if len(content) > LARGEST_UPLOAD:
        raise ModelError(f"too large to be a setsight model: the most is {LARGEST_UPLOAD // 1_000_000} MB")
    try:
        model = onnx.load_from_string(content)
        if model.graph.node and all(entry.key != METADATA_KEY for entry in model.metadata_props):
            raise ModelError(_NOT_OURS)
        _check_parts(model)
        onnx.checker.check_model(model)
        _check_cost(model, 1)
        _check_cost(model, _MANY_CARDS)
        with tempfile.TemporaryDirectory() as folder:
            write_atomically(path := Path(folder) / "upload.onnx", content)
            return Classifier(path).info
    except ModelError as error:
        raise ModelError(error.cause) from error
    except Exception as error:  # The errors of onnx and onnxruntime share no base class.
        raise ModelError("not an ONNX model, or a damaged one") from error


def _parts(message: Any) -> Iterator[Any]:
    """Every message within this one. A tensor can stand in many places, and this misses none."""
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield part
                yield from _parts(part)


def _check_parts(model: onnx.ModelProto) -> None:
    parts = list(islice(_parts(model), _MOST_PARTS + 1))
    if len(parts) > _MOST_PARTS or len(model.graph.node) > _MOST_NODES:
        raise ModelError(f"{_NOT_OURS}: it has far too many parts")
    if any(isinstance(part, TensorProto) and (part.data_location or part.external_data) for part in parts):
        raise ModelError(f"{_NOT_OURS}: it refers to another file")
    for node in model.graph.node:
        if node.domain or node.op_type not in _OPERATORS:
            raise ModelError(f"{_NOT_OURS}: it uses the operator {printable(str(node.op_type)[:40])}")
    programs = sum(isinstance(part, onnx.GraphProto | onnx.FunctionProto) for part in parts)
    if programs > 1 or any(isinstance(part, onnx.SparseTensorProto) for part in parts):
        raise ModelError(f"{_NOT_OURS}: it holds a function, a second graph or a sparse tensor")


def _check_cost(model: onnx.ModelProto, cards: int) -> None:
    """Follows the shapes from node to node. onnx's own pass loses them at a Reshape, and has no limit on its memory."""
    graph, (opset,) = model.graph, [entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")]
    given = {INPUT: (cards, 3, CROP_HEIGHT, CROP_WIDTH), PAPER_INPUT: (cards, 3)}
    given = {entry.name: given[entry.name] for entry in graph.input}
    types = {name: helper.make_tensor_type_proto(TensorProto.FLOAT, shape) for name, shape in given.items()}
    stored = [tensor for tensor in graph.initializer if tensor.name not in given]
    types |= {tensor.name: helper.make_tensor_type_proto(tensor.data_type, tensor.dims) for tensor in stored}
    shapes = {name: _shape(kind) for name, kind in types.items()}
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in stored if prod(tensor.dims) <= _LONGEST_SHAPE}
    # These depend on the number of cards. As a slice's bounds they could hide a vast tensor at one number alone.
    counting: set[str] = set()
    size = products = 0
    for node in graph.node:
        inputs = [name for name in node.input if name]
        barred = set() if node.op_type in ("Concat", "Reshape") else counting.intersection(inputs[1:])
        known = {name: values[name] for name in inputs if name in values and name not in barred}
        tensors = {name: numpy_helper.from_array(value, name) for name, value in known.items()}
        schema = onnx.defs.get_schema(node.op_type, opset)
        types |= onnx.shape_inference.infer_node_outputs(schema, node, {name: types[name] for name in inputs}, tensors)
        for name in filter(None, node.output):
            shapes[name] = _shape(types.get(name, onnx.TypeProto()))
            size += prod(shapes[name]) * _BYTES[types[name].tensor_type.elem_type]
        output = node.output[0]
        products += _products(node, [shapes[name] for name in inputs], shapes[output])
        if size > _MOST_BYTES or products > _MOST_PRODUCTS:
            raise ModelError(f"{_NOT_OURS}: it would take far too much memory or time")
        if node.op_type == "Shape" and inputs[0] in given:
            known = {inputs[0]: np.broadcast_to(np.float32(0), given[inputs[0]])}
            counting.add(output)
        elif node.op_type not in _ARRANGING or set(inputs) != set(known) or prod(shapes[output]) > _LONGEST_SHAPE:
            continue
        counting |= {output} if counting.intersection(inputs) else set()
        values[output] = np.asarray(ReferenceEvaluator(node, opsets={"": opset}).run(None, known)[0])  # type: ignore[index]


def _shape(kind: onnx.TypeProto) -> list[int]:
    tensor = kind.tensor_type
    shape = [axis.dim_value for axis in tensor.shape.dim]
    if tensor.elem_type not in _BYTES or not tensor.HasField("shape") or min(shape, default=1) < 1:
        raise ModelError(f"{_NOT_OURS}: the memory that it would take cannot be told beforehand")
    if len(shape) > _MOST_AXES:
        raise ModelError(f"{_NOT_OURS}: it has a tensor with far too many axes")
    return shape


def _products(node: onnx.NodeProto, inputs: list[list[int]], output: list[int]) -> int:
    """About how many multiplications the node takes, or their worth in time."""
    if node.op_type == "Conv":
        # With few filters, the cost is in copying out the patches.
        filters, *patch = inputs[1]
        return prod(output) // filters * prod(patch) * max(filters, 64)
    if node.op_type in ("Gemm", "MatMul"):
        turned = any(attribute.name == "transA" and attribute.i for attribute in node.attribute)
        return prod(output) * inputs[0][0 if turned else -1]
    window = prod(prod(attribute.ints) for attribute in node.attribute if attribute.name == "kernel_shape")
    return 8 * (prod(output) * window + sum(map(prod, inputs)))
