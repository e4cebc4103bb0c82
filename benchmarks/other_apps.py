"""Plays other people's browser games through a stand-in phone, and lets each page keep the score.

    python -m benchmarks.other_apps DATA REPOS [NAME ...] [--seeds 1 2] [--no-profiles]

The stand-in phone and the scoring are those of DATA/../tools. This adds what an owner would: a profile made by
pointing at each button.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from setsight.phone.buttons import button_at
from setsight.phone.profile import Profile, save_profile

_PACKAGE = "org.example.webgame"
# The words on the buttons that an owner would point at.
_BUTTONS = {
    "stanleyluong": {"deal": "Draw 3"},
    "shawnt": {"confirm": "Test Selected", "deal": "Add More Cards"},
    "jasonzhang": {"confirm": "Submit"},
    "kipleywinn": {"confirm": "Test Your Set", "continue": "Continue", "deal": "Shuffle Remaining Cards"},
}
_ENDS_ON_A_CLEAR_TABLE = {"kipleywinn"}


async def button_under(phone, element):
    """What setsight makes of it when an owner points at the middle of this element."""
    screen = cv2.imdecode(np.frombuffer(await phone.png(), np.uint8), cv2.IMREAD_COLOR)
    box, size = await element.bounding_box(), await phone.page.evaluate("[innerWidth, innerHeight]")
    return button_at(screen, tuple(np.divide((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), size)))


def save_own_profile(folder, **values):
    with patch.dict(os.environ, XDG_CONFIG_HOME=str(folder / ".config")):
        save_profile(Profile(package=_PACKAGE, **values))


async def point_out_buttons(game, phone, folder):
    buttons = {
        name: await button_under(phone, phone.page.get_by_text(words).locator("visible=true").first)
        for name, words in _BUTTONS[game["name"]].items()
    }
    save_own_profile(folder, clear_table=game["name"] in _ENDS_ON_A_CLEAR_TABLE, **buttons)


async def play(tools, game, options):
    start = tools.start
    with tempfile.TemporaryDirectory() as folder:

        async def start_as_an_owner(game, phone):
            await start(game, phone)
            if game["name"] in _BUTTONS and not options.no_profiles:
                await point_out_buttons(game, phone, Path(folder))

        with patch.object(tools, "start", start_as_an_owner):
            return await tools.play(game, options, Path(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("repos", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--no-profiles", action="store_true")
    parser.add_argument("--command", default=str(Path(sys.executable).with_name("setsight")))
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir()) / "played-games")
    parser.set_defaults(limit=400, patience=60)
    options = parser.parse_args()
    options.out.mkdir(exist_ok=True)
    os.environ["STATE_DIRECTORY"] = str(options.out)
    sys.path.append(str(options.data.parent / "tools"))
    import play_games

    for game in json.loads((options.data / "games.json").read_text()):
        for seed in options.seeds if game["name"] in options.names or not options.names else ():
            options.seed = seed
            result = asyncio.run(play(play_games, game, options))
            report = result["report"] or {}
            print(
                f"{game['name']:<13} seed {options.seed}  page: {result['sets']} sets, {result['wrong']} wrong, "
                f"{'over' if result['over'] else 'not over'}  setsight: {report.get('sets')} sets, "
                f"{report.get('refused')} refused, {report.get('stopped') or 'no stop'}, exit {result['exit']}, "
                f"{result['taps']} taps, {result['seconds']} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
