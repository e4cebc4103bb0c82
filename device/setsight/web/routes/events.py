"""The lines of `watch --json` as server-sent events, for programs. The loop never waits for a listener."""

import json
import threading
from collections.abc import AsyncIterator

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from setsight.match.loop import Edited, NewBoard, News
from setsight.web.guard import EVENTS_PATH
from setsight.web.live import ThreadEvent

MOST_LISTENERS, MOST_BEHIND = 8, 128
_QUIET_SECONDS = 15


class EventRoutes:
    def __init__(self) -> None:
        self.routes = [Route(EVENTS_PATH, self._listen)]
        self._recent: tuple[int, tuple[str, ...]] = (0, ())
        """How many messages there have been, and the latest of them. They change as one."""
        self._board = self._edit = ""
        """What tells a new listener how the game stands."""
        self._published, self._listeners, self._lock = ThreadEvent(), 0, threading.Lock()

    def publish(self, event: News) -> None:
        """From the loop's thread."""
        (count, messages), message = self._recent, f"data: {json.dumps(event.to_dict())}\n\n"
        with self._lock:
            self._recent = (count + 1, (*messages, message)[-MOST_BEHIND:])
            if isinstance(event, NewBoard):
                self._board, self._edit = message, ""
            elif isinstance(event, Edited):
                self._edit = message
        self._published.notify()

    async def _listen(self, request: Request) -> Response:
        if self._listeners >= MOST_LISTENERS:
            raise HTTPException(429, f"Too many programs are listening: the limit is {MOST_LISTENERS}.")
        with self._lock:
            messages = self._messages(self._recent[0], self._board + self._edit)
        return StreamingResponse(messages, media_type="text/event-stream")

    async def _messages(self, sent: int, first: str) -> AsyncIterator[str]:
        """It ends rather than skip a message. A comment shows a quiet listener that setsight is still there."""
        self._listeners += 1
        try:
            yield first or ":\n\n"
            while True:
                await self._published.until(lambda: self._recent[0] > sent, _QUIET_SECONDS)  # noqa: B023 (awaited here)
                count, messages = self._recent
                if count - sent > len(messages):
                    return
                yield "".join(messages[len(messages) - (count - sent) :]) or ":\n\n"
                sent = count
        finally:
            self._listeners -= 1
