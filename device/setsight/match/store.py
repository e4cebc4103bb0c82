"""The stored games: one SQLite file, with a row for each event. Each game also has a summary, to be listed quickly."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from setsight.errors import StoreError, os_cause
from setsight.files import state_folder
from setsight.match import format_1
from setsight.match.log import Event, Log
from setsight.match.recap import Summary, summarise

FORMAT_VERSION = 2
FILE_NAME = "games.db"
_APPLICATION_ID = int.from_bytes(b"SETs")
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, summary TEXT)",
    "CREATE TABLE events (game INTEGER, position INTEGER, kind TEXT, data TEXT, PRIMARY KEY (game, position))",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_RECORD = "SELECT CAST(record AS BLOB) FROM games WHERE id = ?"
_DAMAGED = "the stored games are damaged: move this file away, and a new one is made"
_DAMAGED_GAME = "game {0} is damaged and cannot be shown: `setsight games {0} --delete` removes it"
_DAMAGE = (ValueError, LookupError, TypeError)
_KINDS, _SUMMARY = {kind.__name__: kind for kind in Event.__subclasses__()}, TypeAdapter(Summary)


def store_path() -> Path:
    return state_folder() / FILE_NAME


class History(NamedTuple):
    summaries: dict[int, Summary]
    """By id, the newest first."""
    warnings: list[str]
    """One for each game that is too damaged to list."""


class GameStore:
    """Any thread may call it. Each change is one transaction. A call that fails raises StoreError."""

    def __init__(self, path: Path) -> None:
        self.path, self._checked = path, False

    def save(self, log: Log) -> None:
        """Appends the events that are not stored yet."""
        with self._opened(writing=True) as database:
            number = _value(database, "SELECT id FROM games WHERE key = ?", log.key)
            number = number or database.execute("INSERT INTO games (key) VALUES (?)", (log.key,)).lastrowid
            stored = _readable(database, number)
            if stored is None or stored.events != log.events[: len(stored.events)]:
                raise StoreError(f"something else has changed game {number}", self.path)
            _append(database, number, log, len(stored.events))

    def fill(self, games: Iterable[tuple[int, Log]]) -> None:
        """Makes a new store of these games, with these ids."""
        with self._opened(writing=True) as database:
            for number, log in games:
                if not database.execute("INSERT OR IGNORE INTO games VALUES (?, ?, NULL)", (number, log.key)).rowcount:
                    raise StoreError(f"game {number} is there twice")
                _append(database, number, log, 0)

    def history(self) -> History:
        """A damaged game costs no other."""
        history = History({}, [])
        with self._opened() as database:
            for number, summary in database.execute("SELECT id, CAST(summary AS BLOB) FROM games ORDER BY id DESC"):
                try:
                    history.summaries[number] = _SUMMARY.validate_json(summary)
                except ValidationError:
                    if log := _readable(database, number):
                        history.summaries[number] = summarise(log.game)
                    else:
                        history.warnings.append(_DAMAGED_GAME.format(number))
        return history

    def load(self, number: int | None) -> Log | None:
        with self._opened() as database:
            if not _value(database, "SELECT id FROM games WHERE id = ?", number):
                return None
            if (log := _readable(database, number)) is None:
                raise StoreError(_DAMAGED_GAME.format(number))
            return log

    def latest(self) -> Log | None:
        """None if there is no game, or the newest is damaged."""
        with self._opened() as database:
            number = _value(database, "SELECT max(id) FROM games")
            return number and _readable(database, number)

    def number_of(self, key: str) -> int | None:
        with self._opened() as database:
            return _value(database, "SELECT id FROM games WHERE key = ?", key)

    def delete(self, number: int | None) -> bool:
        """False if there is no such game."""
        with self._opened() as database:
            if not _value(database, "SELECT id FROM games WHERE id = ?", number):
                return False
        with self._opened(writing=True) as database:
            database.execute("DELETE FROM games WHERE id = ?", (number,))
            database.execute("DELETE FROM events WHERE game = ?", (number,))
        return True

    @contextmanager
    def _opened(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """A store that has yet to be made reads as an empty one. Only a write changes the file or its format."""
        try:
            if writing:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            is_there = writing or (self.path.exists() and self.path.stat().st_size)
            with closing(sqlite3.connect(self.path if is_there else ":memory:")) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                version = self._version(database, writing)
                if version == 0 or (writing and version < FORMAT_VERSION):
                    _upgrade(database, version)
                yield database
        except OSError as error:
            raise StoreError(os_cause(error), self.path) from error
        except sqlite3.Error as error:
            self._checked = False
            # The rest are a full disk, a lock or a lack of rights, which SQLite words well.
            damaged = not isinstance(error, sqlite3.OperationalError)
            raise StoreError(_DAMAGED if damaged else str(error), self.path) from error

    def _version(self, database: sqlite3.Connection, writing: bool) -> int:
        """Raises if the tables are not ours, or are about to be written to though damaged."""
        has_tables = _value(database, "SELECT count(*) FROM sqlite_master")
        if has_tables and _value(database, "PRAGMA application_id") != _APPLICATION_ID:
            raise StoreError("not a store of setsight's games: move this file away", self.path)
        if (version := _value(database, "PRAGMA user_version")) > FORMAT_VERSION:
            raise StoreError(f"games format {version} needs a newer setsight", self.path)
        if writing and not self._checked and _value(database, "PRAGMA quick_check") != "ok":
            raise StoreError(_DAMAGED, self.path)
        self._checked |= writing
        return version


def _upgrade(database: sqlite3.Connection, version: int) -> None:
    """A damaged record of format 1 is kept whole, as an event of no known kind."""
    for statement in _SCHEMA:
        database.execute(statement)
    if version == 1:
        for (number,) in database.execute("SELECT id FROM games").fetchall():
            record = _value(database, _RECORD, number)
            try:
                _append(database, number, Log.of("", format_1.events_of(record)), 0)
            except _DAMAGE:
                database.execute("INSERT INTO events VALUES (?, 0, 'format 1', ?)", (number, record))
        database.execute("UPDATE games SET record = NULL")  # SQLite before 3.35 cannot drop a column.


def _append(database: sqlite3.Connection, number: int | None, log: Log, first: int) -> None:
    summary = _SUMMARY.dump_json(summarise(log.game)).decode()
    database.execute("UPDATE games SET summary = ? WHERE id = ?", (summary, number))
    for position, event in enumerate(log.events[first:], first):
        row = (number, position, type(event).__name__, event.model_dump_json())
        database.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)


def _readable(database: sqlite3.Connection, number: int | None) -> Log | None:
    """None if the game is damaged. It is read as bytes, since sqlite3 would raise on text that is not UTF-8."""
    with suppress(*_DAMAGE):
        key = _value(database, "SELECT key FROM games WHERE id = ?", number)
        if _value(database, "PRAGMA user_version") == 1:
            return _checked_log(key, format_1.events_of(_value(database, _RECORD, number)))
        query = "SELECT CAST(kind AS BLOB), CAST(data AS BLOB) FROM events WHERE game = ? ORDER BY position"
        return log_of(key, ((bytes(kind).decode(), data) for kind, data in database.execute(query, (number,))))
    return None


def log_of(key: str, events: Iterable[tuple[str, str | bytes]]) -> Log:
    """From each event's kind and JSON. Raises ValueError, LookupError or TypeError if they are damaged."""
    return _checked_log(key, [_KINDS[kind].model_validate_json(data) for kind, data in events])


def _checked_log(key: str, events: list[Event]) -> Log:
    log = Log.of(key, events)
    summarise(log.game), log.undo_and_redo  # These raise if the events do not fit together.
    return log


def _value(database: sqlite3.Connection, query: str, *values: int | str | None) -> Any:
    """The first row's one value, or None. No row has an id too large for SQLite."""
    with suppress(OverflowError):
        return next(database.execute(query, values), [None])[0]
    return None
