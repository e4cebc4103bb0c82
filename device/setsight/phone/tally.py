"""What the app has made of each triple of one game, and what that says of its deck."""

from collections.abc import Collection

from setsight.game import DECK, Card, find_sets

Cards = frozenset[Card]
FULL_DEAL = 12


class Tally:
    def __init__(self) -> None:
        self.taken: list[Cards] = []
        """Accepted, and seen to leave the board."""
        self.kept: list[Cards] = []
        """Accepted by a puzzle, which leaves the cards where they are."""
        self.refused: list[Cards] = []
        self.held: list[Cards] = []
        """Left selected. The app may have refused them, be slow to rule, or be waiting for a button."""
        self.tried: list[Cards] = []
        """Tapped, with no outcome yet."""
        self.table: Cards = frozenset()
        """The cards that were last known to be in play."""
        self._seen: set[Card] = set()
        self._count = 0
        """How many cards were in play when all of them were last seen."""
        self._most_dealt = self._largest_table = self._new_tables = 0
        self._refills = False

    @property
    def sets(self) -> int:
        return len(self.taken) + len(self.kept)

    @property
    def refusals(self) -> int:
        """An app that has taken a set waits for no button."""
        return len(self.refused) + len(self.held) * bool(self.sets)

    @property
    def untaken(self) -> Cards:
        return frozenset(DECK).difference(*self.taken)

    @property
    def deck_spent(self) -> bool:
        """Whether every card has been seen, by count or by name. A deck that deals more than 81 has no end."""
        return self._most_dealt == len(DECK) or self._most_dealt < len(DECK) == len(self._seen)

    @property
    def nothing_to_deal(self) -> bool:
        """In a game joined half way, the only sign is that an app which used to refill its table has ceased to."""
        return self.deck_spent or (self._refills and self._count < FULL_DEAL and not self._count % 3)

    @property
    def is_puzzle(self) -> bool:
        """Whether a card has counted twice. An app that only fails to redraw its cards would have refused it."""
        return len(frozenset().union(*self.kept)) < 3 * len(self.kept) and not self.refused

    @property
    def would_be_over(self) -> bool:
        """Whether the game would be over if the app took what was tried. Its end screen may hide the last deal."""
        if self.kept:
            return all(triple in self.tried for triple in self.untried(self.table))
        shrunk = self._count < min(FULL_DEAL, self._largest_table)
        return (self.would_be_spent or shrunk) and self.no_set_left

    @property
    def would_be_spent(self) -> bool:
        """Whether the deck is spent, or would be if the app took what was tried."""
        dealt = 3 * (len(self.taken) + len(self.tried)) + self._count
        return self.deck_spent or self._most_dealt < len(DECK) <= dealt

    @property
    def no_set_left(self) -> bool:
        return not find_sets(self.table.difference(*self.tried))

    def is_next_game(self, cards: Cards) -> bool:
        """Whether the app has dealt these from a fresh deck, with no end screen. Some deal anew after every set."""
        fresh = len(cards.difference(self.table, *self.tried)) > FULL_DEAL / 2 and not cards <= self.untaken
        return fresh and self.would_be_over and self._new_tables <= 1

    def see_returned(self, cards: Cards) -> None:
        """A triple that comes back had only given way to a message."""
        for triple in self.taken[-2:]:
            if triple <= cards:
                self.taken.remove(triple)
                self.refused.append(triple)

    def see(self, table: Cards, count: int) -> None:
        """These are the sure cards of all `count` in play. What was tried and is not among them has been taken."""
        while gone := next((cards for cards in self.tried + self.held if has_gone(cards, table)), None):
            self.take(gone, rest_stayed=len(table & self.table) > len(table) / 2)
        self._refills |= bool(self.taken and table - self.table) and count >= FULL_DEAL
        self.table, self._count, self._largest_table = table, count, max(self._largest_table, count)
        self._seen |= table
        self._most_dealt = max(self._most_dealt, 3 * len(self.taken) + count)

    def take(self, cards: Cards, rest_stayed: bool = True) -> None:
        self.taken.append(cards)
        self.table -= cards
        self._new_tables += not rest_stayed
        self.tried = [other for other in self.tried if not other & cards]
        # This app removes what it accepts, so what it left on the board was refused.
        self.refused += [other for other in self.held if other != cards] + (self.kept if rest_stayed else [])
        self.held, self.kept = [], [] if rest_stayed else self.kept

    def leave(self, cards: Cards, selected: bool, scored: bool) -> None:
        """The app has left these on the board: still `selected`, or with a lasting change elsewhere, or neither."""
        self.tried = [other for other in self.tried if other != cards]
        if selected:
            self.held.append(cards)
        elif scored and not self.taken:
            self.kept.append(cards)
        else:
            self.refused.append(cards)

    def finish(self) -> None:
        """The end screen confirms the last triple."""
        if self.tried:
            (self.kept if self.kept else self.taken).append(self.tried[-1])
            self.tried = []

    def untried(self, cards: Collection[Card]) -> list[Cards]:
        """The sets among these cards on which the app has not ruled."""
        return [triple for triple in _sets_among(cards) if not self.has_ruled_on(triple)]

    def has_ruled_on(self, cards: Cards) -> bool:
        return cards in self.kept or cards in self.refused or cards in self.held


def has_gone(cards: Cards, table: Cards) -> bool:
    """One of three may seem to stay, where an app's inks or shapes are named anew on each board."""
    return 2 * len(cards & table) < len(cards)


def can_be_cleared(cards: Cards) -> bool:
    """Whether the cards can be split into sets, with none left over."""
    sets = _sets_among(cards)

    def covers(left: Cards) -> bool:
        usable = [triple for triple in sets if triple <= left]
        # The card in fewest sets has fewest branches to try.
        choices = min(([triple for triple in usable if card in triple] for card in left), key=len, default=[])
        return not left or any(covers(left - triple) for triple in choices)

    return covers(cards)


def _sets_among(cards: Collection[Card]) -> list[Cards]:
    listed = sorted(cards, key=lambda card: card.index)
    return [frozenset(listed[place] for place in places) for places in find_sets(listed)]
