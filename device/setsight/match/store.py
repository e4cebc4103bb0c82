"""The stored games: one SQLite file, with a row for each game."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from setsight.errors import StoreError, os_cause
from setsight.files import state_folder
from setsight.match.recap import Summary, summarise
from setsight.match.record import GameRecord

FORMAT_VERSION = 1
FILE_NAME = "games.db"
_APPLICATION_ID = int.from_bytes(b"SETs")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, summary TEXT, record TEXT);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_DAMAGED = "the stored games are damaged: move this file away, and a new one is made"
_DAMAGED_GAME = "game {0} is damaged and cannot be shown: `setsight games {0} --delete` removes it"
_RECORD, _SUMMARY = TypeAdapter(GameRecord), TypeAdapter(Summary)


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

    def save(self, record: GameRecord) -> None:
        row = (_SUMMARY.dump_json(summarise(record)).decode(), _RECORD.dump_json(record).decode(), record.key)
        with self._opened(writing=True) as database:
            # Not an upsert, which would use up an id at every turn.
            if not database.execute("UPDATE games SET summary = ?, record = ? WHERE key = ?", row).rowcount:
                database.execute("INSERT INTO games (summary, record, key) VALUES (?, ?, ?)", row)

    def set_date(self, key: str, started: datetime) -> None:
        if (number := self.number_of(key)) is not None:
            dated = ", ".join(f"{column} = json_set({column}, '$.started', :date)" for column in ("summary", "record"))
            with self._opened(writing=True) as database:
                database.execute(
                    f"UPDATE games SET {dated} WHERE id = :id", {"date": started.isoformat(), "id": number}
                )

    def history(self) -> History:
        """A damaged game costs no other."""
        with self._opened() as database:
            rows = database.execute("SELECT id, CAST(summary AS BLOB) FROM games ORDER BY id DESC").fetchall()
        history = History({}, [])
        for number, summary in rows:
            try:
                history.summaries[number] = _SUMMARY.validate_json(summary)
            except ValidationError:
                if record := self._readable(number):
                    history.summaries[number] = summarise(record)
                else:
                    history.warnings.append(_DAMAGED_GAME.format(number))
        return history

    def load(self, number: int) -> GameRecord | None:
        if (record := self._readable(number)) is None and self._value("SELECT id FROM games WHERE id = ?", number):
            raise StoreError(_DAMAGED_GAME.format(number))
        return record

    def latest(self) -> GameRecord | None:
        """None if there is no game, or the newest is damaged."""
        return self._readable(self._value("SELECT max(id) FROM games"))

    def number_of(self, key: str) -> int | None:
        return self._value("SELECT id FROM games WHERE key = ?", key)

    def delete(self, number: int) -> bool:
        """False if there is no such game."""
        if exists := bool(self._value("SELECT id FROM games WHERE id = ?", number)):
            with self._opened(writing=True) as database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("DELETE FROM games WHERE id = ?", (number,))
        return exists

    def _readable(self, number: int | None) -> GameRecord | None:
        with suppress(ValidationError):
            # As bytes, since sqlite3 would raise on text that is not UTF-8.
            return _RECORD.validate_json(self._value("SELECT CAST(record AS BLOB) FROM games WHERE id = ?", number))
        return None

    def _value(self, query: str, *values: int | str | None) -> Any:
        """The first row's one value, or None. No row has an id too large for SQLite."""
        with self._opened() as database, suppress(OverflowError):
            return next(database.execute(query, values), [None])[0]
        return None

    @contextmanager
    def _opened(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect(writing)) as database, database:
                yield database
        except OSError as error:
            raise StoreError(os_cause(error), self.path) from error
        except sqlite3.Error as error:
            self._checked = False
            # The rest are a full disk, a lock or a lack of rights, which SQLite words well.
            damaged = not isinstance(error, sqlite3.OperationalError)
            raise StoreError(_DAMAGED if damaged else str(error), self.path) from error

    def _connect(self, writing: bool) -> sqlite3.Connection:
        """A store that has yet to be made reads as an empty one."""
        if writing:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not (self.path.exists() and self._has_tables(writing))
        database = sqlite3.connect(":memory:" if is_new and not writing else self.path)
        return database.executescript(_SCHEMA).connection if is_new else database

    def _has_tables(self, writing: bool) -> bool:
        """Raises if they are not ours, or are about to be written to though damaged."""
        with closing(sqlite3.connect(self.path)) as database:
            tables, maker, version = (
                database.execute(query).fetchone()[0]
                for query in ("SELECT count(*) FROM sqlite_master", "PRAGMA application_id", "PRAGMA user_version")
            )
            if tables and maker != _APPLICATION_ID:
                raise StoreError("not a store of setsight's games: move this file away", self.path)
            if version > FORMAT_VERSION:
                raise StoreError(f"games format {version} needs a newer setsight", self.path)
            if writing and not self._checked:
                if database.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                    raise StoreError(_DAMAGED, self.path)
                self._checked = True
        return bool(tables)
