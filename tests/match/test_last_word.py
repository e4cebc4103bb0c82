"""People can change any turn, and change it back. Nothing else changes a finished game."""

from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.evening import FAMILY, Evening
from setsight.config.settings import Setup
from setsight.errors import EditError
from setsight.match.edits import Edit
from setsight.match.recap import recap
from setsight.panel.score_wording import result
from setsight.table.state import Answer, Mode

PAIR = Setup(players=["Ann@left", "Ben@right"])


def test_a_missed_set_and_a_refused_one_give_the_right_winner():
    evening = Evening(PAIR)
    evening.turn("right")
    evening.turn("right")
    evening.turn("left")
    evening.take(evening.no_set, "left")
    evening.deal()
    evening.edit("stop")
    assert result(evening.game) == "Winner: Ben"
    assert evening.edit("accept", evening.game.claims[3]) == "Turn 4 is now a set by Ann. Before: a wrong claim by Ann."
    assert evening.edit("add", evening.game.claims[1], "Ann") == "Added turn 2: a set by Ann."
    assert (evening.state.scores, result(evening.game)) == ({"Ann": 3, "Ben": 2}, "Winner: Ann")
    assert [step["player"] for step in recap(evening.game)["steps"]] == ["Ben", "Ann", "Ben", "Ann", "Ann", None]


@pytest.mark.slow
def test_added_sets_do_not_hide_the_next_deal():
    evening = Evening(PAIR)
    for _ in range(4):
        evening.edit("add", name="Ann")
    turns = evening.play_out()
    assert (evening.state.scores["Ann"], evening.game.over) == (turns + 4, True)
    evening.lay([])
    evening.lay(Evening(seed=2).table)
    assert (evening.state.scores["Ann"], evening.game.deck) == (0, 69)


def test_a_refused_set_that_was_put_back_counts_once_when_it_is_overruled_and_taken_again():
    evening = Evening(PAIR)
    table, three = evening.table, evening.no_set
    evening.take(three, "left")
    evening.lay(table)
    evening.edit("accept", evening.game.claims[0])
    evening.lay(table)
    evening.take(three, "left")
    evening.deal()
    assert [(claim.valid, evening.game.name_of(claim)) for claim in evening.game.claims] == [(True, "Ann")]


def test_undo_and_redo_say_what_they_changed_and_act_once_however_many_ask():
    evening = Evening(PAIR)
    evening.turn("left")
    evening.turn("right")
    undo = Edit(action="undo", id=evening.host.log.undo_and_redo[0])
    assert evening.edit("undo") == "Removed turn 2: a set by Ben."
    with pytest.raises(EditError, match="changed meanwhile"):
        evening.host.edit(evening.game.key, undo)
    assert evening.state.scores == {"Ann": 1, "Ben": 0}
    assert evening.edit("redo") == "Added turn 2: a set by Ben."
    assert evening.state.scores == {"Ann": 1, "Ben": 1}


@pytest.mark.slow
def test_a_game_that_was_ended_by_mistake_goes_on():
    evening = Evening(PAIR)
    evening.turn("left")
    assert evening.edit("stop") == "The game has ended."
    evening.lay(evening.table)
    assert evening.edit("undo") == "The game is no longer ended."
    turns = evening.play_out()
    assert (evening.game.played_out, evening.state.scores["Ann"]) == (True, turns + 1)


@pytest.mark.parametrize("action", ["undo", "remove"])
@pytest.mark.parametrize("put_back_first", [False, True])
@pytest.mark.parametrize("rules", ["standard", "junior"])
def test_the_last_set_can_be_taken_back_and_played_again(rules, put_back_first, action):
    evening = Evening(PAIR.model_copy(update={"rules": rules}))
    turns = evening.play_out()
    finished, last = evening.game, evening.game.claims[-1]
    table = [*evening.table, *last.cards]
    if put_back_first:
        evening.lay(table)
        assert evening.game == finished
    evening.edit(action, last)
    if not put_back_first:
        evening.lay(table)
    assert not evening.game.over and evening.take(last.cards, "right") == "Ben"
    assert (evening.game.over, evening.state.scores) == (True, {"Ann": turns - 1, "Ben": 1})
    assert len(evening.game.steps) == len(finished.steps)


def test_points_stay_with_their_player_when_one_is_blanked_and_the_next_renamed():
    evening = Evening(PAIR)
    for side in ("left", "right", "right"):
        evening.turn(side)
    ann, ben = evening.game.players
    evening.host.set_up(Setup(players=["Benny@right"]), {"Benny": ben})
    assert (evening.state.scores, evening.game.questions) == ({"Benny": 2}, [])
    evening.host.set_up(Setup(players=["Gran", "Benny@right", "ANN@left"]), {"Gran": ben})
    assert (evening.state.scores, evening.game.players[1:]) == ({"Gran": 0, "Benny": 2, "ANN": 1}, (ben, ann))


