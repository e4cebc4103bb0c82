"""A made-up app that behaves as other people's do: it has buttons, dialogs and a page that scrolls."""

import math
import random
from bisect import bisect_right
from dataclasses import replace

from setsight.game import Card, find_sets, is_set
from setsight.sim.phone.app import App, GameResult, Position
from setsight.sim.phone.conditions import Conditions, Rules
from setsight.sim.phone.view import Bounds, Layout, ShownCard, View

CONFIRM, DEAL, CONTINUE = "CHECK SET", "MORE CARDS", "CONTINUE"
# As shares of the screen.
_FIRST_ROW, _GAP, _LIFT = 0.2, 0.05, 0.006
_BUTTONS = {CONFIRM: Bounds(0.04, 0.115, 0.46, 0.17), DEAL: Bounds(0.54, 0.115, 0.96, 0.17)}
_IN_THE_DIALOG = Bounds(0.3, 0.5, 0.7, 0.555)


class OtherApp:
    """It opens on a board, and has the methods of `App`."""

    def __init__(self, seed: int, conditions: Conditions, rules: Rules, position: Position | None = None) -> None:
        self.layout = Layout(conditions.screen_size)
        self._rules, self._lost_share, self._start = rules, conditions.lost_tap_share, position
        self._luck = random.Random(f"lost taps {seed}")
        self._seed, self._games = seed, list[GameResult]()
        self._history: list[tuple[float, View]] = []
        self.start_game(-math.inf)

    @property
    def results(self) -> list[GameResult]:
        return [replace(game) for game in self._games]

    def start_game(self, now: float) -> None:
        self._games.append(game := GameResult(self._seed + len(self._games)))
        self._position = self._dealt(self._start or Position.shuffled(game.seed, top_up=False))
        self._selected: list[Card] = []
        self._found: set[frozenset[Card]] = set()
        self._disliked: set[frozenset[Card]] = set()
        self._touched: Card | None = None
        self._message, self._scrolled, self._busy_until = "", 0.0, now
        self._show(now)

    def view(self, now: float) -> View:
        view = self._history[self._index_at(now)][1]
        return replace(view, clock=int(now % 3600))

    def next_change(self, now: float) -> float:
        return min([math.floor(now) + 1, *(since for since, _ in self._history[self._index_at(now) + 1 :])])

    def tap(self, x: float, y: float, now: float) -> None:
        game, view = self._games[-1], self.view(now)
        if now < self._busy_until or self._luck.random() < self._lost_share:
            game.lost_taps += 1
            return
        card = next((shown.card for shown in view.cards if shown.box.holds(x, y)), None)
        button = next((label for label, box in view.buttons if box.holds(x, y)), None)
        game.stray_taps += not (button or card)
        if button == CONTINUE:
            self._message = ""
        elif view.message or game.finished:
            return
        elif button == DEAL:
            board, deck = self._position.board, self._position.deck
            self._position = Position(board + deck[:3], deck[3:])
        elif card in self._selected:
            self._selected.remove(card)
        elif card and len(self._selected) < 3:
            self._selected.append(card)
        self._touched = card
        claimed = button == CONFIRM if self._rules.confirm_button else card in self._selected
        if claimed and len(self._selected) == 3:
            self._show(now)
            now = self._busy_until = now + self._rules.shows_triple_for
            self._rule_on(frozenset(self._selected))
        self._show(now)

    def swipe(self, start: tuple[float, float], end: tuple[float, float], now: float) -> None:
        if not self._message and now >= self._busy_until:
            self._scrolled += start[1] - end[1]
            self._show(now)

    def _rule_on(self, triple: frozenset[Card]) -> None:
        game, rules = self._games[-1], self._rules
        self._selected = []
        if len(self._disliked) < rules.refuses:
            self._disliked.add(triple)
        if not is_set(*triple) or triple in self._found | self._disliked:
            game.wrong_triples += 1
        else:
            game.sets += 1
            if rules.cards_stay:
                self._found.add(triple)
            else:
                self._position = self._dealt(self._position.without(triple, top_up=False))
        self._message = "That is that" * rules.continue_button

    def _dealt(self, position: Position) -> Position:
        return position if self._rules.deal_button else position.topped_up()

    def _show(self, now: float) -> None:
        game, rules, board = self._games[-1], self._rules, self._position.board
        game.sets_left = len(find_sets(board)) - len(self._found) if rules.cards_stay else self._position.sets_left
        game.finished = not game.sets_left or game.sets == rules.ends_after
        self._scrolled = max(0, min(self._scrolled, self._place(len(board) - 1).bottom + _GAP - 1))
        wanted = {CONFIRM: rules.confirm_button, DEAL: rules.deal_button}
        buttons = [(label, box.lowered(-self._scrolled)) for label, box in _BUTTONS.items() if wanted[label]]
        message = "Game over" if game.finished and rules.end_dialog else self._message
        if message:
            buttons = [] if game.finished else [(CONTINUE, _IN_THE_DIALOG)]
        cards = tuple(self._shown(card, index) for index, card in enumerate(board))
        view = View("page", cards, buttons=tuple(buttons), message=message, score=game.sets)
        self._history[self._index_at(now) + 1 :] = [(now, view)]

    def _shown(self, card: Card, index: int) -> ShownCard:
        box, style = self._place(index).lowered(-self._scrolled), self._rules.selection
        if card not in self._selected:
            return ShownCard(card, box, mark="hover" if self._rules.hover and card == self._touched else "")
        if style == "lift":
            return ShownCard(card, box.lowered(-_LIFT))
        return ShownCard(card, box, selected=True) if style == "skin" else ShownCard(card, box, mark=style)

    def _place(self, index: int) -> Bounds:
        columns, between_rows = (2, _GAP) if self._rules.scrolls else (3, _GAP / 2)
        row, column = divmod(index, columns)
        width = (1 - _GAP) / columns - _GAP
        height = 0.45 * width * self.layout.scale
        left, top = _GAP + column * (width + _GAP), _FIRST_ROW + row * (height + between_rows)
        return Bounds(left, top, left + width, top + height)

    def _index_at(self, now: float) -> int:
        return bisect_right(self._history, now, key=lambda entry: entry[0]) - 1


def open_app(seed: int, conditions: Conditions, position: Position | None) -> App | OtherApp:
    rules = conditions.rules
    return App(seed, conditions, position) if rules is None else OtherApp(seed, conditions, rules, position)
