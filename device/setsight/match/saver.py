"""Stores games on a thread of its own, so that a stalled or broken disk never stops a game."""

import logging
from concurrent.futures import ThreadPoolExecutor, wait

from setsight.errors import StoreError
from setsight.match.log import Log
from setsight.match.store import GameStore

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 1


class Saver:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self.trouble: str | None = None
        """Why the last write failed."""
        self._worker = ThreadPoolExecutor(1, "stored games")
        self._unsaved: dict[str, Log] = {}

    def latest(self) -> Log | None:
        try:
            return self._store.latest()
        except Exception as error:
            self._fail(error)
            return None

    def save(self, log: Log) -> None:
        """It waits for the write, so that a crash loses nothing that was shown. An unplayed game is deleted."""
        self._unsaved[log.key] = log
        wait([self._worker.submit(self._write)], PATIENCE_SECONDS)

    def wait(self) -> None:
        """Until every game so far has been written, or has failed to be."""
        self._worker.submit(self._write).result()

    def close(self) -> None:
        self._worker.submit(self._write)
        self._worker.shutdown()

    def _write(self) -> None:
        """What fails is kept, and tried again with the next write. The executor would swallow any error."""
        failed = False
        for key in list(self._unsaved):
            log = self._unsaved.pop(key)
            try:
                if log.is_played:
                    self._store.save(log)
                else:
                    self._store.delete(self._store.number_of(key))
                self.trouble = self.trouble if failed else None
            except Exception as error:
                failed = True
                self._unsaved.setdefault(key, log)
                self._fail(error)

    def _fail(self, error: Exception) -> None:
        is_a_bug = not isinstance(error, StoreError)
        cause = error.cause if isinstance(error, StoreError) else f"an unexpected {type(error).__name__}"
        if cause != self.trouble:
            logger.warning("games are not being stored: %s", error, exc_info=error if is_a_bug else None)
        self.trouble = cause
