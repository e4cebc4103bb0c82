"""Prints the TypeScript declarations against which `make lint` checks the page's scripts.

They give the type of each message from the server, and of each element of the page that has an id.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from enum import StrEnum
from html.parser import HTMLParser
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel

from setsight.web import messages
from setsight.web.routes.pages import STATIC

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}


def _keys(kind: Any) -> list[str]:
    """Of the JSON object that it becomes."""
    if is_typeddict(kind):
        return list(kind.__annotations__)
    return [field.name for field in fields(kind)] if is_dataclass(kind) else list(kind.model_fields)


def _spelt(kind: Any, wanted: list[Any]) -> str:
    """A class that needs a declaration of its own is added to `wanted`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in _PLAIN:
        return _PLAIN[kind]
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    inner = [_spelt(one, wanted) for one in arguments if one is not ...]
    if origin in (Union, UnionType):
        return " | ".join(inner)
    if origin in (list, Sequence) or ... in arguments:
        return f"Array<{inner[0]}>"
    if origin is tuple:
        return f"[{', '.join(inner)}]"
    if origin is dict:
        return f"Record<string, {inner[1]}>"
    if issubclass(kind, StrEnum):
        return " | ".join(map(json.dumps, kind))
    assert is_typeddict(kind) or is_dataclass(kind) or issubclass(kind, BaseModel), kind
    if kind not in wanted:
        wanted.append(kind)
    return kind.__name__


def server_types() -> Iterator[str]:
    wanted = [*filter(is_typeddict, vars(messages).values())]
    wanted += [kind for kind in messages.PASSED_ON if kind not in wanted]
    for kind in wanted:
        hints, optional = get_type_hints(kind), getattr(kind, "__optional_keys__", ())
        members = (f"{key}{'?' * (key in optional)}: {_spelt(hints[key], wanted)}" for key in _keys(kind))
        yield f"  type {kind.__name__} = {{ {'; '.join(members)} }};"


class Elements(HTMLParser):
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if name := dict(attrs).get("id"):
            print(f'  "{name}": {"SVG" if tag == "svg" else "HTML"}ElementTagNameMap["{tag}"];')


if __name__ == "__main__":
    print("declare namespace Server {", *server_types(), "}", "interface Elements {", sep="\n")
    Elements().feed((STATIC / "index.html").read_text())
    print("}")
