"""`setsight profile`."""

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.app.signals import stop_on_signals
from setsight.cli.invitation import invite
from setsight.cli.options import SerialOption, serving_at
from setsight.cli.terminal import complain, say
from setsight.files import printable

if TYPE_CHECKING:
    from setsight.phone.profile_editor import ProfileEditor


def profile(
    serial: SerialOption = None,
    web: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Where to serve the page.", show_default=False)
    ] = None,
) -> None:
    """Point out an app's buttons once, in a browser, so that `play` can press them."""
    from setsight.app.phone_page import phone_page
    from setsight.app.play import screen_reader, show_only
    from setsight.config.settings import Settings
    from setsight.phone.adb.connect import connect
    from setsight.phone.profile import known_profiles
    from setsight.phone.profile_editor import ProfileEditor
    from setsight.phone.window import Window

    announce = partial(invite, sentence="Open the game on the phone, and point out its buttons at {link}", browser=True)
    where, profiles = serving_at(Settings(), web or "0").web, known_profiles()
    with stop_on_signals(), closing(connect(serial, fast=False, notice=complain)) as link:
        editor = ProfileEditor(window := Window(link))
        try:
            with phone_page(window, editor, "profile", where, announce, complain):
                show_only(link, screen_reader("phone"), profiles, window)
        finally:
            say(where_saved(editor) or "Nothing was changed.")


def where_saved(editor: "ProfileEditor") -> str | None:
    if editor.changed and editor.saved_in:
        return f"The profile of {editor.changed.package} is in {printable(str(editor.saved_in))}"
    return None
