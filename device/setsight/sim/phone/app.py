"""The rules of "Find a set!". Time is passed in, so a game can be played in real or in virtual time."""

import math
import random
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass, replace

from setsight.game import DECK, Card, find_sets, is_set
from setsight.sim.phone.conditions import DEFAULTS, Conditions
from setsight.sim.phone.view import SLIDE, Layout, Screen, ShownCard, View, between

PACKAGE = "com.nelis.set"
SLIDE_IN_SECONDS: dict[Screen, float] = {"menu": 0.14, "board": 0.27, "end": 0.14}
LAST_BOARD_SECONDS = 1 / 15
ROUNDING = 1e-9
FULL_BOARD = 12


@dataclass(frozen=True)
class Position:
    """The board in reading order, and the undealt cards, next one first."""

    board: tuple[Card, ...]
    deck: tuple[Card, ...] = ()

    @classmethod
    def shuffled(cls, seed: int, top_up: bool = True) -> "Position":
        cards = tuple(random.Random(seed).sample(DECK, len(DECK)))
        dealt = cls(cards[:FULL_BOARD], cards[FULL_BOARD:])
        return dealt.topped_up() if top_up else dealt

    @property
    def sets_left(self) -> int:
        """The sets on the board, and one more while cards are undealt: 0 only when the game is over."""
        return len(find_sets(self.board)) + bool(self.deck)

    def topped_up(self) -> "Position":
        board, deck = tuple(self.board), tuple(self.deck)
        while deck and not find_sets(board):
            board, deck = board + deck[:3], deck[3:]
        return Position(board, deck)

    def without(self, taken: Collection[Card], top_up: bool = True) -> "Position":
        if len(self.board) > FULL_BOARD or len(self.deck) < 3:
            left = Position(tuple(card for card in self.board if card not in taken), self.deck)
        else:
            dealt = iter(self.deck)
            left = Position(tuple(next(dealt) if card in taken else card for card in self.board), self.deck[3:])
        return left.topped_up() if top_up else left


@dataclass
class GameResult:
    """Taps on the first menu count towards the first game, and those after a game towards that game."""

    seed: int
    sets: int = 0
    wrong_triples: int = 0
    sets_left: int = 0
    lost_taps: int = 0
    stray_taps: int = 0
    """On neither a card nor a button that starts a game."""
    finished: bool = False
    seconds: float = 0.0
    """From the first still board to the last tap on a card."""


@dataclass(frozen=True)
class _State:
    since: float
    screen: Screen
    still_from: float
    behind: View | None = None
    position: Position = Position(())
    selected: tuple[Card, ...] = ()
    dealt_from: tuple[ShownCard, ...] = ()
    dealt_at: float = -math.inf
    final_clock: int = 0


