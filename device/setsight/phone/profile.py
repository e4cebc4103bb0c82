"""What is particular to an app, from a small TOML file."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from setsight.config.load import user_folder
from setsight.config.settings import Share
from setsight.config.toml import load_toml

FORMAT_VERSION = 1
USUAL_TAP_GAP_MS = 40
SHIPPED = Path(__file__).with_name("profiles")
_STRICT = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class AppButton(BaseModel):
    model_config = _STRICT

    box: Annotated[tuple[Share, Share, Share, Share], Field(strict=False)]
    """Left, top, right and bottom, as shares of the screen."""
    color: str
    first_of: Annotated[int, Field(ge=1, le=10)] = 1
    """How many buttons of this width and colour lie one below another. The top one is meant."""

    @field_validator("box")
    @classmethod
    def _has_room(cls, box: tuple[float, ...]) -> tuple[float, ...]:
        if box[2] <= box[0] or box[3] <= box[1]:
            raise ValueError("must be [left, top, right, bottom], with right beyond left and bottom beyond top")
        return box

    @field_validator("color")
    @classmethod
    def _is_hexadecimal(cls, color: str) -> str:
        if not re.fullmatch("#[0-9a-fA-F]{6}", color):
            raise ValueError("must be written like '#272727'")
        return color


class Profile(BaseModel):
    model_config = _STRICT

    format: Literal[1] = 1
    package: str
    tap_gap_ms: Annotated[float, Field(ge=1, le=2000)] = USUAL_TAP_GAP_MS
    replaced_in_place_at: Annotated[int, Field(ge=6, le=21)] | None = None
    start: AppButton | None = None
    restart: AppButton | None = None

    @field_validator("package")
    @classmethod
    def _is_a_package(cls, package: str) -> str:
        if not re.fullmatch(r"\w+(\.\w+)+", package):
            raise ValueError("must be a package name, such as 'com.nelis.set': `setsight doctor` shows it")
        return package


def load_profile(path: Path) -> Profile:
    return load_toml(path, Profile, FORMAT_VERSION, "profile", 'package = "com.nelis.set"')


def known_profiles() -> dict[str, Profile]:
    """By package. The user's own replace those that are shipped."""
    files = [path for folder in (SHIPPED, user_folder() / "profiles") for path in sorted(folder.glob("[!.]*"))]
    profiles = [load_profile(path) for path in files if path.suffix.lower() == ".toml"]
    return {profile.package: profile for profile in profiles}
