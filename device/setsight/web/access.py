"""Who may see a page: a browser that has opened the link, or a program that sends the token.

A browser sends a cookie to every port of a host, so any other server there could read it. It does keep a cookie to
its path, though. So the page lives under a prefix that is made from the token, and the cookie is for that prefix.
"""

import hmac
import secrets
from collections import deque

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from setsight.web.token import new_token

_LIFE = 400 * 24 * 3600  # The most seconds that browsers keep a cookie.
_MOST_TICKETS = 32


class Access:
    def __init__(self, token: str, plain_port: int) -> None:
        self.token = token
        self.prefix = "/" + hmac.digest(token.encode(), b"prefix", "sha256")[:8].hex()
        self._tickets: deque[str] = deque(maxlen=_MOST_TICKETS)
        # Browsers still hold this cookie from version 0.1. It is for every path, so it is traded in when it comes.
        self._wide_cookie = f"setsight-{plain_port}"

    def with_ticket(self, link: str) -> str:
        """A ticket lets one browser in, once. It stands for the token where others may read the link."""
        self._tickets.append(ticket := new_token())
        return f"{link}?ticket={ticket}"

    def is_link(self, request: Request) -> bool:
        return self._is_token(request.query_params.get("token", "").strip())

    def entry(self, request: Request) -> Response | None:
        """The way in, for a request with the link's token, a ticket or the wide cookie."""
        ticket, wide = request.query_params.get("ticket", ""), request.cookies.get(self._wide_cookie, "")
        if ticket in self._tickets:
            self._tickets.remove(ticket)
        elif not (self.is_link(request) or self._is_token(wide)):
            return None
        response, secure = RedirectResponse(f"{self.prefix}/", 303), request.scope["scheme"] == "https"
        # A strict cookie would not follow a link from a chat.
        response.set_cookie(
            _cookie(request), self.token, _LIFE, path=self.prefix, secure=secure, httponly=True, samesite="lax"
        )
        if wide:
            response.delete_cookie(self._wide_cookie)
        return response

    def allows(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return self._is_token(bearer if scheme.lower() == "bearer" else request.cookies.get(_cookie(request), ""))

    def _is_token(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.token.encode())


def _cookie(request: Request) -> str:
    """A browser does not let plain HTTP replace a cookie that HTTPS set."""
    return f"setsight-{request.scope['scheme']}"
