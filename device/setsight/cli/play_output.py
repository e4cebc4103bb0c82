"""What `play` prints: results on stdout, and a live line on stderr."""

import json
import statistics
from typing import Any, Self

from rich.live import Live
from rich.text import Text

from setsight.cli.terminal import complain, plain_console
from setsight.files import printable
from setsight.phone.report import GameReport, Task
from setsight.phone.state import Propose
from setsight.phone.stops import STARTING
from setsight.vision.wording import counted


class PlayOutput:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._reports: list[GameReport] = []
        self._proposals: list[dict[str, Any]] = []
        self._times: list[float] = []
        self._warned: set[str] = set()
        self._dry_games = 0
        self._status = ""
        self._console = plain_console(stderr=True)
        self._live = Live(
            console=self._console,
            get_renderable=lambda: Text(self._status, "dim", no_wrap=True, overflow="ellipsis"),
            transient=True,
            refresh_per_second=8,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._pause()
        if len(self._reports) > 1 and not self._as_json:
            times = [report.seconds for report in self._reports if report.finished]
            summary = f"{len(times)} of {len(self._reports)} games finished"
            print(summary + (f": median {statistics.median(times):.2f} s, best {min(times):.2f} s." if times else "."))

    def status(self, text: str) -> None:
        """Drawn by another thread, so that no tap waits for the terminal. A log gets only the waits."""
        if self._console.is_interactive:
            self._status = f"Game {len(self._reports) + self._dry_games + 1}: {printable(text)}"
            self._live.start()
        elif text != self._status:
            self._status = text
            if not text[0].isdigit() and text != STARTING:
                complain(text)

    def notice(self, text: str) -> None:
        self._pause()
        complain(text)

    def game(self, report: GameReport, simulated: dict[str, int]) -> None:
        """`simulated` is what a simulated app counted."""
        self._reports.append(report)
        if self._as_json:
            self._print(json.dumps(report.to_dict() | simulated))
            return
        facts = [f"{counted(report.sets, 'set')} in {report.seconds:.2f} s"]
        facts += [f"{report.refused} refused"] * bool(report.refused)
        facts += [f"{report.unconfirmed} unconfirmed"] * bool(report.unconfirmed)
        facts += ["not finished"] * (not report.finished)
        facts += [f"{counted(report.repairs, 'tap')} to recover"] * bool(report.repairs)
        if simulated:
            facts.append(f"{counted(simulated['wrong_triples'], 'wrong triple')} (simulated)")
        spent = (f"{task} {report.spent[task]:.2f} s" for task in Task if report.spent[task] >= 0.005)
        self._print(f"Game {len(self._reports)}: {', '.join(facts)}\n  {', '.join(spent)}".rstrip())

    def proposal(self, frame: int, file: str | None, proposal: Propose) -> None:
        board, chosen = proposal.board, proposal.places
        for warning in set(board.reading.warnings) - self._warned:
            self._warned.add(warning)
            self.notice(f"warning: {warning}")
        self._times.append(board.time)
        places = [board.places.index(place) for place in chosen]
        cards = [board.reading.cards[place].to_dict() for place in places]
        self._proposals.append({"frame": frame, "file": file, "set": places, "cards": cards})
        if not self._as_json:
            numbers = " ".join(f"#{place + 1}" for place in places)
            words = ", ".join(str(place.card) for place in chosen)
            self._print(f"{printable(file or f'frame {frame}')}: {numbers:<12} {words}")

    def dry_game(self, finished: bool, simulated: dict[str, int]) -> None:
        seconds = max(self._times, default=0) - min(self._times, default=0)
        proposals, self._proposals, self._times = self._proposals, [], []
        self._dry_games += 1
        if self._as_json:
            summary = {"finished": finished, "sets": len(proposals), "seconds": round(seconds, 3)}
            self._print(json.dumps({**summary, **simulated, "dry_run": True, "proposals": proposals}))
        else:
            self._print(f"Dry run: {counted(len(proposals), 'set')} proposed, and nothing tapped.")

    def _print(self, text: str) -> None:
        self._pause()
        print(text, flush=True)

    def _pause(self) -> None:
        self._live.stop()
