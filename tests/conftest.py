import os
import socket

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # Tests may import PyTorch before setsight_training has set it.
# Each core has a test of its own, so more threads would only wait for each other.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1", OMP_NUM_THREADS="1")

import cv2
import pytest

from setsight import Reader
from tests.helpers import needs_real_pictures, scene_of


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "adb_server"} & set(item.fixturenames) or needs_real_pictures.mark in item.iter_markers():
            item.add_marker("slow")


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def scene():
    return scene_of()


@pytest.fixture
def fake_pi():
    from harness.pi.panel import FakePi  # Here, so that the vision tests need no `pi` extra.

    with FakePi() as pi:
        yield pi


@pytest.fixture(autouse=True, scope="session")
def _no_real_settings(tmp_path_factory):
    """An empty config of the user's hides the one that this machine may have."""
    home = tmp_path_factory.mktemp("config")
    (home / "setsight").mkdir()
    (home / "setsight/config.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(home))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        for name in ("STATE_DIRECTORY", "NOTIFY_SOCKET", "INVOCATION_ID", "JOURNAL_STREAM"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_real_phone():
    """A port of our own where nothing listens hides the adb server that this machine may have."""
    with socket.socket() as reserved, pytest.MonkeyPatch.context() as patch:
        reserved.bind(("127.0.0.1", 0))
        patch.setenv("ANDROID_ADB_SERVER_PORT", str(reserved.getsockname()[1]))
        for name in ("ADB_MDNS", "ADB_EMU", "ADB_USB", "ADB_LOCAL_TRANSPORT_MAX_PORT"):
            patch.setenv(name, "0")
        for name in ("ANDROID_SERIAL", "ANDROID_ADB_SERVER_HOST", "SCRCPY_SERVER_PATH"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def photo(scene, tmp_path):
    path = tmp_path / "table.jpg"
    cv2.imwrite(str(path), scene.picture)
    return path


@pytest.fixture(scope="session")
def a_set_taken(tmp_path_factory):
    """A folder of frames in which an arm from the left takes the only set."""
    from tests.match.test_at_the_table import taking

    story, folder = taking("left", "left", "left"), tmp_path_factory.mktemp("frames")
    story.film(5)
    for number, picture in enumerate(story.pictures):
        cv2.imwrite(str(folder / f"{number:02}.jpg"), picture)
    return folder
