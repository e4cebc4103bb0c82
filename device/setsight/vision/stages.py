"""Each stage of a read notes its result here: a line for the log, and a picture if `solve --debug` asks."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from setsight.arrays import Array, Pixels

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class StageResult:
    name: str
    picture: Pixels
    outlines: Sequence[Array]
    """In pixels of `picture`."""
    labels: Sequence[object]


_recorded: ContextVar[list[StageResult] | None] = ContextVar("stages", default=None)


def note_stage(name: str, picture: Pixels, outlines: Iterable[Array] = (), labels: Sequence[object] = ()) -> None:
    if (recorded := _recorded.get()) is not None or log.isEnabledFor(logging.DEBUG):
        result = StageResult(name, picture, list(outlines), labels)
        log.debug("%s, %dx%d: %d found", name, picture.shape[1], picture.shape[0], len(result.outlines))
        if recorded is not None:
            recorded.append(result)


@contextmanager
def recording_stages() -> Iterator[list[StageResult]]:
    """Gives a list that fills as this thread reads."""
    token = _recorded.set(recorded := list[StageResult]())
    try:
        yield recorded
    finally:
        _recorded.reset(token)
