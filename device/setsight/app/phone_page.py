"""Serves the phone's part of the page while the player runs, and keeps the last screen up afterwards."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from setsight.app.signals import Stopped
from setsight.config.settings import WebSettings
from setsight.errors import PhoneError
from setsight.phone.profile_editor import ProfileEditor
from setsight.phone.stops import StoppedError
from setsight.phone.window import Window
from setsight.web.messages import Purpose
from setsight.web.ports import open_ports
from setsight.web.routes.pages import page_routes
from setsight.web.routes.phone import PhoneRoutes
from setsight.web.server import WebServer

# Windows does not let Ctrl-C into a wait that has no end.
_WAKE_SECONDS = 0.2
_LAST_WORD_SECONDS = 1


@contextmanager
def phone_page(
    window: Window,
    editor: ProfileEditor,
    purpose: Purpose,
    web: WebSettings,
    announce: Callable[[WebServer], None],
    notice: Callable[[str], None],
    wait_for_viewer: bool = False,
) -> Iterator[None]:
    """The block runs the player. It is left only once the page says Done, a signal comes or the phone is lost."""
    page = PhoneRoutes(window, editor, purpose)

    def stay() -> None:
        page.ended = True
        if not window.closed:
            notice("the page keeps the last screen: press Done there, or Ctrl-C here")
        with suppress(Stopped):
            while not window.closed:
                time.sleep(_WAKE_SECONDS)

    routes = [*page_routes(phone=True), *page.routes]
    with open_ports(web.host, web.port) as ports, WebServer(routes, ports) as server:
        announce(server)
        while wait_for_viewer and not page.watched.wait(_WAKE_SECONDS):
            pass
        try:
            yield
        except PhoneError as error:
            page.fault, page.ended = str(error), True
            if isinstance(error, StoppedError):
                stay()
            elif page.watched.is_set():
                time.sleep(_LAST_WORD_SECONDS)  # So that the page can say why the phone has gone.
            raise
        stay()