def test_a_correction_after_the_game_was_ended_does_not_reopen_it():
    evening = Evening(PAIR)
    evening.turn("left")
    evening.edit("stop")
    before, (wrong, *others), right = recap(evening.game), evening.table, evening.deck[0]
    evening.host.correct(1, right)
    evening.lay([right, *others], corrections=((wrong, right),))
    evening.take(evening.sets[0], "right")
    assert (recap(evening.game), evening.state.answer, before["winners"]) == (before, Answer.GAME_OVER, ["Ann"])


@pytest.mark.slow
def test_a_correction_while_the_next_game_is_dealt_does_not_reopen_the_last():
    evening = Evening(PAIR)
    evening.play_out()
    before, wrong, cards = recap(evening.game), evening.table[0], Evening(seed=2).sets[0]
    evening.lay([wrong, *cards[1:]])
    evening.lay(cards, corrections=((wrong, cards[0]),))
    assert recap(evening.game) == before


@pytest.mark.slow
def test_the_set_up_of_the_next_game_waits_for_its_deal():
    evening = Evening(PAIR)
    turns = evening.play_out()
    evening.host.set_up(Setup(players=["Eve", "Fay"]))
    assert evening.state.scores == {"Ann": turns, "Ben": 0}
    evening.lay([])
    evening.lay(Evening(seed=2).table)
    assert evening.state.scores == {"Eve": 0, "Fay": 0}


def muddled(mode=Mode.SHOW):
    """A Junior game with a claim of each kind."""
    evening = Evening(FAMILY.model_copy(update={"rules": "junior"}), mode)
    evening.turn("left")
    table = evening.table
    evening.take(evening.no_set, "left")
    evening.lay(table)
    evening.take(evening.sets[0], "top")
    evening.take_with_a_card_never_seen()
    evening.deal()
    assert [claim.valid for claim in evening.game.claims] == [True, False, True, None]
    return evening


@cache
def muddled_log():
    return muddled().host.log


ACTIONS = st.sampled_from(["credit", "accept", "refuse", "remove", "add", "stop", "undo", "redo"])
EDITS = st.lists(st.tuples(ACTIONS, st.integers(0, 9), st.sampled_from([None, 1, 2, 3, 4])), max_size=12)


def edited(log, action, turn=0, player=None):
    claims = log.game.claims
    target = claims[turn % len(claims)].id if claims else None
    target = log.undo_and_redo[action == "redo"] if action in ("undo", "redo") else target
    return log.plus(Edit(action=action, id=target, player=player).event_for(log))


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True)
@given(EDITS)
def test_any_sequence_of_edits_can_be_undone_and_redone(edits):
    log = muddled_log()
    past, future = [log.game], []
    for action, turn, player in edits:
        if action != "undo" or len(past) > 1:
            with suppress(EditError):
                log = edited(log, action, turn, player)
                if action == "undo":
                    future.append(past.pop())
                elif action == "redo":
                    past.append(future.pop())
                else:
                    past, future = [*past, log.game], []
        assert log.game == past[-1] and recap(log.game)["scores"] == log.game.scores
    for game in past[-2::-1]:
        log = edited(log, "undo")
        assert log.game == game
    for game in past[1:] + future[::-1]:
        log = edited(log, "redo")
        assert log.game == game
    assert log.events[: len(muddled_log().events)] == muddled_log().events


ENDINGS = {"played out": Evening.play_out, "stopped": lambda one: one.edit("stop"), "swept": lambda one: one.lay([])}
SETUPS = st.builds(
    Setup,
    players=st.lists(st.sampled_from(["Ann", "Ben@top", "Cy", "Eve@left"]), unique=True),
    rules=st.sampled_from(["junior", "junior", "standard"]),
    opponent=st.sampled_from(["none", "hard"]),
    penalty=st.booleans(),
    hide_scores=st.booleans(),
    hint_after=st.sampled_from([1, 45]),
)


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(list(ENDINGS)), st.sampled_from(Mode), st.lists(SETUPS, min_size=1, max_size=3))
def test_no_set_up_changes_a_finished_game(ending, mode, setups):
    evening = muddled(mode)
    ENDINGS[ending](evening)
    finished = evening.game
    assert finished.over == (ending != "swept")
    for setup in setups:
        evening.host.set_up(setup, dict(zip(setup.names, finished.players, strict=False)))
        evening.wait(2)
        evening.lay(evening.table)
        assert recap(evening.host.held(finished.key).game) == recap(finished)
