"""Reads a request's small body, within limits."""

import asyncio
import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from setsight.errors import validation_cause

_LARGEST_JSON, _MOST_SECONDS = 4096, 10
Body = TypeVar("Body", bound=BaseModel)


async def bytes_in(request: Request, largest: int) -> bytes:
    content = bytearray()
    try:
        async with asyncio.timeout(_MOST_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > largest:
                    raise HTTPException(413, f"Too large: the limit is {largest} bytes.")
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, "The request did not arrive whole.") from error
    return bytes(content)


async def json_in(request: Request, kind: type[Body]) -> Body:
    try:
        return kind.model_validate(json.loads(await bytes_in(request, _LARGEST_JSON)))
    except ValidationError as error:
        first = error.errors()[0]
        cause, where = validation_cause(first), ".".join(map(str, first["loc"]))
        raise HTTPException(
            400, cause if first["type"] == "value_error" or not where else f"{where}: {cause}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, "The request is not JSON.") from error
