"""Where `solve` saves each annotated picture, and the pictures of `--debug`."""

import os
from collections.abc import Sequence
from pathlib import Path

from setsight.errors import UsageError
from setsight.files import numbered
from setsight.vision.formats import SUFFIXES
from setsight.vision.saving import SAVED_SUFFIXES, would_destroy


def plan_destinations(files: Sequence[str], out: str) -> dict[str, Path]:
    """A path for each file. No two share one, and none is a photo."""
    target = Path(out)
    taken = {_identity(file) for file in files}
    if os.path.isdir(out) or out.endswith(("/", os.sep)) or not target.suffix:  # noqa: PTH112
        return {file: _free_name(target, Path(file).stem, taken) for file in files}
    if target.suffix.lower() not in SAVED_SUFFIXES:
        kind = "cannot be written" if target.suffix.lower() in SUFFIXES else "is no picture format"
        raise UsageError(f"{target.suffix} {kind}: use .jpg, .png or .webp, or a folder/", "--out")
    if len(files) > 1:
        raise UsageError("with several pictures, give a folder", "--out")
    if _identity(out) in taken:
        raise UsageError("that would overwrite the picture being read", "--out")
    if would_destroy(target):
        raise UsageError("that would overwrite a file that setsight did not make", "--out")
    return dict.fromkeys(files, target)


def _free_name(folder: Path, stem: str, taken: set[str]) -> Path:
    names = (folder / f"{name}.jpg" for name in numbered(f"{stem}-sets"))
    path = next(name for name in names if _identity(name) not in taken and not would_destroy(name))
    taken.add(_identity(path))
    return path


def _identity(path: str | Path) -> str:
    """Folded, because memory cards, macOS and Windows ignore letter case."""
    return os.path.realpath(path).casefold()


def plan_debug_folders(files: Sequence[str], folder: str) -> dict[str, Path]:
    """A folder inside `folder` for each file, named after it. No two share one."""
    taken: set[str] = set()
    planned = {}
    for file in files:
        name = next(name for name in numbered(f"{Path(file).stem}-debug") if name.casefold() not in taken)
        taken.add(name.casefold())
        planned[file] = Path(folder) / name
    return planned
