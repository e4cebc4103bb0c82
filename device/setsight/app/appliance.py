"""Wires a source, the reader, the displays and systemd together."""

import gc
import logging
import os
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.console import Console

from setsight.app.buttons import ButtonActions
from setsight.app.cameras import CameraOff, CameraOrBrowser
from setsight.app.log_file import keeping_log, latest_lines
from setsight.app.news_wording import in_words
from setsight.app.power import power_off
from setsight.app.rig import Rig, first_mode
from setsight.app.stored_settings import StoredSettings
from setsight.app.systemd import Supervisor
from setsight.config.page_settings import PANEL_KEYS, START_KEYS
from setsight.config.settings import CameraSettings, Settings
from setsight.errors import SetsightError
from setsight.match.loop import Loop, NewBoard, News, Notice
from setsight.match.saver import Saver
from setsight.match.store import GameStore, store_path
from setsight.panel.gpio import open_gpio_panel
from setsight.panel.strip.led_map import map_path
from setsight.panel.strip.lighting import Strip
from setsight.panel.terminal import TerminalPanel
from setsight.panel.wiring_pattern import show_test_pattern
from setsight.sources import is_browser
from setsight.sources.browser import NOBODY, BrowserCamera
from setsight.sources.by_name import is_live, open_source
from setsight.sources.filters import RealTimeReplay
from setsight.sources.frame import Frame, OpenSource
from setsight.table.session import Session
from setsight.table.state import Mode, TableState
from setsight.web.malloc import return_free_memory, share_one_heap

if TYPE_CHECKING:
    from setsight.web import messages
    from setsight.web.decks import Teaching
    from setsight.web.ports import Ports
    from setsight.web.routes.system import System
    from setsight.web.server import WebServer
    from setsight.web.view import WebView

log = logging.getLogger(__name__)

# Long enough to read, and to hold a button to power off. Then systemd tries again.
_FAULT_SHOWN_SECONDS = 15
CAMERA_RETRY_SECONDS = 5
_MOST_BROWSER_FPS = 15


class _Restart(BaseException):
    """Unwinds the loop and closes all that is open. Not an Exception, so that no handler of errors swallows it."""


