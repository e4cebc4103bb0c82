"""A simulated game with all that a referee must cope with: wrong claims, slow hands, a bumped camera, a swept table."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from itertools import combinations

import numpy as np

from setsight.game import STANDARD_RULES, Card, Rules, find_sets, is_set
from setsight.game.players import Side
from setsight.sim.game import FPS, SIZE, Cell, Linger, Shot, SimulatedGame, SimulatedPlayer
from setsight.sim.noise import Size

# In seconds: a glance at the table, a look at the referee's verdict, and a hand left lying until it passes for a mug.
_MOMENT, _LOOK, _AGES = 0.5, 4, 17
# In card lengths and degrees.
_BUMP_SHIFT, _BUMP_TURN = 0.45, 3


class GameWithFaults(SimulatedGame):
    """Its public attributes tell the truth as of the latest shot."""

    def __init__(
        self,
        seed: int,
        size: Size = SIZE,
        surface: str | None = None,
        linger: Linger = lambda seconds: False,
        wrong_claims: float = 0.1,
        hurried: bool = False,
        rules: Rules = STANDARD_RULES,
        four_seats: bool = False,
    ) -> None:
        """Hurried players need few frames: their hands fly, they skip the verdicts, and they may abandon a game."""
        super().__init__(seed, size, surface, linger, rules, four_seats)
        self._wrong_claims, self._hurried = wrong_claims, hurried
        if hurried:
            self._hand_speed, self._thinking = 4, (5, 7)
        self._table.remember_bare()
        self.claims: list[frozenset[Card]] = []
        """Each three cards that were picked up as a set, rightly or not."""
        self.takers: list[Side | None] = []
        """Whose each of the claims was. None is for a set that was cleared away for the opponent."""
        self.called: Callable[[], frozenset[Card]] = frozenset
        """Gives a set that the opponent has called. The players clear that one away."""
        self.give_up: Callable[[], bool] = bool
        """Whether the players should sweep the table after this turn."""
        self.happenings: Counter[str] = Counter()
        self.sets_taken = self.sets_swept = 0
        """In this game, and in the last one."""
        self.thinking = False
        """Whether a turn is over and the next has not begun."""

    def shots(self) -> Iterator[Shot]:
        if self._hurried and self._chance(0.25):
            yield from self._play(turns=int(self._rng.integers(1, 4)))
            self.happenings["swept in mid-game"] += 1
        yield from self._play(turns=None)

    def _play(self, turns: int | None) -> Iterator[Shot]:
        yield from self._pause()
        yield from self._deal(self._rules.full_deal)
        while True:
            self.thinking = True
            yield from self._stare()
            self.thinking = False
            if self.sets_taken == turns or self.give_up() or not (self._deck or find_sets(self._layout.values())):
                break
            yield from self._disturb()
            yield from self._turn()
        yield from self._pause(_MOMENT if self._hurried else _LOOK)
        yield from self._sweep()

    def _turn(self) -> Iterator[Shot]:
        cells = list(self._layout)
        if not (sets := find_sets(self._layout.values())):
            yield from self._deal(3)
        elif len(cells) > 3 and not self._called_cells() and self._chance(self._wrong_claims):
            yield from self._claim_wrongly()
        else:
            player = self._someone()
            own = [cells[at] for at in sets[self._rng.integers(len(sets))]]
            cards = yield from self._pick_up(player, self._called_cells() or own)
            self.sets_taken += 1
            yield from self._stow(player, cards)
            if self._deck and len(self._layout) < self._rules.full_deal and self._chance(0.5):
                self.happenings["dealt before the table settled"] += 1
            else:
                yield from self._withdraw()
                yield from self._pause()
            yield from self._refill()

    def _called_cells(self) -> list[Cell]:
        cells = [cell for cell, card in self._layout.items() if card in self.called()]
        return cells if len(cells) == 3 else []

    def _claim_wrongly(self) -> Iterator[Shot]:
        """Half of the mistakes are as near to a set as the table allows, as people's are."""

        def faults(cells: tuple[Cell, ...]) -> int:
            return int(np.count_nonzero(np.sum([self._layout[cell].digits for cell in cells], axis=0) % 3))

        triples = [
            cells for cells in combinations(self._layout, 3) if not is_set(*map(self._layout.__getitem__, cells))
        ]
        triples = [triples[at] for at in self._rng.permutation(len(triples))]
        cells, player = list(min(triples, key=faults) if self._chance(0.5) else triples[0]), self._someone()
        cards = yield from self._pick_up(player, cells)
        yield from self._withdraw()
        yield from self._pause(2 * _MOMENT if self._hurried else _LOOK)
        for at, card in zip(self._rng.permutation(3), cards, strict=True):
            yield from self._reach(player, self._centre(cells[at]))
            self._put(cells[at], card)
            if self._chance(0.2):
                yield from self._withdraw()
                yield from self._pause()
        yield from self._withdraw()
        self.happenings["wrong three put back"] += 1

    def _pick_up(self, player: SimulatedPlayer, cells: list[Cell]) -> Generator[Shot, None, list[Card]]:
        one_by_one, cards = self._chance(0.15), list[Card]()
        self.happenings["taken one by one"] += one_by_one
        for cell in cells:
            if one_by_one and cards:
                yield from self._withdraw()
                yield from self._pause()
            yield from self._reach(player, self._centre(cell))
            cards.append(self._lift(cell))
        self.claims.append(frozenset(cards))
        self.takers.append(None if self.claims[-1] == self.called() else player.side)
        return cards

    def _disturb(self) -> Iterator[Shot]:
        luck = self._rng.random()
        if luck < 0.08:
            yield from self._move_cards()
        elif luck < 0.2:
            yield from self._rest_a_hand()
        elif luck < 0.25:
            yield from self._bump()
        else:
            return
        yield from self._withdraw()
        yield from self._pause()

    def _move_cards(self) -> Iterator[Shot]:
        """Two or three change places. The first may be out of sight for a moment."""
        self.happenings["cards only moved"] += 1
        player, cells = self._someone(), list(self._layout)
        first, *others = (cells[at] for at in self._rng.permutation(len(cells))[: self._rng.integers(2, 4)])
        yield from self._reach(player, self._centre(first))
        held = self._lift(first)
        if self._chance(0.5):
            yield from self._withdraw()
            yield from self._pause()
        for cell in others:
            yield from self._reach(player, self._centre(cell))
            held, laid = self._lift(cell), held
            self._put(cell, laid)
        yield from self._reach(player, self._centre(first))
        self._put(first, held)

    def _rest_a_hand(self) -> Iterator[Shot]:
        for_ages = self._hurried and self._chance(0.1)
        self.happenings["hand resting for 17 s" if for_ages else "hand resting"] += 1
        cells = list(self._layout)
        yield from self._reach(self._someone(), self._centre(cells[self._rng.integers(len(cells))]))
        yield from self._pause(_AGES if for_ages else 2 * _MOMENT)

    def _bump(self) -> Iterator[Shot]:
        """The camera shakes, and comes to rest somewhere else."""
        self.happenings["camera bumped"] += 1
        for _ in range(3):
            shift = complex(*self._rng.uniform(-_BUMP_SHIFT, _BUMP_SHIFT, 2))
            self._table.aim(shift, self._rng.uniform(-_BUMP_TURN, _BUMP_TURN))
            yield self._shot()

    def _sweep(self) -> Iterator[Shot]:
        """By handfuls of four to seven, and not always in one go. Then all the cards are shuffled."""
        self.happenings["table swept"] += 1
        player = self._someone()
        while handful := sorted(self._layout, key=lambda cell: -cell[1])[: self._rng.integers(4, 8)]:
            yield from self._reach(player, self._centre(handful[-1]))
            for cell in handful:
                self._lift(cell)
            if self._chance(0.5):
                yield from self._withdraw()
                yield from self._pause()
        yield from self._reach(player, player.winnings)
        self._table.clear_piles()
        self._deck, self.sets_swept, self.sets_taken = self._shuffled(), self.sets_taken, 0
        yield from self._withdraw()
        yield from self._pause()

    def _pause(self, seconds: float = _MOMENT) -> Iterator[Shot]:
        return self._wait(round(seconds * FPS))

    def _chance(self, odds: float) -> bool:
        return bool(self._rng.random() < odds)
