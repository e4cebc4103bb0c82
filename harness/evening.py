"""A game night with no pictures: the test lays the cards, and says whose arm took them."""

import random
from itertools import combinations

from harness.stories import cells, centre, corners_at, reading_of
from setsight import find_sets
from setsight.config.settings import Setup, TableSettings
from setsight.game import DECK, third_card
from setsight.match.edits import Edit
from setsight.match.host import Host
from setsight.panel.score_wording import change_words
from setsight.table.layout.in_play import lay_out
from setsight.table.observer import Observation
from setsight.table.rulings import Sight
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reading import SeenCard

FAMILY = Setup(players=["Ann@left", "Ben@right", "Cy@top", "Di@top"])


class Evening:
    def __init__(self, setup=FAMILY, mode=Mode.SHOW, saver=None, seed=4, table=None):
        """With a `table`, it is switched on at that one. Otherwise it sees a deal."""
        self.session, self.time, self._settled = Session(mode), 0.0, False
        self.host = Host(self.session, setup, saver)
        rules = self.host.referee.rules
        self.deck = random.Random(seed).sample([card for card in DECK if card in rules.deck], len(rules.deck))
        self.lay([] if table is None else table)
        if table is None:
            self.wait(3)
            self.deal(rules.full_deal)

    @property
    def state(self):
        return self.session.state

    @property
    def game(self):
        return self.host.game

    @property
    def sets(self):
        return [[self.table[position] for position in members] for members in find_sets(self.table)]

    @property
    def no_set(self):
        first, second, *rest = self.table
        return next([first, second, third] for third in rest if not find_sets([first, second, third]))

    def wait(self, seconds):
        for _ in range(round(2 * seconds)):
            self.time += 0.5
            self.host.tick(self.time)

    def lay(self, cards, arms=None, unsure=(), **view):
        self.table = list(cards)
        seen = [
            SeenCard(card, corners_at(centre(cell)), 0.5 if card in unsure else 1)
            for card, cell in zip(cards, cells(21), strict=False)
        ]
        board = lay_out(reading_of(seen), TableSettings(full_deal=self.host.referee.full_deal))
        sure = tuple(one for one in seen if one.sure)
        sight = Sight(sure, self.time, self.time, doubts=len(unsure), interrupted=not self._settled, **view)
        self._settled = True
        self.host.tick(self.time)
        return self.host.see(Observation(board, sight, arms or {}))

    def deal(self, count=3):
        self.lay(self.table + [self.deck.pop() for _ in range(min(count, len(self.deck)))])

    def take(self, cards, *sides):
        """Gives whose claim it was taken to be."""
        claims = self.lay([card for card in self.table if card not in cards], dict.fromkeys(cards, frozenset(sides)))
        return self.game.name_of(claims[0][0]) if claims else None

    def take_with_a_card_never_seen(self):
        """Gives the set, which is two cards of the table and one that is dealt and taken before the table settles."""
        pair = next(pair for pair in combinations(self.table, 2) if third_card(*pair) in self.deck)
        self.deck.remove(unseen := third_card(*pair))
        self.lay([*(card for card in self.table if card not in pair), self.deck.pop(), self.deck.pop()])
        return {*pair, unseen}

    def edit(self, action, claim=None, name=None):
        """Of the game on the table. Gives the words for what has changed."""
        undo, redo = self.host.log.undo_and_redo
        target = {"undo": undo, "redo": redo}.get(action, claim and claim.id)
        player = dict(zip(self.game.setup.names, self.game.players, strict=True))[name] if name else None
        before, after = self.host.edit(self.game.key, Edit(action=action, id=target, player=player))
        return change_words(before.game, after.game)

    def turn(self, *sides, seconds=5):
        while not self.sets:
            self.deal()
        self.wait(seconds)
        player = self.take(self.sets[0], *sides)
        if len(self.table) < self.host.referee.full_deal:
            self.deal()
        return player

    def play_out(self, side_of_turn=lambda turn: "left"):
        """Gives how many sets were taken."""
        turns = 0
        while self.sets or self.deck:
            if self.sets:
                self.turn(side_of_turn(turns))
                turns += 1
            else:
                self.deal()
        self.wait(4)
        return turns
