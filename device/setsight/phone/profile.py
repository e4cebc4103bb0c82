"""What is particular to an app, from a small TOML file."""

import base64
import io
import re
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import tomli_w
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from setsight.arrays import Pixels
from setsight.config.load import user_folder
from setsight.config.settings import Share
from setsight.config.toml import load_toml
from setsight.files import PRIVATE, write_atomically

FORMAT_VERSION = 2
USUAL_TAP_GAP_MS = 40
SHIPPED = Path(__file__).with_name("profiles")
ButtonName = Literal["start", "restart", "confirm", "continue", "deal"]
_LARGEST_LABEL, _SMALLEST_BOX = 100_000, 1e-6
_STRICT = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class AppButton(BaseModel):
    model_config = _STRICT

    box: Annotated[tuple[Share, Share, Share, Share], Field(strict=False)]
    """Left, top, right and bottom, as shares of the screen."""
    color: str = ""
    """Of its plate."""
    first_of: Annotated[int, Field(ge=1, le=10)] = 1
    """How many buttons of this width and colour lie one below another. The top one is meant."""
    label: str = ""
    """A picture of what lies in the box, as a PNG in base64. With one, the colour is not needed."""

    @field_validator("box")
    @classmethod
    def _has_room(cls, box: tuple[float, ...]) -> tuple[float, ...]:
        if min(box[2] - box[0], box[3] - box[1]) < _SMALLEST_BOX:
            raise ValueError("must be [left, top, right, bottom], with right beyond left and bottom beyond top")
        return box

    @field_validator("color")
    @classmethod
    def _is_hexadecimal(cls, color: str) -> str:
        if not re.fullmatch("#[0-9a-fA-F]{6}", color):
            raise ValueError("must be written like '#272727'")
        return color

    @field_validator("label")
    @classmethod
    def _is_a_picture(cls, label: str) -> str:
        decode_label(label)
        return label

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not self.color and not self.label:
            raise ValueError("needs a color, or the label that `setsight profile` makes")
        return self


Button = AppButton
"""docs/reference/api.md gives both names."""


class Profile(BaseModel):
    model_config = _STRICT

    format: Literal[1, 2] = 1
    package: str
    tap_gap_ms: Annotated[float, Field(ge=1, le=2000)] = USUAL_TAP_GAP_MS
    replaced_in_place_at: Annotated[int, Field(ge=6, le=21)] | None = None
    start: AppButton | None = None
    restart: AppButton | None = None
    confirm: AppButton | None = None
    continue_: AppButton | None = Field(default=None, alias="continue")
    deal: AppButton | None = None
    clear_table: bool = False
    """Whether the game ends only once every card has been taken."""

    @property
    def buttons(self) -> dict[str, AppButton]:
        """Those that it has, by their names in the file."""
        return {name.rstrip("_"): value for name, value in self if isinstance(value, AppButton)}

    @property
    def quick(self) -> bool:
        """Whether enough is known of the app to tap a set's three cards without looking."""
        return self.replaced_in_place_at is not None and not (self.confirm or self.continue_ or self.clear_table)

    @field_validator("package")
    @classmethod
    def _is_a_package(cls, package: str) -> str:
        if not re.fullmatch(r"\w+(\.\w+)+", package):
            raise ValueError("must be a package name, such as 'com.nelis.set': `setsight doctor` shows it")
        return package


def decode_label(label: str) -> Pixels:
    try:
        with Image.open(io.BytesIO(base64.b64decode(label)), formats=["PNG"]) as image:
            grey = np.asarray(image.convert("L")) if image.width * image.height <= _LARGEST_LABEL else None
    except (ValueError, OSError, SyntaxError, Image.DecompressionBombError):
        grey = None
    if grey is None or not np.ptp(grey):
        raise ValueError("is not a picture of a button: point the button out again with `setsight profile`")
    return grey


def load_profile(path: Path) -> Profile:
    return load_toml(path, Profile, FORMAT_VERSION, "profile", 'package = "com.nelis.set"')


def known_profiles() -> dict[str, Profile]:
    """By package. The user's own replace those that are shipped."""
    return {
        profile.package: profile for folder in (SHIPPED, _own_folder()) for profile in _profiles_in(folder).values()
    }


def save_profile(profile: Profile, path: Path | None = None) -> Path:
    """By default into the user's own file for that app. A file that someone wrote by hand is first copied."""
    own = [path for path, other in _profiles_in(_own_folder()).items() if other.package == profile.package]
    path = path or (own[-1] if own else _own_folder() / f"{profile.package}.toml")
    if path.exists() and (old := path.read_bytes()) != _as_toml(load_profile(path)):
        copies = (path.with_name(f"{path.name}{f'.{number}' * (number > 1)}.bak") for number in count(1))
        write_atomically(next(copy for copy in copies if not copy.exists()), old, PRIVATE)
    write_atomically(path, _as_toml(profile), PRIVATE)  # A label is a piece of the phone's screen.
    return path


def _as_toml(profile: Profile) -> bytes:
    values = profile.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"format"})
    return tomli_w.dumps({"format": FORMAT_VERSION, **values}).encode()


def _own_folder() -> Path:
    return user_folder() / "profiles"


def _profiles_in(folder: Path) -> dict[Path, Profile]:
    return {path: load_profile(path) for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() == ".toml"}
