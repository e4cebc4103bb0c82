"""Simulated games, in virtual time. Give `speed` or `rough` to run one part.

The virtual clock is charged with the processor time that the player uses, so a busy machine changes little.
"""

import statistics
import sys
import time

from harness.virtual_phone import VirtualPhone, player_of
from setsight.app.play import screen_reader
from setsight.errors import PhoneError
from setsight.phone.board import Board
from setsight.phone.ledger import sets_among
from setsight.sim.phone.app import SLIDE_IN_SECONDS

GAMES, ROUGH_GAMES = 20, 100
ROUGH = {"lost_tap_share": 0.05, "jitter": (0.03, 0.12), "animation": 0.2}
SIZE = (540, 1200)
# The known bot sleeps 20 ms before each click and 30 ms before it looks. This link is slower than its own was, and
# with those waits it finishes no game, so they are tuned here as its author would have tuned them.
BEFORE_A_TAP, BEFORE_A_LOOK, LONGEST_GAME = 0.024, 0.080, 8


class ChargedPhone:
    """Time passes on the phone while the player thinks. Drawing the screens costs nothing."""

    def __init__(self, phone):
        self._phone, self._returned = phone, time.thread_time()

    def __getattr__(self, name):
        def charged(*arguments):
            self._phone.sleep(time.thread_time() - self._returned)
            result = getattr(self._phone, name)(*arguments)
            getattr(result, "pixels", None)  # A screen is drawn when it is first looked at.
            self._returned = time.thread_time()
            return result

        return charged


def setsight_plays(phone):
    read = screen_reader("phone")
    player_of(ChargedPhone(phone), read).play_game()


def ideal_plays(phone):
    """It is told the cards."""
    player_of(ChargedPhone(phone)).play_game()


def known_bot_plays(phone):
    """It takes the newest picture, taps its first set, waits, and repeats."""
    read = screen_reader("phone")
    phone.app.start_game(-SLIDE_IN_SECONDS["board"])
    link = ChargedPhone(phone)
    screen = link.next_screen(1)
    while phone.now < LONGEST_GAME and not phone.app.results[-1].finished:
        screen = link.next_screen(0) or screen
        board = Board.of(screen, read(screen, False), None)
        for card in next(iter(sets_among(board.cards)), ()):
            link.sleep(BEFORE_A_TAP)
            link.tap(*board.by_card[card][0].centre)
        link.sleep(BEFORE_A_LOOK)


def one_game(plays, seed, **conditions):
    """On a fresh phone, so that no game gains from what an earlier one taught the player."""
    phone = VirtualPhone(seed, size=SIZE, **conditions)
    try:
        plays(phone)
    except PhoneError as error:
        print(f"seed {seed}: {error}")
    return phone.app.results[-1]


def totals(games):
    return (sum(getattr(game, count) for game in games) for count in ("finished", "sets", "wrong_triples", "lost_taps"))


def speed():
    players = {"setsight": setsight_plays, "ideal": ideal_plays, "fixed waits": known_bot_plays}
    results = {name: [one_game(plays, seed) for seed in range(GAMES)] for name, plays in players.items()}
    results["plain link"] = [one_game(setsight_plays, seed, streams=False) for seed in range(GAMES)]
    medians = {name: statistics.median(game.seconds for game in games) for name, games in results.items()}
    print(f"{GAMES} simulated games each: finished, median seconds, times the ideal, wrong triples, lost taps")
    for name, games in results.items():
        finished, _, wrong, lost = totals(games)
        print(
            f"{name:<14}{finished:>4}{medians[name]:>8.2f}{medians[name] / medians['ideal']:>7.2f}{wrong:>6}{lost:>6}"
        )


def rough():
    games = [one_game(setsight_plays, seed, **ROUGH) for seed in range(ROUGH_GAMES)]
    finished, sets, wrong, lost = totals(games)
    median = statistics.median(game.seconds for game in games)
    print(f"With {ROUGH}: {finished} of {ROUGH_GAMES} simulated games finished")
    print(f"{sets} sets, {wrong} wrong triples, {lost} lost taps, median {median:.1f} s")


if __name__ == "__main__":
    for part in (speed, rough):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
