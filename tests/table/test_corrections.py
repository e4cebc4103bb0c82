"""A person says what a card is, while the reader goes on misreading it."""

from dataclasses import replace

import pytest

from setsight.config.settings import TableSettings
from setsight.sources.frame import Frame, Skipped
from setsight.table.loop import Loop, Notice, Taken
from setsight.table.session import Session
from tests.helpers import NO_SET
from tests.table.stories import EXTRA, Story, centre
from tests.table.test_refereed_tables import A_SET, LAYOUT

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

    def __init__(self, read):
        self.story, self.session, self.rulings, self._queue = Story([]), Session(), [], []
        self._events = Loop(self, read, TableSettings(), self.session).run()
        self._shown = 0
        self.film(3)
        for at, card in enumerate(LAYOUT):
            self.story.put((at % 3, at // 3), card)
        self.film(7)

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

    def correct(self, cell, card, label=None):
        board = self.session.state.board
        places = [(place.row, place.column) for place in board.places + board.unread_places]
        self.session.correct(board.tracks[places.index(cell)], card, label)

    @property
    def sure(self):
        return {seen.card for seen in self.session.state.board.cards if seen.sure}


@pytest.mark.slow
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
    table = Table(misreading(reader, 0.99))
    table.correct(CELL, TRUE, "1 pink striped heart")
    table.story.table.aim(0.3, 1)
    table.film(6)
    assert "1 pink striped heart" in map(str, table.session.state.board.cards)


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
    table.session.correct(999, LAYOUT[0])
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
    table = Table(reader.read)
    table.correct(CELL, TRUE, "1 pink striped heart")
    table.film(6)
    assert "1 pink striped heart" in map(str, table.session.state.board.cards)
