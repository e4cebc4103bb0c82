"""Learns from corrections: the shipped table model, with a kernel regression added to some of its answers.

A kept card sways the answer for a new one as far as their paper, their ink and the shipped model's answers are alike.
In another light the paper is not alike, so the answers there stay as they were.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import onnx
import onnx.parser
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator

from setsight.arrays import Array
from setsight.dataset.folders import LabelledCrop
from setsight.game import ATTRIBUTES
from setsight.teach.corrections import labels_of
from setsight.vision.classifier import Classifier, softmax
from setsight.vision.crop import normalise, paper_white
from setsight.vision.medium import PHOTOS
from setsight.vision.model import CLEAR, INPUT, METADATA_KEY, OTHER_GAME, PAPER_INPUT, VIEW_OUTPUT
from setsight.vision.photo.reasons import is_tinted
from setsight.vision.photo.thresholds import Confidence
from setsight.vision.reading import SURE

# These were chosen on drawn evenings. A difference of one over a weight makes two cards clearly unlike.
_INK_WEIGHT, _PAPER_WEIGHT, _ANSWER_WEIGHT = 2, 8, 0.15
# How far the shipped model's logits may be off, and the share of uncorrected cards that nobody may have looked at.
_SPREAD, _UNCHECKED = 8, 0.93
_ROUNDS = 200

# The hue of the darkest pixels within the card's rim, and the hue of its paper.
_LOOKS = f"""
looks (float[N, 3, H, W] {INPUT}, float[N, 3] {PAPER_INPUT}) => (float[N, 5] looks)
<int64[2] corner = {{12, 12}}, int64[2] far_corner = {{52, 84}}, int64[2] plane = {{2, 3}}, int64[1] second = {{1}},
 int64[2] parts = {{1, 2}}, float tiny = {{0.001}}, float faint = {{0.1}},
 float ink_weight = {{{_INK_WEIGHT}}}, float paper_weight = {{{_PAPER_WEIGHT}}}>
{{
    inner = Slice({INPUT}, corner, far_corner, plane)
    brightness, chroma = Split<axis = 1>(inner, parts)
    darkness = Neg(brightness)
    dark = Relu(darkness)
    inked = Mul(dark, dark)
    weighted = Mul(inner, inked)
    sums = ReduceSum<keepdims = 0>(weighted, plane)
    total = ReduceSum<keepdims = 0>(inked, plane)
    some = Add(total, tiny)
    ink = Div(sums, some)
    ink_brightness, ink_chroma = Split<axis = 1>(ink, parts)
    strength = Sub(faint, ink_brightness)
    ink_hue = Div(ink_chroma, strength)
    ink_look = Mul(ink_hue, ink_weight)
    levels = Log({PAPER_INPUT})
    level = ReduceMean(levels, second)
    paper_hue = Sub(levels, level)
    paper_look = Mul(paper_hue, paper_weight)
    looks = Concat<axis = 1>(ink_look, paper_look)
}}
"""
_REGRESSION = """
regression (float[N, 5] looks, float[N, V] shipped) => (float[N, V] answer)
<int64[1] across = {1}, int64[1] last = {2}, float half = {-0.5}>
{
    opinion = MatMul(shipped, reading)
    point = Concat<axis = 1>(looks, opinion)
    row = Unsqueeze(point, across)
    gaps = Sub(row, anchors)
    distances = ReduceSumSquare<keepdims = 0>(gaps, last)
    exponents = Mul(distances, half)
    likeness = Exp(exponents)
    sway = MatMul(likeness, weights)
    answer = Add(shipped, sway)
}
"""


def corrected_model(named: Sequence[LabelledCrop], left: Sequence[LabelledCrop]) -> bytes:
    """From crops that a person `named`, and those that were `left` as they had been read."""
    shipped, kept = Classifier(PHOTOS.shipped_model), [*named, *left]
    crops = np.array([crop.load() for crop in kept])
    papers, seen = paper_white(crops), shipped.classify(crops)
    assert seen.views is not None
    measuring = onnx.parser.parse_graph(_LOOKS)
    model = onnx.load(shipped.path)
    evaluator = ReferenceEvaluator(measuring, opsets={entry.domain: entry.version for entry in model.opset_import})
    (looks,) = evaluator.run(None, {INPUT: normalise(crops), PAPER_INPUT: papers})
    _append(model.graph, measuring, "looks.", {name: name for name in (INPUT, PAPER_INPUT, "looks")})

    digits, is_named = np.array([crop.card.digits for crop in kept]), np.arange(len(kept)) < len(named)
    questions = {name: (seen.attributes[:, at], [0, 1, 2], digits[:, at]) for at, name in enumerate(ATTRIBUTES)}
    # That a card was corrected shows that it is of this deck, but not that nothing hides it.
    questions[VIEW_OUTPUT] = (seen.views, [CLEAR, OTHER_GAME], np.zeros(len(kept), int))
    tinted = np.array([is_tinted(paper[None]) for paper in papers])
    for output, (chances, columns, answers) in questions.items():
        # The reader softens colours in a tinted light, so that is what is to be corrected.
        softening = np.where(tinted & (output == "color"), Confidence.TEMPERATURE, 1)[:, None]
        choice, logits = np.eye(chances.shape[1])[:, columns], np.log(chances + 1e-30)
        reading, truth = choice - choice.mean(axis=1, keepdims=True), np.eye(len(columns))[answers]
        priors = logits @ reading / softening
        if (softmax(priors) * truth).sum(axis=1)[is_named].min() >= SURE:
            continue  # Nobody has found fault with this output.
        anchors = np.hstack([looks, _ANSWER_WEIGHT * logits @ reading])
        weights = softening * _fit(anchors, priors, truth, np.where(is_named, 0, _UNCHECKED))
        # The first choice's logit stays, so that a view's odds of being clear or hidden do too.
        weights = (weights - weights[:, :1]) @ choice.T
        _add_regression(model.graph, output, reading=_ANSWER_WEIGHT * reading, anchors=anchors, weights=weights)

    training = {"from": shipped.path.name, "corrections": labels_of(named), "other_cards": len(left)}
    onnx.helper.set_model_props(model, {METADATA_KEY: replace(shipped.info, training=training, scores={}).to_json()})
    return model.SerializeToString()


def _fit(points: Array, priors: Array, truth: Array, unchecked: Array) -> Array:
    """The likeliest change to the logits, if it is a Gaussian process over the points. Gives each point's weights."""
    kernel = _SPREAD**2 * np.exp(-0.5 * ((points[:, None] - points) ** 2).sum(axis=2))
    labels = truth + unchecked[:, None] * (1 / truth.shape[1] - truth)
    # A softmax never curves by more than a half, so these steps never overshoot.
    step, weights = np.linalg.inv(np.eye(len(points)) + kernel / 2), np.zeros_like(priors)
    for _ in range(_ROUNDS):
        chances = softmax(priors + kernel @ weights)
        believed = chances * labels / (chances * labels).sum(axis=1, keepdims=True)
        weights += step @ (believed - chances - weights)
    return _SPREAD**2 * weights


def _add_regression(graph: onnx.GraphProto, output: str, **tensors: Array) -> None:
    (head,) = (node for node in graph.node if output in node.output)
    head.output[0] = f"{output}.shipped"
    part = onnx.parser.parse_graph(_REGRESSION)
    part.initializer.extend(numpy_helper.from_array(value.astype(np.float32), name) for name, value in tensors.items())
    _append(graph, part, f"{output}.", {"looks": "looks", "answer": output})


def _append(graph: onnx.GraphProto, part: onnx.GraphProto, prefix: str, shared: dict[str, str]) -> None:
    for tensor in part.initializer:
        tensor.name = prefix + tensor.name
    for names in (names for node in part.node for names in (node.input, node.output)):
        names[:] = [shared.get(name, prefix + name) for name in names]
    graph.initializer.extend(part.initializer)
    graph.node.extend(part.node)
