from collections import defaultdict
from statistics import mean

from harness.evening import Evening
from setsight import find_sets
from setsight.config.settings import Setup
from setsight.game import DECK
from setsight.match.opponent import delay, kind_of
from setsight.panel.wording import caption
from setsight.table.state import Answer, Mode
from tests.panel.tables import FOUND

LONG_ENOUGH = 20


def against(**how):
    return Evening(Setup(opponent="hard", hint_after=3600), Mode.REFEREE, **how)


def lit_cards(evening):
    return [evening.state.board.cards[position].card for position in evening.state.lit]


def test_it_is_slower_at_easier_levels_and_on_harder_sets():
    delays = defaultdict(list)
    for members in find_sets(DECK):
        for level in ("hard", "medium", "easy"):
            cards = [DECK[position] for position in members]
            delays[level, kind_of(cards)].append(delay(level, cards, "seed"))
    means = [mean(delays[level, kind]) for level in ("hard", "medium", "easy") for kind in (1, 2, 3, 4)]
    assert means == sorted(means) and 4 < means[0] < means[-1] < 90


def test_it_scores_when_its_cards_are_cleared_even_one_by_one():
    evening = against()
    evening.wait(4)
    assert evening.state.lit == ()
    evening.wait(LONG_ENOUGH)
    assert caption(evening.state) == "setsight calls SET!" and find_sets(called := lit_cards(evening))
    assert [evening.take([card]) for card in called] == [None, None, "setsight"]
    assert (evening.state.scores, evening.state.lit) == ({"You": 0, "setsight": 1}, ())


def test_the_player_who_is_quicker_scores():
    assert against().turn(seconds=3) == "You"


def test_it_does_not_call_while_a_hand_is_at_the_table():
    evening = against()
    evening.session.update(lambda state: state.stirred(frozenset()))
    evening.wait(LONG_ENOUGH)
    assert evening.state.answer == Answer.WITHHELD


def test_it_never_calls_on_a_doubtful_card():
    cards = [seen.card for seen in FOUND.board.cards]
    evening = against(table=[])
    evening.lay(cards, unsure=cards[11:])
    evening.wait(5 * LONG_ENOUGH)
    assert evening.state.lit == ()
    evening.lay(cards)
    evening.wait(LONG_ENOUGH)
    assert set(lit_cards(evening)) == {cards[0], cards[8], cards[11]}


def test_choosing_it_takes_the_sets_off_show():
    evening = Evening(Setup())
    evening.wait(100)
    evening.host.set_up(Setup(opponent="hard", hint_after=3600))
    evening.wait(1)
    assert (evening.state.mode, evening.state.lit) == (Mode.REFEREE, ())
