"""Fills the home with what the last release stored."""

import shutil
from pathlib import Path

from setsight.backup import home

RELEASE = Path(__file__).parents[1] / "tests/release/stored/34fcdbe"


def furnish():
    here = home.in_use()
    for folder in (here.state, here.data / "models"):
        folder.mkdir(parents=True, exist_ok=True)
    for name in ("games.db", "page-settings.json"):
        shutil.copy(RELEASE / name, here.state)
    shutil.copy(RELEASE / "hearts.onnx", here.data / "models")
    shutil.copytree(RELEASE / "dataset", here.data / "datasets/hearts")
