import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT, modules_loaded_by, names

# Ends the process if anything reaches for the network or for a training library.
GUARDED = """
import os, sys
def guard(event, details):
    if event in ("socket.connect", "socket.getaddrinfo") or (event == "import" and details[0] in ("torch", "onnx")):
        os._exit(9)
sys.addaudithook(guard)
import setsight.cli
assert setsight.cli.__file__.startswith(os.environ["PYTHONPATH"])
setsight.cli.main()
"""


@pytest.mark.slow
def test_the_wheel_built_from_the_sdist_reads_a_photo_by_itself(scene, photo, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        needed = {"models/table.md", "models/phone.onnx", "phone/profiles/find-a-set.toml"}
        assert {"setsight_training/train.py", *(f"setsight/{name}" for name in needed)} <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output(
        [sys.executable, "-c", GUARDED, "solve", "--json", photo], cwd=tmp_path, env=environment
    )
    cards = json.loads(output)["cards"]
    assert sorted("{number} {color} {fill} {shape}".format(**card) for card in cards) == names(scene)


def test_importing_is_light_and_switches_telemetry_off():
    check = "import os, sys, setsight.cli\n"
    check += "print(os.environ['ORT_DISABLE_TELEMETRY'], {'cv2', 'onnxruntime'} & set(sys.modules))"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", check], env=environment, text=True) == "1 set()\n"


def test_help_loads_no_heavy_library():
    assert modules_loaded_by("--help") & {"typer", "numpy", "cv2", "onnxruntime", "pydantic"} == {"typer"}
