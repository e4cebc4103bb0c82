"""The panel in a terminal. It is drawn in ASCII, and colour only repeats what the text says."""

import atexit
import queue
import sys
import threading
from contextlib import ExitStack, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from setsight.arrays import Pixels
from setsight.panel.layout import Spot, grid_size, spots
from setsight.panel.leds import Signal, led_signals
from setsight.panel.wording import caption, fault_message
from setsight.table.display import Press
from setsight.table.state import Answer, TableState

_INKS = {"red": "red", "green": "green", "purple": "magenta"}
_ONE_LINE = len("3 purple striped squiggle")
_THREE_LINES = len("3 purple")


class TerminalPanel:
    """On a terminal it redraws in place and takes keys. Anywhere else it prints a block for each visible change."""

    def __init__(self, press: Press, console: Console) -> None:
        self._console = console
        self._states: queue.SimpleQueue[TableState | None] = queue.SimpleQueue()
        self._live: Live | None = None
        self._has_keys = False
        with ExitStack() as cleanup:
            if console.is_interactive and console.file.isatty():
                # Other output goes above the panel, unless it is bound for a file.
                out, err = sys.stdout.isatty(), sys.stderr.isatty()
                self._live = Live(console=console, auto_refresh=False, redirect_stdout=out, redirect_stderr=err)
                cleanup.enter_context(self._live)
                self._take_keys(press, cleanup)
            # A full pipe or a paused terminal must not hold up the caller.
            self._thread = threading.Thread(target=self._write, name="terminal panel", daemon=True)
            self._thread.start()
            self._cleanup = cleanup.pop_all()
        atexit.register(self.close)

    def show(self, state: TableState) -> None:
        self._states.put(state)

    def preview(self, picture: Pixels) -> None:
        """A terminal has no room for the camera's picture."""

    def close(self) -> None:
        atexit.unregister(self.close)
        with suppress(OSError), self._cleanup:
            self._states.put(None)
            self._thread.join()

    def _take_keys(self, press: Press, cleanup: ExitStack) -> None:
        if sys.platform != "win32":  # It has no termios.
            from setsight.panel.keys import Keys, can_read_keys

            if can_read_keys():
                cleanup.callback(Keys(press).close)
                self._has_keys = True

    def _write(self) -> None:
        shown = None
        while (state := self._states.get()) is not None:
            block = draw_text(state, self._console)
            if (visible := block if self._live else block.plain) == shown:
                continue
            shown = visible
            with suppress(OSError, SystemExit):  # Rich exits on a broken pipe.
                if self._live:
                    keys = Text("\n\nKeys: h hint, n next set, m mode, Ctrl-C quit" * self._has_keys, "dim")
                    self._live.update(Text.assemble(block, keys, no_wrap=True, overflow="crop"), refresh=True)
                else:
                    self._console.print(block, end="\n\n", soft_wrap=True)


def draw_text(state: TableState, console: Console) -> Text:
    """The words come first, so that a short terminal never cuts them off."""
    status = Text.assemble((caption(state), "bold"), f"   ({state.mode} mode)  ")
    for color, signal in led_signals(state)._asdict().items():
        status.append(" ").append(f"[{color} {signal}]", "dim" if signal == Signal.OFF else f"bold reverse {color}")
    lines = [status]
    if state.answer == Answer.FAULT:
        message = fault_message(state).encode(console.encoding, "backslashreplace").decode(console.encoding)
        lines += Text(message).wrap(console, console.width)
    elif layout := spots(state):
        lines += _layout_lines(layout, console.width, muted=state.answer == Answer.LOOKING)
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _layout_lines(layout: list[Spot], room: int, muted: bool) -> list[Text]:
    rows, columns = grid_size(layout)
    # Many rows fit only at a line to a card, and many columns only at three.
    one_line = columns * (_ONE_LINE + 1) + 1 <= room
    width, height = (_ONE_LINE, 1) if one_line else (_THREE_LINES, 3)
    cells = {(spot.row, spot.column): spot for spot in layout}
    lines = []
    for row in range(rows):
        block = [Text() for _ in range(height)]
        for column in range(columns):
            if spot := cells.get((row, column)):
                left, right = "[]" if spot.lit else "??" if spot.doubtful else "  "
                for line, words in zip(block, _words(spot, one_line), strict=True):
                    line.pad_right(column * (width + (1 if one_line else 3)) - len(line))
                    line.append(f"{left}{words.ljust(0 if one_line else width)}{right}", _style(spot, muted))
        lines += [Text(), *block]
    return lines


def _words(spot: Spot, one_line: bool) -> list[str]:
    if (card := spot.card) is None:
        return ["unread"] if one_line else ["", "unread", ""]
    return [str(card)] if one_line else [f"{card.number} {card.color}", card.fill, card.shape]


def _style(spot: Spot, muted: bool) -> str:
    if muted:
        return "dim"
    if spot.card is None or spot.doubtful:
        return "yellow"
    return _INKS[spot.card.color] + " bold reverse" * spot.lit
