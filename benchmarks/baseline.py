"""The networks that other readers use: YOLO11n at 640, then MobileNetV3-Small on 12 crops at 224.

Only the two runs are timed, without the resizing, cropping and box merging that a real reader adds.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

HOME = Path(__file__).parents[1] / ".venv-baseline"
NETWORKS = ("detector", "classifier")
PACKAGES = ("torch==2.13.0", "geffnet==1.0.2", "onnx", "ultralytics==8.3.152")


class Baseline:
    def __init__(self) -> None:
        if not (HOME / "exported").exists():
            _export()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        rng = np.random.default_rng(0)
        self._runs = []
        for name in NETWORKS:
            session = onnxruntime.InferenceSession(HOME / f"{name}.onnx", options, providers=["CPUExecutionProvider"])
            (wanted,) = session.get_inputs()
            self._runs.append((session, {wanted.name: rng.random(wanted.shape, np.float32)}))

    def run(self) -> None:
        for session, inputs in self._runs:
            session.run(None, inputs)


def _export() -> None:
    print(f"Building the baseline in {HOME.name}, once.", file=sys.stderr)
    venv.create(HOME, symlinks=True, with_pip=True)
    python = HOME / "bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
    offline = {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false", "YOLO_CONFIG_DIR": str(HOME)}
    script = Path(__file__).with_name("baseline_export.py")
    subprocess.run([python, "-I", "-Wignore", script, HOME], env=os.environ | offline, check=True)
    (HOME / "exported").touch()
