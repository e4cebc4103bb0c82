"""What the game looks like now, and what each button does to it. Every display draws this and decides nothing."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from setsight.game import Card
from setsight.table.board import EMPTY_BOARD, Board, BoardVerdict
from setsight.table.rulings import Ruling, Tally

__all__ = ["Answer", "Button", "Mode", "TableState"]


class Mode(StrEnum):
    SHOW = "show"
    HINT = "hint"
    AIM = "aim"


class Button(StrEnum):
    HINT = "hint"
    NEXT = "next"
    MODE = "mode"
    POWER_OFF = "power-off"
    """A long press."""


class Answer(StrEnum):
    SET = "set"
    NO_SET = "no-set"
    UNSURE = "unsure"
    WAITING = "waiting"
    """Too few cards, or a deal half done."""
    NO_CARDS = "no-cards"
    GAME_OVER = "game-over"
    LOOKING = "looking"
    """Nothing has been read yet, or hands have touched what the last answer rested on."""
    FAULT = "fault"


_ANSWERS = {
    BoardVerdict.SETS: Answer.SET,
    BoardVerdict.NO_SET: Answer.NO_SET,
    BoardVerdict.UNSURE: Answer.UNSURE,
    BoardVerdict.WAITING: Answer.WAITING,
    BoardVerdict.NO_CARDS: Answer.NO_CARDS,
}


@dataclass(frozen=True)
class TableState:
    board: Board = EMPTY_BOARD
    settled: bool = False
    """Whether the layout is known to lie as `board` says."""
    disturbed: frozenset[int] = frozenset()
    """The positions in `board.cards` that something has passed over since it settled."""
    fault: str | None = None
    """Why there is no picture."""
    mode: Mode = Mode.SHOW
    chosen: int = 0
    """Which of `board.sets` is on show."""
    hints: int = 0
    """How many of its cards hint mode has given away."""
    link: str | None = field(default=None, repr=False)
    """What opens the web view on a phone, token and all."""
    link_asked: bool = False
    tally: Tally = field(default_factory=Tally)
    ruling: Ruling | None = None
    """The referee's latest, for the few seconds that it is announced."""

    @property
    def answer(self) -> Answer:
        if self.fault is not None:
            return Answer.FAULT
        # A set holds for as long as its own cards lie untouched. Every other answer rests on the whole layout.
        holds = self.disturbed.isdisjoint(self._chosen_set) if self.board.sets else self.settled
        unread_deal = self.board.doubts > 0 and len(self.board.quads) >= self.board.full_deal
        if self.tally.over and not (self.board.sets or unread_deal):
            return Answer.GAME_OVER
        if holds and self.board.verdict == BoardVerdict.NO_SET and self.tally.deck == 0:
            return Answer.WAITING  # For a wrong three to be put back: there is nothing to deal.
        return _ANSWERS[self.board.verdict] if holds else Answer.LOOKING

    @property
    def announced(self) -> Ruling | None:
        """The ruling that takes the answer's place on the displays."""
        return self.ruling if self.mode != Mode.AIM and self.fault is None else None

    @property
    def lit(self) -> tuple[int, ...]:
        """The positions in `board.cards` to highlight."""
        if self.answer != Answer.SET or self.mode == Mode.AIM:
            return ()
        return self._chosen_set[: self.hints] if self.mode == Mode.HINT else self._chosen_set

    @property
    def shows_link(self) -> bool:
        """On request, and whenever there is nothing else to show."""
        idle = self.mode != Mode.AIM and self.fault is None and not self.board.quads
        idle = idle and self.ruling is None and not self.tally.over
        return self.link is not None and (self.link_asked or idle)

    def with_board(self, board: Board) -> Self:
        """The table has settled. The set on show, and the hints given, stay for as long as its cards do."""
        before = [self.board.cards[position].card for position in self._chosen_set]
        sets: list[list[Card]] = [[board.cards[position].card for position in members] for members in board.sets]
        kept = next((number for number, cards in enumerate(sets) if set(cards) == set(before)), None)
        hints = self.hints if kept is not None and sets[kept][: self.hints] == before[: self.hints] else 0
        return replace(
            self, board=board, settled=True, disturbed=frozenset(), fault=None, chosen=kept or 0, hints=hints
        )

    def refereed(self, tally: Tally, rulings: tuple[Ruling, ...]) -> Self:
        """A ruling is no longer announced once its cards are all back."""
        ruling = rulings[-1] if rulings else self.ruling
        back = ruling and ruling.names <= {seen.card for seen in self.board.cards}
        return replace(self, tally=tally, ruling=None if back else ruling)

    def stirred(self, cards: frozenset[int]) -> Self:
        return replace(self, settled=False, disturbed=self.disturbed | cards)

    def forgotten(self, fault: str | None = None) -> Self:
        """Nothing is known of the table any more."""
        return type(self)(mode=self.mode, fault=fault, link=self.link, link_asked=self.link_asked, tally=self.tally)

    def in_mode(self, mode: Mode) -> Self:
        return self if mode == self.mode else replace(self, mode=mode, hints=0, link_asked=False)

    def pressed(self, button: Button) -> Self:
        if self.announced and button != Button.MODE:
            return replace(self, ruling=None)
        if button == Button.MODE:
            modes = list(Mode)
            return self.in_mode(modes[(modes.index(self.mode) + 1) % len(modes)])
        if button == Button.NEXT and self.mode == Mode.AIM and self.link is not None:
            return replace(self, link_asked=not self.link_asked)
        if self.mode == Mode.AIM or self.answer != Answer.SET:
            return self
        if button == Button.NEXT:
            return replace(self, chosen=(self.chosen + 1) % len(self.board.sets), hints=0)
        if button == Button.HINT and self.mode == Mode.HINT:
            return replace(self, hints=min(self.hints + 1, 3))
        return self

    @property
    def _chosen_set(self) -> tuple[int, ...]:
        return self.board.sets[self.chosen] if self.board.sets else ()
