import json
from contextlib import ExitStack, closing

from harness.web.served import connect, eventually, token_in
from setsight.match.loop import Edited, NewBoard
from setsight.table.game import Game
from setsight.web.routes.events import MOST_BEHIND, MOST_LISTENERS
from tests.panel.tables import FOUND


def listen(served):
    connection = connect(served.url)
    connection.request("GET", "/api/events", headers={"Authorization": f"Bearer {token_in(served.url)}"})
    return connection, connection.getresponse()


def events_of(response):
    return (json.loads(line.removeprefix(b"data: ")) for line in response if line.startswith(b"data: "))


def test_a_listener_gets_the_table_as_it_is_and_then_each_event_in_order(served):
    events = [Edited(1, Game()), NewBoard(2, FOUND.board, Game()), *(Edited(frame, Game()) for frame in range(3, 9))]
    for event in events[:4]:
        served.view.publish(event)
    connection, response = listen(served)
    with closing(connection):
        for event in events[4:]:
            served.view.publish(event)
        heard = [line for _, line in zip(range(6), events_of(response), strict=False)]
    assert response.headers["Content-Type"].startswith("text/event-stream")
    assert heard == [json.loads(json.dumps(event.to_dict())) for event in (events[1], *events[3:])]


def test_it_needs_the_token_as_a_bearer_token(served):
    cookie = f"setsight-http={token_in(served.url)}"
    refused = [{"Authorization": None}, {"Authorization": "Bearer wrong"}, {"Authorization": None, "Cookie": cookie}]
    assert [served.ask("/api/events", Setsight_Viewer=None, **headers).status for headers in refused] == [401, 401, 403]
    assert served.ask("/api/events", Origin="http://other.test").status == 403
    assert served.ask("/api/state", Setsight_Viewer=None).status == 403


def test_listeners_are_limited_and_one_that_leaves_frees_its_place(served):
    def status():
        connection, response = listen(served)
        connection.close()
        return response.status

    with ExitStack() as opened:
        for _ in range(MOST_LISTENERS):
            connection, response = listen(served)
            opened.callback(connection.close)
            assert response.readline() == b":\n"
        assert status() == 429
    eventually(lambda: status() == 200)


def test_a_listener_that_falls_behind_is_cut_off_and_misses_nothing_before_that(served, monkeypatch):
    connection, response = listen(served)
    with closing(connection):
        served.view.publish(Edited(0, Game()))
        heard = events_of(response)
        assert next(heard)["frame"] == 0
        with monkeypatch.context() as stalled:
            stalled.setattr("setsight.web.live.ThreadEvent.notify", lambda event: None)
            for frame in range(MOST_BEHIND + 1):
                served.view.publish(Edited(frame, Game()))
        served.view.publish(Edited(0, Game()))
        assert list(heard) == []
