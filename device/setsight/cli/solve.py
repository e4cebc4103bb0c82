"""`setsight solve`."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.cli.options import ModelOrAutomatic, not_empty
from setsight.cli.terminal import complain, say
from setsight.errors import PictureError, SetsightError

if TYPE_CHECKING:
    from setsight.vision.load import Picture
    from setsight.vision.reader import Reader

_STDIN = "-"


def solve(
    pictures: Annotated[
        list[str], typer.Argument(metavar="PICTURE...", help="Photos or screenshots, or folders of them; - is stdin.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each picture.")] = False,
    out: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Save an annotated picture: a .jpg, .png or .webp file, or a folder."),
    ] = None,
    model: ModelOrAutomatic = None,
    debug: Annotated[
        str | None, typer.Option(metavar="DIR", callback=not_empty, help="Save a picture of each stage of the read.")
    ] = None,
) -> None:
    """Find the cards and the sets in photos or screenshots."""
    if pictures.count(_STDIN) > 1:
        raise typer.BadParameter("stdin holds one picture, so give - only once")

    from setsight.app.output_paths import plan_debug_folders, plan_destinations
    from setsight.vision.reader import Reader
    from setsight.vision.saving import photos_at

    reader = Reader(model)
    files: list[str] = []
    bad_folders: dict[str, PictureError] = {}
    for name in pictures:
        try:
            files += [name] if name == _STDIN else photos_at(name)
        except PictureError as error:
            files.append(name)  # So that it is reported in its turn.
            bad_folders[name] = error
    # By this path, the results are named after stdin, and never replace a file that is redirected to it.
    paths = {file: "/dev/stdin" if file == _STDIN else file for file in files if file not in bad_folders}
    sources = [paths[file] for file in files if file in paths]
    saved_as = plan_destinations(sources, out) if out is not None else {}
    debug_in, failed = plan_debug_folders(sources, debug) if debug else {}, False
    for file in files:
        try:
            if file in bad_folders:
                raise bad_folders[file]
            _solve_one(file, reader, as_json, saved_as.get(paths[file]), debug_in.get(paths[file]), model)
        except SetsightError as error:
            failed, unreadable = True, isinstance(error, PictureError)
            complain(f"{file}: {error.cause}" if unreadable else str(error))
            if as_json and unreadable:
                say(json.dumps({"file": file, "error": error.cause}))
    if failed:
        raise typer.Exit(1)


def _load(file: str) -> "Picture":
    from setsight.vision.load import decode_stream, load_picture

    if file != _STDIN:
        return load_picture(file)
    if sys.stdin is None or sys.stdin.isatty():
        raise PictureError("nothing is piped in: give a picture, as in `setsight solve - < table.jpg`")
    return decode_stream(sys.stdin.buffer)


def _solve_one(
    file: str, reader: "Reader", as_json: bool, out: Path | None, debug: Path | None, model: str | None
) -> None:
    from setsight.vision.stages import recording_stages

    with ExitStack() as recording:
        stages = recording.enter_context(recording_stages()) if debug else []
        reading = reader.read(picture := _load(file))
    for warning in reading.warnings:
        complain(f"{file}: warning: {warning}")
    if as_json:
        say(json.dumps({"file": file, **reading.to_dict()}))
    else:
        from setsight.cli.report import print_reading  # Rich is slow to load, and JSON needs none of it.

        print_reading(file, reading)
    if out:
        from setsight.vision.annotate import annotate
        from setsight.vision.saving import save_picture

        save_picture(annotate(picture.pixels, reading), out)
    if debug:
        from setsight.vision.debug import save_debug

        save_debug(debug, stages, picture, reading, model or "automatic")
        complain(f"{file}: each stage is saved in {debug}")
