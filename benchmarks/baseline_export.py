"""Writes the baseline's two networks with random weights. `benchmarks.baseline` runs it in an environment of its own.

Usage: python baseline_export.py FOLDER
"""

import sys
from pathlib import Path

import geffnet  # torchvision has the same network, but does not load beside a CPU build of PyTorch
import torch
from geffnet.activations import add_override_act_fn, add_override_act_layer
from ultralytics.nn.tasks import DetectionModel


def main(folder: Path) -> None:
    torch.manual_seed(0)
    # Its own activations export as chains of small operations, which would slow the baseline unfairly.
    add_override_act_layer("hard_swish", torch.nn.Hardswish)
    add_override_act_fn("hard_sigmoid", torch.nn.functional.hardsigmoid)
    detector = DetectionModel("yolo11n.yaml", nc=1, verbose=False).eval().fuse(verbose=False)
    head = detector.model[-1]
    head.export, head.format = True, "onnx"
    for name, network, shape in (
        ("detector", detector, (1, 3, 640, 640)),
        ("classifier", geffnet.mobilenetv3_small_100(num_classes=81).eval(), (12, 3, 224, 224)),
    ):
        network(torch.rand(shape))  # The detector lays out its anchors on the first run.
        torch.onnx.export(network, (torch.rand(shape),), folder / f"{name}.onnx", opset_version=17, dynamo=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
