"""What the review page asks for. Each change is answered with the whole labelling as it now stands."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.errors import SetsightError
from setsight.game.words import Label
from setsight.web.review.session import ReviewSession, as_text

Result = TypeVar("Result")
Body = TypeVar("Body", bound=BaseModel)
_LARGEST_BODY = 4096


class _Label(BaseModel):
    number: Literal["1", "2", "3"]
    color: str
    fill: str
    shape: str


class _Naming(BaseModel):
    id: str
    label: _Label | None


class _Renaming(BaseModel):
    attribute: Literal["color", "fill", "shape"]
    old: str
    new: str


class ReviewRoutes:
    def __init__(self, session: ReviewSession, finish: Callable[[], None]) -> None:
        self._session, self._finish = session, finish
        self.routes = [
            Route("/crops/{id}", self._crop),  # Not under /api/, whose header an <img> cannot send.
            Route("/api/lesson", self._describe),
            Route("/api/name", self._name, methods=["POST"]),
            Route("/api/rename", self._rename, methods=["POST"]),
            Route("/api/undo", self._undo, methods=["POST"]),
            Route("/api/train", self._train, methods=["POST"]),
        ]

    async def _crop(self, request: Request) -> Response:
        return Response(await _work(self._session.jpeg, request.path_params["id"]), media_type="image/jpeg")

    async def _describe(self, request: Request) -> Response:
        return JSONResponse(await _work(self._session.describe))

    async def _name(self, request: Request) -> Response:
        asked = await _body(request, _Naming)
        given = asked.label
        await _work(
            self._session.name, asked.id, given and Label(int(given.number), given.color, given.fill, given.shape)
        )
        return await self._describe(request)

    async def _rename(self, request: Request) -> Response:
        asked = await _body(request, _Renaming)
        await _work(self._session.rename, asked.attribute, asked.old, asked.new)
        return await self._describe(request)

    async def _undo(self, request: Request) -> Response:
        await _work(self._session.undo)
        return await self._describe(request)

    async def _train(self, request: Request) -> Response:
        await _work(self._session.hand_in)
        # Only once the answer has gone, since finishing stops the server.
        return JSONResponse({}, background=BackgroundTask(self._finish))


async def _work(job: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return await run_in_threadpool(job, *arguments)
    except SetsightError as error:
        raise HTTPException(422, as_text(str(error))) from error


async def _body(request: Request, kind: type[Body]) -> Body:
    content = b""
    try:
        async for chunk in request.stream():
            if len(content := content + chunk) > _LARGEST_BODY:
                raise HTTPException(413, "too long for a label")
        return kind.model_validate_json(content)
    except (ValidationError, ClientDisconnect) as error:
        raise HTTPException(400, "not a request that the review page makes") from error
