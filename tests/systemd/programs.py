import os
import shutil

import pytest


def program(name):
    """The path of a system program. Without it the test is skipped, except under .ci/run, where it fails."""
    path = shutil.which(name)
    if path is None:
        stop = pytest.fail if os.environ.get("SETSIGHT_REQUIRE_PROGRAMS") else pytest.skip
        stop(f"{name} is not installed")
    return path


def only_these(folder, names):
    """A folder for the PATH with just these real programs, so that a script cannot reach any other."""
    folder.mkdir()
    for name in names:
        (folder / name).symlink_to(program(name))
    return folder
