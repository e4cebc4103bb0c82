"""`--web [HOST:]PORT`, of `watch` and `demo`."""

import re
from typing import TYPE_CHECKING, Any

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from setsight.config.settings import Settings


def serving_at(settings: "Settings", address: str | None) -> "Settings":
    """The settings with the web view on. What the address leaves out stays as configured."""
    changes: dict[str, Any] = {"enabled": True}
    if address is not None:
        parts = re.fullmatch(r"(?:(?:\[([\w:.%]+)\]|([\w.-]+)):)?([0-9]{1,5})", address)
        if not parts or int(parts[3]) > 65535:
            raise typer.BadParameter("expected [HOST:]PORT, such as 8181 or 0.0.0.0:8181", param_hint="--web")
        changes |= {"host": parts[1] or parts[2] or settings.web.host, "port": int(parts[3])}
    return settings.model_copy(update={"web": settings.web.model_copy(update=changes)})


class CommandWithWeb(TyperCommand):
    """Takes `--web=PORT` too, though to Typer `--web` is a switch and the address an argument."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        split = (word.split("=", 1) if word.startswith("--web=") else [word] for word in args)
        return super().parse_args(ctx, [word for words in split for word in words])
