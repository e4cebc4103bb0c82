"""Plays other people's browser games through a stand-in phone, and lets each page keep the score.

    python -m benchmarks.other_apps DATA REPOS [NAME ...] [--seeds 1 2] [--no-profiles] [--no-swipes]

The stand-in phone and the scoring are those of DATA/../tools. This adds what an owner and a real phone would: a
profile made by pointing at each button, and `input swipe`.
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
_SWIPE_STEPS = 10


async def point_out_buttons(game, phone, folder):
    screen = cv2.imdecode(np.frombuffer(await phone.png(), np.uint8), cv2.IMREAD_COLOR)
    values = {"package": _PACKAGE, "clear_table": game["name"] in _ENDS_ON_A_CLEAR_TABLE}
    for name, words in _BUTTONS[game["name"]].items():
        box = await phone.page.get_by_text(words).locator("visible=true").first.bounding_box()
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        values[name] = button_at(screen, tuple(np.divide(middle, game["viewport"])))
    with patch.dict(os.environ, XDG_CONFIG_HOME=str(folder / ".config")):
        save_profile(Profile(**values))


async def with_swipes(game, phone):
    devtools, run = await phone.page.context.new_cdp_session(phone.page), phone._run

    async def run_or_swipe(command, stdin):
        if command[:2] != ["input", "swipe"]:
            return await run(command, stdin)
        start, end = np.array(command[2:6], float).reshape(2, 2) / game.get("density", 2)
        for step, (x, y) in enumerate(np.linspace(start, end, _SWIPE_STEPS).tolist()):
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            await devtools.send("Input.dispatchTouchEvent", touch)
            await asyncio.sleep(int(command[6]) / 1000 / _SWIPE_STEPS)
        await devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return b"", 0

    phone._run = run_or_swipe


async def play(tools, game, options):
    start = tools.start
    with tempfile.TemporaryDirectory() as folder:

        async def start_as_an_owner(game, phone):
            await start(game, phone)
            if game["name"] in _BUTTONS and not options.no_profiles:
                await point_out_buttons(game, phone, Path(folder))
            if not options.no_swipes:
                await with_swipes(game, phone)

        with patch.object(tools, "start", start_as_an_owner):
            return await tools.play(game, options, Path(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("repos", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--no-profiles", action="store_true")
    parser.add_argument("--no-swipes", action="store_true")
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
