"""Writes a backup: a zip file of ordinary files, one at a time."""

import json
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from setsight.backup import contents
from setsight.backup.contents import MANIFEST, SETTINGS, UNUSABLE
from setsight.backup.home import Home, in_use
from setsight.backup.unpack import Archive
from setsight.errors import SetsightError, failing_as, os_cause
from setsight.files import printable
from setsight.match.store import GameStore
from setsight.vision.model import installed_models, shipped_models

log = logging.getLogger(__name__)


def write_backup(file: IO[bytes], home: Home) -> list[str]:
    """Something that is damaged costs nothing else. Gives a line for each, which the backup holds too."""
    # A Pi's clock may say 1970, which is before any date that a zip file can hold.
    with failing_as(SetsightError, "cannot make the backup"), ZipFile(file, "w", strict_timestamps=False) as archive:
        unusable = [*_add_games(archive, home.games), *_add_parts(archive, _parts_of(home))]
        manifest = {"format": contents.FORMAT_VERSION, "files": len(archive.filelist), "unusable": unusable}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    for trouble in unusable:
        log.warning("the backup cannot restore %s", trouble)
    try:
        Archive(file)
    except SetsightError as error:
        raise SetsightError(f"no backup was made, since it could not be restored: {error}") from error
    return unusable


def _add_games(archive: ZipFile, path: Path) -> list[str]:
    store = GameStore(path)
    try:
        summaries, troubles = store.history()
    except SetsightError as error:
        summaries, troubles = {}, [error.cause]
    for number in summaries:
        try:
            if game := store.load(number):
                contents.check_entry(name := f"games/{number}.json", len(content := contents.game_file(game)))
                contents.game_in(name, content)
                archive.writestr(name, content, ZIP_DEFLATED)
        except SetsightError as error:
            troubles.append(str(error))
    if troubles:
        archive.write(path, UNUSABLE + path.name)
    return [f"{path.name}: {trouble.partition(': ')[0]}" for trouble in troubles]


def _parts_of(home: Home) -> dict[str, Path]:
    """By their names in a backup. Models come last, so that after a restore each is newer than its cards."""
    models = installed_models() if home == in_use() else {path.stem: path for path in home.data.glob("models/*.onnx")}
    return {
        SETTINGS: home.settings,
        "corrections": home.data / "corrections",
        **{f"datasets/{folder.name}": folder for folder in home.data.glob("datasets/*/")},
        **{f"models/{name}.onnx": path for name, path in models.items() if name not in shipped_models()},
    }


def _add_parts(archive: ZipFile, parts: Mapping[str, Path]) -> list[str]:
    """Gives the reason for each part that is unusable."""
    files: dict[str, dict[str, Path]] = {part: {} for part in parts}
    faults = {}
    for part, path in parts.items():
        try:
            files[part] = _files_of(part, path)
            for name, file in files[part].items():
                contents.check_entry(name, file.stat().st_size)
        except SetsightError as error:
            faults[part] = str(error)
        except OSError as error:
            faults[part] = f"{part}: {os_cause(error)}"
    faults |= contents.faults_in({part: path for part, path in parts.items() if files[part] and part not in faults})
    for part in parts:
        for name, file in files[part].items():
            archive.write(file, UNUSABLE * (part in faults) + printable(name))
    return list(map(printable, faults.values()))


def _files_of(part: str, path: Path) -> dict[str, Path]:
    """The oldest first, since that is the order in which corrections are forgotten."""
    files = sorted(_readable_files(path), key=lambda file: file.stat().st_mtime_ns)
    return {Path(part, file.relative_to(path)).as_posix(): file for file in files}


def _readable_files(path: Path) -> Iterator[Path]:
    """Raises OSError for what cannot be read. os.walk would pass over that, and over a link to a folder."""
    if path.is_dir():
        for child in path.iterdir():
            if not contents.is_clutter(child.name):
                yield from _readable_files(child)
    elif path.is_file():
        path.open("rb").close()
        yield path
