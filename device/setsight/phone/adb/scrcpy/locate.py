"""Finds an installed scrcpy-server."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from setsight.errors import PhoneError
from setsight.phone.adb.faults import ScrcpyError

HOW_TO_GET_ONE = (
    "For the fast one, save https://github.com/Genymobile/scrcpy/releases/download/v4.1/scrcpy-server-v4.1 "
    "and set SCRCPY_SERVER_PATH to that file"
)
# The system's comes last, since it tends to be the oldest.
_PREFIXES = ("~/.local", "/usr/local", "/opt/homebrew", "/home/linuxbrew/.linuxbrew", "/usr")
_UNDER_PREFIX = "share/scrcpy/scrcpy-server"


def find_server_file(given: Path | None = None) -> Path:
    if given is not None:
        if not _is_file(given):
            raise PhoneError("not a file: give the path of scrcpy-server", given)
        return given
    if named := os.environ.get("SCRCPY_SERVER_PATH"):
        if not _is_file(Path(named)):
            raise PhoneError(
                f"SCRCPY_SERVER_PATH is {named}, which is not a file: point it at scrcpy-server, or unset it"
            )
        return Path(named)
    for place in filter(_is_file, _usual_places()):
        return place
    raise ScrcpyError("no scrcpy-server is installed")


def _usual_places() -> Iterator[Path]:
    if program := shutil.which("scrcpy"):
        folder = Path(program).resolve().parent
        yield folder / "scrcpy-server"
        yield folder.parent / _UNDER_PREFIX
    for prefix in _PREFIXES:
        yield Path(os.path.expanduser(prefix), _UNDER_PREFIX)  # noqa: PTH111 (Path's own raises if there is no home)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's own raises in a forbidden folder)
