"""The review page, its styles and its scripts, beside those that it borrows from the web view."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.web.routes.pages import static_file

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _TYPES}


async def _own(request: Request) -> Response:
    if (path := _FILES.get(request.path_params.get("name", "index.html"))) is None:
        raise HTTPException(404)
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])


async def _borrowed(request: Request) -> Response:
    return static_file(request.path_params["name"])


ROUTES = [Route("/", _own), Route("/review/{name}", _own), Route("/static/{name}", _borrowed)]
