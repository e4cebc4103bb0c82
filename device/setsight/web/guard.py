"""Every request passes through here first: it is a camera in someone's home."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from setsight.web.address import Address, split_address
from setsight.web.routes.pages import static_file

VIEWER_HEADER = "Setsight-Viewer"
"""Names a browser tab. Another site cannot send it, since a browser would ask first and is refused."""

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_LOCKED_PAGE_NEEDS = ("/static/base.css", "/static/icon.svg")
_LONGEST_PATH = 500
_COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow.


class Guard:
    def __init__(self, app: ASGIApp, address: Address, token: str | None) -> None:
        self._app, self._address, self._token = app, address, token
        self._cookie = f"setsight-{address.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._intercept(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        path = request.scope["path"]
        host, _ = split_address(request.headers.get("host", ""))
        if not host or not self._address.answers_to(host, request.scope["server"][0]):
            return PlainTextResponse("setsight does not answer to this name. To add it, set web.name.", 403)
        if len(path) > _LONGEST_PATH:
            return PlainTextResponse("The address is too long.", 414)
        if _is_cross_site(request):
            return PlainTextResponse("setsight does not answer other sites.", 403)
        if self._token is not None and path not in _LOCKED_PAGE_NEEDS:
            if path == "/" and self._is_token(request.query_params.get("token", "").strip()):
                return self._let_in(self._token)
            if not self._is_token(request.cookies.get(self._cookie, "")):
                return static_file("locked.html", 401) if path == "/" else PlainTextResponse("No valid token.", 401)
        if path == "/" and request.scope["query_string"]:
            return RedirectResponse("/", 303)
        if path.startswith("/api/") and not 0 < len(request.headers.get(VIEWER_HEADER, "")) <= 64:
            return PlainTextResponse(f"This needs a {VIEWER_HEADER} header of up to 64 characters.", 403)
        return None

    def _is_token(self, offered: str) -> bool:
        return self._token is not None and secrets.compare_digest(offered.encode(), self._token.encode())

    def _let_in(self, token: str) -> Response:
        """The token moves from the address bar to a cookie. A strict one would not follow a link from a chat."""
        response = RedirectResponse("/", 303)
        response.set_cookie(self._cookie, token, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return response


def _is_cross_site(request: Request) -> bool:
    """A link to the page may be followed from anywhere. Nothing else may come from another origin."""
    headers = request.headers
    if "origin" in headers and headers["origin"].lower().partition("://")[2] != headers["host"].lower():
        return True
    followed = request.method == "GET" and request.scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not followed
