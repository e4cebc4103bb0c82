"""Wires a source, the reader, a panel and systemd together. Import this inside a command: it loads OpenCV."""

import json
import math
import os
import time
from contextlib import ExitStack, closing

import typer

from setsight.cli.events import in_words
from setsight.cli.sources import OpenSource, is_live, open_source
from setsight.cli.terminal import complain, plain_console, printable
from setsight.config.settings import Settings
from setsight.errors import SetsightError, SourceError
from setsight.panel.gpio import open_gpio_panel
from setsight.panel.terminal import TerminalPanel
from setsight.table.loop import Loop, NewBoard, Notice
from setsight.table.service import Supervisor
from setsight.table.session import Session
from setsight.table.state import Mode, TableState
from setsight.vision.reader import Reader

# Long enough to read, and to hold a button to power off. Then systemd tries again.
_FAULT_SHOWN_SECONDS = 15
_CAMERA_RETRY_SECONDS = 5


def run_appliance(settings: Settings, as_json: bool, replay_fps: float | None = None) -> None:
    supervisor, session = Supervisor(os.environ), Session(Mode(settings.panel.mode))
    kind = settings.panel.kind if settings.panel.kind != "auto" else "none" if as_json else "terminal"
    with ExitStack() as opened:
        if kind == "gpio":
            panel = open_gpio_panel(settings.panel, session.press, complain, settings.table.area)
            session.attach(opened.enter_context(closing(panel)))
        try:
            _watch(settings, replay_fps, session, supervisor, as_json, terminal=kind == "terminal")
        except SetsightError as error:
            if not (supervisor.present and kind == "gpio"):
                raise
            complain(str(error))
            _show_fault(str(error), _FAULT_SHOWN_SECONDS, session, supervisor)
            if not session.power_off_asked:
                raise typer.Exit(1) from error
        finally:
            supervisor.stopping()
    if session.power_off_asked:
        complain("a button was held: powering off")
        supervisor.power_off()


def _watch(
    settings: Settings,
    replay_fps: float | None,
    session: Session,
    supervisor: Supervisor,
    as_json: bool,
    terminal: bool,
) -> None:
    reader, boards = Reader(settings.model), 0
    with ExitStack() as opened:
        view = None
        if settings.web.enabled:
            # Here, so that a Pi without the web view has none of it in memory.
            from setsight.cli.web import RealTimeReplay, invite
            from setsight.web.view import open_web_view

            view = opened.enter_context(open_web_view(settings, session, reader.read))
            complain(f"the web view is at {view.link}")
            invite(view, session)
        if (source := _open(settings, replay_fps, session, supervisor)) is None:
            return
        opened.callback(source.close)
        if screening := view is not None and not source.live and not as_json:
            source = RealTimeReplay(source)
        # Closing a broken camera can be slow, and no answer may stay lit meanwhile.
        opened.callback(session.update, TableState.forgotten)
        if source.live:
            complain(f"watching {source.description}")
        if terminal:
            session.attach(opened.enter_context(closing(TerminalPanel(session.press, plain_console(stderr=as_json)))))
        supervisor.ready()
        for event in Loop(source, reader.read, settings.table, session).run(supervisor.alive):
            if isinstance(event, Notice):
                complain(event.text)
                supervisor.status(event.text)
                continue
            boards += isinstance(event, NewBoard)
            supervisor.status(in_words(event))
            if as_json:
                print(json.dumps(event.to_dict()), flush=True)
            elif not terminal:
                print(f"frame {event.frame}: {printable(in_words(event))}", flush=True)
        if not boards and not source.live and not session.power_off_asked:
            if session.state.fault is not None:
                raise SetsightError("no frame could be read", settings.camera.source)
            complain("the table never lay still for two frames; for separate photos, use `setsight solve`")
        if view and screening:
            view.live.ended = True
            complain("the recording has ended; the web view stays until Ctrl-C")
            _idle(math.inf, session, supervisor)


def _open(settings: Settings, replay_fps: float | None, session: Session, supervisor: Supervisor) -> OpenSource | None:
    """The web view reads photos without a camera, so it waits for one. None if a long press ends the wait."""
    while not session.power_off_asked:
        try:
            return open_source(settings.camera, replay_fps)
        except SourceError as error:
            if not (settings.web.enabled and is_live(settings.camera)):
                raise
            if str(error) != session.state.fault:
                complain(str(error))
                complain("waiting for the camera; the web view can read photos meanwhile")
            _show_fault(str(error), _CAMERA_RETRY_SECONDS, session, supervisor)
    return None


def _show_fault(message: str, seconds: float, session: Session, supervisor: Supervisor) -> None:
    """Nobody reads an appliance's log, so the LCD says what is wrong."""
    session.update(lambda state: state.forgotten(fault=message))
    supervisor.ready()
    supervisor.status(message)
    _idle(seconds, session, supervisor)


def _idle(seconds: float, session: Session, supervisor: Supervisor) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not session.power_off_asked:
        supervisor.alive()
        time.sleep(0.1)
