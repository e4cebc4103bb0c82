"""When a game begins, is swept away, comes back and ends. docs/architecture.md has the diagram."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, InitVar, dataclass, field, replace
from enum import StrEnum
from typing import Self

from setsight.game import STANDARD_RULES, Card, Rules, is_set
from setsight.table.board import MOST_LYING_ABOUT
from setsight.table.referee.deck_count import DeckCount
from setsight.table.referee.game import GameInPlay
from setsight.table.referee.turn import Cards
from setsight.table.rulings import Ruling, Sight, Tally
from setsight.table.thresholds import Judging
from setsight.vision.reading import SeenCard


class Phase(StrEnum):
    STARTING = "starting"
    """Nothing is known of the table, or the view has been broken since."""
    BARE = "bare"
    DEALING = "dealing"
    PLAYING = "playing"
    SWEPT = "swept"
    """The layout has gone before the game's end. It may come back."""
    OVER = "over"


@dataclass(frozen=True)
class Referee:
    """Sights of the table in, rulings and counts out."""

    cards_in_a_deal: InitVar[int] = 0
    """If it is given, it replaces the `full_deal` of the `rules`."""
    tally: Tally = field(default_factory=Tally)
    rulings: tuple[Ruling, ...] = ()
    """Those that the latest sight led to."""
    layout: Cards = field(default_factory=dict)
    """The cards in play, hidden ones too. There are none between a sweep and the next deal."""
    _: KW_ONLY
    rules: Rules = STANDARD_RULES
    phase: Phase = Phase.STARTING
    games: int = 0
    """How many games it has seen begin."""
    _game: GameInPlay = field(default_factory=GameInPlay)
    _bare_since: float = 0
    _last_sight: Sight | None = None

    def __post_init__(self, cards_in_a_deal: int) -> None:
        if cards_in_a_deal:
            object.__setattr__(self, "rules", replace(self.rules, full_deal=cards_in_a_deal))

    @classmethod
    def awaiting_a_deal(cls, rules: Rules) -> Self:
        """For when someone says that a game begins, so that the next whole deal is its first."""
        return cls(rules=rules, phase=Phase.BARE, _bare_since=-math.inf)

    @classmethod
    def resumed(cls, rules: Rules, tally: Tally, layout: Iterable[SeenCard]) -> Self:
        """In the middle of a game that was broken off."""
        cards = {seen.card: seen for seen in layout}
        dealt, lying_unread = tally.won.union(cards), -len(cards) % 3
        gone_unread = None if tally.deck is None else max(0, len(rules.deck - dealt) - tally.deck - lying_unread)
        return cls(rules=rules)._playing(GameInPlay(rules, tally, cards, DeckCount(dealt, (), gone_unread, rules.deck)))

    @property
    def full_deal(self) -> int:
        return self.rules.full_deal

    @property
    def questions(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that the latest sight showed to have left with no ruling, as the sets that they may have been."""
        return self._game.questions

    def after(self, sight: Sight) -> Self:
        last = self._last_sight if self.phase in (Phase.BARE, Phase.DEALING) else None
        if last and self._was_taken_from(last, sight):
            return self._begun(last, watched=True).after(sight)
        game = replace(self._game, rules=self.rules, tally=self.tally, layout=self.layout, rulings=(), questions=())
        for old, new in sight.corrections:
            game = game.corrected(old, new)
        new_view = sight.interrupted or (sight.bumped and not self.layout)
        # A corrected card may make a set in a game that seemed over.
        mended = sight.corrections and game.layout.keys() <= sight.names
        playing = game.layout and (mended or not self.tally.over)
        phase = Phase.STARTING if new_view else Phase.OVER if self.phase is Phase.PLAYING else self.phase
        referee = self._with(game, Phase.PLAYING if playing else phase)
        if (sight.settled or (not playing and len(sight.cards) >= self.full_deal)) and referee._is_new_deal(sight):
            return referee._begun(sight, watched=not new_view)
        if playing or (sight.settled and referee._is_back(sight)):
            return referee._playing(game.after(sight))
        if not sight.settled:
            return self._with(game, self.phase)
        return replace(referee._between_games(sight), _last_sight=sight)

    def _with(self, game: GameInPlay, phase: Phase) -> Self:
        return replace(self, tally=game.tally, rulings=game.rulings, layout=game.layout, phase=phase, _game=game)

    def _between_games(self, sight: Sight) -> Self:
        bare = len(sight.cards) + sight.doubts <= MOST_LYING_ABOUT
        match self.phase:
            case Phase.STARTING if bare:
                return replace(self, phase=Phase.BARE, _bare_since=sight.time)
            case Phase.STARTING if len(sight.cards) > MOST_LYING_ABOUT and not self._game.deck.dealt:
                return self._begun(sight, watched=False)
            case Phase.BARE if not bare and not sight.doubts:
                return replace(self, phase=Phase.DEALING)
            case _:
                return self

    def _playing(self, game: GameInPlay) -> Self:
        return self._with(game, Phase.OVER if game.tally.over else Phase.PLAYING if game.layout else Phase.SWEPT)

    def _begun(self, sight: Sight, watched: bool) -> Self:
        too_soon = self.phase is Phase.BARE and sight.time - self._bare_since < Judging.QUICKEST_DEAL
        saw_the_deal = watched and self.phase is not Phase.STARTING and not too_soon
        # With no sign of a shuffle, this may be the same game, after turns that were missed.
        shuffled = self.tally.over or bool(sight.names & self.tally.won)
        much_played = len(self._game.deck.dealt) >= Judging.MUCH_PLAYED * len(self.rules.deck)
        may_go_on = much_played or bool(self.tally.sets and sight.names & set(self.layout))
        game = GameInPlay.dealt(self.rules, sight, saw_the_deal and (shuffled or not may_go_on))
        return replace(self._playing(game), games=self.games + 1)

    def _is_new_deal(self, sight: Sight) -> bool:
        cards = sight.names
        if len(cards) + min(sight.doubts + len(sight.hidden), self.full_deal // 4) < self.full_deal:
            return False
        if 6 * sum(len(ruling.names & cards) == 3 for ruling in self.tally.sets) > len(cards):
            return False  # Someone is counting their winnings.
        if self.phase is Phase.PLAYING:
            filled_up = len(self.layout) >= 3 and self.layout.keys() <= cards
            return not (filled_up or self._is_familiar(cards | sight.hidden))
        # Cards that come back may include a set that was put back, but not that and others too.
        won, strangers = cards & self.tally.won, cards - {*self.layout, *self._game.turn.missing}
        return not self._is_familiar(cards) or (bool(won) and len(strangers | won) > 3)

    def _was_taken_from(self, deal: Sight, sight: Sight) -> bool:
        """Whether a set has gone from a deal that was half done, or of which a card went unseen."""
        gone = deal.names - sight.names - sight.hidden
        has_unread = len(gone) == 2 and sight.settled and len(deal.cards) >= self.full_deal - 3
        return len(sight.cards) > MOST_LYING_ABOUT and (has_unread or (len(gone) == 3 and is_set(*gone)))

    def _is_back(self, sight: Sight) -> bool:
        """Whether a layout that seemed swept was only picked up, covered or in the dark."""
        cards, before = sight.names, self._game.turn.missing.keys()
        whole = len(cards) >= self.full_deal or len(before - cards) <= 3 < len(cards)
        return whole and self._is_familiar(cards) and not self.tally.over

    def _is_familiar(self, cards: frozenset[Card]) -> bool:
        by_chance = self.full_deal / len(self.rules.deck)  # A small deck deals many of the same cards again.
        shared = len(cards & {*self.layout, *self._game.turn.missing})
        return 3 * shared > len(cards) and shared > Judging.BEYOND_CHANCE * by_chance * len(cards)
