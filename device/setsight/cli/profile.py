"""`setsight profile`."""

from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from setsight.app.signals import stop_on_signals
from setsight.cli.invitation import invite
from setsight.cli.options import SerialOption, serving_at
from setsight.cli.terminal import complain, say
from setsight.files import printable


def profile(
    serial: SerialOption = None,
    web: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Where to serve the page.", show_default=False)
    ] = None,
) -> None:
    """Point out an app's buttons once, in a browser, so that `play` can press them."""
    from setsight.config.settings import Settings
    from setsight.phone.adb.connect import connect
    from setsight.phone.profile_editor import ProfileEditor
    from setsight.web.profile.serve import edit_profile

    announce = partial(invite, sentence="Open the game on the phone, and point out its buttons at {link}", browser=True)
    where = serving_at(Settings(), web or "0").web
    with stop_on_signals(), closing(connect(serial, fast=False, notice=complain)) as link:
        editor = ProfileEditor(link)
        try:
            edit_profile(editor, where.host, where.port, announce)
        finally:
            saved = [f"The profile of {package} is in {printable(str(path))}" for package, path in editor.saved.items()]
            say("\n".join(saved) or "Nothing was changed.")
