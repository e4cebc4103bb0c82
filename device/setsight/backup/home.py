"""The folders that hold the games, the settings and the decks, and the swap that puts restored ones in their place.

A restore is unpacked beside what it replaces, and marked as ready only when it is whole. The swap is done while
nothing is open, and only renames. After a power cut it goes on where it stopped.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from setsight.config.page_settings import settings_path
from setsight.errors import SetsightError, failing_as, os_cause
from setsight.files import state_folder, sync_folder, write_atomically
from setsight.match.store import FILE_NAME
from setsight.vision.model import own_folder

DECK_FOLDERS = ("models", "datasets", "corrections")
_INCOMING, _REPLACED = ".restoring", "replaced"


@dataclass(frozen=True)
class Home:
    """The service has one folder for both. On another computer they may be on different disks."""

    state: Path
    data: Path

    @property
    def games(self) -> Path:
        return self.state / FILE_NAME

    @property
    def settings(self) -> Path:
        return self.state / settings_path().name

    @property
    def parts(self) -> list[Path]:
        return [self.games, self.settings, *(self.data / name for name in DECK_FOLDERS)]

    def within(self, *names: str) -> "Home":
        return Home(self.state.joinpath(*names), self.data.joinpath(*names))

    def delete(self) -> None:
        for folder in (self.state, self.data):
            with failing_as(SetsightError, "cannot delete", folder), suppress(FileNotFoundError):
                shutil.rmtree(folder)


def in_use() -> Home:
    return Home(state_folder(), own_folder())


def incoming() -> Home:
    return in_use().within(_INCOMING)


def replaced() -> dict[int, Home]:
    """What each restore has replaced, by its number."""
    folders = in_use().within(_REPLACED)
    names = {path.parent.name for folder in (folders.state, folders.data) for path in folder.glob("*/*")}
    return {int(name): folders.within(name) for name in sorted(filter(str.isdecimal, names), key=int)}


def is_ready() -> bool:
    return os.path.exists(_ready_file())  # noqa: PTH110 (Path.exists raises for a folder that may not be read)


def mark_ready() -> None:
    """Every one of `incoming().parts` must be there, if only empty."""
    write_atomically(_ready_file(), str(max(replaced(), default=0) + 1).encode())


def swap_in() -> None:
    """Puts a restore that is ready into effect. If it cannot, it undoes what it did and raises SetsightError."""
    done: list[tuple[Path, Path]] = []
    try:
        for source, goal in _renames(in_use().within(_REPLACED, _ready_file().read_text())):
            goal.parent.mkdir(parents=True, exist_ok=True)
            source.rename(goal)
            done.append((source, goal))
            for folder in (goal.parent, source.parent):
                sync_folder(folder)
    except OSError as error:
        # If this fails too, the restore is still marked as ready, and the next start tries it again.
        with suppress(OSError):
            for source, goal in reversed(done):
                goal.rename(source)
            _ready_file().unlink()
            incoming().delete()
        raise SetsightError(f"the backup was not restored: {os_cause(error)}", error.filename) from error
    with suppress(SetsightError):  # Nothing is left in it that another swap would move.
        incoming().delete()


def _ready_file() -> Path:
    return incoming().state / "ready"


def _renames(aside: Home) -> Iterator[tuple[Path, Path]]:
    for new, place, old in zip(incoming().parts, in_use().parts, aside.parts, strict=True):
        if new.exists():
            # SQLite would apply a journal that a crash has left to the restored games.
            for ending in ("-journal", ""):
                if os.path.lexists(present := place.with_name(place.name + ending)):
                    yield present, old.with_name(old.name + ending)
            yield new, place
