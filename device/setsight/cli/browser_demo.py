"""A simulated game through the real loop, in a browser. Import this inside a command: it loads OpenCV."""

import threading

from setsight.cli.browser import open_in_browser
from setsight.cli.sources import SimulatedSource
from setsight.cli.web import invite
from setsight.cli.web_options import serving_at
from setsight.config.settings import Settings
from setsight.errors import SetsightError
from setsight.sim.faults import GameWithFaults
from setsight.table.loop import Loop
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reader import Reader
from setsight.web.address import listen
from setsight.web.view import open_web_view

# In seconds. In hint mode, whoever is watching gets a chance to find the set first.
_THINKING = {Mode.SHOW: 4, Mode.AIM: 4, Mode.HINT: 30}
# A well-lit game to open with. Later ones are on any table, in any light.
_FIRST_SEED, _FIRST_SURFACE = 7, "wood"
_WRONG_CLAIMS = 0.2


def run_demo(seed: int, address: str | None, open_browser: bool) -> None:
    """The config file is not read: it describes a real table."""
    settings = serving_at(Settings(), address or _usual_or_any_port())
    session, reader, paused = Session(), Reader(), threading.Event()

    def linger(seconds: float) -> bool:
        return paused.is_set() or seconds < _THINKING[session.state.mode]

    def game(number: int) -> GameWithFaults:
        surface = None if number else _FIRST_SURFACE
        return GameWithFaults(_FIRST_SEED + seed + number, surface=surface, linger=linger, wrong_claims=_WRONG_CLAIMS)

    with open_web_view(settings, session, reader.read, paused) as view:
        print(f"The demo is at {view.link} (Ctrl-C ends it)", flush=True)
        invite(view, session)
        if open_browser:
            open_in_browser(view.link)
        for _ in Loop(SimulatedSource(settings.camera.fps, game=game), reader.read, settings.table, session).run():
            pass


def _usual_or_any_port() -> str:
    usual = Settings().web
    try:
        listen(usual.host, usual.port).close()
    except SetsightError:
        return "0"
    return str(usual.port)
