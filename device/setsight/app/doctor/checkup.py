"""Runs the checks in order. One failure does not hide the next."""

from collections.abc import Callable, Iterator
from pathlib import Path

from setsight.app.doctor import Finding
from setsight.app.doctor.camera_and_model import check_camera, check_model
from setsight.app.doctor.phone import check_phone
from setsight.app.doctor.wiring import check_wiring
from setsight.config.load import EXAMPLE, find_config
from setsight.config.settings import Settings
from setsight.errors import ConfigError, ModelError
from setsight.sources import is_phone
from setsight.vision.reader import Reader


def check_up(config: Path | None, load: Callable[[], Settings], serial: str | None = None) -> Iterator[Finding]:
    try:
        settings = load()
    except ConfigError as error:
        # Going on with the defaults could drive pins that are wired to something else.
        yield Finding("FAIL", "config", f"{error}. Every setting is explained in {EXAMPLE}")
        return
    yield Finding("ok", "config", str(find_config(config) or f"none, so the defaults apply; see {EXAMPLE}"))
    reader: Reader | None = None
    try:
        reader = Reader(settings.model)
    except ModelError as error:
        yield Finding("FAIL", "model", f'{error}. Copy the file again, or set model = "table"')
    else:
        yield from check_model(reader, settings.model)
    phone_required = is_phone(settings.camera.source)
    if not phone_required:
        yield from check_camera(settings, reader)
    yield from check_phone(serial, phone_required)
    yield from check_wiring(settings.panel)
