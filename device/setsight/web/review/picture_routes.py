"""What the page asks for about pictures. Each change is answered with all of them as they now stand."""

from collections.abc import Callable
from typing import IO, Any

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.config.settings import Share
from setsight.dataset.originals import Original
from setsight.teach.intake import Intake
from setsight.vision.load import decode_picture
from setsight.vision.saving import encode_jpeg
from setsight.web.bodies import json_in
from setsight.web.review.routes import in_thread
from setsight.web.review.session import ReviewSession, as_text, crop_id
from setsight.web.review.training import PageWorkflow
from setsight.web.routes.photos import LARGEST_UPLOAD, uploaded

_LONGEST_SIDE, _QUALITY = 1000, 80
_LONGEST_NAME = 100


class _Point(BaseModel):
    x: Share
    y: Share


class PictureRoutes:
    def __init__(self, session: ReviewSession, workflow: PageWorkflow, loopback: bool) -> None:
        self._session, self._workflow, self._loopback = session, workflow, loopback
        self.routes = [
            Route("/pictures/{id}", self._picture),  # Not under /api/, whose header an <img> cannot send.
            Route("/api/pictures", self._list),
            Route("/api/pictures", self._add, methods=["POST"]),
            Route("/api/pictures/{id}/cards", self._mark, methods=["POST"]),
            Route("/api/pictures/{id}/dropped", self._drop, methods=["PUT", "DELETE"]),
        ]

    async def _picture(self, request: Request) -> Response:
        def jpeg(digest: str) -> bytes:
            with self._session.reading():
                originals = self._workflow.intake.collector.originals
            if digest not in originals.by_digest:
                raise HTTPException(404)
            return encode_jpeg(originals.pixels(digest), _LONGEST_SIDE, _QUALITY)

        return Response(await in_thread(jpeg, request.path_params["id"]), media_type="image/jpeg")

    async def _list(self, request: Request) -> Response:
        return JSONResponse(await in_thread(self._describe))

    async def _add(self, request: Request) -> Response:
        name = request.query_params.get("name", "")[-_LONGEST_NAME:] or "picture"

        def add(file: IO[bytes]) -> dict[str, Any]:
            # Decoded under the lock, so that one picture at a time is in memory.
            with self._session.changing(), self._workflow.changing_pictures() as intake:
                before = {digest for digest, one in intake.collector.originals.by_digest.items() if not one.dropped}
                digest = intake.add(name, decode_picture(file)).digest
            return {**self._describe(), "added": digest, "known": digest in before}

        async with uploaded(request) as file:
            return JSONResponse(await in_thread(add, file))

    async def _mark(self, request: Request) -> Response:
        point = await json_in(request, _Point)
        return await self._change(lambda intake: intake.mark(request.path_params["id"], (point.x, point.y)))

    async def _drop(self, request: Request) -> Response:
        return await self._change(lambda intake: intake.set_dropped(request.path_params["id"], request.method == "PUT"))

    async def _change(self, change: Callable[[Intake], None]) -> Response:
        def job() -> dict[str, Any]:
            with self._session.changing(), self._workflow.changing_pictures() as intake:
                change(intake)
            return self._describe()

        return JSONResponse(await in_thread(job))

    def _describe(self) -> dict[str, Any]:
        with self._session.reading() as labelling:
            intake = self._workflow.intake
            originals = sorted(intake.collector.originals.by_digest.values(), key=lambda original: original.order)
            placed = {crop for original in originals for crop in original.cards}
            return {
                "pictures": list(map(_picture, originals)),
                "cards_without_picture": len(labelling.store.paths.keys() - placed),
                "advice": intake.advice,
                "largest_upload": LARGEST_UPLOAD,
                "phone_command": as_text(f"{self._workflow.resuming_command} --web 0.0.0.0:8190") * self._loopback,
            }


def _picture(original: Original) -> dict[str, Any]:
    return {
        "id": original.digest,
        "name": as_text(original.name),
        "size": original.size,
        "dropped": original.dropped,
        "cards": [{"id": crop_id(crop), "corners": corners} for crop, corners in original.cards.items()],
    }
