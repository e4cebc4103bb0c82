"""One game as it was played: every board, and each claim. It is pure, and it is what the store keeps."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self

from setsight.config.settings import Setup
from setsight.game import Card, is_set
from setsight.game.players import Side
from setsight.game.words import STANDARD_WORDS, Words
from setsight.table.board import Board, is_whole_deal
from setsight.table.referee import Referee
from setsight.table.rulings import Ruling, Tally
from setsight.table.scoreboard import Claim, Scoreboard
from setsight.vision.reading import SeenCard

# Between the last write and a power cut, a set may be taken and three more dealt.
_ONE_TURN = 3


class Laid(NamedTuple):
    card: Card
    row: int | None = None
    column: int | None = None


Layout = tuple[Laid, ...]


def cards_of(layout: Layout) -> frozenset[Card]:
    return frozenset(laid.card for laid in layout)


@dataclass(frozen=True)
class Step:
    layout: Layout
    claim: Claim | None = None
    """None where more cards were dealt."""


@dataclass(frozen=True)
class GameRecord:
    key: str
    """Tells it from every other game."""
    started: datetime
    """UNKNOWN_DATE if the clock had not been set."""
    setup: Setup
    words: Words = STANDARD_WORDS
    steps: tuple[Step, ...] = ()
    layout: Layout = ()
    """The board of the present turn, with any cards that have been lifted from it."""
    over: bool = False
    from_start: bool = False
    dealt: frozenset[Card] | None = None
    """The cards that have left the deck, where they are all known."""
    claims_made: int = 0
    closed: bool = False
    """Whether the players have ended it, or left it for a new one."""
    launched_with: Setup | None = None
    """What the options and the config said, before the page changed anything."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(step.claim for step in self.steps if step.claim)

    @property
    def hides_scores(self) -> bool:
        return self.setup.hide_scores and not self.over and not self.closed

    @property
    def scoreboard(self) -> Scoreboard:
        return Scoreboard(self.setup, self.claims, self.words, ended=self.closed and self.over)

    def with_claim(self, ruling: Ruling, player: str | None) -> Self:
        first, second, third = (seen.card for seen in ruling.cards)
        claim = Claim(self.claims_made + 1, (first, second, third), ruling.seconds, player)
        layout = (*self.layout, *(Laid(card) for card in claim.cards if card not in cards_of(self.layout)))
        left = tuple(laid for laid in layout if not (claim.valid and laid.card in claim.cards))
        return replace(self, steps=(*self.steps, Step(layout, claim)), layout=left, claims_made=claim.id)

    def with_table(self, board: Board, referee: Referee) -> Self:
        """Follows a settled table, once its claims have been added."""
        tally = referee.tally
        won = {ruling.names for ruling in tally.sets}
        # The referee takes a set that is put back off its count.
        steps = tuple(s for s in self.steps if not (s.claim and s.claim.valid) or frozenset(s.claim.cards) in won)
        places = zip(board.cards, board.places, strict=True)
        layout = tuple(Laid(seen.card, place.row, place.column) for seen, place in places if seen.sure)
        before, now = cards_of(self.layout), cards_of(layout)
        if now < before or not referee.layout or (self.over and tally.over):
            layout = self.layout
        elif now > before and is_whole_deal(len(before), referee.full_deal) and not referee.rulings:
            steps = (*steps, Step(self.layout))
        return replace(
            self, steps=steps, layout=layout, over=tally.over, from_start=tally.from_start, dealt=referee.dealt
        )

    def credited(self, claim_id: int, player: str | None) -> Self:
        return self._with_players({claim_id: player})

    def without(self, claim: Claim) -> Self:
        return replace(self, steps=tuple(step for step in self.steps if step.claim != claim))

    def with_setup(self, setup: Setup) -> Self:
        """A name that is replaced by a new one passes its claims on, as when its spelling is mended."""
        old, new = self.setup.names, setup.names
        rows = zip(self.setup.people, setup.people, strict=False)
        heirs = {before.name: now.name for before, now in rows if now.name not in old}
        players = {c.id: heirs.get(c.player) for c in self.claims if c.player and c.player not in new}
        return replace(self._with_players(players), setup=setup)

    def lies_as(self, cards: frozenset[Card], doubts: int = 0) -> bool:
        """Whether these cards on the table are this game's, at most one turn on."""
        layout, won = cards_of(self.layout), {card for claim in self.claims if claim.valid for card in claim.cards}
        gone = layout - cards
        if self.over or self.closed:  # In referee mode, the players may not know yet that it is over.
            return not self.closed and len(cards) >= 3 and cards == layout
        one_turn = len(gone) <= min(doubts, _ONE_TURN) or (len(gone) == 3 and is_set(*gone))
        return one_turn and len(layout & cards) >= 3 and len(cards - layout) <= _ONE_TURN and won.isdisjoint(cards)

    def resumed(self, referee: Referee) -> Referee:
        """The referee as it was when this was stored."""
        sets = tuple(Ruling(tuple(map(self.seen, claim.cards)), claim.seconds) for claim in self.claims if claim.valid)
        tally = Tally(sets, len(self.claims) - len(sets), self.from_start)
        return referee.resumed(tally, [self.seen(laid.card) for laid in self.layout], self.dealt)

    def seen(self, card: Card) -> SeenCard:
        return SeenCard(card, (), 1, label=str(self.words.label(card)))

    def _with_players(self, players: dict[int, str | None]) -> Self:
        def changed(step: Step) -> Step:
            if step.claim is None or step.claim.id not in players:
                return step
            return replace(step, claim=replace(step.claim, player=players[step.claim.id]))

        return replace(self, steps=tuple(map(changed, self.steps)))


def taker(setup: Setup, side: Side | None) -> str | None:
    """Who took cards with an arm from that side. Nobody is guessed."""
    if len(setup.people) == 1:
        return setup.people[0].name
    seated = [player.name for player in setup.people if side and player.seat == side]
    return seated[0] if len(seated) == 1 else None
