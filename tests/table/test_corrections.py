"""A person says what a card is, while the reader goes on misreading it."""

from contextlib import closing
from dataclasses import replace

import pytest

from harness.stories import EXTRA, Story, centre
from setsight.config.settings import Setup, TableSettings
from setsight.game.words import STANDARD_WORDS
from setsight.match.host import Host
from setsight.match.loop import Loop, Notice, Taken
from setsight.match.saver import Saver
from setsight.match.store import GameStore
from setsight.sources.frame import Frame, Skipped
from setsight.table.session import Session
from tests.helpers import NO_SET
from tests.panel.tables import HEARTS
from tests.table.test_refereed_tables import A_SET, LAYOUT

pytestmark = pytest.mark.slow

TRUE, MISREAD = EXTRA[0], replace(EXTRA[0], color="green")
CELL = (2, 3)


def misreading(reader, how):
    def read(picture):
        reading = reader.read(picture)
        others = tuple(seen for seen in reading.cards if seen.card != TRUE)
        wrong = [replace(seen, card=MISREAD) for seen in reading.cards if seen.card == TRUE]
        if how == "unread":
            return replace(reading, cards=others, unread=tuple(seen.corners for seen in wrong))
        return replace(reading, cards=(*others, *(replace(seen, confidence=how) for seen in wrong)))

    return read


