"""Puts the web view together."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.config.page_settings import PageSettings
from setsight.config.settings import Settings
from setsight.game.players import MOST_PLAYERS
from setsight.match.host import Host
from setsight.match.store import GameStore, store_path
from setsight.sources.browser import BrowserCamera
from setsight.table.session import Session
from setsight.vision.reader import Read
from setsight.web.address import Address, listen
from setsight.web.guard import Guard
from setsight.web.live import Live
from setsight.web.malloc import share_one_heap
from setsight.web.routes import pages
from setsight.web.routes.camera import CameraRoutes
from setsight.web.routes.demo import DemoRoutes
from setsight.web.routes.games import GameRoutes
from setsight.web.routes.match import MatchRoutes
from setsight.web.routes.photos import LARGEST_UPLOAD, PhotoRoutes
from setsight.web.routes.settings import SettingsRoutes
from setsight.web.routes.table import TableRoutes, Viewers
from setsight.web.server import WebServer
from setsight.web.token import token_for

_CONNECTIONS_PER_BROWSER, _SPARE_CONNECTIONS = 6, 32


@dataclass(frozen=True)
class WebView:
    address: Address
    link: str
    """With the token, where one is needed."""
    live: Live
    serve_https: Callable[[], str] = str
    """Begins to serve HTTPS too, on the next port, and gives that link."""


@contextmanager
def open_web_view(
    settings: Settings,
    session: Session,
    read: Read,
    demo_paused: threading.Event | None = None,
    host: Host | None = None,
    store: GameStore | None = None,
    page_settings: PageSettings | None = None,
    camera: BrowserCamera | None = None,
) -> Iterator[WebView]:
    """Serves for the length of the block. `read` is called on a second thread. `demo_paused` makes it the demo.

    Without the loop's `host`, the page keeps no scores. With a `camera`, a browser may film.
    """
    https: Address | None = None

    async def about(request: Request) -> Response:
        limits = {"largest_upload": LARGEST_UPLOAD, "most_players": MOST_PLAYERS}
        return JSONResponse({"demo": demo_paused is not None, **limits})

    def filming() -> dict[str, Any]:
        if not (camera and camera.wanted):
            return {"camera": None}
        return {"camera": {"filming": camera.filming, "fps": camera.fps, "https_port": https and https.port}}

    @cache
    def serve_https() -> str:
        from setsight.web.certificate import load_certificate  # Here, so that only HTTPS loads cryptography.

        nonlocal https
        secure = listeners.enter_context(listen(web.host, web.port and (web.port + 1) % 65536))
        server.add_https(secure, lambda context: load_certificate(context, address))
        https = replace(address, port=secure.getsockname()[1], scheme="https")
        return https.link(token)

    share_one_heap()
    web = settings.web
    with ExitStack() as listeners, ExitStack() as opened:
        listener = listeners.enter_context(listen(web.host, web.port))
        address = Address.of(listener.getsockname(), web.name)
        token = token_for(address)
        live = opened.enter_context(closing(Live(settings.table.area)))
        routes = [
            *pages.ROUTES,
            Route("/api/about", about),
            *TableRoutes(live, session, Viewers(web.viewers), settings.camera.fps, page_settings, filming).routes,
            *opened.enter_context(closing(PhotoRoutes(read, session))).routes,
            *(MatchRoutes(host, session, page_settings).routes if host else ()),
            *(GameRoutes(store or GameStore(store_path()), host, session).routes if host else ()),
            *(SettingsRoutes(page_settings).routes if page_settings else ()),
            *(CameraRoutes(camera).routes if camera else ()),
            *(DemoRoutes(live, demo_paused).routes if demo_paused else ()),
        ]
        session.attach(live)
        session.follow(live.see)
        connections = _CONNECTIONS_PER_BROWSER * web.viewers + _SPARE_CONNECTIONS
        server = WebServer(Guard(Starlette(routes=routes), address, token), listener, connections)
        opened.callback(server.close)
        yield WebView(address, address.link(token), live, serve_https)
