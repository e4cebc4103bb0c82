"""The review page, its styles and its scripts, beside those that it borrows from the web view."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.web.routes.pages import shared_file, static_file

_FOLDER = Path(__file__).with_name("static")


async def _own_file(request: Request) -> Response:
    return static_file(request.path_params.get("name", "index.html"), folder=_FOLDER)


ROUTES = [Route("/", _own_file), Route("/review/{name}", _own_file), Route("/static/{name}", shared_file)]
