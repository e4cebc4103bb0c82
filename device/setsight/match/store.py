"""The stored games: one SQLite file, with a row for each game."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from setsight.errors import StoreError, os_cause
from setsight.files import state_folder
from setsight.match.recap import Summary, summarise
from setsight.match.record import GameRecord

FORMAT_VERSION = 1
FILE_NAME = "games.db"
_APPLICATION_ID = int.from_bytes(b"SETs")
_LARGEST_ID = 2**63 - 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, summary TEXT, record TEXT);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_DAMAGED = "the stored games are damaged: move this file away, and a new one is made"
_RECORD, _SUMMARY = TypeAdapter(GameRecord), TypeAdapter(Summary)


def store_path() -> Path:
    return state_folder() / FILE_NAME


class GameStore:
    """Any thread may call it. Each call is one transaction, and raises StoreError if it fails."""

    def __init__(self, path: Path) -> None:
        self.path, self._checked = path, False

    def save(self, record: GameRecord) -> None:
        row = (_SUMMARY.dump_json(summarise(record)).decode(), _RECORD.dump_json(record).decode(), record.key)
        with self._opened(writing=True) as database:
            # Not an upsert, which would use up an id at every turn.
            if not database.execute("UPDATE games SET summary = ?, record = ? WHERE key = ?", row).rowcount:
                database.execute("INSERT INTO games (summary, record, key) VALUES (?, ?, ?)", row)

    def summaries(self) -> dict[int, Summary]:
        """By id, the newest first."""
        with self._opened() as database:
            rows = database.execute("SELECT id, summary FROM games ORDER BY id DESC")
            return {number: _SUMMARY.validate_json(summary) for number, summary in rows}

    def load(self, number: int) -> GameRecord | None:
        return self._one("WHERE id = ?", number) if 0 < number <= _LARGEST_ID else None

    def latest(self) -> GameRecord | None:
        return self._one("ORDER BY id DESC")

    def delete(self, record: GameRecord) -> None:
        with self._opened(writing=True) as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("DELETE FROM games WHERE key = ?", (record.key,))

    def _one(self, clause: str, *values: int) -> GameRecord | None:
        with self._opened() as database:
            row = database.execute(f"SELECT record FROM games {clause} LIMIT 1", values).fetchone()
            return _RECORD.validate_json(row[0]) if row else None

    @contextmanager
    def _opened(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect(writing)) as database, database:
                yield database
        except OSError as error:
            raise StoreError(os_cause(error), self.path) from error
        except (sqlite3.Error, ValidationError) as error:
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
