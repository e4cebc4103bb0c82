"""The history and each game's recap. These are plain functions, so Starlette keeps the disk off its loop."""

from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.errors import StoreError
from setsight.match.host import Host
from setsight.match.recap import standings
from setsight.match.record import GameRecord
from setsight.match.store import GameStore
from setsight.table.session import Session
from setsight.table.state import QUIET_MODES
from setsight.web.describe_match import describe_recap

_PAGE = 20


class GameRoutes:
    def __init__(self, store: GameStore, host: Host, session: Session) -> None:
        self._store, self._host, self._session = store, host, session
        self.routes = [
            Route("/api/games", self._history),
            Route("/api/games/before/{id:int}", self._history),
            Route("/api/games/current", self._current),
            Route("/api/games/{id:int}", self._recap),
            Route("/api/games/{id:int}", self._delete, methods=["DELETE"]),
        ]

    def _history(self, request: Request) -> Response:
        with _store_errors():
            summaries, warnings = self._store.history()
            secret = [self._store.number_of(key) for key in self._keys_with_secrets()]
        games = {number: game.without_secrets() if number in secret else game for number, game in summaries.items()}
        before = request.path_params.get("id")
        older = [number for number in games if before is None or number < before]
        return JSONResponse(
            {
                "players": [standing.to_dict() for standing in standings(games.values())],
                "games": [{"id": number, **games[number].to_dict()} for number in older[:_PAGE]],
                "more": len(older) > _PAGE,
                "warnings": warnings,
            }
        )

    def _keys_with_secrets(self) -> Iterator[str]:
        """The game on the table keeps its secrets: hidden scores, and an end that has yet to be announced."""
        state = self._session.state
        if not state.over and (state.scoreboard.setup.hide_scores or state.mode in QUIET_MODES):
            yield self._host.record.key
        if (stored := self._host.resumable) and stored.hides_scores:
            yield stored.key

    def _current(self, request: Request) -> Response:
        return self._described(self._host.record)

    def _recap(self, request: Request) -> Response:
        return self._described(self._find(request))

    def _described(self, record: GameRecord) -> Response:
        if record.key in self._keys_with_secrets():
            raise HTTPException(409, "The recap opens when this game is over.")
        return JSONResponse(describe_recap(record))

    def _delete(self, request: Request) -> Response:
        if not self._host.let_go(self._find(request).key):
            raise HTTPException(409, "This game is still being played. End it, and then you can delete it.")
        with _store_errors():
            self._store.delete(request.path_params["id"])
        return Response(status_code=204)

    def _find(self, request: Request) -> GameRecord:
        with _store_errors():
            record = self._store.load(request.path_params["id"])
        if record is None:
            raise HTTPException(404, "That game is no longer stored.")
        return record


@contextmanager
def _store_errors() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise HTTPException(409, str(error)) from error
