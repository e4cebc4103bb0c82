"""`setsight solve`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.options import ModelOption
from setsight.cli.terminal import complain
from setsight.errors import PictureError, SetsightError


def solve(
    pictures: Annotated[list[str], typer.Argument(metavar="PICTURE...", help="Photos, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each picture.")] = False,
    out: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Save an annotated picture: a .jpg, .png or .webp file, or a folder."),
    ] = None,
    model: ModelOption = "table",
) -> None:
    """Find the cards and the sets in photos."""
    from setsight.cli.destinations import plan_destinations
    from setsight.vision.load import load_picture
    from setsight.vision.reader import Reader

    failures: list[SetsightError] = []

    def fail(file: str, error: SetsightError) -> None:
        failures.append(error)
        complain(f"{file}: {error.cause}")
        if as_json:
            print(json.dumps({"file": file, "error": error.cause}), flush=True)

    reader = Reader(model)
    files: list[str] = []
    bad_folders: dict[str, PictureError] = {}
    for name in pictures:
        try:
            files += expand(name)
        except PictureError as error:
            files.append(name)  # So that it is reported in its turn.
            bad_folders[name] = error
    destinations = (
        plan_destinations([file for file in files if file not in bad_folders], out) if out is not None else {}
    )

    for file in files:
        if file in bad_folders:
            fail(file, bad_folders[file])
            continue
        try:
            picture = load_picture(file)
            reading = reader.read(picture)
        except PictureError as error:
            fail(file, error)
            continue
        for warning in reading.warnings:
            complain(f"{file}: warning: {warning}")
        if as_json:
            print(json.dumps({"file": file, **reading.to_dict()}), flush=True)
        else:
            from setsight.cli.report import print_reading  # Rich is slow to load, and JSON needs none of it.

            print_reading(file, reading)
        if file in destinations:
            from setsight.vision.annotate import annotate
            from setsight.vision.saving import save_picture

            try:
                save_picture(annotate(picture.pixels, reading), destinations[file])
            except SetsightError as error:
                failures.append(error)
                complain(str(error))
    if failures:
        raise typer.Exit(1)


def expand(name: str) -> list[str]:
    from setsight.vision.load import pictures_in
    from setsight.vision.saving import is_annotated

    if not name or not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [name]
    if not (found := pictures_in(Path(name))):
        raise PictureError("no pictures in this folder")
    if not (photos := [str(path) for path in found if not is_annotated(path)]):
        raise PictureError("no pictures in this folder but setsight's own annotated ones")
    return photos
