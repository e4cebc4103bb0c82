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
def _files(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in _TYPES}


def static_file(name: str, status: int = 200, folder: Path = _FOLDER) -> Response:
    if name not in _files(folder):
        raise HTTPException(404)
    return Response(_files(folder)[name], status, media_type=_TYPES[Path(name).suffix])


async def shared_file(request: Request) -> Response:
    return static_file(request.path_params.get("name", "index.html"))


ROUTES = [Route("/", shared_file), Route("/static/{name}", shared_file)]
