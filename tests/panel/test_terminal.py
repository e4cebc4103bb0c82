import io
import os
import pty
import queue
import subprocess
import sys
import termios
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from rich.console import Console

from setsight.game import DECK
from setsight.panel.terminal import TerminalPanel
from setsight.panel.wording import caption
from setsight.vision.reading import Doubt
from tests.panel.tables import AIM, EVERY_SCREEN, FAULT, FOUND, HINT, NONE, UNSURE, table


def printed(*states, encoding="utf-8", width=80):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    panel = TerminalPanel(print, Console(file=file, width=width, force_terminal=False))
    for state in states:
        panel.show(state)
    panel.close()
    return file.buffer.getvalue().decode(encoding)


@pytest.fixture
def terminal(monkeypatch):
    """The user's end of a terminal, and the program's, which is also its stdin."""
    user, program = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(user, "r+b", 0) as keyboard, os.fdopen(program, "w") as screen:
        monkeypatch.setattr(sys, "stdin", screen)
        yield keyboard, screen


def read_until(keyboard, words):
    output = b""
    while words not in output:
        output += keyboard.read(4096)
    return output


def test_a_block_shows_the_line_the_leds_and_the_set():
    assert printed(FOUND).splitlines()[:5] == [
        "Set 1 of 1   (show mode)   [green on] [red off]",
        "",
        "[2 red   ]  2 red      2 red      2 red",
        "[striped ]  striped    open       open",
        "[oval    ]  diamond    oval       diamond",
    ]
    assert printed(FOUND).count("[oval    ]") == 3


def test_doubts_are_marked_and_hint_mode_marks_nothing():
    assert "[red blinking]" in printed(UNSURE)
    assert printed(UNSURE).count("?") == 12
    assert "?unread  ?" in printed(UNSURE)
    assert "[" not in printed(HINT).partition("\n")[2]


@pytest.mark.parametrize("columns", [3, 7])
def test_twenty_one_cards_fit_80_by_24(columns):
    lines = printed(table(DECK[-21:], columns)).splitlines()
    assert len(lines) <= 21
    assert max(map(len, lines)) <= 80
    assert "".join(lines).count("purple") == 9


def test_no_change_is_lost_and_none_is_repeated():
    states = list(EVERY_SCREEN.values()) * 5
    output = printed(*(same for state in states for same in (state, replace(state, link_asked=True))))
    assert [line.split("   (")[0] for line in output.splitlines() if " mode)" in line] == list(map(caption, states))
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("encoding", "name"), [("ascii", r"caf\xe9"), ("latin-1", "caf\u00e9"), ("utf-8", "caf\u00e9")]
)
def test_a_fault_stays_text_in_any_encoding(encoding, name):
    output = printed(FOUND, replace(FAULT, fault="[bold]caf\u00e9\x1b[2J " + "word " * 30), encoding=encoding)
    assert f"[bold]{name} [2J word" in output
    assert output.count("word") == 30
    assert max(map(len, output.splitlines())) <= 80


def test_the_keys_say_where_they_lead(terminal):
    keyboard, screen = terminal
    with closing(TerminalPanel(print, Console(file=screen, width=80))) as panel:
        panel.show(AIM)
        assert b"Keys: h another mode, m hint mode, Ctrl-C" in read_until(keyboard, b"quit")


def test_a_blocked_or_failing_output_never_reaches_the_caller():
    flowing, failures = threading.Event(), [OSError("no space left")]

    class Clogged(io.StringIO):
        def write(self, text):
            flowing.wait()
            if "Set 1" in text and failures:
                raise failures.pop()
            return super().write(text)

    file = Clogged()
    panel = TerminalPanel(print, Console(file=file, force_terminal=False))
    panel.show(UNSURE)
    panel.show(FOUND)
    panel.show(NONE)
    flowing.set()
    panel.close()
    assert "Cannot read" in file.getvalue()
    assert "No set" in file.getvalue()


def test_on_a_terminal_it_redraws_in_place_takes_keys_and_restores_the_settings(terminal):
    keyboard, screen = terminal
    before, presses = termios.tcgetattr(screen), queue.SimpleQueue()
    panel = TerminalPanel(presses.put, Console(file=screen, width=80, height=24))
    try:
        assert not termios.tcgetattr(screen)[3] & (termios.ECHO | termios.ICANON)
        panel.show(FOUND)
        assert b"Set 1 of 1" in read_until(keyboard, b"Ctrl-C")
        panel.show(NONE)
        assert b"\x1b[1A\x1b[2K" in read_until(keyboard, b"No set")
        keyboard.write(b"hxq\xffNm\x1b[H")
        assert [presses.get(timeout=30) for _ in range(3)] == ["hint", "next", "mode"]
    finally:
        panel.close()
    panel.close()
    assert presses.empty()
    assert termios.tcgetattr(screen) == before
    assert b"\x1b[?25h" in read_until(keyboard, b"\x1b[?25h")


def test_piped_output_leaves_the_keyboard_alone(terminal):
    before = termios.tcgetattr(terminal[1])
    panel = TerminalPanel(print, Console(file=io.StringIO(), force_terminal=True))
    assert termios.tcgetattr(terminal[1]) == before
    panel.close()


@pytest.mark.slow
def test_a_program_that_dies_without_closing_restores_the_terminal(terminal):
    _, screen = terminal
    before = termios.tcgetattr(screen)
    program = (
        "import sys, termios, rich.console, setsight.panel.terminal as t;"
        "t.TerminalPanel(print, rich.console.Console());"
        "sys.exit(3 if termios.tcgetattr(0)[3] & termios.ECHO else 7)"
    )
    assert subprocess.run([sys.executable, "-c", program], stdin=screen, stdout=screen, check=False).returncode == 7
    assert termios.tcgetattr(screen) == before


def test_it_says_why_a_card_is_unsure():
    first, *rest = NONE.board.cards
    reading = replace(NONE.board.reading, cards=(replace(first, confidence=0.5, doubts=(Doubt.COLOR,)), *rest))
    assert f"The {first} may have another colour." in printed(NONE.with_board(replace(NONE.board, reading=reading)))
