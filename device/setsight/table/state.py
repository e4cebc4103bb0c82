"""What the game looks like now, and what each button does to it. Every display draws this and decides nothing."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from setsight.arrays import Corners
from setsight.game import Card, find_sets
from setsight.table.aim import Area
from setsight.table.board import EMPTY_BOARD, Board, BoardVerdict, is_whole_deal
from setsight.table.game import Game
from setsight.table.rulings import Ruling, Tally
from setsight.vision.symbol_pictures import Symbols

__all__ = ["Answer", "Button", "Mode", "TableState"]


class Mode(StrEnum):
    SHOW = "show"
    HINT = "hint"
    AIM = "aim"
    REFEREE = "referee"


QUIET_MODES = (Mode.HINT, Mode.REFEREE, Mode.AIM)
"""Those in which nothing that is shown may depend on which cards make a set, but the hints."""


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
    WITHHELD = "withheld"
    """In referee mode, until a hint is due."""
    CALLED = "called"
    """The opponent has found a set."""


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
    hotspot: tuple[str, str] | None = field(default=None, repr=False)
    """The name and password of the Pi's own Wi-Fi, while the link works only there."""
    link_asked: bool = False
    tally: Tally = field(default_factory=Tally)
    ruling: Ruling | None = None
    """The referee's latest, for the few seconds that it is announced."""
    game: Game = field(default_factory=Game)
    called: frozenset[Card] = frozenset()
    """The set that the opponent has called, and is waiting for."""
    trouble: str | None = None
    """Why the game is not being stored."""
    hint_due: bool = False
    """Whether referee mode may say if there is a set."""
    quiet_mode: Mode = Mode.HINT
    """Hint mode or referee mode, whichever was last left."""
    next_mode: Mode = Mode.HINT
    """Where the Mode button leads from show mode and aim mode."""
    can_answer: bool = False
    """Whether the panel has the screen and the buttons to answer a question."""
    menu: tuple[int, int | None] | None = None
    """The id of the claim that it asks about, and which answer is marked. None is marked once it has been put off."""
    lifted: frozenset[Card] = frozenset()
    """Up to three cards, but no set, that are covered or off the table while the others wait for them."""
    held_set: tuple[Card, ...] = ()
    """The set that was being hinted at before they were lifted. Its hints come back with them."""
    in_view: tuple[Corners, ...] = ()
    """Every card in the picture, in play or not."""
    area: Area | None = None
    """The play area, where it may change while the displays are open."""
    muted: bool = False
    symbols: Symbols = ()
    """The pictures that a taught model has of its deck."""
    strip_note: str | None = None
    """What the players should know of the LED string."""

    @property
    def answer(self) -> Answer:
        if self.fault is not None:
            return Answer.FAULT
        if self.game.ended == "stopped":
            return Answer.GAME_OVER
        if self._called:
            return Answer.CALLED
        if self.withholds:
            return Answer.WITHHELD
        # A set holds for as long as its own cards lie untouched. Every other answer rests on the whole layout.
        holds = self.disturbed.isdisjoint(self._chosen_set) if self.board.sets else self.settled
        if self.mode in QUIET_MODES:  # Touching a card must not tell whether it is in the set.
            holds = holds and not self.disturbed and not self.lifted
        unread_deal = self.board.doubts > 0 and len(self.board.quads) >= self.board.full_deal
        if self.tally.over and not (self.board.sets or unread_deal):
            return Answer.GAME_OVER
        if holds and self.board.verdict == BoardVerdict.NO_SET and self.tally.deck == 0:
            return Answer.WAITING  # For a wrong three to be put back: there is nothing to deal.
        return (Answer.SET if self.board.sets else Answer(self.board.verdict.value)) if holds else Answer.LOOKING

    @property
    def withholds(self) -> bool:
        """Whether it is a secret, for now, if there is a set. So then is the end of the game."""
        refereeing = (self.quiet_mode if self.mode == Mode.AIM else self.mode) == Mode.REFEREE
        return refereeing and not self.hint_due and len(self.board.quads) >= 3

    @property
    def end_is_known(self) -> bool:
        """Whether the players may know that the game is over."""
        return self.game.ended == "stopped" or (self.tally.over and not self.withholds)

    @property
    def scores(self) -> dict[str, int | None]:
        """None for each while they are hidden."""
        hidden = self.game.setup.hide_scores and not self.end_is_known
        return {name: None if hidden else points for name, points in self.game.scores.items()}

    @property
    def announced(self) -> Ruling | None:
        """The ruling that takes the answer's place on the displays."""
        return self.ruling if self.mode != Mode.AIM and self.fault is None else None

    @property
    def lit(self) -> tuple[int, ...]:
        """The positions in `board.cards` to highlight."""
        if self.mode == Mode.AIM or self.answer not in (Answer.SET, Answer.CALLED):
            return ()
        return self._called or (self._chosen_set[: self.hints] if self.mode in QUIET_MODES else self._chosen_set)

    @property
    def shows_link(self) -> bool:
        """On request, and whenever there is nothing else to show."""
        idle = self.mode != Mode.AIM and self.fault is None and not self.board.quads
        idle = idle and self.ruling is None and not self.tally.over
        return self.link is not None and (self.link_asked or idle)

    @property
    def offers_modes(self) -> bool:
        """Whether the displays say that Hint changes `next_mode`. Nothing else leads to show mode."""
        return self.mode == Mode.AIM and self.fault is None and not self.shows_link

    def with_board(self, board: Board) -> Self:
        """The table has settled. The set on show, and the hints given, stay for as long as its cards do."""
        before = list(self.held_set) or [self.board.cards[position].card for position in self._chosen_set]
        sets: list[list[Card]] = [[board.cards[position].card for position in members] for members in board.sets]
        kept = next((number for number, cards in enumerate(sets) if set(cards) == set(before)), None)
        hints = self.hints if kept is not None and sets[kept][: self.hints] == before[: self.hints] else 0
        settled = replace(self, board=board, settled=True, disturbed=frozenset(), fault=None)
        if (lifted := self._lifted_from(board)) and self.mode in QUIET_MODES:
            return replace(settled, chosen=kept or 0, lifted=lifted, held_set=tuple(before))
        return replace(settled, chosen=kept or 0, hints=hints, lifted=lifted, held_set=())

    def refereed(self, rulings: tuple[Ruling, ...]) -> Self:
        """A ruling is no longer announced once its cards are all back."""
        ruling = rulings[-1] if rulings else self.ruling
        back = ruling and ruling.names <= {seen.card for seen in self.board.cards}
        return replace(self, ruling=None if back else ruling)

    def stirred(self, cards: frozenset[int]) -> Self:
        return replace(self, settled=False, disturbed=self.disturbed | cards)

    def forgotten(self, fault: str | None = None) -> Self:
        """Nothing is known of the table any more."""
        setting = ("mode", "quiet_mode", "next_mode", "link", "link_asked", "can_answer", "area", "muted", "symbols")
        lasting = ("tally", "game", "trouble", "hotspot")
        return type(self)(fault=fault, **{name: getattr(self, name) for name in (*setting, *lasting)})

    def in_mode(self, mode: Mode) -> Self:
        if mode == self.mode:
            return self
        quiet = self.mode if self.mode in (Mode.HINT, Mode.REFEREE) else self.quiet_mode
        return replace(
            self, mode=mode, hints=0, hint_due=False, link_asked=False, quiet_mode=quiet, next_mode=quiet, menu=None
        )

    def pressed(self, button: Button) -> Self:
        if self.announced and button != Button.MODE:
            return replace(self, ruling=None)
        if button == Button.MODE:
            return self.in_mode(self.next_mode if self.mode in (Mode.SHOW, Mode.AIM) else Mode.AIM)
        if button == Button.HINT and self.offers_modes:
            return replace(
                self, next_mode={Mode.HINT: Mode.REFEREE, Mode.REFEREE: Mode.SHOW}.get(self.next_mode, Mode.HINT)
            )
        if button == Button.NEXT and self.mode == Mode.AIM and self.link is not None:
            return replace(self, link_asked=not self.link_asked)
        if self.mode == Mode.AIM or self.answer != Answer.SET:
            return self
        if button == Button.NEXT and self.mode != Mode.REFEREE:
            return replace(self, chosen=(self.chosen + 1) % len(self.board.sets), hints=0)
        if button == Button.HINT and self.mode in QUIET_MODES:
            return replace(self, hints=min(self.hints + 1, 3))
        return self

    def _lifted_from(self, board: Board) -> frozenset[Card]:
        before, now = ({seen.card for seen in one.cards if seen.sure} for one in (self.board, board))
        gone = self.lifted.union(before) - now
        waiting = now <= self.lifted | before and len(now) >= 3 and not is_whole_deal(len(now), board.full_deal)
        return gone if waiting and len(gone) <= 3 and not find_sets(gone) else frozenset()

    @property
    def _called(self) -> tuple[int, ...]:
        return tuple(at for at, seen in enumerate(self.board.cards) if seen.sure and seen.card in self.called)

    @property
    def _chosen_set(self) -> tuple[int, ...]:
        return self.board.sets[self.chosen] if self.board.sets else ()
