"""The history and each game's recap. These are plain functions, so Starlette keeps the disk off its loop."""

from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.errors import StoreError
from setsight.match.host import Host
from setsight.match.recap import Summary, standings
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
            games = {number: self._as_shown(game) for number, game in self._store.summaries().items()}
        before = request.path_params.get("id")
        older = [number for number in games if before is None or number < before]
        return JSONResponse(
            {
                "players": [standing.to_dict() for standing in standings(games.values())],
                "games": [{"id": number, **games[number].to_dict()} for number in older[:_PAGE]],
                "more": len(older) > _PAGE,
            }
        )

    def _as_shown(self, game: Summary) -> Summary:
        """The game on the table keeps its secrets: hidden scores, and an end that has yet to be announced."""
        if game.started != self._host.record.started or not self._has_secrets():
            return game
        return Summary(game.started, game.rules, game.opponent, False, game.sets, {}, [], {})

    def _has_secrets(self) -> bool:
        state = self._session.state
        return not state.over and (state.scoreboard.setup.hide_scores or state.mode in QUIET_MODES)

    def _current(self, request: Request) -> Response:
        return self._described(self._host.record)

    def _recap(self, request: Request) -> Response:
        return self._described(self._find(request))

    def _described(self, record: GameRecord) -> Response:
        if record.key == self._host.record.key and self._has_secrets():
            raise HTTPException(409, "The recap opens when this game is over.")
        return JSONResponse(describe_recap(record))

    def _delete(self, request: Request) -> Response:
        record = self._find(request)
        if self._host.saver:
            self._host.saver.forget(record)
        with _store_errors():
            self._store.delete(record)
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
