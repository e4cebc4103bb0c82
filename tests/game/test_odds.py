from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from setsight.game import DECK, batch, find_sets
from setsight.game.estimate import ratio, share
from setsight.game.odds import GameTally, simulate_deals, simulate_games, simulate_survival

CARD_OF = dict(zip(batch.CODES.tolist(), DECK, strict=True))


def as_cards(tables):
    return [[CARD_OF[code] for code in table] for table in tables.T.tolist()]


@pytest.mark.slow
@settings(deadline=None, max_examples=30)
@given(st.integers(3, 21) | st.just(81), st.integers(0))
def test_a_batch_agrees_with_the_solver(size, seed):
    rng = np.random.default_rng(seed)
    tables = batch.deal(size, 8, rng)
    counts = batch.count_sets(tables)
    which = rng.integers(np.maximum(counts, 1))
    for cards, count, chosen, marked in zip(
        as_cards(tables), counts, which, batch.mark_set(tables, which).T, strict=True
    ):
        sets = find_sets(cards)
        assert (len(set(cards)), count) == (size, len(sets))
        assert tuple(np.flatnonzero(marked)) == (sets[chosen] if sets else ())


def test_every_card_is_as_likely_in_every_place():
    decks = batch.deal(81, 8100, np.random.default_rng(0))
    times = np.array([np.bincount(place, minlength=256)[batch.CODES] for place in decks])
    assert ((times - 100) ** 2 / 100).mean() == pytest.approx(80 / 81, abs=0.08)


@pytest.mark.slow
def test_games_agree_with_playing_them_one_card_at_a_time():
    decks = batch.deal(81, 300, np.random.default_rng(0))
    plain = GameTally()
    for deck in as_cards(decks):
        table, sizes, taken, after_last_set = [], set(), 0, None
        while True:
            sets = find_sets(table)
            if len(table) >= 12 or (table and not deck):
                sizes.add(len(table))
                plain.tables[len(table), taken] += 1
                plain.without_set[len(table), taken] += not sets
            if deck and (len(table) < 12 or not sets):
                table, deck = table + deck[:3], deck[3:]
            elif sets:
                table = [card for place, card in enumerate(table) if place not in sets[0]]
                taken, after_last_set = taken + 1, len(table)
            else:
                break
        plain.needs += Counter(size for size in sizes if size > 12)
        plain.left_at_end[len(table)] += 1
        plain.left_after_last_set[after_last_set] += 1
    tally = GameTally()
    tally.play(decks, np.zeros_like)
    assert vars(tally) == vars(plain)
    assert plain.needs[18] and plain.left_at_end[0]


@pytest.mark.parametrize("cards", [3, 7, 12, 21])
def test_the_mean_is_a_79th_of_the_triples(cards):
    mean = simulate_deals(50_000, cards, seed=0).mean
    assert abs(mean.value - comb(cards, 3) / 79) < mean.high - mean.low


def test_the_whole_deck_leaves_nothing_to_chance():
    assert list(simulate_deals(5, 81, seed=0).sets) == [1080]
    assert simulate_survival(5, 81, seed=0).left_over_before.value == (1080 - 1 - 3 * 39) / 1080


def test_a_long_run_reports_its_progress():
    reports = []
    simulate_deals(100_000, 3, 0, reports.append)
    assert reports == sorted(set(reports))
    assert reports[0] == 0 and 0.5 < reports[-1] < 1


@pytest.mark.slow
def test_the_seed_decides_the_figures():
    assert simulate_games(50, "random", seed=1) == simulate_games(50, "random", seed=1)
    assert simulate_games(50, "random", seed=1) != simulate_games(50, "random", seed=2)


def test_intervals_hold_the_truth_19_times_in_20():
    rng = np.random.default_rng(0)
    shares = [share(hits, 500) for hits in rng.binomial(500, 0.1, 2000)]
    belows = rng.integers(1, 9, (2000, 200))
    ratios = [ratio(rng.binomial(below, 0.1), below, np.ones_like(below)) for below in belows]
    for estimates in (shares, ratios):
        assert np.mean([each.low <= 0.1 <= each.high for each in estimates]) == pytest.approx(0.95, abs=0.02)


def test_what_was_never_seen_is_not_called_impossible():
    never = share(0, 100)
    assert (never.value, never.low, never.high) == (0, 0, pytest.approx(0.037, abs=0.001))
