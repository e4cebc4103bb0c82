"""`setsight teach`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.options import ConfigOption, SerialOption, SourceOrPhoneOption, not_empty, source_with
from setsight.cli.train import ForceOption, StepsOption


def teach(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the model, such as `hearts`.")],
    pictures: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PICTURE]...", help="Photos or screenshots, or folders of them.", show_default=False),
    ] = None,
    source: SourceOrPhoneOption = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="M", callback=not_empty, help="Go on from this model, not `table` or `phone`."),
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take the labels from a file, and skip the review page.")
    ] = None,
    dataset: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the cards here, not in the usual place.")
    ] = None,
    web: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Where to serve the review page.", show_default=False)
    ] = None,
    steps: StepsOption = None,
    force: ForceOption = False,
    serial: SerialOption = None,
    config: ConfigOption = None,
) -> None:
    """Teach setsight your own deck or app: show it the cards, name a few, and it trains and installs a model."""
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise typer.BadParameter("give the model a name of letters, digits and hyphens first", param_hint="NAME")
    source = source_with(serial, source)

    from setsight.cli.teach.course import Course

    course = Course(name, dataset, start)
    course.gather(pictures or [], source, serial, config, labels)
    if labels is None:
        course.review(web)
    course.train(steps, force)
