"""One game in play: rules on the cards that leave the layout, and keeps the tally."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Self

from setsight.game import STANDARD_RULES, Card, Rules, find_sets, is_set
from setsight.table.board import is_whole_deal
from setsight.table.referee.deck_count import DeckCount
from setsight.table.referee.turn import Cards, Turn, without
from setsight.table.rulings import Ruling, Sight, Tally


@dataclass(frozen=True)
class _Move:
    """How the layout has changed between two sights."""

    sight: Sight
    before: Cards
    layout: Cards
    poor_view: bool

    @property
    def gone(self) -> Cards:
        return without(self.before, self.layout)

    @property
    def arrived(self) -> list[Card]:
        return [card for card in self.layout if card not in self.before]

    @property
    def size(self) -> int:
        """Of the layout, with what lies in it unread."""
        return len(self.layout) + self.sight.doubts


@dataclass(frozen=True)
class GameInPlay:
    rules: Rules = STANDARD_RULES
    tally: Tally = field(default_factory=Tally)
    layout: Cards = field(default_factory=dict)
    """The cards in play, hidden ones too. There are none once the table has been swept."""
    deck: DeckCount = field(default_factory=DeckCount)
    looking_since: float | None = None
    turn: Turn = field(default_factory=Turn)
    rulings: tuple[Ruling, ...] = ()
    """Those that the latest sight led to."""
    questions: tuple[tuple[Card, ...], ...] = ()
    _hidden: frozenset[Card] = frozenset()
    _refused: Cards = field(default_factory=dict)
    """Those of a wrong three that are not back yet."""
    _glimpsed: Cards = field(default_factory=dict)
    """Seen since the last ruling, but never surely on a settled table. They can complete a set, and nothing else."""
    _lacking: int = 0
    """How many sure cards the layout was short of a whole deal before this turn."""
    _doubted: bool = False
    """Whether a card has gone unread since the cards last added up."""
    _played_on: bool = False
    """Whether there has been a claim since a card was last dealt."""

    @classmethod
    def dealt(cls, rules: Rules, sight: Sight, from_start: bool) -> Self:
        deck = DeckCount(sight.names, (), 0 if from_start else None, rules.deck)
        layout = {seen.card: seen for seen in sight.cards}
        game = cls(rules, Tally(from_start=from_start), layout, deck, sight.time if from_start else None)
        return game._counted(sight)

    def after(self, sight: Sight) -> Self:
        game = self._after(sight)
        if sight.settled or (game.rulings and game.layout):
            return game
        new = {seen.card: seen for seen in sight.cards if seen.card not in {*self.layout, *self.tally.won}}
        return replace(self, _glimpsed={**self._glimpsed, **new})

    def _after(self, sight: Sight) -> Self:
        """Notes what has moved, judges any claim, accounts for what is still missing, and counts the deck."""
        layout = {card: seen for card, seen in self.layout.items() if card in sight.hidden}
        hidden = frozenset(layout)
        for seen in sight.cards:  # A card's best read stands, at its latest place.
            best = max(seen.confidence, self.layout.get(seen.card, seen).confidence)
            layout[seen.card] = replace(seen, confidence=best)
        move = _Move(sight, self.layout, layout, sight.interrupted or sight.bumped or not hidden <= self._hidden)
        game = replace(self, _hidden=hidden)._moved(move)
        # The last three dealt beyond a whole deal may be on their way back to the deck.
        is_full = not move.arrived and move.size >= self.rules.full_deal
        called_back = is_full and self.deck.are_newest(game.turn.missing.keys())
        game = game._judged(move, may_accuse=sight.settled and not called_back)
        missing = len(game.turn.missing)
        # One or two that leave a whole deal behind were too many, unless the players have played on with them.
        is_whole = is_whole_deal(len(layout), self.rules.full_deal)
        too_many = is_whole and (called_back or (missing < 3 and not self._played_on))
        if missing and (game._is_refilled(move) or (too_many and not move.poor_view)):
            game = game._given_up(move.arrived)
        elif missing >= max(4, len(layout) - len(move.arrived)):
            return game._swept(move)
        game = game._joined_by(move.arrived, sight.time)._counted(sight)
        # No deal may follow to show that two went with a card that was never read.
        is_due = game.tally.over or (self._lost_a_doubt(sight) and len(game.turn.missing) == 2)
        return game._asking(game.turn.missing) if is_due else game

    def corrected(self, old: Card, new: Card) -> Self:
        """The card that was taken for `old` is `new`. Nothing has left or come."""
        if old not in self.layout:
            return self
        layout = {**without(self.layout, [old]), new: replace(self.layout[old], card=new)}
        deck = self.deck.with_undealt({old} - self.tally.won)
        deck = replace(deck, dealt=deck.dealt | {new}, newest=tuple(new if one == old else one for one in deck.newest))
        return replace(self, layout=layout, deck=deck, turn=self.turn.after({}, [new], 0))

    def _is_refilled(self, move: _Move) -> bool:
        """A layout of which a card is never found stays short, but as many come as went."""
        is_full = bool(move.arrived) and move.size >= max(self.rules.full_deal, len(move.before))
        return is_full or len(set(move.arrived) - self.deck.dealt) >= max(2, len(self.turn.missing))

    def _lost_a_doubt(self, sight: Sight) -> bool:
        """Whether one or two unsure cards have been taken. In a whole layout, a doubt is a spot in the cloth."""
        return 0 < len(sight.unsure_gone) <= min(self._lacking, 2)

    def _moved(self, move: _Move) -> Self:
        turn = self.turn.after(move.gone, move.arrived, move.sight.touched)
        turn = turn.suspecting(move.gone) if move.poor_view else turn
        # Cards that went before others were dealt are no part of the next player's claim.
        turn = turn if self.deck.dealt.issuperset(move.arrived) else turn.suspecting(self.turn.missing)
        game = replace(self, layout=move.layout, turn=turn, _refused=without(self._refused, move.layout))
        if self._lost_a_doubt(move.sight) and len(turn.missing) % 3:  # It may be the third card of their set.
            guesses = {seen.card: seen for seen in move.sight.unsure_gone if seen and seen.card not in self.tally.won}
            game = replace(game, turn=turn.suspecting(turn.missing), _glimpsed={**guesses, **self._glimpsed})
        if move.sight.interrupted and len(move.gone) > 3:  # Turns were played while the picture was lost.
            return replace(game, tally=replace(self.tally, from_start=False), deck=self.deck.lost(), looking_since=None)
        return game

    def _judged(self, move: _Move, may_accuse: bool) -> Self:
        # A player may put part of a wrong three back, and take what makes the rest a set.
        held = {**self._refused, **self.turn.missing}
        mended = bool(self._refused) and len(held) == 3 and is_set(*held) and not move.sight.doubts
        glimpsed, refilled = without(self._glimpsed, move.layout), self._is_refilled(move)
        sets = self.turn.sets_taken(move.gone.keys(), refilled, move.sight.settled, glimpsed)
        claims: list[Cards] = [held] if mended else sets
        if may_accuse and not claims and self.turn.is_wrong_claim and not self._may_be_innocent(move):
            claims.append(self.turn.missing)
        return reduce(lambda game, cards: game._ruled(cards, move.sight.time), claims, self)

    def _may_be_innocent(self, move: _Move) -> bool:
        before, full_deal = {*move.before, *self.turn.missing}, self.rules.full_deal
        awaits_deal = (self.tally.deck or 0) >= 3 and len(before) >= full_deal - 3 and not self._refused
        clearing_up = len(before) < full_deal and not (awaits_deal or find_sets(before))
        # Cards come and go in threes. If these do not add up, some are left from a set whose third card went unread.
        adds_up = (full_deal - len(before)) % 3 <= move.sight.doubts
        may_lie_there = not move.sight.guesses.isdisjoint(self.turn.missing)
        return clearing_up or may_lie_there or (self._doubted and len(move.gone) < 3 and not adds_up)

    def _ruled(self, cards: Cards, time: float) -> Self:
        since, tally = self.looking_since, self.tally
        # Nobody knows when the second of two sets in a row was found.
        is_timed = since is not None and since <= self.turn.began and not self.rulings
        ruling = Ruling(tuple(cards.values()), round(self.turn.began - (since or 0), 1) if is_timed else None)
        game = replace(self, turn=self.turn.ruled(cards), _played_on=True, _glimpsed={})
        if any(len(won.names) > 1 and won.names <= ruling.names for won in tally.sets):
            return game  # Winnings that lay too near the layout for a while.
        game = replace(game, rulings=(*self.rulings, ruling))
        if not ruling.valid:
            return replace(game, tally=replace(tally, wrong_claims=tally.wrong_claims + 1), _refused=cards)
        # A count that does not add up is dropped, since a second slip could make it look right.
        deck = (self.deck.lost() if tally.deck is None else self.deck).with_dealt(cards)
        tally = replace(tally, sets=(*tally.sets, ruling))
        return replace(game, tally=tally, deck=deck, _refused={}, looking_since=time)

    def _given_up(self, arrived: list[Card]) -> Self:
        missing, deck = self.turn.missing.keys(), self.deck
        went_unread = 0 < (unread := -len(missing) % 3) <= self._lacking and (arrived or self._doubted)
        if went_unread:
            deck = deck.with_gone_unread(unread)
        elif len(missing) < 3 or deck.are_newest(missing):
            deck = deck.with_undealt(missing - self.tally.won)  # Never there, or back in the deck.
        game = replace(self, turn=self.turn.given_up(arrived), deck=deck)
        only_reread = len(arrived) == len(missing) and game.turn.suspect.issuperset(arrived)
        return game._asking(self.turn.missing) if (arrived or went_unread) and not only_reread else game

    def _swept(self, move: _Move) -> Self:
        """A handful may hold a set by chance. One that went before it, or at the deck's end, was probably taken."""
        by_chance = move.gone if len(move.gone) > 3 and self.tally.deck != 0 else {}
        game = self._asking(card for card in self.turn.missing if card not in by_chance)
        game = replace(game, questions=tuple(cards for cards in game.questions if find_sets(cards)))
        turn = self.turn.after(self.layout, (), self.turn.began)
        return replace(game, tally=replace(self.tally, deck=None), layout={}, turn=turn.suspecting(turn.missing))

    def _asking(self, cards: Iterable[Card]) -> Self:
        """Whole sets first, and then the rest by threes."""
        left, questions = [card for card in cards if card not in self.tally.won], list(self.questions)
        while left:
            sets = find_sets(left)
            questions.append(tuple(left[at] for at in sets[0]) if sets else tuple(left[:3]))
            left = [card for card in left if card not in questions[-1]]
        return replace(self, questions=tuple(questions))

    def _joined_by(self, arrived: list[Card], time: float) -> Self:
        tally = self.tally
        if tally.sets and (last := tally.sets[-1].names) <= self.layout.keys() and not last.isdisjoint(arrived):
            tally = replace(tally, sets=tally.sets[:-1])  # A good set was put back.
        won = tally.won & self.layout.keys()
        deck = self.deck.with_dealt(arrived)
        game = self if deck == self.deck else replace(self, looking_since=time, _played_on=False)
        deck = deck.lost() if len(won) > 3 else deck  # Sets are being shuffled back in.
        return replace(game, tally=tally, turn=self.turn.suspecting(won), deck=deck)

    def _counted(self, sight: Sight) -> Self:
        missing = self.turn.missing
        lacking = max(self.rules.full_deal - len(self.layout), -len(self.layout) % 3)
        deck = self.deck.left(min(sight.doubts, lacking))
        if deck and deck % 3 and not (lacking or missing):
            deck = None  # Cards come in threes, so one has been misread.
        # With every card accounted for, something doubtful is a spot in the cloth.
        all_read = not sight.doubts or (self.deck.all_seen and len(self.layout) % 3 == 0)
        over = sight.settled and deck == 0 and all_read and not find_sets({*self.layout, *missing, *self._refused})
        tally = replace(self.tally, deck=deck, over=over)
        doubted = sight.doubts > 0 or (self._doubted and (lacking - len(missing)) % 3 != 0)
        return replace(self, tally=tally, _doubted=doubted, _lacking=self._lacking if missing else lacking)
