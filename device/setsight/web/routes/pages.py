"""The page, its styles and its scripts."""

from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_FOLDER = Path(__file__).parents[1] / "static"
# Named here, since Windows may call a script plain text, which a browser then refuses to run.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in _FOLDER.iterdir() if path.suffix in _TYPES}


def static_file(name: str, status: int = 200) -> Response:
    if name not in _files():
        raise HTTPException(404)
    return Response(_files()[name], status, media_type=_TYPES[Path(name).suffix])


async def _page(request: Request) -> Response:
    return static_file(request.path_params.get("name", "index.html"))


ROUTES = [Route("/", _page), Route("/static/{name}", _page)]
