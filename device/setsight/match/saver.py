"""Stores games on a thread of its own, so that a slow or broken disk never holds a game up."""

import logging
from concurrent.futures import ThreadPoolExecutor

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
        self._deleted: set[str] = set()

    def latest(self) -> GameRecord | None:
        try:
            return self._store.latest()
        except StoreError as error:
            self._fail(error)
            return None

    def save(self, record: GameRecord) -> None:
        self._unsaved[record.key] = record
        self._worker.submit(self._write)

    def forget(self, record: GameRecord) -> None:
        """A game that is deleted while it is played must not come back at the next turn."""
        self._worker.submit(self._deleted.add, record.key).result()

    def close(self) -> None:
        self._worker.submit(self._write)
        self._worker.shutdown()

    def _write(self) -> None:
        """What fails is kept, and tried again with the next write."""
        for key in list(self._unsaved):
            record = self._unsaved.pop(key)
            try:
                if key not in self._deleted:
                    self._store.save(record)
            except StoreError as error:
                self._unsaved.setdefault(key, record)
                self._fail(error)
                return
            self.trouble = None

    def _fail(self, error: StoreError) -> None:
        if error.cause != self.trouble:
            log.warning("games are not being stored: %s", error)
        self.trouble = error.cause
