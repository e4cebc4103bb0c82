"""Puts the web view together."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.config.settings import Settings
from setsight.game.players import MOST_PLAYERS
from setsight.game.words import STANDARD_WORDS
from setsight.match.host import Host
from setsight.match.store import GameStore, store_path
from setsight.table.session import Session
from setsight.vision.reader import Read
from setsight.web.address import Address, listen
from setsight.web.guard import Guard
from setsight.web.live import Live
from setsight.web.malloc import share_one_heap
from setsight.web.routes import pages
from setsight.web.routes.demo import DemoRoutes
from setsight.web.routes.games import GameRoutes
from setsight.web.routes.match import MatchRoutes
from setsight.web.routes.photos import LARGEST_UPLOAD, PhotoRoutes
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


@contextmanager
def open_web_view(
    settings: Settings,
    session: Session,
    read: Read,
    demo_paused: threading.Event | None = None,
    host: Host | None = None,
    store: GameStore | None = None,
) -> Iterator[WebView]:
    """Serves for the length of the block. `read` is called on a second thread. `demo_paused` makes it the demo.

    Without the loop's `host`, the page keeps no scores.
    """
    words = host.record.words if host else STANDARD_WORDS

    async def about(request: Request) -> Response:
        limits = {"largest_upload": LARGEST_UPLOAD, "most_players": MOST_PLAYERS}
        return JSONResponse({"demo": demo_paused is not None, "words": words.to_dict(), **limits})

    share_one_heap()
    web = settings.web
    with ExitStack() as opened:
        listener = opened.enter_context(listen(web.host, web.port))
        address = Address.of(listener.getsockname(), web.name)
        token = token_for(address)
        live = opened.enter_context(closing(Live(settings.table.area)))
        routes = [
            *pages.ROUTES,
            Route("/api/about", about),
            *TableRoutes(live, session, Viewers(web.viewers), settings.camera.fps).routes,
            *opened.enter_context(closing(PhotoRoutes(read, session))).routes,
            *(MatchRoutes(host, session).routes if host else ()),
            *(GameRoutes(store or GameStore(store_path()), host, session).routes if host else ()),
            *(DemoRoutes(live, demo_paused).routes if demo_paused else ()),
        ]
        session.attach(live)
        session.follow(live.see)
        connections = _CONNECTIONS_PER_BROWSER * web.viewers + _SPARE_CONNECTIONS
        opened.enter_context(closing(WebServer(Guard(Starlette(routes=routes), address, token), listener, connections)))
        yield WebView(address, address.link(token), live)
