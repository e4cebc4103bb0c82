"""Wires a phone, the reader and the player together."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import cv2

from setsight.app.simulated_link import SimulatedLink
from setsight.errors import ModelError, SetsightError
from setsight.files import PRIVATE, state_folder
from setsight.phone.board import Board
from setsight.phone.link import Link, Screen
from setsight.phone.machine import step
from setsight.phone.pace import BEAT, STILL
from setsight.phone.player import Player, ReadScreen
from setsight.phone.profile import Profile
from setsight.phone.report import GameReport
from setsight.phone.state import Phase, Propose, State
from setsight.phone.stops import StoppedError
from setsight.phone.window import Progress, Window
from setsight.sim.phone.conditions import Conditions
from setsight.sources.folder import FolderSource
from setsight.sources.frame import Frame
from setsight.vision.annotate import annotate
from setsight.vision.classifier import Classifier
from setsight.vision.saving import save_picture
from setsight.vision.screen.reader import ScreenFollower, ScreenReading

_SAVED = "saved.screens"


class PlayListener(Protocol):
    def status(self, text: str) -> None: ...
    def notice(self, text: str) -> None: ...
    def game(self, report: GameReport, simulated: dict[str, int]) -> None: ...
    def proposal(self, frame: int, file: str | None, proposal: Propose) -> None: ...
    def dry_game(self, finished: bool, simulated: dict[str, int]) -> None: ...


def screen_reader(model: str) -> ReadScreen:
    classifier = Classifier(model)
    if not classifier.info.screens:
        raise ModelError("this model reads photos, not screens: use `phone`, or one trained from it", model)
    cv2.setNumThreads(1)  # The pictures are small, and adb needs a core at once for each tap.
    follower = ScreenFollower(classifier)

    def read(screen: Screen, afresh: bool) -> ScreenReading:
        if afresh:
            follower.forget()
        return follower.read(screen.pixels)

    return read


def simulated_link(
    seed: int, plain: bool, lost_percent: float, jitter_ms: tuple[int, int] | None, animation_ms: int
) -> SimulatedLink:
    jitter = (jitter_ms[0] / 1000, jitter_ms[1] / 1000) if jitter_ms else None
    conditions = Conditions(jitter=jitter, lost_tap_share=lost_percent / 100, animation=animation_ms / 1000)
    return SimulatedLink(seed, conditions, streams=not plain)


def play_games(
    link: Link,
    read: ReadScreen,
    profiles: Mapping[str, Profile],
    games: int,
    output: PlayListener,
    window: Window | None = None,
) -> None:
    player = Player(link, read, profiles, output.status, window=window)
    try:
        for _ in range(games):
            if (report := player.play_game()).finished:
                output.game(report, _counts(link))
    except StoppedError:
        output.notice(_save_last_screen(player.window.look()))
        raise
    finally:
        if unfinished := player.unfinished:
            output.game(unfinished, _counts(link))


def _save_last_screen(last: Progress) -> str:
    """What to tell the user. A failure here must not hide why the game stopped."""
    path = state_folder() / "last-screen.png"
    if not (last.screen and last.reading):
        with suppress(OSError):
            path.unlink()  # That of an earlier run would mislead.
        return "the last screen was not saved, since it may not be the game's"
    try:
        save_picture(annotate(last.screen.pixels, last.reading), path, PRIVATE)
    except SetsightError as error:
        return f"the last screen could not be saved: {error}"
    return f"the last screen, with the cards as they were read, is in {path}"


def show_only(link: Link, read: ReadScreen, profiles: Mapping[str, Profile], window: Window) -> None:
    """Follows the game with taps off, until the window is closed."""
    player = Player(link, read, profiles, window=window, taps_on=False)
    while not window.closed:
        player.play_game()


def advise(
    link: Link,
    read: ReadScreen,
    profiles: Mapping[str, Profile],
    games: int,
    output: PlayListener,
    window: Window | None = None,
) -> None:
    """Follows games that someone plays by hand. Nobody plays a simulated one, so its first board is all of it."""
    player = Player(link, read, profiles, output.status, window=window, taps_on=False)
    for _ in range(games):
        if isinstance(link, SimulatedLink):
            link.app.start_game(time.monotonic())
        try:
            for proposal in player.follow_game():
                output.proposal(player.screens_read - 1, None, proposal)
                if isinstance(link, SimulatedLink):
                    break
        finally:
            output.dry_game(player.report.finished, _counts(link))
        if player.window.closed:
            return


def replay(name: str, read: ReadScreen, output: PlayListener) -> None:
    """A dry run on saved screens. They need no loop that waits, and are all one app's."""
    source, state, games, proposed = FolderSource(Path(name)), State({}, taps_on=False), 0, False
    last: list[tuple[int, Board]] = []
    for frame in source.frames():
        if not isinstance(frame, Frame):
            output.notice(f"warning: {frame.cause}")
            continue
        # `record` saves a screen only when it changes, so a pause means that the last one lay still.
        still = [
            (number, replace(board, screen=Screen(board.screen.pixels, frame.time - STILL)))
            for number, board in last
            if frame.time - board.time >= BEAT / 2
        ]
        last = [(frame.number, Board.of(screen := Screen(frame.pixels, frame.time), read(screen, False), _SAVED))]
        for number, board in still + last:
            state, actions = step(state, board)
            for proposal in (action for action in actions if isinstance(action, Propose)):
                output.proposal(number, str(source.files[number]), proposal)
                proposed = True
            if state.phase is Phase.OVER:
                output.dry_game(True, {})
                state, games, proposed = state.next_game(), games + 1, False
    if proposed or not games:
        output.dry_game(False, {})
    if not (proposed or games):
        output.notice(
            "no board with a set lay still for two frames; for separate screenshots, use `solve --model phone`"
        )


def _counts(link: Link) -> dict[str, int]:
    if not isinstance(link, SimulatedLink):
        return {}
    result = link.app.results[-1]
    return {"wrong_triples": result.wrong_triples, "sets_left": result.sets_left, "lost_taps": result.lost_taps}
