"""A training that the page starts and watches. It runs in the server, so closing the page does not end it."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from setsight.errors import SetsightError, os_cause
from setsight.teach.intake import Intake
from setsight.teach.progress import check_enough
from setsight.web.review.session import ReviewSession

Watcher = Callable[[str, int, int], None]
log = logging.getLogger(__name__)


class PageWorkflow(Protocol):
    """What the page needs of a Workflow. That class imports the simulated source, which the web may not."""

    name: str
    intake: Intake
    resuming_command: str

    @property
    def using_command(self) -> str: ...

    def changing_pictures(self) -> AbstractContextManager[Intake]: ...

    def prepare_training(self, force: bool) -> None: ...


class _Stopped(Exception):
    """Raised from the watcher, to leave the training."""


class Training:
    def __init__(self, workflow: PageWorkflow, train: Callable[[bool, Watcher], None], force: bool) -> None:
        """`train` is told whether to force, and installs the model."""
        self.workflow, self._train, self.force = workflow, train, force
        self.state: Literal["idle", "running", "failed", "done"] = "idle"
        self.progress = ("", 0, 0)
        """The stage, how much of it is done, and of how much."""
        self.failure = ""
        self.comparison: dict[str, Any] | None = None
        """Of a model that was turned down for it."""
        self.after_changes = 0
        """How many changes the session had had when the last training was asked for."""
        self._forced, self._stop = force, threading.Event()

    def start(self, session: ReviewSession, force: bool) -> None:
        """Nothing else may change until it has ended, since it reads the dataset's files."""
        with session.reading() as labelling:
            if self.state == "running":
                return
            self._forced, self.after_changes, self.comparison = force or self.force, session.changes, None
            try:
                check_enough(labelling, self._forced)
                self.workflow.prepare_training(self._forced)
            except SetsightError as error:
                self.failure, self.state = str(error), "failed"
                return
            self._stop.clear()
            session.frozen = "the model is being trained: wait for it, or stop it"
            self.progress, self.state = ("Starting", 0, 0), "running"

    def stop(self) -> None:
        self._stop.set()

    def run_if_started(self, session: ReviewSession) -> None:
        if self.state != "running":
            return
        state: Literal["idle", "failed", "done"] = "done"
        try:
            self._train(self._forced, self._watch)
        except _Stopped:
            state = "idle"
        except Exception as error:  # Even a bug or a lack of memory must reach the page, and leave it up.
            state, self.failure, self.comparison = "failed", _cause(error), getattr(error, "comparison", None)
            log.warning(self.failure)
        with session.reading():
            session.frozen, self.state = None, state

    def _watch(self, stage: str, done: int, total: int) -> None:
        if self._stop.is_set():
            raise _Stopped
        self.progress = (stage, done, total)


def _cause(error: Exception) -> str:
    if isinstance(error, SetsightError):
        return str(error)
    return f"the training failed: {os_cause(error) if isinstance(error, OSError) else repr(error)}"
