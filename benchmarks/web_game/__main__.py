"""Plays a browser game whose looks and behaviour are drawn from a seed. The page keeps the score.

    python -m benchmarks.web_game TOOLS [--seeds 1-20 35] [--traits tilt:3,mode:puzzle] [--jobs 2] [--screens]

TOOLS is the folder of browser_phone.py, the stand-in phone. traits.js lists the traits. Seeds 1 to 100 are for tuning.
To play a seed yourself, serve this folder and open index.html?seed=N.
"""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from benchmarks.web_game.play import play_all
from benchmarks.web_game.screens import read_all
from benchmarks.web_game.site import SCREENS


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools", type=Path)
    parser.add_argument("--seeds", type=seed_range, nargs="+", default=[range(1, 11)])
    parser.add_argument("--traits", default="", help="traits to force")
    parser.add_argument("--screen", choices=SCREENS, help="drawn from the seed by default")
    parser.add_argument("--jobs", type=int, default=1, help="games at once")
    parser.add_argument("--screens", action="store_true", help="play nothing, but read three boards of each seed")
    parser.add_argument("--model", default="phone", help="for --screens")
    parser.add_argument("--command", default=str(Path(sys.executable).with_name("setsight")))
    parser.add_argument("--limit", type=float, default=600, help="seconds for one game")
    parser.add_argument("--patience", type=float, default=60, help="seconds without a set")
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir()) / "web-game")
    options = parser.parse_args()
    options.seeds = [seed for seeds in options.seeds for seed in seeds]
    options.out.mkdir(parents=True, exist_ok=True)
    sys.path.append(str(options.tools))
    from browser_phone import browser_phone

    asyncio.run((read_all if options.screens else play_all)(browser_phone, options))


if __name__ == "__main__":
    main()
