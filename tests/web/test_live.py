import socket
import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest

from harness.web.served import PATIENCE, eventually, raw_request
from setsight import Card
from setsight.table.state import Button, Mode
from setsight.web import live
from setsight.web.describe import describe_state
from tests.helpers import NO_SET
from tests.panel.tables import AIM, EVERY_SCREEN, FOUND, HINT, table


@pytest.fixture
def encoded(monkeypatch):
    """The thread of each encoding so far."""
    threads, encode = [], live.encode_jpeg
    monkeypatch.setattr(
        live, "encode_jpeg", lambda *given: (threads.append(threading.current_thread()), encode(*given))[1]
    )
    return threads


def blue_of(response):
    return cv2.imdecode(np.frombuffer(response.body, np.uint8), cv2.IMREAD_COLOR)[..., 0].mean()


def test_every_state_can_be_told(served):
    for state in EVERY_SCREEN.values():
        served.show(state)
        told = served.ask("/api/state").json
        assert (told["answer"], told["lit"]) == (state.answer, [] if state.ruling else list(state.lit))
        assert len(told["board"]["things"]) == len(state.board.quads)


@pytest.mark.parametrize("mode", [Mode.HINT, Mode.AIM])
def test_nothing_sent_depends_on_which_cards_are_sets(mode):
    one = replace(FOUND, mode=mode)
    many = replace(table([Card(2, "green", "open", "diamond"), *NO_SET[:10], FOUND.board.cards[-1].card]), mode=mode)
    assert len(many.board.sets) > len(one.board.sets)

    def besides_the_faces(state):
        told = describe_state(state, [])
        for thing in told["board"]["things"]:
            for key in ("label", "words", "look", "card"):
                del thing[key]
        return told

    assert besides_the_faces(one) == besides_the_faces(many) == besides_the_faces(many.pressed(Button.NEXT))


def test_hints_come_one_at_a_time_and_the_picture_is_never_marked(served):
    pictures = set()
    for state in (FOUND, HINT):
        served.show(state)
        served.film()
        pictures.add(served.ask("/api/picture").body)
    assert len(pictures) == 1
    for lit in ([0], [0, 8], [0, 8, 11]):
        served.ask("/api/press/hint", "POST")
        assert served.ask("/api/state").json["lit"] == lit


def test_no_press_on_the_page_leads_from_aiming_to_the_sets(served):
    served.show(AIM)
    modes = []
    served.session.attach(type("Log", (), {"show": lambda _, state: modes.append(state.mode)})())
    for button in ("hint", "next", "mode", "mode"):
        assert served.ask(f"/api/press/{button}", "POST").status == 204
    assert modes == [Mode.AIM, Mode.HINT, Mode.AIM]


def test_a_photo_keeps_its_sets_back_while_someone_aims(served, photo):
    served.show(HINT.in_mode(Mode.AIM))
    told = served.upload(photo.read_bytes()).json
    assert (told["verdict"], told["sets"]) == ("sets", [])


@pytest.mark.slow
def test_a_picture_is_encoded_only_for_a_viewer_and_once_for_all(served, encoded):
    for _ in range(5):
        served.film()
        served.ask("/api/state")
    assert encoded == []
    pictures = [served.ask("/api/picture", Setsight_Viewer=name) for name in "abc"]
    assert {picture.status for picture in pictures} == {200}
    assert len(encoded) == 1
    assert encoded[0] is not threading.current_thread()
    assert served.ask(f"/api/picture?after={pictures[0].headers['Picture-Tag']}").status == 204


def test_a_stalled_viewer_holds_up_nobody(served):
    noise = np.random.default_rng(0).integers(0, 256, (900, 1600, 3), np.uint8)
    served.film(noise)
    request = raw_request(served.url, "GET", "/api/picture")
    with socket.create_connection(("127.0.0.1", served.port), PATIENCE) as stalled:
        stalled.sendall(200 * request)  # Far more than the buffers hold.
        assert stalled.recv(12) == b"HTTP/1.1 200"
        for blue in (40, 200):
            served.film((blue, 0, 0))
            assert eventually(lambda blue=blue: abs(blue_of(served.ask("/api/picture")) - blue) < 3)


def test_the_loop_does_not_wait_for_an_encoding(served, monkeypatch):
    begun, finish = threading.Event(), threading.Event()
    monkeypatch.setattr(live, "encode_jpeg", lambda *_: (begun.set(), finish.wait(PATIENCE), b"")[2])
    served.film()
    (viewer := threading.Thread(target=served.ask, args=["/api/picture"])).start()
    assert begun.wait(PATIENCE)
    served.film()
    served.show(FOUND)
    assert served.ask("/api/state").json["answer"] == "set"
    assert viewer.is_alive()
    finish.set()
    viewer.join()


def test_aiming_help_comes_in_aim_mode_and_when_no_card_is_found(served):
    served.film((12, 10, 8))
    for name, helped in (("aim", True), ("set", False), ("empty", True)):
        served.show(EVERY_SCREEN[name])
        advice = [check["advice"] for check in served.ask("/api/state").json["checks"]]
        assert ("Too dark: turn on a lamp." in advice) == helped, name
