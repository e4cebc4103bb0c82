"""The referee: settled tables in, rulings and counts out. It is pure, and its memory alters no reading."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

from setsight.game import Card, find_sets, is_set
from setsight.table.board import FULL_DEAL, is_whole_deal
from setsight.table.referee.deck_count import DeckCount
from setsight.table.referee.turn import Cards, Turn
from setsight.table.rulings import Ruling, Sight, Tally

# The box and the winnings may show this many on a table with no game.
_MOST_LYING_ABOUT = 3
# A shuffled deck all but surely deals one of this many cards again.
_MANY_PLAYED = 36
# In seconds. A layout that appears sooner after the first sight of the table was there all along.
_QUICKEST_DEAL = 2


@dataclass(frozen=True)
class Referee:
    full_deal: int = FULL_DEAL
    tally: Tally = field(default_factory=Tally)
    rulings: tuple[Ruling, ...] = ()
    """Those that the latest sight led to."""
    layout: Cards = field(default_factory=dict)
    """The cards in play, hidden ones too. There are none between a sweep and the next deal."""
    _turn: Turn = field(default_factory=Turn)
    _deck: DeckCount = field(default_factory=DeckCount)
    _hidden: frozenset[Card] = frozenset()
    _refused: Cards = field(default_factory=dict)
    """Those of a wrong three that are not back yet."""
    _lacking: int = 0
    """How many sure cards the layout was short of a whole deal before this turn."""
    _doubted: bool = False
    """Whether a card has gone unread since the cards last added up."""
    _played_on: bool = False
    """Whether there has been a claim since a card was last dealt."""
    _looking_since: float | None = None
    _watched_since: float = math.inf
    """Since when the view has been unbroken, if it has shown a game or a bare table in that time."""

    def after(self, sight: Sight) -> Self:
        new_view = sight.interrupted or (sight.bumped and not self.layout)
        since = math.inf if new_view else self._watched_since
        referee = replace(self, rulings=(), _watched_since=since)
        if self._is_new_deal(sight):
            return referee._begun(sight)
        if not self.tally.over and (self.layout or self._is_back(sight)):
            return replace(referee._moved_on(sight), _watched_since=-math.inf)
        if len(sight.cards) + sight.doubts <= _MOST_LYING_ABOUT:
            return replace(referee, _watched_since=min(since, sight.time))
        if since < math.inf:
            return referee if sight.doubts else replace(referee, _watched_since=-math.inf)  # A deal half done.
        under_way = not self._deck.dealt and len(sight.cards) > _MOST_LYING_ABOUT
        return referee._begun(sight) if under_way else referee

    def _is_new_deal(self, sight: Sight) -> bool:
        cards = sight.names
        if len(cards) + min(sight.doubts, self.full_deal // 4) < self.full_deal:
            return False
        if 6 * sum(ruling.names <= cards for ruling in self.tally.sets) > len(cards):
            return False  # Someone is counting their winnings.
        if self.layout and not self.tally.over:
            return not self._is_familiar(cards | sight.hidden)
        return not self._is_familiar(cards) or len(cards & self.tally.won) > 3

    def _is_back(self, sight: Sight) -> bool:
        """Whether a layout that seemed swept was only picked up, covered or in the dark."""
        cards, before = sight.names, self._turn.missing.keys()
        return self._is_familiar(cards) and (len(cards) >= self.full_deal or len(before - cards) <= 3 < len(cards))

    def _is_familiar(self, cards: frozenset[Card]) -> bool:
        return 3 * len(cards & {*self.layout, *self._turn.missing}) > len(cards)

    def _begun(self, sight: Sight) -> Self:
        # With no sign of a shuffle, this may be the same game, after turns that were missed.
        shuffled = self.tally.over or bool(sight.names & self.tally.won)
        may_go_on = len(self._deck.dealt) >= _MANY_PLAYED or bool(self.tally.sets and sight.names & set(self.layout))
        from_start = sight.time - self._watched_since >= _QUICKEST_DEAL and (shuffled or not may_go_on)
        return type(self)(
            self.full_deal,
            Tally(from_start=from_start),
            layout={seen.card: seen for seen in sight.cards},
            _deck=DeckCount(sight.names, gone_unread=0 if from_start else None),
            _looking_since=sight.time if from_start else None,
            _watched_since=-math.inf,
        )._counted(sight)

    def _moved_on(self, sight: Sight) -> Self:
        layout = {card: seen for card, seen in self.layout.items() if card in sight.hidden}
        for seen in sight.cards:  # A card's best read stands, at its latest place.
            best = max(seen.confidence, self.layout.get(seen.card, seen).confidence)
            layout[seen.card] = replace(seen, confidence=best)
        gone = {card: seen for card, seen in self.layout.items() if card not in layout}
        arrived = [card for card in layout if card not in self.layout]
        poor_view = sight.interrupted or sight.bumped or not sight.hidden <= self._hidden
        turn = self._turn.after(gone, arrived, sight.touched).suspecting(gone if poor_view else ())
        refused = {card: seen for card, seen in self._refused.items() if card not in layout}
        referee = replace(self, layout=layout, _turn=turn, _hidden=sight.hidden, _refused=refused)
        if sight.interrupted and len(gone) > 3:
            referee = referee._with_turns_missed()

        refilled = bool(arrived) and len(layout) + sight.doubts >= max(self.full_deal, len(self.layout))
        had_extra = not arrived and len(layout) + sight.doubts >= self.full_deal
        called_back = had_extra and self._deck.are_newest(turn.missing.keys())
        # A player may put part of a wrong three back, and take what makes the rest a set.
        held = {**refused, **turn.missing}
        mended = bool(refused) and len(held) == 3 and is_set(*held) and not sight.doubts
        for cards in [held] if mended else turn.sets_taken(gone.keys(), refilled):
            referee = referee._ruled(cards, sight.time)
        if turn.is_wrong_claim and not (called_back or self._may_be_innocent(turn, gone, sight)):
            referee = referee._ruled(turn.missing, sight.time)

        unexplained, stayed = len(referee._turn.missing), len(self.layout) - len(gone)
        # One or two that leave a whole deal behind were too many, unless the players have played on with them.
        too_many = called_back or (unexplained < 3 and not self._played_on)
        surplus = too_many and is_whole_deal(len(layout), self.full_deal)
        if unexplained and (refilled or (surplus and not poor_view)):
            referee = referee._given_up(arrived)
        elif unexplained >= max(4, stayed):
            return referee._swept()
        return referee._joined_by(arrived, sight.time)._counted(sight)

    def _may_be_innocent(self, turn: Turn, gone: Cards, sight: Sight) -> bool:
        before = {*self.layout, *turn.missing}
        awaits_deal = (self.tally.deck or 0) >= 3 and len(before) >= self.full_deal - 3 and not self._refused
        clearing_up = len(before) < self.full_deal and not (awaits_deal or find_sets(before))
        # Cards come and go in threes. If these do not add up, some are left from a set whose third card went unread.
        adds_up = (self.full_deal - len(before)) % 3 <= sight.doubts
        return clearing_up or (self._doubted and len(gone) < 3 and not adds_up)

    def _ruled(self, cards: Cards, time: float) -> Self:
        since, tally = self._looking_since, self.tally
        # Nobody knows when the second of two sets was found.
        seconds = None if since is None or self.rulings else round(max(0, self._turn.began - since), 1)
        ruling = Ruling(tuple(cards.values()), seconds)
        referee = replace(self, _turn=self._turn.ruled(cards), _played_on=True)
        if any(won.names == ruling.names for won in tally.sets):
            return referee  # Winnings that lay too near the layout for a while.
        referee = replace(referee, rulings=(*self.rulings, ruling))
        if not ruling.valid:
            return replace(referee, tally=replace(tally, wrong_claims=tally.wrong_claims + 1), _refused=cards)
        # A count that does not add up is dropped, or a second slip could make it look right.
        deck = (self._deck.lost() if tally.deck is None else self._deck).with_dealt(cards)
        tally = replace(tally, sets=(*tally.sets, ruling))
        return replace(referee, tally=tally, _deck=deck, _refused={}, _looking_since=time)

    def _given_up(self, arrived: list[Card]) -> Self:
        missing, deck = self._turn.missing.keys(), self._deck
        if 0 < (unread := -len(missing) % 3) <= self._lacking and (arrived or self._doubted):
            deck = deck.with_gone_unread(unread)
        elif len(missing) < 3 or deck.are_newest(missing):
            deck = deck.with_undealt(missing - self.tally.won)  # Never there, or back in the deck.
        return replace(self, _turn=self._turn.given_up(arrived), _deck=deck)

    def _swept(self) -> Self:
        turn = self._turn.after(self.layout, (), self._turn.began)
        return replace(self, tally=replace(self.tally, deck=None), layout={}, _turn=turn.suspecting(turn.missing))

    def _with_turns_missed(self) -> Self:
        return replace(self, tally=replace(self.tally, from_start=False), _deck=self._deck.lost(), _looking_since=None)

    def _joined_by(self, arrived: list[Card], time: float) -> Self:
        tally = self.tally
        if tally.sets and tally.sets[-1].names <= self.layout.keys():
            tally = replace(tally, sets=tally.sets[:-1])  # A good set was put back.
        won = tally.won & self.layout.keys()
        deck = self._deck.with_dealt(arrived)
        referee = self if deck == self._deck else replace(self, _looking_since=time, _played_on=False)
        deck = deck.lost() if len(won) > 3 else deck  # Sets are being shuffled back in.
        return replace(referee, tally=tally, _turn=self._turn.suspecting(won), _deck=deck)

    def _counted(self, sight: Sight) -> Self:
        missing = self._turn.missing
        lacking = max(self.full_deal - len(self.layout), -len(self.layout) % 3)
        deck = self._deck.left(min(sight.doubts, lacking))
        if deck and deck % 3 and not (lacking or missing):
            deck = None  # Cards come in threes, so one has been misread.
        # With every card accounted for, something doubtful is a spot in the cloth.
        all_read = self._deck.all_seen or not sight.doubts
        over = deck == 0 and all_read and not find_sets({*self.layout, *missing, *self._refused})
        tally = replace(self.tally, deck=deck, over=over)
        doubted = sight.doubts > 0 or (self._doubted and (lacking - len(missing)) % 3 != 0)
        return replace(self, tally=tally, _doubted=doubted, _lacking=self._lacking if missing else lacking)
