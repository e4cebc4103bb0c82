"""The demo's extras: the panel as its own code draws it, and a way to make the players wait."""

import base64
import io
import threading

import numpy as np
from starlette.requests import Request
from starlette.responses import Response

from setsight.panel.lcd import draw_lcd
from setsight.panel.leds import led_frames
from setsight.panel.matrix import matrix_frames
from setsight.panel.workers import BEAT_SECONDS
from setsight.web import messages
from setsight.web.live import Live
from setsight.web.messages import send
from setsight.web.roles import GuestRoute


class DemoRoutes:
    def __init__(self, live: Live, paused: threading.Event) -> None:
        self._live, self._paused = live, paused
        self.routes = [
            GuestRoute("/api/demo", self._panel),
            GuestRoute("/api/demo/pause", self._pause, methods=["PUT", "DELETE"]),
        ]

    async def _panel(self, request: Request) -> Response:
        return send(await self._live.work(self._draw))

    async def _pause(self, request: Request) -> Response:
        (self._paused.set if request.method == "PUT" else self._paused.clear)()
        return Response(status_code=204)

    def _draw(self) -> messages.Panel:
        state, frame, png = self._live.state, self._live.frame, io.BytesIO()
        lcd = draw_lcd(state, picture=frame.pixels if frame else None, area=self._live.area)
        lcd.save(png, "PNG", compress_level=1)
        return {
            "lcd": "data:image/png;base64," + base64.b64encode(png.getvalue()).decode(),
            "leds": led_frames(state),
            "matrix": [np.flatnonzero(np.asarray(picture)).tolist() for picture in matrix_frames(state)],
            "beat": BEAT_SECONDS,
            "paused": self._paused.is_set(),
        }