class Table:
    """Runs the loop a few frames at a time, from a bare table and a deal."""

    def __init__(self, read, words=STANDARD_WORDS, saver=None):
        self.story, self.rulings, self._queue, self._shown = Story([]), [], [], 0
        self.start(read, words, saver)
        self.film(3)
        for at, card in enumerate(LAYOUT):
            self.story.put((at % 3, at // 3), card)
        self.film(7)

    def start(self, read, words=STANDARD_WORDS, saver=None):
        self.session = Session()
        self.host = Host(self.session, Setup(players=["Ann"]), saver, words)
        self._events = Loop(self, read, TableSettings(), self.session, self.host).run()

    def frames(self):
        while True:
            yield self._queue.pop(0) if self._queue else Skipped("waiting")

    def tune(self, frame, cards):
        pass

    def film(self, frames, **hand):
        self.story.film(frames, **hand)
        self._queue += [Frame(picture, at, at) for at, picture in enumerate(self.story.pictures)][self._shown :]
        self._shown = len(self.story.pictures)
        while not isinstance(event := next(self._events), Notice):
            self.rulings += [event.ruling] if isinstance(event, Taken) else []

    def correct(self, cell, card):
        board = self.session.state.board
        places = [(place.row, place.column) for place in board.places + board.unread_places]
        self.host.correct(board.tracks[places.index(cell)], card)

    @property
    def sure(self):
        return {seen.card for seen in self.session.state.board.cards if seen.sure}


@pytest.mark.parametrize("how", [0.99, 0.6, "unread"])
def test_a_correction_outlasts_a_hand_and_decides_the_ruling(reader, how):
    table = Table(misreading(reader, how))
    assert TRUE not in table.sure
    table.correct(CELL, TRUE)
    table.film(6)
    assert (table.sure, table.session.state.answer, table.session.state.tally.deck) == (set(LAYOUT), "set", 69)
    table.film(3, palm=centre(CELL))
    table.film(6)
    assert (table.sure, table.rulings) == (set(LAYOUT), [])
    table.film(1, palm=centre(CELL))
    for cell in A_SET:
        table.story.table.lift(cell)
    table.film(6)
    assert [(ruling.valid, TRUE in ruling.names) for ruling in table.rulings] == [(True, True)]
    assert table.session.state.tally.deck == 69


def test_a_correction_follows_its_card_through_a_bump_and_keeps_its_words(reader):
    table = Table(misreading(reader, 0.99), HEARTS)
    table.correct(CELL, TRUE)
    table.story.table.aim(0.3, 1)
    table.film(6)
    assert str(HEARTS.label(TRUE)) in map(str, table.session.state.board.cards)


def test_a_correction_leaves_with_its_card(reader):
    table = Table(misreading(reader, 0.99))
    table.correct(CELL, TRUE)
    table.film(6)
    table.film(1, palm=centre(CELL))
    table.story.put(CELL, EXTRA[1])
    table.film(6)
    assert table.sure == {*NO_SET[:11], EXTRA[1]}


def test_naming_a_card_after_another_puts_that_one_in_doubt_until_it_is_named_too(reader):
    table = Table(reader.read)
    table.correct(CELL, LAYOUT[0])
    table.film(6)
    state = table.session.state
    assert ([seen.doubts for seen in state.board.cards if not seen.sure], state.tally.deck) == ([("duplicate",)], 69)
    table.correct((0, 0), TRUE)
    table.film(6)
    assert (table.sure, table.session.state.tally.deck, table.rulings) == (set(LAYOUT), 69, [])


def test_a_correction_of_no_card_in_play_changes_nothing(reader):
    table = Table(reader.read)
    table.host.correct(999, LAYOUT[0])
    table.film(3)
    assert table.sure == set(LAYOUT)


def test_a_correction_follows_its_card_to_another_place(reader):
    table = Table(misreading(reader, 0.99))
    table.correct(CELL, TRUE)
    table.film(6)
    table.film(1, palm=centre(CELL))
    table.story.put(CELL, LAYOUT[0])
    table.story.put((0, 0), TRUE)
    table.film(6)
    assert (table.sure, table.rulings, table.session.state.tally.deck) == (set(LAYOUT), [], 69)


def test_a_correction_of_the_words_alone_is_shown(reader):
    table = Table(reader.read, HEARTS)
    table.correct(CELL, TRUE)
    table.film(6)
    assert str(HEARTS.label(TRUE)) in map(str, table.session.state.board.cards)


def lift(table, cells):
    table.film(1, palm=centre(cells[-1]))
    for cell in cells:
        table.story.table.lift(cell)


@pytest.mark.parametrize(("how", "cell"), [(0.99, CELL), (0.99, (0, 4)), (0.6, CELL), ("unread", CELL)])
def test_a_correction_outlasts_its_card_being_lifted_and_put_back(reader, how, cell):
    table = Table(misreading(reader, how))
    table.correct(CELL, TRUE)
    table.film(6)
    lift(table, [CELL])
    table.film(6)
    assert table.sure == set(NO_SET[:11])
    table.story.put(cell, TRUE)
    table.film(8)
    assert (table.sure, table.host.game.claims, table.host.game.deck) == (set(LAYOUT), (), 69)


@pytest.mark.parametrize("how", [0.99, 0.6, "unread"])
def test_a_restart_keeps_the_game_and_its_correction(reader, how, tmp_path):
    read, store = misreading(reader, how), GameStore(tmp_path / "games.db")
    with closing(Saver(store)) as saver:
        table = Table(read, saver=saver)
        table.correct(CELL, TRUE)
        table.film(6)
        key = table.host.game.key
    with closing(Saver(store)) as saver:
        table.start(read, saver=saver)
        table.film(8)
        assert (table.host.game.key, table.sure, table.host.game.deck) == (key, set(LAYOUT), 69)
        lift(table, A_SET)
        table.film(6)
    assert [game.scores for game in store.history().summaries.values()] == [{"Ann": 1}]


def test_mending_a_correction_that_made_a_duplicate_makes_the_other_card_sure_again(reader):
    table = Table(reader.read)
    table.correct(CELL, LAYOUT[0])
    table.film(12)
    table.correct(CELL, TRUE)
    table.film(6)
    assert (table.sure, table.host.game.claims, table.host.game.deck) == (set(LAYOUT), (), 69)


@pytest.mark.parametrize("still_frames", [0, 6])
def test_the_card_that_it_was_taken_for_does_not_inherit_the_correction(reader, still_frames):
    table = Table(misreading(reader, 0.99))
    table.correct(CELL, TRUE)
    table.film(6)
    lift(table, A_SET)
    table.film(still_frames)
    for cell, card in zip(A_SET, [*EXTRA[1:], MISREAD], strict=True):
        table.story.put(cell, card)
    table.film(8)
    assert MISREAD in table.sure and TRUE not in table.sure
    assert [(claim.valid, TRUE in claim.cards) for claim in table.host.game.claims] == [(True, True)]
