"""What the profile page asks for."""

import base64
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.config.settings import Share
from setsight.errors import PhoneError, SetsightError
from setsight.phone.profile import ButtonName
from setsight.phone.profile_editor import ProfileEditor, Screenshot
from setsight.vision.saving import encode_jpeg
from setsight.web.bodies import json_in
from setsight.web.ports import open_ports
from setsight.web.routes.pages import page_routes
from setsight.web.server import WebServer
from setsight.web.task_page import WAKE_SECONDS, last_answer

_LONGEST_SIDE, _QUALITY = 1400, 85


class _Pointing(BaseModel):
    screenshot: int
    name: ButtonName
    point: tuple[Share, Share] | None


class _Ending(BaseModel):
    screenshot: int
    clear_table: bool


def edit_profile(editor: ProfileEditor, host: str, port: int, announce: Callable[[WebServer], None]) -> None:
    """Blocks until Done is pressed. Raises PhoneError if the phone is lost."""
    page = _Page(editor)
    with open_ports(host, port) as ports, WebServer(page.routes, ports) as server:
        announce(server)
        while not page.finished.wait(WAKE_SECONDS):
            pass
    if page.fault:
        raise page.fault


class _Page:
    def __init__(self, editor: ProfileEditor) -> None:
        self._editor = editor
        self.finished = threading.Event()
        self.fault: PhoneError | None = None
        self.routes = [
            *page_routes(Path(__file__).with_name("static")),
            Route("/api/screenshot", self._look),
            Route("/api/button", self._point_out, methods=["PUT"]),
            Route("/api/ending", self._set_ending, methods=["PUT"]),
            Route("/api/done", self._done, methods=["POST"]),
        ]

    def _look(self, request: Request) -> Response:
        try:
            screenshot = self._editor.look()
        except PhoneError as error:
            self.fault = error
            return Response(str(error), 410, media_type="text/plain", background=BackgroundTask(self.finished.set))
        return JSONResponse(self._describe(screenshot))

    async def _point_out(self, request: Request) -> Response:
        asked = await json_in(request, _Pointing)
        return await self._change(asked.screenshot, self._editor.point_out, asked.name, asked.point)

    async def _set_ending(self, request: Request) -> Response:
        asked = await json_in(request, _Ending)
        return await self._change(asked.screenshot, self._editor.set_clear_table, asked.clear_table)

    async def _done(self, request: Request) -> Response:
        return last_answer(self.finished.set)

    async def _change(self, number: int, change: Callable[..., None], *arguments: object) -> Response:
        try:
            await run_in_threadpool(change, screenshot := self._editor.screenshot(number), *arguments)
        except SetsightError as error:
            raise HTTPException(422, str(error)) from error
        return JSONResponse(await run_in_threadpool(self._describe, screenshot))

    def _describe(self, screenshot: Screenshot | None) -> dict[str, Any]:
        if screenshot is None:
            return {"package": None, "buttons": {}, "clear_table": False}
        return {
            "screenshot": screenshot.number,
            "jpeg": base64.b64encode(encode_jpeg(screenshot.pixels, _LONGEST_SIDE, _QUALITY)).decode(),
            "package": screenshot.package,
            "buttons": self._editor.buttons_on(screenshot),
            "clear_table": self._editor.profile_for(screenshot).clear_table,
        }
