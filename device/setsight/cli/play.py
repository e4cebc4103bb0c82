"""`setsight play`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.app.signals import stop_on_signals
from setsight.cli.invitation import invite
from setsight.cli.options import ModelOption, SerialOption, not_empty, serving_at
from setsight.cli.profile import where_saved

if TYPE_CHECKING:
    from setsight.config.settings import WebSettings
    from setsight.phone.link import Link
    from setsight.phone.window import Window


def play(
    serial: SerialOption = None,
    simulate: Annotated[bool, typer.Option("--simulate", help="Play a simulated phone.")] = False,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="How many games to play.")] = 1,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="The simulated phone's first deal.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show each set, and tap nothing.")] = False,
    source: Annotated[
        str | None, typer.Option(metavar="DIR", callback=not_empty, help="Replay screenshots, as a dry run.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each game.")] = False,
    web: Annotated[
        bool, typer.Option("--web", help="Show the phone's screen in a browser. [HOST:]PORT may follow.")
    ] = False,
    address: Annotated[str | None, typer.Argument(metavar="--web [HOST:]PORT", hidden=True)] = None,
    model: ModelOption = "phone",
    profile: Annotated[Path | None, typer.Option(metavar="FILE", help="An app's TOML profile.")] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Use screencap and input tap, not scrcpy's server.")] = False,
    lose_taps: Annotated[
        int, typer.Option(metavar="PERCENT", min=0, max=100, help="With --simulate: lose taps at random.")
    ] = 0,
    jitter: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="MS MS", min=0, max=5000, help="With --simulate: the video's least and most delay."),
    ] = None,
    animate: Annotated[
        int, typer.Option(metavar="MS", min=0, max=5000, help="With --simulate: how long a deal takes.")
    ] = 0,
) -> None:
    """Play a SET app on an Android phone, for an offline score. Ctrl-C stops."""
    if sum((serial is not None, simulate, source is not None)) > 1:
        raise typer.BadParameter("give only one of --serial, --simulate and --source")
    if not simulate and (seed is not None or lose_taps or jitter or animate):
        raise typer.BadParameter("--seed, --lose-taps, --jitter and --animate need --simulate")
    if source is not None and (games > 1 or plain or profile or web):
        raise typer.BadParameter("--source replays the whole folder: leave out --games, --plain, --profile and --web")
    if jitter and jitter[0] > jitter[1]:
        raise typer.BadParameter("give the least delay first", param_hint="--jitter")
    if address is not None and not web:
        raise typer.BadParameter(f"unexpected argument {address!r}: a folder needs --source, and a port --web")

    with stop_on_signals(), ExitStack() as opened:
        from setsight.app import play as runs
        from setsight.cli.play_output import PlayOutput
        from setsight.config.settings import Settings
        from setsight.phone.adb.connect import connect
        from setsight.phone.profile import known_profiles, load_profile

        where = serving_at(Settings(), address or "0").web if web else None
        read = runs.screen_reader(model)
        profiles = known_profiles() if profile is None else {(given := load_profile(profile)).package: given}
        output = opened.enter_context(PlayOutput(as_json))
        if source is not None:
            runs.replay(source, read, output)
            return
        # At the fast link's pace, a simulated game is over in two seconds.
        link = (
            runs.simulated_link(seed or 0, plain or (web and not jitter), lose_taps, jitter, animate)
            if simulate
            else connect(serial, fast=not plain, notice=output.notice)
        )
        opened.enter_context(closing(link))
        output.notice(link.description)
        page = _page(link, where, dry_run, simulate, profile, output.notice) if where else nullcontext()
        with page as window:
            (runs.advise if dry_run else runs.play_games)(link, read, profiles, games, output, window)


@contextmanager
def _page(
    link: "Link", where: "WebSettings", dry_run: bool, simulated: bool, file: Path | None, notice: Callable[[str], None]
) -> "Iterator[Window]":
    """A simulated phone waits for someone to watch it. It bears a real app's name, so its buttons are not saved."""
    from setsight.app.phone_page import phone_page
    from setsight.phone.profile_editor import ProfileEditor
    from setsight.phone.window import Window

    editor = ProfileEditor(window := Window(link), file, saving=not simulated)
    sentence = "the game begins when you open {link}" if simulated else "the phone's screen is at {link}"
    announce = partial(invite, sentence=sentence, tell=notice, browser=True)
    try:
        with phone_page(window, editor, "dry-run" if dry_run else "play", where, announce, notice, simulated):
            yield window
    finally:
        if saved := where_saved(editor):
            notice(saved)
