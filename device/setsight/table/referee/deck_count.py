"""How many cards are left to deal: those that have not been seen, less those that came and went unread."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from typing import Self

from setsight.game import STANDARD_RULES, Card


@dataclass(frozen=True)
class DeckCount:
    dealt: frozenset[Card] = frozenset()
    newest: tuple[Card, ...] = ()
    """The last three dealt."""
    gone_unread: int | None = None
    """None where the referee came late, or the count has failed to add up."""
    deck: frozenset[Card] = STANDARD_RULES.deck

    @property
    def all_seen(self) -> bool:
        return self.deck <= self.dealt

    def left(self, lying_unread: int) -> int | None:
        if self.all_seen:
            return 0
        if self.gone_unread is None:
            return None
        return max(0, len(self.deck - self.dealt) - self.gone_unread - lying_unread)

    def are_newest(self, cards: Set[Card]) -> bool:
        return len(cards) == 3 and cards == set(self.newest)

    def with_dealt(self, cards: Iterable[Card]) -> Self:
        fresh = [card for card in cards if card not in self.dealt]
        return replace(self, dealt=self.dealt.union(fresh), newest=(*self.newest, *fresh)[-3:])

    def with_undealt(self, cards: Set[Card]) -> Self:
        return replace(self, dealt=self.dealt.difference(cards))

    def with_gone_unread(self, cards: int) -> Self:
        return self if self.gone_unread is None else replace(self, gone_unread=self.gone_unread + cards)

    def lost(self) -> Self:
        return replace(self, gone_unread=None)
