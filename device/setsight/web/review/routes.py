"""What the page asks for about labels. Each change is answered with the whole labelling as it now stands."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, Literal, TypeVar

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.errors import SetsightError
from setsight.game.words import Label
from setsight.web.bodies import json_in
from setsight.web.review.session import ReviewSession, WouldMergeError, as_text
from setsight.web.task_page import last_answer

Result = TypeVar("Result")


class _Label(BaseModel):
    number: Literal["1", "2", "3"]
    color: str
    fill: str
    shape: str


class _Naming(BaseModel):
    id: str
    label: _Label | None
    ask: bool = False
    """Save nothing if the label does not fit, and answer with the queries."""
    insist: bool = False


class _Renaming(BaseModel):
    attribute: Literal["color", "fill", "shape"]
    old: str
    new: str
    merge: bool = False


class ReviewRoutes:
    def __init__(self, session: ReviewSession, finish: Callable[[], None], force: bool = False) -> None:
        self._session, self._finish, self._force = session, finish, force
        self.routes = [
            Route("/crops/{id}", self._crop),  # Not under /api/, whose header an <img> cannot send.
            Route("/api/lesson", self._describe),
            Route("/api/name", self._name, methods=["POST"]),
            Route("/api/rename", self._rename, methods=["POST"]),
            Route("/api/undo", self._undo, methods=["POST"]),
            Route("/api/train", self._train, methods=["POST"]),
        ]

    async def _crop(self, request: Request) -> Response:
        return Response(await in_thread(self._session.jpeg, request.path_params["id"]), media_type="image/jpeg")

    async def _describe(self, request: Request) -> Response:
        return JSONResponse(await in_thread(self._session.describe))

    async def _name(self, request: Request) -> Response:
        asked = await json_in(request, _Naming)
        given = asked.label
        label = given and Label(int(given.number), given.color, given.fill, given.shape)
        if label and asked.ask and (queries := await in_thread(self._session.queries, asked.id, label)):
            return JSONResponse({"queries": list(map(asdict, queries))})
        await in_thread(self._session.name, asked.id, label, asked.insist)
        return await self._describe(request)

    async def _rename(self, request: Request) -> Response:
        asked = await json_in(request, _Renaming)
        await in_thread(self._session.rename, asked.attribute, asked.old, asked.new, asked.merge)
        return await self._describe(request)

    async def _undo(self, request: Request) -> Response:
        await in_thread(self._session.undo)
        return await self._describe(request)

    async def _train(self, request: Request) -> Response:
        """Ends the page, and leaves the training to the terminal. The page itself trains through /api/training."""
        await in_thread(self._session.hand_in, self._force)
        return last_answer(self._finish)


async def in_thread(job: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return await run_in_threadpool(job, *arguments)
    except SetsightError as error:
        raise HTTPException(409 if isinstance(error, WouldMergeError) else 422, as_text(str(error))) from error