class App:
    """Starts on the menu. Game k is dealt from `seed + k`, unless every game is to start in `position`."""

    def __init__(self, seed: int = 0, conditions: Conditions = DEFAULTS, position: Position | None = None) -> None:
        self.layout = Layout(conditions.screen_size)
        self._conditions = conditions
        self._position = position
        self._luck = random.Random(f"lost taps {seed}")
        self._games: list[GameResult] = []
        self._game = GameResult(seed)
        self._last_tap = -math.inf
        self._history = [_State(-math.inf, "menu", -math.inf)]

    @property
    def results(self) -> list[GameResult]:
        """One for each game started."""
        return [replace(game) for game in self._games]

    def view(self, now: float) -> View:
        """The screen at any time: the past is remembered, and the future is as it will be if nobody taps."""
        state = self._history[self._index_at(now)]
        progress = 1 - (max(0.0, state.still_from - now) / SLIDE_IN_SECONDS[state.screen]) ** 2
        cards = self._cards(state, now)
        if progress < 1:
            cards = tuple(shown._replace(box=shown.box.lowered(SLIDE * (1 - progress))) for shown in cards)
        clock = _clock(state, now) if state.screen == "board" else state.final_clock
        behind = state.behind if progress < 1 else None
        return View(state.screen, cards, len(state.position.deck), clock, progress, behind, self._dealing(state, now))

    def next_change(self, now: float) -> float:
        """When the screen next changes, as far as is known: `now` while it moves, and infinity if never."""
        index = self._index_at(now)
        state = self._history[index]
        if now < state.still_from or self._dealing(state, now):
            return now
        tick = state.still_from + _clock(state, now) + 1 if state.screen == "board" else math.inf
        return min(tick, self._history[index + 1].since) if index + 1 < len(self._history) else tick

    def tap(self, x: float, y: float, now: float) -> None:
        """A tap at shares of the screen's width and height."""
        now = max(now, self._last_tap)
        too_soon = now - self._last_tap < self._conditions.min_tap_gap - ROUNDING
        if too_soon or self._luck.random() < self._conditions.lost_tap_share:
            self._game.lost_taps += 1
            return
        self._last_tap = now
        view = self.view(now)
        card = next((shown.card for shown in reversed(view.cards) if shown.box.holds(x, y)), None)
        button = self.layout.button_at(view.screen, x, y - view.slide)
        if button in ("FIND ALL", "RESTART"):
            self.start_game(now)
        elif card and view.screen == "board":
            self._tap_card(card, now)
        else:
            self._game.stray_taps += 1
            if button == "MENU":
                self._enter(self._sliding_in("menu", now))

    def swipe(self, start: tuple[float, float], end: tuple[float, float], now: float) -> None:
        """Nothing in this app scrolls."""

    def start_game(self, now: float) -> None:
        """What FIND ALL and RESTART do."""
        if self._games:
            self._game = GameResult(self._game.seed + 1)
        self._games.append(self._game)
        position = self._position.topped_up() if self._position else Position.shuffled(self._game.seed)
        self._show_board(replace(self._sliding_in("board", now), position=position))

    def _tap_card(self, card: Card, now: float) -> None:
        state = replace(self._history[self._index_at(now)], since=now)
        if self._game.finished or card not in state.position.board:
            return
        self._game.seconds = max(0.0, now - state.still_from)
        selected = state.selected
        if len(selected) == 3 and self._conditions.after_wrong_triple == "replace":
            selected = ()
        if card in selected:
            selected = tuple(other for other in selected if other != card)
        elif len(selected) < 3:
            selected = (*selected, card)
        else:
            return
        state = replace(state, selected=selected)
        if len(selected) < 3:
            self._enter(state)
        elif is_set(*selected):
            self._game.sets += 1
            position, before = state.position.without(selected), self._cards(state, now)
            self._show_board(replace(state, position=position, selected=(), dealt_from=before, dealt_at=now))
        else:
            self._game.wrong_triples += 1
            self._enter(replace(state, selected=()) if self._conditions.after_wrong_triple == "clear" else state)

    def _show_board(self, state: _State) -> None:
        self._enter(state)
        self._game.sets_left = state.position.sets_left
        self._game.finished = not self._game.sets_left
        if self._game.finished:
            end = max(state.still_from, state.dealt_at + self._conditions.animation) + LAST_BOARD_SECONDS
            self._enter(replace(self._sliding_in("end", end), final_clock=int(self._game.seconds)))

    def _sliding_in(self, screen: Screen, now: float) -> _State:
        behind = replace(self.view(now), progress=1.0, behind=None)
        return _State(now, screen, now + SLIDE_IN_SECONDS[screen], behind)

    def _enter(self, state: _State) -> None:
        self._history[self._index_at(state.since) + 1 :] = [state]

    def _index_at(self, now: float) -> int:
        return bisect_right(self._history, now, key=lambda state: state.since) - 1

    def _dealing(self, state: _State, now: float) -> bool:
        return now < state.dealt_at + self._conditions.animation

    def _cards(self, state: _State, now: float) -> tuple[ShownCard, ...]:
        if state.screen == "menu":
            return self.layout.menu_cards
        board = enumerate(state.position.board)
        cards = tuple(ShownCard(card, self.layout.place(index), card in state.selected) for index, card in board)
        if self._dealing(state, now):
            return between(state.dealt_from, cards, (now - state.dealt_at) / self._conditions.animation)
        return cards


def _clock(state: _State, now: float) -> int:
    return int(max(0.0, now - state.still_from + ROUNDING))
