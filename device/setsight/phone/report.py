"""How a game went."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from setsight.phone.stops import Stop


class Task(StrEnum):
    """What the player spends time on."""

    TAPPING = "tapping"
    WAITING = "waiting for the picture"
    READING = "reading"
    RECOVERING = "recovering"


@dataclass(frozen=True)
class GameReport:
    finished: bool
    sets: int
    """Those that the app accepted."""
    seconds: float
    """From the first board to the last tap."""
    spent: dict[Task, float]
    repairs: int
    """Taps that mended a lost tap or a stuck selection."""
    refused: int = 0
    stopped: Stop | None = None
    """What on the screen kept the game from its end."""
    unconfirmed: int = 0
    """Triples that were tapped, but on which no ruling was seen."""

    def to_dict(self) -> dict[str, Any]:
        spent = {task.name.lower(): round(self.spent.get(task, 0), 3) for task in Task}
        summary = {"finished": self.finished, "sets": self.sets, "seconds": round(self.seconds, 3)}
        outcomes = {"refused": self.refused, "unconfirmed": self.unconfirmed, "stopped": self.stopped}
        return {**summary, "spent": spent, "repairs": self.repairs, **outcomes}


class Stopwatch:
    """Shares out the time from the first board to the last tap."""

    def __init__(self, start: float) -> None:
        self._mark = start
        self._running = dict.fromkeys(Task, 0.0)
        self.until_last_tap = dict(self._running)

    def charge(self, task: Task, now: float) -> None:
        self._running[task] += now - self._mark
        self._mark = now

    def tapped(self, now: float) -> None:
        self.charge(Task.TAPPING, now)
        self.until_last_tap = dict(self._running)
