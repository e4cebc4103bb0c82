"""What the players tell the page: who plays, who took a set, what a card is, and that a ruling or a game is void."""

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.config.page_settings import PageSettings
from setsight.config.settings import Setup
from setsight.game import Card
from setsight.match.host import Host
from setsight.table.session import Session
from setsight.web.bodies import json_in
from setsight.web.routes.settings import attempt


class _Credit(BaseModel):
    player: str | None


class _Correction(BaseModel):
    card: Card


class MatchRoutes:
    def __init__(self, host: Host, session: Session, settings: PageSettings | None = None) -> None:
        self._host, self._session, self._settings = host, session, settings
        self.routes = [
            Route("/api/setup", self._set_up, methods=["PUT"]),
            Route("/api/claims/{id:int}", self._credit, methods=["PUT"]),
            Route("/api/claims/{id:int}", self._undo, methods=["DELETE"]),
            Route("/api/cards/{track:int}", self._correct, methods=["PUT"]),
            Route("/api/end-game", self._end_game, methods=["POST"]),
            Route("/api/new-game", self._new_game, methods=["POST"]),
        ]

    async def _set_up(self, request: Request) -> Response:
        setup = await json_in(request, Setup)
        if self._settings and setup.rules != self._host.record.setup.rules:
            await attempt(self._settings.change, "game.rules", setup.rules)
        self._host.set_up(setup)
        return Response(status_code=204)

    async def _credit(self, request: Request) -> Response:
        if not self._host.credit(request.path_params["id"], (await json_in(request, _Credit)).player):
            raise HTTPException(409, "That claim or that player is no longer in the game.")
        return Response(status_code=204)

    async def _undo(self, request: Request) -> Response:
        if not self._host.undo(request.path_params["id"]):
            raise HTTPException(409, "That is no longer the last ruling.")
        return Response(status_code=204)

    async def _correct(self, request: Request) -> Response:
        track, card = request.path_params["track"], (await json_in(request, _Correction)).card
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
