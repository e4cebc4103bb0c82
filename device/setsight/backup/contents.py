"""What a backup may hold. Making one and restoring one check the same things, so that what is made can be restored."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from setsight.config.page_settings import read_stored
from setsight.dataset.originals import Originals
from setsight.dataset.store import Store
from setsight.errors import SetsightError
from setsight.files import load_versioned
from setsight.match import store
from setsight.match.log import Log
from setsight.teach import model_faults
from setsight.teach.decks import LARGEST_UPLOAD

FORMAT_VERSION = 1
MANIFEST, SETTINGS = "setsight-backup.json", "page-settings.json"
UNUSABLE = "unusable/"
"""What was damaged when the backup was made. It is kept for a person to look at, and never unpacked."""
LARGEST_BACKUP = 500_000_000
"""In bytes, packed or unpacked."""
LARGEST_JSON = 2_000_000
_MOST_EVENTS = 5000
_NAMES = re.compile(
    r"page-settings\.json|games/[1-9][0-9]{0,8}\.json|models/[^/]+\.onnx|(datasets/[^/]+|corrections)/.+"
)
_LEFT_BY_PROGRAMS = re.compile(
    r"(^|/)(\.DS_Store|Thumbs\.db|desktop\.ini|\.lock|__MACOSX|\._[^/]*|\.setsight-[^/]*)(/|$)"
)


def is_clutter(name: str) -> bool:
    return bool(_LEFT_BY_PROGRAMS.search(name))


def check_entry(name: str, size: int) -> None:
    escapes = "\\" in name or {"", ".", ".."} & set(name.split("/"))
    if escapes or not (name.isprintable() and _NAMES.fullmatch(name)):
        raise SetsightError("no backup holds a file of this name", name)
    if size > (LARGEST_JSON if name.lower().endswith(".json") else LARGEST_UPLOAD):
        raise SetsightError("far too large for a file of its kind", name)


def faults_in(parts: Mapping[str, Path]) -> dict[str, str]:
    """Why some of these cannot be used. Each is the settings, a model or a folder of cards, by its name in a backup."""
    onnx = {name: path for name, path in parts.items() if name.startswith("models/")}
    faults = dict(zip(onnx, model_faults.faults_apart(list(onnx.values())), strict=True))
    for name in sorted(parts.keys() - onnx.keys()):
        try:
            if name == SETTINGS:
                read_stored(parts[name])
            else:
                Store(parts[name]), Originals(parts[name])
        except SetsightError as error:
            # The usual advice on a damaged file does not fit one in a backup.
            faults[name] = "damaged" if error.cause.startswith("damaged") else error.cause
    return {name: f"{name}: {cause}" for name, cause in faults.items() if cause}


def game_file(log: Log) -> bytes:
    """Games travel as JSON. A database from elsewhere could bring triggers and views, which SQLite would run."""
    events = [[type(event).__name__, event.model_dump(mode="json")] for event in log.events]
    return json.dumps({"format": store.FORMAT_VERSION, "key": log.key, "events": events}).encode()


def game_in(name: str, content: bytes) -> Log:
    def build(stored: dict[str, Any]) -> Log:
        if len(stored["events"]) > _MOST_EVENTS or not re.fullmatch(r"\w{1,64}", stored["key"], re.ASCII):
            raise ValueError("not a game")
        return store.log_of(stored["key"], ((kind, json.dumps(data)) for kind, data in stored["events"]))

    return load_versioned(
        Path(name), "games", store.FORMAT_VERSION, build, "it is no game", read=lambda _: json.loads(content)
    )
