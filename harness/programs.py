import os
import shutil

import pytest


def missing(reason):
    """Skips the test, except under .ci/run, where it fails."""
    (pytest.fail if os.environ.get("SETSIGHT_REQUIRE_PROGRAMS") else pytest.skip)(reason)


def program(name):
    """The path of a system program."""
    return shutil.which(name) or missing(f"{name} is not installed")


def only_these(folder, names):
    """A folder for the PATH with just these real programs, so that a script cannot reach any other."""
    folder.mkdir()
    for name in names:
        (folder / name).symlink_to(program(name))
    return folder
