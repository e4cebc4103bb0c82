"""Power, updates and Wi-Fi, where setsight is a Pi's service. Root does the work."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.errors import SetsightError
from setsight.machine import HOTSPOT_ADDRESS
from setsight.machine.client import ask, is_the_service
from setsight.machine.wifi import WifiStatus
from setsight.web import messages
from setsight.web.address import Address, join_address, local_name
from setsight.web.bodies import json_in
from setsight.web.messages import send
from setsight.web.server import WebServer


class _Network(BaseModel):
    name: str
    password: str = ""


class _Country(BaseModel):
    code: str


def machine_routes(server: WebServer) -> list[Route]:
    def link_at(host: str) -> str | None:
        """The owner's. A browser's cookie is of no use at another address."""
        port = server.address.https_port
        return urlsplit(server.link)._replace(netloc=join_address(host, port)).geturl() if port else None

    def wifi(request: Request) -> Response:
        status: WifiStatus = _ask("wifi-status")
        return send(messages.Wifi(**status, hotspot_link=link_at(HOTSPOT_ADDRESS), named_link=link_at(local_name())))

    if not is_the_service():
        return []
    return [
        Route("/api/system/power", lambda request: send({})),
        Route("/api/system/power/off", _doing("power-off"), methods=["POST"]),
        Route("/api/system/power/restart", _doing("restart"), methods=["POST"]),
        Route("/api/system/update", _doing("update-status")),
        Route("/api/system/update", _doing("update"), methods=["POST"]),
        Route("/api/system/wifi", wifi),
        Route("/api/system/wifi", _join, methods=["POST"]),
        Route("/api/system/wifi/networks", _doing("wifi-networks")),
        Route("/api/system/wifi/countries", _doing("wifi-countries")),
        Route("/api/system/wifi/on", _turn_wifi_on, methods=["POST"]),
    ]


def open_hotspot(address: Address) -> tuple[str, str] | None:
    """Its name and password, while the links lead to it."""
    if is_the_service() and address.host == HOTSPOT_ADDRESS:
        with suppress(SetsightError):  # Root's side is away for a moment during an update.
            if hotspot := ask("wifi-status", seconds=1)["hotspot"]:
                return hotspot["name"], hotspot["password"]
    return None


def _doing(action: str) -> Callable[[Request], Response]:
    return lambda request: send(_ask(action))


async def _join(request: Request) -> Response:
    network = await json_in(request, _Network)
    return send(await run_in_threadpool(_ask, "wifi-join", network.name, network.password))


async def _turn_wifi_on(request: Request) -> Response:
    return send(await run_in_threadpool(_ask, "wifi-on", (await json_in(request, _Country)).code))


def _ask(action: str, *arguments: str) -> Any:
    try:
        return ask(action, *arguments)
    except SetsightError as error:
        raise HTTPException(409, f"Not done: {error}.") from error
