"""Wires a phone, the reader and the player together."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Protocol

import cv2

from setsight.app.simulated_link import SimulatedLink
from setsight.errors import ModelError, SetsightError
from setsight.files import PRIVATE, state_folder
from setsight.phone.board import ScreenBoard, Triple
from setsight.phone.capture import Capture, ReadScreen
from setsight.phone.dry_run import DryRun
from setsight.phone.link import Link, Screen
from setsight.phone.player import Player
from setsight.phone.privacy import GameFilter
from setsight.phone.profile import Profile
from setsight.phone.report import GameReport
from setsight.phone.stops import StoppedError
from setsight.phone.window import Progress, Window
from setsight.sim.phone.conditions import Conditions
from setsight.sources.folder import FolderSource
from setsight.sources.frame import Frame
from setsight.vision.annotate import annotate
from setsight.vision.classifier import Classifier
from setsight.vision.saving import save_picture
from setsight.vision.screen.reader import ScreenFollower, ScreenReading

_SILENCE = 0.5
_Numbered = tuple[int, str | None, ScreenBoard]
"""A frame's number, its file if it has one, and what it shows."""


class PlayListener(Protocol):
    def status(self, text: str) -> None: ...
    def notice(self, text: str) -> None: ...
    def game(self, report: GameReport, simulated: dict[str, int]) -> None: ...
    def proposal(self, frame: int, file: str | None, board: ScreenBoard, chosen: Triple) -> None: ...
    def dry_game(self, finished: bool, seconds: float, simulated: dict[str, int]) -> None: ...


def screen_reader(model: str) -> ReadScreen:
    classifier = Classifier(model)
    if not classifier.info.screens:
        raise ModelError("this model reads photos, not screens: use `phone`, or one trained from it", model)
    cv2.setNumThreads(1)  # The pictures are small, and adb needs a core at once for each tap.
    follower = ScreenFollower(classifier)
    return lambda screen: follower.read(screen.pixels)


def simulated_link(
    seed: int, plain: bool, lost_percent: float, jitter_ms: tuple[int, int] | None, animation_ms: int
) -> SimulatedLink:
    jitter = (jitter_ms[0] / 1000, jitter_ms[1] / 1000) if jitter_ms else None
    conditions = Conditions(jitter=jitter, lost_tap_share=lost_percent / 100, animation=animation_ms / 1000)
    return SimulatedLink(seed, conditions, streams=not plain)


def _publishing(link: Link, read: ReadScreen, profiles: Mapping[str, Profile], window: Window) -> ReadScreen:
    game, known = GameFilter(link, profiles), dict(profiles)

    def read_and_publish(screen: Screen) -> ScreenReading:
        result = read(screen)
        if offered := window.take_offer():
            known[offered.package] = offered
        if game.package or game.admits(screen):
            package = game.package or ""
            window.publish(Progress(screen, result.reading, known.get(package) or Profile(package=package)))
        return result

    return read_and_publish


def show_only(link: Link, read: ReadScreen, profiles: Mapping[str, Profile], window: Window) -> None:
    """Follows the game with taps off, until the window is closed."""
    capture = Capture(link, _publishing(link, read, profiles, window), time)
    while not window.closed:
        capture.read(capture.wait(_SILENCE))


def play_games(
    link: Link,
    read: ReadScreen,
    profiles: Mapping[str, Profile],
    games: int,
    output: PlayListener,
    window: Window | None = None,
) -> None:
    player = Player(link, _publishing(link, read, profiles, window) if window else read, profiles, output.status)
    try:
        for _ in range(games):
            output.game(player.play_game(), _counts(link))
    except StoppedError:
        output.notice(_save_last_screen(player.last_board()))
        raise
    finally:
        if report := player.unfinished:
            output.game(report, _counts(link))


def _save_last_screen(board: ScreenBoard | None) -> str:
    """What to tell the user. A failure here must not hide why the game stopped."""
    path = state_folder() / "last-screen.png"
    if board is None:
        with suppress(OSError):
            path.unlink()  # That of an earlier run would mislead.
        return "the last screen was not saved, since it may not be the game's"
    try:
        save_picture(annotate(board.pixels, board.reading), path, PRIVATE)
    except SetsightError as error:
        return f"the last screen could not be saved: {error}"
    return f"the last screen, with the cards as they were read, is in {path}"


def advise(
    link: Link,
    read: ReadScreen,
    profiles: Mapping[str, Profile],
    games: int,
    output: PlayListener,
    window: Window | None = None,
) -> None:
    """Follows games that someone plays by hand. Nobody plays a simulated one, so its first board is all of it."""
    capture = Capture(link, _publishing(link, read, profiles, window) if window else read, time)
    boards = ((number, None, capture.read(capture.wait(_SILENCE))) for number in count())
    for _ in range(games):
        output.status("dry run: waiting for a new board")
        if isinstance(link, SimulatedLink):
            link.app.start_game(time.monotonic())
            time.sleep(link.conditions.latency_range[1] + _SILENCE)
        _follow(boards, output, link)


def replay(name: str, read: ReadScreen, output: PlayListener) -> None:
    source = FolderSource(Path(name))

    def boards() -> Iterator[_Numbered]:
        last: _Numbered | None = None
        for item in source.frames():
            if not isinstance(item, Frame):
                output.notice(f"warning: {item.cause}")
                continue
            # `record` saves a screen only when it changes, so a pause means that the last one lay still.
            if last and item.time - last[2].time >= _SILENCE:
                yield *last[:2], replace(last[2], time=item.time)
            result = read(Screen(item.pixels, item.time))
            last = item.number, str(source.files[item.number]), ScreenBoard.of(result, item.time)
            yield last

    remaining = boards()
    dry_run = _follow(remaining, output)
    if not dry_run.sets:
        output.notice(
            "no board with a set lay still for two frames; for separate screenshots, use `solve --model phone`"
        )
    while dry_run.finished:
        dry_run = _follow(remaining, output, optional=True)


def _follow(
    boards: Iterator[_Numbered],
    output: PlayListener,
    link: Link | None = None,
    optional: bool = False,
) -> DryRun:
    """Proposes sets until a game ends. An `optional` game is reported only if it had a board."""
    dry_run, warned = DryRun(), set[str]()
    try:
        for number, file, board in boards:
            if chosen := dry_run.see(board):
                output.proposal(number, file, board, chosen)
            for warning in set(dry_run.last.reading.warnings if dry_run.last else ()) - warned:
                warned.add(warning)
                output.notice(f"warning: {warning}")
            if dry_run.finished or (isinstance(link, SimulatedLink) and dry_run.sets):
                break
    finally:
        if dry_run.sets or not optional:
            output.dry_game(dry_run.finished, dry_run.seconds, _counts(link))
    return dry_run


def _counts(link: Link | None) -> dict[str, int]:
    if not isinstance(link, SimulatedLink):
        return {}
    result = link.app.results[-1]
    return {"wrong_triples": result.wrong_triples, "sets_left": result.sets_left, "lost_taps": result.lost_taps}
