"""The options that several commands share, and the settings that result from them."""

import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from setsight.config.settings import Settings


PHONE = "phone"


class PanelKind(StrEnum):
    GPIO = "gpio"
    TERMINAL = "terminal"
    NONE = "none"


def above_zero(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter("must be a number above 0")
    return value


def not_empty(value: str | None) -> str | None:
    if value == "":
        raise typer.BadParameter("must not be empty")
    return value


SourceOption = Annotated[
    str | None,
    typer.Option(
        "--source",
        metavar="S",
        callback=not_empty,
        help="`picamera`, a webcam number, a stream URL, a video, a folder of frames, or `sim`.",
    ),
]
SourceOrPhoneOption = Annotated[
    str | None,
    typer.Option(
        "--source",
        metavar="S",
        callback=not_empty,
        help="`picamera`, a webcam number, a stream URL, a video, a folder of frames, `sim`, or `phone`.",
    ),
]
SerialOption = Annotated[
    str | None,
    typer.Option("--serial", metavar="S", callback=not_empty, help="Which phone, as `adb devices` lists them."),
]
FpsOption = Annotated[
    float | None,
    typer.Option(
        "--fps", metavar="N", min=0.2, max=120, callback=above_zero, help="Frames a second, of a camera or a replay."
    ),
]
PanelOption = Annotated[PanelKind | None, typer.Option("--panel", case_sensitive=False, help="Where to show the game.")]
ModelOption = Annotated[
    str,
    typer.Option(
        "--model",
        metavar="M",
        help="`table` for photos, `phone` for screenshots, a taught model's name, or the path of an .onnx file.",
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="F", help="A TOML file, instead of your own or the service's.", show_default=False
    ),
]
ModelOverride = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="M", callback=not_empty, help="`table`, a taught model's name, or the path of an .onnx file."
    ),
]


def is_phone(source: str) -> bool:
    return source.lower() == PHONE


def source_with(serial: str | None, source: str | None) -> str | None:
    """A serial implies the phone."""
    if serial is None:
        return source
    if source is not None and not is_phone(source):
        raise typer.BadParameter("only --source phone has one", param_hint="--serial")
    return PHONE


def settings_for(
    config: Path | None,
    source: str | None = None,
    fps: float | None = None,
    panel: PanelKind | None = None,
    model: str | None = None,
) -> "Settings":
    from setsight.config.load import load_settings

    def given(**options: Any) -> dict[str, Any]:
        return {name: value for name, value in options.items() if value is not None}

    settings = load_settings(config)
    camera = settings.camera.model_copy(update=given(source=source, fps=fps))
    shown_on = settings.panel.model_copy(update=given(kind=panel and str(panel)))
    return settings.model_copy(update=given(model=model, camera=camera, panel=shown_on))
