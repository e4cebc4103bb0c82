"""Simulated games over the real adb server. Timing needs a quiet machine. Give `speed` or `rough` to run one part."""

import json
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.rivals import play_with_fixed_waits, true_sight
from setsight.app.play import screen_reader
from setsight.phone.adb.connect import connect
from setsight.phone.player import Player
from setsight.phone.profile import known_profiles
from tests.fakes.android.bench import AdbServer, SimulatedPhone

GAMES = 20
ROUGH_RUNS, GAMES_A_RUN = 10, 10
ROUGH = ("--lose-taps", "5", "--jitter", "30", "120", "--animate", "200")
_COUNTS = ("finished", "wrong_triples", "lost_taps")


def setsight_plays(link, phone):
    Player(link, screen_reader("phone"), known_profiles()).play_game()


def ideal_plays(link, phone):
    Player(link, lambda screen: true_sight(phone.view_at(screen.time)), known_profiles()).play_game()


def known_bot_plays(link, phone):
    play_with_fixed_waits(link, screen_reader("phone"), phone)


def one_game(server, plays, seed, fast=True):
    """On a fresh phone, so that no game gains from what an earlier one taught the player."""
    with SimulatedPhone(server, seed) as phone:
        link = connect(phone.serial, port=server.port, server_file=phone.server_file, fast=fast, notice=sys.exit)
        with closing(link):
            plays(link, phone)
        return phone.results()[0]


def speed():
    players = {"setsight": setsight_plays, "ideal": ideal_plays, "fixed waits": known_bot_plays}
    results = {name: [] for name in players}
    with AdbServer() as server:
        for seed in range(GAMES):  # In turns, so that the machine's moods fall on all alike.
            for name, plays in players.items():
                results[name].append(one_game(server, plays, seed))
        with ThreadPoolExecutor(4) as pool:  # These mostly wait.
            results["plain link"] = list(
                pool.map(lambda seed: one_game(server, setsight_plays, seed, False), range(GAMES))
            )
    medians = {name: statistics.median(game.seconds for game in games) for name, games in results.items()}
    print(f"{GAMES} simulated games each: finished, median seconds, times the ideal, wrong triples, lost taps")
    for name, games in results.items():
        finished, wrong, lost = (sum(getattr(game, count) for game in games) for count in _COUNTS)
        print(
            f"{name:<14}{finished:>4}{medians[name]:>8.2f}{medians[name] / medians['ideal']:>7.2f}{wrong:>6}{lost:>6}"
        )


def rough_run(seed):
    command = [sys.executable, "-m", "setsight", "play", "--simulate", "--json", *ROUGH]
    done = subprocess.run(
        [*command, "--games", str(GAMES_A_RUN), "--seed", str(seed)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        print(f"from seed {seed}: {done.stderr.splitlines()[-1]}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def rough():
    with ThreadPoolExecutor(5) as pool:
        games = [game for run in pool.map(rough_run, range(0, ROUGH_RUNS * GAMES_A_RUN, GAMES_A_RUN)) for game in run]
    finished = sum(game["finished"] and not game["sets_left"] for game in games)
    sets, wrong, lost = (sum(game[count] for game in games) for count in ("sets", "wrong_triples", "lost_taps"))
    median = statistics.median(game["seconds"] for game in games)
    print(f"With {' '.join(ROUGH)}: {finished} of {ROUGH_RUNS * GAMES_A_RUN} simulated games finished")
    print(f"{sets} sets, {wrong} wrong triples, {lost} lost taps, median {median:.1f} s")


if __name__ == "__main__":
    for part in (speed, rough):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
