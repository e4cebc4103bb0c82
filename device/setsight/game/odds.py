"""Simulated deals and games. Only tallies outlive a batch, so memory does not grow with the length of a run."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array
from setsight.game import batch
from setsight.game.card import DECK
from setsight.game.estimate import Estimate, ratio, share

Progress = Callable[[float], None]
"""Told what share of the run is done."""

_BATCH = 2**15
_USUAL_TABLE = 12
_LARGER_TABLES = (15, 18, 21)  # 21 cards always hold a set.


@dataclass(frozen=True)
class DealOdds:
    deals: int
    cards: int
    mean: Estimate | None
    sets: dict[int, Estimate]


@dataclass(frozen=True)
class SurvivalOdds:
    """After one of a fresh deal's sets is taken at random, and before any card is replaced."""

    left_over_before: Estimate | None
    some_set_left: Estimate | None
    other_set_survives: Estimate | None


@dataclass(frozen=True)
class GameOdds:
    games: int
    take: str
    needs: dict[int, Estimate]
    left_at_end: dict[int, Estimate]
    left_after_last_set: dict[int, Estimate]
    no_set: dict[int, dict[int, Estimate]]
    """By cards on the table, and then by sets taken so far."""


def simulate_deals(deals: int, cards: int, seed: int, progress: Progress = lambda _: None) -> DealOdds:
    rng = np.random.default_rng([seed, 0])
    tally: Counter[int] = Counter()
    for size in _batches(deals, progress):
        tally.update(_tally(batch.count_sets(batch.deal(cards, size, rng))))
    sets, times = np.array(list(tally.items())).T
    shares = {count: share(tally[count], deals) for count in range(min(tally), max(tally) + 1)}
    return DealOdds(deals, cards, ratio(sets, np.ones_like(sets), times), shares)


def simulate_survival(deals: int, cards: int, seed: int, progress: Progress = lambda _: None) -> SurvivalOdds:
    rng = np.random.default_rng([seed, 1])
    tally: Counter[tuple[int, int]] = Counter()
    for size in _batches(deals, progress):
        tables = batch.deal(cards, size, rng)
        counts = batch.count_sets(tables)
        tables, counts = batch.select(tables, counts > 0), counts[counts > 0]
        remaining = batch.count_sets(batch.remove_set(tables, batch.mark_set(tables, rng.integers(counts))))
        tally.update(zip(counts.tolist(), remaining.tolist(), strict=True))
    if not tally:
        return SurvivalOdds(None, None, None)
    before, left, times = np.array([(*outcome, times) for outcome, times in tally.items()]).T
    return SurvivalOdds(
        left_over_before=ratio(left, before, times),
        some_set_left=share(int(times[left > 0].sum()), int(times.sum())),
        other_set_survives=ratio(left / np.maximum(before - 1, 1), before > 1, times),
    )


def simulate_games(games: int, take: str, seed: int, progress: Progress = lambda _: None) -> GameOdds:
    """`take` is `random`, or `first`: the first set that `find_sets` gives, the cards being in the order dealt."""
    rng = np.random.default_rng([seed, 2])
    tally = GameTally()
    for size in _batches(games, progress):
        tally.play(batch.deal(len(DECK), size, rng), rng.integers if take == "random" else np.zeros_like)

    def by_cards(counts: Counter[int]) -> dict[int, Estimate]:
        return {cards: share(counts[cards], games) for cards in range(0, max(tally.left_at_end) + 1, 3)}

    no_set: dict[int, dict[int, Estimate]] = defaultdict(dict)
    for (cards, taken), tables in sorted(tally.tables.items()):
        if cards in (12, 15):
            no_set[cards][taken] = share(tally.without_set[cards, taken], tables)
    needs = {cards: share(tally.needs[cards], games) for cards in _LARGER_TABLES}
    return GameOdds(games, take, needs, by_cards(tally.left_at_end), by_cards(tally.left_after_last_set), dict(no_set))


class GameTally:
    """Plays games and counts them by what happened. Tables are counted by (cards on the table, sets taken)."""

    def __init__(self) -> None:
        self.needs: Counter[int] = Counter()
        self.left_at_end: Counter[int] = Counter()
        self.left_after_last_set: Counter[int] = Counter()
        self.tables: Counter[tuple[int, int]] = Counter()
        self.without_set: Counter[tuple[int, int]] = Counter()

    def play(self, decks: Array, choose: Callable[[Array], Array]) -> None:
        """`choose` gets each table's number of sets, and says which to take.

        The games keep step: in each turn a game takes one set or ends. Its table is the top `shown` cards of its deck.
        """
        shown = np.zeros(decks.shape[1], np.uint8)
        most_shown = shown.copy()
        while True:
            after_last_set = shown
            shown = np.maximum(shown, min(_USUAL_TABLE, len(decks)))
            marked = self._turn(decks, shown, choose)
            most_shown = np.maximum(most_shown, shown)
            going = np.any(marked, axis=0)
            self.left_at_end.update(_tally(shown[~going]))
            self.left_after_last_set.update(_tally(after_last_set[~going]))
            self.needs.update({cards: int((most_shown[~going] >= cards).sum()) for cards in _LARGER_TABLES})
            if not going.any():
                return
            decks = batch.remove_set(batch.select(decks, going), batch.select(marked, going))
            shown, most_shown = shown[going] - 3, most_shown[going]

    def _turn(self, decks: Array, shown: Array, choose: Callable[[Array], Array]) -> Array:
        """Raise `shown` until each table has a set or its deck runs out, and mark the sets to take."""
        taken = (len(DECK) - len(decks)) // 3
        marked = np.zeros(decks.shape, bool)
        for cards in range(3, len(decks) + 1, 3):
            if not (games := shown == cards).any():
                continue
            tables = batch.select(decks[:cards], games)
            counts = batch.count_sets(tables)
            marked[:cards, games] = batch.mark_set(tables, choose(np.maximum(counts, 1)))
            self.tables[cards, taken] += len(counts)
            self.without_set[cards, taken] += int((counts == 0).sum())
            if cards < len(decks):
                shown[np.flatnonzero(games)[counts == 0]] += 3
        return marked


def _batches(total: int, progress: Progress) -> Iterator[int]:
    for done in range(0, total, _BATCH):
        progress(done / total)
        yield min(_BATCH, total - done)


def _tally(values: Array) -> dict[int, int]:
    return {value: times for value, times in enumerate(np.bincount(values).tolist()) if times}
