import pytest

from harness.evening import Evening
from setsight import Card, find_sets
from setsight.match.recap import recap, standings, summarise
from tests.helpers import NO_SET


def sets_on(step):
    cards = [Card.parse(card["label"]) for card in step["cards"]]
    return {frozenset(str(cards[position]) for position in members) for members in find_sets(cards)}


@pytest.mark.slow
def test_every_set_that_lay_there_is_taken_or_unseen_once():
    evening = Evening()
    turns = evening.play_out(lambda turn: "right" if turn % 3 else "left")
    described = recap(evening.game)
    steps = described["steps"]
    told = [frozenset(cards) for step in steps for cards in [step["taken"], *step["unseen"]] if cards]
    assert len(told) == len(set(told)) > turns and set(told) == set().union(*map(sets_on, steps))
    assert len({card["label"] for step in steps for card in step["cards"]}) == 81
    assert (steps[-1]["scores"], described["winners"]) == (evening.state.scores, ["Ben"])
    assert sum(kind["found"]["Ben"] for kind in described["kinds"]) == described["scores"]["Ben"]
    assert sum(kind["found"]["Cy"] + kind["missed"]["Cy"] for kind in described["kinds"]) == len(told)


def test_a_game_in_progress_names_no_set_that_is_still_there():
    evening = Evening()
    for _ in range(8):
        evening.turn("left")
        unseen = [set(cards) for step in recap(evening.game)["steps"] for cards in step["unseen"]]
        assert not any(cards <= set(map(str, evening.table)) for cards in unseen)
    assert unseen


def test_a_board_with_no_set_and_a_set_taken_one_by_one_are_whole_steps():
    evening = Evening(table=NO_SET)
    evening.deck = [card for card in evening.deck if card not in NO_SET]
    evening.deal()
    for card in evening.sets[0]:
        evening.take([card], "left")
    steps = recap(evening.game)["steps"]
    assert [(len(step["cards"]), step["valid"]) for step in steps] == [(12, None), (15, True)]


@pytest.mark.slow
def test_the_history_counts_wins_and_best_times():
    won, unfinished = Evening(), Evening()
    won.play_out()
    unfinished.turn("right", seconds=2)
    rows = [vars(standing) for standing in standings(summarise(one.game) for one in (won, unfinished))]
    assert rows[:2] == [
        {"name": "Ann", "games": 1, "wins": 1, "best_seconds": 5},
        {"name": "Ben", "games": 1, "wins": 0, "best_seconds": 2},
    ]