class Appliance:
    def __init__(
        self,
        settings: Settings,
        report: Callable[[News, str], None],
        announce: "Callable[[WebServer], None]",
        terminal: Console | None = None,
        flagged: Collection[str] = (),
        teaching: "Teaching | None" = None,
    ) -> None:
        """`report` is given each event and its words, and `announce` the web view once it is served.

        With a `terminal`, the panel is drawn there. `flagged` are the keys that options have set.
        The page opens at the deck given for `teaching`.
        """
        self._base, self._report, self._terminal = settings, report, terminal
        # `teach` names its own camera, and uses no panel.
        self._flagged = [*flagged, *START_KEYS] if teaching else flagged
        self._announce, self._teaching = announce, teaching
        self._supervisor, self._whole_run = Supervisor(os.environ), ExitStack()
        self._ports: Ports | None = None
        self._restart_asked = self._pattern_asked = False
        self._pattern: str | None = None
        self._panel_trouble: str | None = None

    def run(self, replay_fps: float | None = None, real_time: bool = True) -> SetsightError | None:
        """Gives a fault that the panel has shown, and raises any other. `real_time` paces a replay for viewers."""
        share_one_heap()  # The panel's threads would get heaps of their own, which each restart would grow.
        with self._whole_run:
            self._whole_run.callback(self._supervisor.stopping)
            if self._base.web.enabled and not self._teaching:
                self._whole_run.enter_context(keeping_log())
            self._stored = StoredSettings(self._base, self._flagged, may_restore=not self._teaching)
            settings = self._stored.page.current
            mode = Mode(settings.panel.mode) if "panel.mode" in self._flagged else first_mode(settings)
            while True:
                try:
                    fault = self._run_once(mode, replay_fps, real_time)
                    break
                except _Restart:
                    log.info("starting again, as asked on the page")
                    mode, self._restart_asked = self._session.state.mode, False
                    self._stored.start_again()
        if self._session.power_off_asked:
            log.info("a button was held: powering off")
            power_off()
        return fault

    def _run_once(self, mode: Mode, replay_fps: float | None, real_time: bool) -> SetsightError | None:
        """Opens the panel, the page and the camera, and closes them at the end or for a restart."""
        self._settings, self._session = self._stored.page.current, Session(mode)
        self._buttons = ButtonActions(self._session, self._stored.page)
        self._pattern = self._panel_trouble = None
        if self._ports:
            self._free_the_last_start()
            self._supervisor.alive()
        on_pins = self._settings.panel.kind == "gpio"
        with ExitStack() as opened:
            if on_pins:
                self._open_panel(opened)
            try:
                self._watch(replay_fps, real_time)
            except SetsightError as error:
                if not (self._supervisor.present and on_pins):
                    raise
                log.error("%s", error)
                self._show_fault(str(error), _FAULT_SHOWN_SECONDS)
                if not self._session.power_off_asked:
                    return error
        return None

    def _free_the_last_start(self) -> None:
        """Its reader and its frames are in cycles, and would otherwise stay in memory beside the new ones."""
        self._stored.page.on_change = lambda key, settings: None
        gc.collect()
        return_free_memory()

    def _open_panel(self, opened: ExitStack) -> None:
        settings, pattern_asked, self._pattern_asked = self._settings, self._pattern_asked, False
        try:
            if pattern_asked:
                self._pattern = show_test_pattern(settings.panel)
            panel = open_gpio_panel(settings.panel, self._buttons.press, log.warning, settings.table.area)
            self._session.attach(opened.enter_context(closing(panel)))
            if {"panel.lcd.dc", "panel.buttons.hint", "panel.buttons.next"} <= settings.panel.pins.keys():
                self._session.update(lambda state: replace(state, can_answer=True))
        except SetsightError as error:
            # A choice on the page must not stop setsight. It may have come to a laptop in a Pi's backup.
            on_page = any(self._stored.page.origin(key) == "page" for key in PANEL_KEYS)
            if not (on_page or self._ports or (self._supervisor.present and settings.web.enabled)):
                raise
            self._panel_trouble = str(error)
            log.warning("%s; setsight goes on without the panel", error)

    def _watch(self, replay_fps: float | None, real_time: bool) -> None:
        settings, session = self._settings, self._session
        with ExitStack() as opened:
            saver = opened.enter_context(closing(Saver(GameStore(store_path())))) if _keeps_games(settings) else None
            rig, view, source = Rig(self._stored.page, session, saver), None, None
            self._buttons.host = rig.host
            strip = Strip(session, lambda: self._stored.page.current.panel.strip, map_path())
            if settings.web.enabled:
                view, source = self._serve(rig, strip, opened)
            if is_live(settings.camera) and not settings.camera.enabled:
                source = CameraOff()
            if source is None:
                source = open_source(settings.camera, replay_fps)
                if source.live:
                    log.info("watching %s", source.description)
            opened.callback(source.close)
            # Closing a broken camera can be slow, and no answer may stay lit meanwhile.
            opened.callback(session.update, TableState.forgotten)
            opened.callback(strip.close)
            if self._terminal:
                session.update(lambda state: replace(state, can_answer=True))
                session.attach(opened.enter_context(closing(TerminalPanel(self._buttons.press, self._terminal))))
            paced = view is not None and real_time and not source.live
            frames = strip.over(source) if source.live and not self._teaching else source
            loop = rig.loop(RealTimeReplay(source) if paced else frames)
            self._follow(loop, source.live, view)
            if view and paced:
                view.live.ended = True
                log.info("the recording has ended; the web view stays until Ctrl-C")
                while not session.power_off_asked:
                    self._idle(0.1)
                    for event in loop.edits():
                        self._tell(event, view)

    def _serve(self, rig: Rig, strip: Strip, opened: ExitStack) -> "tuple[WebView, OpenSource | None]":
        """Gives the source too, if it is live: the page reads photos without a camera, and a browser can film."""
        # They are imported here, so that a Pi without the web view does not hold them in memory.
        from setsight.web.ports import open_ports
        from setsight.web.routes.strip import StripRoutes
        from setsight.web.view import open_web_view

        settings, session, page = self._settings, self._session, self._stored.page
        browser = BrowserCamera(min(settings.camera.fps, _MOST_BROWSER_FPS))
        is_first, web = self._ports is None, settings.web
        self._ports = self._ports or self._whole_run.enter_context(open_ports(web.host, web.port, web.name))
        has_strip = is_live(settings.camera) and not self._teaching
        serving = open_web_view(
            settings,
            session,
            rig.read_photo,
            host=rig.host,
            page_settings=page,
            camera=browser,
            teaching=self._teaching,
            more_routes=StripRoutes(strip, session, page).routes if has_strip else (),
            system=None if self._teaching else self._system(rig, strip if has_strip else None),
            ports=self._ports,
        )
        view = opened.enter_context(serving)
        browser.wanted = is_browser(settings.camera.source) and settings.camera.enabled
        if is_first:
            self._announce(view.server)
        if browser.wanted:
            if view.server.address.https_port:
                log.info("to film the table, open the web view on a phone")
            elif not self._teaching:
                log.info("only this computer can film. For a phone, add --web 0.0.0.0:8181")
            return view, browser

        def offer_to_film() -> None:
            log.info("waiting for the camera; meanwhile the web view can read photos, or film with a phone")

        if not is_live(settings.camera):
            return view, None

        def camera_settings() -> CameraSettings:
            """Turning the camera off is left to the restart, so it must not look like a reason to open it again."""
            return page.current.camera.model_copy(update={"enabled": True})

        return view, CameraOrBrowser(camera_settings, open_source, browser, offer_to_film, CAMERA_RETRY_SECONDS)

    def _system(self, rig: Rig, strip: Strip | None) -> "System":
        from setsight.app.doctor.running import check_running
        from setsight.app.doctor.strip import check_running_strip
        from setsight.app.doctor.wiring import is_a_pi
        from setsight.web.routes.system import System

        def restart(pattern: bool = False) -> None:
            self._pattern_asked, self._restart_asked = pattern, True

        def check_up(frame: Frame | None) -> "list[messages.Finding]":
            state = self._session.state
            findings = list(check_running(self._stored.page, rig.reader, frame, state.fault, self._panel_trouble))
            findings += check_running_strip(strip, state.strip_note) if strip else ()
            return [{"outcome": one.outcome, "subject": one.subject, "text": one.text} for one in findings]

        return System(
            restart=restart,
            restart_with_pattern=lambda: restart(pattern=True),
            check_up=check_up,
            log=latest_lines,
            has_camera=is_live(self._base.camera),
            has_pins=self._supervisor.present
            or is_a_pi()
            or "gpio" in (self._base.panel.kind, self._settings.panel.kind),
            pattern=self._pattern,
            panel_trouble=self._panel_trouble,
            restore_trouble=self._stored.restore_trouble,
        )

    def _heartbeat(self) -> None:
        self._supervisor.alive()
        if self._restart_asked and not self._session.power_off_asked:
            raise _Restart

    def _follow(self, loop: Loop, live: bool, view: "WebView | None") -> None:
        session, boards = self._session, 0
        self._supervisor.ready()
        for event in loop.run(self._heartbeat):
            if isinstance(event, Notice):
                if not (self._teaching and event.text == NOBODY):  # Teaching needs no camera.
                    log.warning("%s", event.text)
                self._supervisor.status(event.text)
            else:
                boards += isinstance(event, NewBoard)
                self._tell(event, view)
        if not boards and not live and not session.power_off_asked:
            if session.state.fault is not None:
                raise SetsightError("no frame could be read", self._settings.camera.source)
            log.warning("the table never lay still for two frames; for separate photos, use `setsight solve`")

    def _tell(self, event: News, view: "WebView | None") -> None:
        self._supervisor.status(line := in_words(event, self._session.state))
        if view:
            view.publish(event)
        self._report(event, line)

    def _show_fault(self, message: str, seconds: float) -> None:
        """Nobody reads an appliance's log, so the LCD says what is wrong."""
        self._session.update(lambda state: state.forgotten(fault=message))
        self._supervisor.ready()
        self._supervisor.status(message)
        self._idle(seconds)

    def _idle(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not self._session.power_off_asked:
            self._heartbeat()
            time.sleep(0.1)


def _keeps_games(settings: Settings) -> bool:
    if settings.game.keep == "auto":
        return is_live(settings.camera) and settings.camera.source.lower() != "sim"
    return settings.game.keep
