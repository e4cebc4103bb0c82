"""What the players tell the page of the table: who plays, what a card is, and that a new game begins."""

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from setsight.config.page_settings import SETUP_KEYS, PageSettings
from setsight.config.settings import Setup
from setsight.game import Card
from setsight.match.host import Host
from setsight.table.session import Session
from setsight.web.bodies import json_in
from setsight.web.routes.settings import attempt


class _SetupForm(Setup):
    ids: list[int | None] = Field(default_factory=list)
    """For each of the players, whose row their name was typed in."""


class _Correction(BaseModel):
    card: Card


class MatchRoutes:
    def __init__(self, host: Host, session: Session, settings: PageSettings | None = None) -> None:
        self._host, self._session, self._settings = host, session, settings
        self.routes = [
            Route("/api/setup", self._set_up, methods=["PUT"]),
            Route("/api/cards/{track:int}", self._correct, methods=["PUT"]),
            Route("/api/new-game", self._new_game, methods=["POST"]),
        ]

    async def _set_up(self, request: Request) -> Response:
        form = await json_in(request, _SetupForm)
        setup = Setup(**{name: getattr(form, name) for name in Setup.model_fields})
        if self._settings and setup.rules != self._host.setup.rules:
            await attempt(self._settings.change, "game.rules", setup.rules)
        renamed = {player.name: row for player, row in zip(setup.players, form.ids, strict=False)}
        await attempt(self._host.set_up, setup, renamed)
        if self._settings:
            await attempt(self._settings.keep, {f"game.{name}": value for name, value in setup})
            if (trouble := self._settings.file_trouble) and not all(map(self._settings.is_saved, SETUP_KEYS)):
                return PlainTextResponse(trouble, 202)
        return Response(status_code=204)

    async def _correct(self, request: Request) -> Response:
        track, card = request.path_params["track"], (await json_in(request, _Correction)).card
        if track not in self._session.state.board.tracks:
            raise HTTPException(409, "That card has left the table.")
        if card not in self._host.referee.rules.deck:
            raise HTTPException(400, "Junior has only the solid cards.")
        await attempt(self._host.correct, track, card)
        return Response(status_code=204)

    async def _new_game(self, request: Request) -> Response:
        await attempt(self._host.new_game)
        return Response(status_code=204)
