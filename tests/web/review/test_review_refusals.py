import pytest

from setsight.dataset.manifest import MANIFEST
from setsight.errors import DatasetError
from setsight.web.review.session import ReviewSession
from tests.web.review.reviewing import THIRD_OF_A_DECK, lesson_in


def statuses(reviewing, **headers):
    reads = ["/", "/review/review.js", f"/crops/{reviewing.crops()[0]}", "/api/lesson"]
    writes = ["/api/name", "/api/rename", "/api/undo", "/api/train"]
    asked = [*(("GET", path) for path in reads), *(("POST", path) for path in writes)]
    return {reviewing.ask(path, method, **headers).status for method, path in asked}


def test_loopback_needs_no_token_but_other_sites_and_names_are_refused(reviewing):
    assert reviewing.link == f"http://127.0.0.1:{reviewing.port}/"
    assert "default-src 'none'" in reviewing.ask("/").headers["Content-Security-Policy"]
    assert reviewing.ask(f"/crops/{reviewing.crops()[0]}").body.startswith(b"\xff\xd8")
    for headers in ({"Host": "other.test"}, {"Origin": "http://other.test"}, {"Sec_Fetch_Site": "cross-site"}):
        assert statuses(reviewing, **headers) == {403}
    assert reviewing.ask("/api/train", "POST", Setsight_Viewer=None).status == 403


def test_on_the_network_everything_needs_the_token(as_if_on_the_network, reviewing):
    start, _, token = reviewing.link.partition("?token=")
    assert start == f"http://kitchen.local:{reviewing.port}/"
    assert statuses(reviewing) == {401}
    cookie = reviewing.ask(f"/?token={token}").headers["Set-Cookie"].partition(";")[0]
    assert reviewing.ask("/api/lesson", Cookie=cookie).status == 200


def test_bad_requests_change_nothing(reviewing):
    crop = reviewing.crops()[0]
    assert reviewing.ask("/api/name", "POST", "{").status == 400
    assert reviewing.name(crop, number="4").status == 400
    assert reviewing.name(crop, shape="x" * 5000).status == 413
    assert {reviewing.name(crop, shape=word).status for word in ("", " , ", "x" * 25, "bell\a")} == {422}
    assert reviewing.post("name", id="unknown", label=None).status == 422
    assert reviewing.post("rename", attribute="shape", old="star", new="moon").status == 422
    assert reviewing.post("rename", attribute="number", old="1", new="one").status == 400
    assert reviewing.ask("/crops/unknown").status == 422
    assert reviewing.ask("/review/serve.py").status == 404
    assert reviewing.saved() == {}


def test_a_label_that_cannot_be_saved_is_not_shown(reviewing):
    (reviewing.folder / MANIFEST).mkdir()
    refusal = reviewing.name(reviewing.crops()[0])
    assert (refusal.status, "cannot write" in refusal.text) == (422, True)
    assert not any(card["named"] for card in reviewing.ask("/api/lesson").json["cards"])


@pytest.mark.slow
def test_train_names_a_value_that_has_no_example(start_review):
    reviewing = start_review([card for card in THIRD_OF_A_DECK if card.number < 3])
    for crop in reviewing.crops():
        reviewing.name(crop)
    refusal = reviewing.post("train")
    assert (refusal.status, "needs a card with the number 3." in refusal.text) == (422, True)


def test_an_interrupted_review_stops_listening(reviewing):
    reviewing.close()
    with pytest.raises(ConnectionRefusedError):
        reviewing.ask("/")


def test_nothing_is_changed_once_the_lesson_is_handed_back(reviewing):
    desk = ReviewSession(lesson_in(reviewing.folder))
    desk.close()
    with pytest.raises(DatasetError, match="the review is over"):
        desk.name(reviewing.crops()[0], None)
