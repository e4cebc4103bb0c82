"""Stores games on a thread of its own, so that a slow or broken disk never holds a game up."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from setsight.errors import StoreError
from setsight.match.record import GameRecord
from setsight.match.store import GameStore

log = logging.getLogger(__name__)


class Saver:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self.trouble: str | None = None
        """Why the last write failed."""
        self._worker = ThreadPoolExecutor(1, "stored games")
        self._unsaved: dict[str, GameRecord] = {}
        self._dates: dict[str, datetime] = {}

    def latest(self) -> GameRecord | None:
        try:
            return self._store.latest()
        except Exception as error:
            self._fail(error)
            return None

    def save(self, record: GameRecord) -> None:
        self._unsaved[record.key] = record
        self._worker.submit(self._write)

    def set_date(self, key: str, started: datetime) -> None:
        self._dates[key] = started
        self._worker.submit(self._write)

    def forget(self, key: str) -> None:
        """Waits for the writes so far, and tries none of that game's again."""
        self._worker.submit(self._unsaved.pop, key, None).result()

    def close(self) -> None:
        self._worker.submit(self._write)
        self._worker.shutdown()

    def _write(self) -> None:
        """What fails is kept, and tried again with the next write. The executor would swallow any error."""
        failures: list[Exception] = []
        written = False
        for key in [*self._unsaved.copy() | self._dates.copy()]:
            # The date first, so that no record from before it is left to overwrite it.
            started, record = self._dates.pop(key, None), self._unsaved.pop(key, None)
            try:
                if record:
                    self._store.save(record)
                    written = True
                if started:
                    self._store.set_date(key, started)
            except Exception as error:
                failures.append(error)
                if record:
                    self._unsaved.setdefault(key, record)
                if started:
                    self._dates[key] = started
        if failures:
            self._fail(failures[0])
        elif written:
            self.trouble = None

    def _fail(self, error: Exception) -> None:
        is_a_bug = not isinstance(error, StoreError)
        cause = error.cause if isinstance(error, StoreError) else f"an unexpected {type(error).__name__}"
        if cause != self.trouble:
            log.warning("games are not being stored: %s", error, exc_info=error if is_a_bug else None)
        self.trouble = cause
