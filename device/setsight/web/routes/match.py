"""What the players tell the page: who plays, who took a set, what a card is, and that a ruling or a game is void."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.config.settings import Setup
from setsight.game import Card
from setsight.match.host import Host
from setsight.table.session import Session

_LARGEST_BODY = 10_000
Body = TypeVar("Body", bound=BaseModel)


class _Credit(BaseModel):
    player: str | None


class _Correction(BaseModel):
    card: Card


class MatchRoutes:
    def __init__(self, host: Host, session: Session) -> None:
        self._host, self._session = host, session
        self.routes = [
            Route("/api/setup", self._set_up, methods=["PUT"]),
            Route("/api/claims/{id:int}", self._credit, methods=["PUT"]),
            Route("/api/claims/{id:int}", self._undo, methods=["DELETE"]),
            Route("/api/cards/{track:int}", self._correct, methods=["PUT"]),
            Route("/api/end-game", self._end_game, methods=["POST"]),
            Route("/api/new-game", self._new_game, methods=["POST"]),
        ]

    async def _set_up(self, request: Request) -> Response:
        self._host.set_up(await _body(request, Setup))
        return Response(status_code=204)

    async def _credit(self, request: Request) -> Response:
        if not self._host.credit(request.path_params["id"], (await _body(request, _Credit)).player):
            raise HTTPException(409, "That claim or that player is no longer in the game.")
        return Response(status_code=204)

    async def _undo(self, request: Request) -> Response:
        if not self._host.undo(request.path_params["id"]):
            raise HTTPException(409, "That is no longer the last ruling.")
        return Response(status_code=204)

    async def _correct(self, request: Request) -> Response:
        track, card = request.path_params["track"], (await _body(request, _Correction)).card
        if track not in self._session.state.board.tracks:
            raise HTTPException(409, "That card has left the table.")
        if card not in self._host.referee.rules.deck:
            raise HTTPException(400, "Junior has only the solid cards.")
        self._session.correct(track, card, str(self._host.record.words.label(card)))
        return Response(status_code=204)

    async def _end_game(self, request: Request) -> Response:
        self._host.end_game()
        return Response(status_code=204)

    async def _new_game(self, request: Request) -> Response:
        self._host.new_game()
        return Response(status_code=204)


async def _body(request: Request, kind: type[Body]) -> Body:
    content = b""
    async for chunk in request.stream():
        if len(content := content + chunk) > _LARGEST_BODY:
            raise HTTPException(413, f"Too large: the limit is {_LARGEST_BODY} bytes.")
    try:
        return kind.model_validate(json.loads(content))
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise HTTPException(400, cause if first["type"] == "value_error" else f"{first['loc']}: {cause}") from error
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, "The request is not JSON.") from error
