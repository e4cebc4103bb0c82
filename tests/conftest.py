import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import pytest

from setsight import Reader
from tests.helpers import scene_of


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def scene():
    return scene_of()


@pytest.fixture
def photo(scene, tmp_path):
    path = tmp_path / "table.jpg"
    cv2.imwrite(str(path), scene.picture)
    return path
