"""The known figures of SET, 24 and 36, beside ours."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import comb, sqrt
from typing import NamedTuple

from harness.scoring.set_bounds import most_cards_without_set, some_table_holds
from setsight.game import DECK, find_sets
from setsight.game.estimate import Estimate
from setsight.game.notation import read_cards
from setsight.game.odds import simulate_deals, simulate_games, simulate_survival
from setsight.game.puzzle import count_sets_by_board
from setsight.game.reach import find_expression, hands_reaching

DEALS, GAMES = 4_000_000, 400_000
PUBLISHED_DEALS, PUBLISHED_GAMES = 1_000_000, 10_000
PUZZLE = """4
3tSg 3cSg 1sSr 1cOr 2cLr 1tSb 2sSg 3cOg 3cOr 2tSr 3cSb 3cLb
2sOg 1cLb 1tOg 3tLr 3cLr 1cSg 2sLg 2sLb 2cLb 2tLr 3sSg 1cLg
1tLr 1sLb 1sSr 2cOb 2sSb 2tSr 2tOg 1tOb 3sLr 2cLb 2tSb 2sOb
2tOb 2sOg 3cOb 2cOg 1sSr 2tOr 1cLr 2tLg 1sLb 3cSr 1sLg 3tSb
"""
SIX_SETS = "2ors,2srd,3opd,3fpd,3fgs,2frs,2fpo,2sps,1opo,1sps,2fro,1fgd"
SOLVABLE_HANDS = {
    24: [404, 1264, 2998, 566, 1961, 4995],
    36: [375, 1254, 2994, 531, 1949, 4991],
    48: [341, 1229, 2982, 463, 1903, 4972],
    60: [276, 1194, 2964, 441, 1899, 4966],
}
HAND_KINDS = [(size, top) for top, size in product((9, 10), (4, 5, 6))]


class Figure(NamedTuple):
    name: str
    ours: Estimate
    known: str
    """A percentage, as text, since its last digit says how it was rounded."""
    relative_run: float
    """How many times longer our run is than the one behind the known figure."""

    @property
    def miss(self) -> float:
        """How far the known figure lies outside our interval, allowing for its rounding."""
        rounding = 0.005 / 10 ** len(self.known.partition(".")[2])
        known = float(self.known) / 100
        return max(self.ours.low - (known + rounding), (known - rounding) - self.ours.high, 0)

    @property
    def margin(self) -> float:
        return (self.ours.high - self.ours.low) / 2

    @property
    def verdict(self) -> str:
        if not self.miss:
            return "within our interval"
        # The known figure is simulated too, so it has an interval of its own.
        return "intervals overlap" if self.miss <= self.margin * sqrt(self.relative_run) else "DIFFERS"


def exact_set_figures() -> Iterator[tuple[str, object, object]]:
    """Name, ours, known."""
    sets = find_sets(DECK)
    differing = Counter(sum(a != b for a, b in zip(DECK[i].digits, DECK[j].digits, strict=True)) for i, j, _ in sets)
    yield "sets in the deck", len(sets), 1080
    yield "with 1 to 4 differing attributes", [differing[count] for count in (1, 2, 3, 4)], [108, 324, 432, 216]
    yield "mean sets in 12 cards", Fraction(len(sets) * comb(12, 3), comb(81, 3)), Fraction(220, 79)
    yield "12 cards can hold 14 sets; 15 sets", [some_table_holds(12, count) for count in (14, 15)], [True, False]
    yield "cards that always hold a set", most_cards_without_set() + 1, 21
    cards = [DECK[card.place] for card in read_cards(SIX_SETS)]
    yield "the sample table; its first 8 cards", [len(find_sets(cards)), len(find_sets(cards[:8]))], [6, 0]
    yield "the sample puzzle", list(count_sets_by_board(PUZZLE.splitlines())), [2, 4, 1, 3]


def exact_reach_figures() -> Iterator[tuple[str, object, object]]:
    yield "24 from 3 3 8 8", find_expression(24, [3, 3, 8, 8]), "8 / (3 - 8 / 3)"
    games = [(24, [4, 8, 3, 2]), (36, [3] * 5), (24, [1] * 4)]
    yield "24 from 4832, 36 from 33333, 24 from 1111", [bool(find_expression(*g)) for g in games], [True, True, False]
    hands = list(hands_reaching(24, 4, 13))
    yield "hands of 1-13 that reach 24; all hands", [sum(hands), len(hands)], [1362, 1820]
    for target, known in SOLVABLE_HANDS.items():
        yield f"hands that reach {target}", [sum(hands_reaching(target, *kind)) for kind in HAND_KINDS], known


def simulated_figures(deals: int, games: int, seed: int = 0) -> Iterator[Figure]:
    fresh, survival = simulate_deals(deals, 12, seed), simulate_survival(deals, 12, seed)
    first, random = simulate_games(games, "first", seed), simulate_games(games, "random", seed)
    counts, larger, left = range(7), (15, 18), (0, 6, 9, 12)
    after = {
        "left/before": survival.left_over_before,
        "some left": survival.some_set_left,
        "given set": survival.other_set_survives,
    }
    for name, ours, keys, known, relative_run in [
        ("fresh, sets", fresh.sets, counts, "3.23 14.52 26.13 27.23 18.02 7.99 2.33", deals / DEALS),
        ("first, needs", first.needs, larger, "66.9 1.4", games / GAMES),
        ("random, needs", random.needs, larger, "68.6 1.6", games / GAMES),
        ("first, left at the end", first.left_at_end, left, "1.5 48.8 42.8 6.8", games / GAMES),
        ("random, left at the end", random.left_at_end, left, "1.2 46.9 44.5 7.3", games / GAMES),
        ("first, after the last set", first.left_after_last_set, left, "1.5 48.8 47.7 2.0", games / GAMES),
        ("survival", after, after, "28.3 58.1 44.1", deals / DEALS),
        (
            "published fresh, sets",
            fresh.sets,
            counts,
            "3.22 14.52 26.13 27.23 17.99 8.03 2.34",
            deals / PUBLISHED_DEALS,
        ),
        ("published needs", first.needs, larger, "67.0 1.4", games / PUBLISHED_GAMES),
        ("published leftovers", first.left_after_last_set, left, "1.4 48.5 48.4 1.7", games / PUBLISHED_GAMES),
        ("published survival", after, ["left/before"], "28.28", deals / PUBLISHED_DEALS),
    ]:
        for key, percent in zip(keys, known.split(), strict=True):
            yield Figure(f"{name}: {key}", ours[key], percent, relative_run)
    for odds in (first, random):
        yield Figure(f"{odds.take}, left at the end: 3", odds.left_at_end[3], "0.000000", 0)
