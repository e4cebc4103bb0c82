import pytest

from setsight.dataset.manifest import MANIFEST, load_manifest
from setsight.errors import DatasetError
from setsight.web.review.session import ReviewSession
from tests.web.review.photos import file_of, screenshot
from tests.web.review.reviewing import THIRD_OF_A_DECK, lesson_in


def statuses(reviewing, **headers):
    reads = ["/", "/review/review.js", f"/crops/{reviewing.crops()[0]}", "/api/lesson"]
    writes = ["/api/name", "/api/rename", "/api/undo", "/api/train"]
    asked = [*(("GET", path) for path in reads), *(("POST", path) for path in writes)]
    return {reviewing.ask(path, method, **headers).status for method, path in asked}


def test_other_sites_and_names_are_refused(reviewing):
    assert "default-src 'none'" in reviewing.ask("/").headers["Content-Security-Policy"]
    assert reviewing.ask(f"/crops/{reviewing.crops()[0]}").body.startswith(b"\xff\xd8")
    for headers in ({"Host": "other.test"}, {"Origin": "http://other.test"}, {"Sec_Fetch_Site": "cross-site"}):
        assert statuses(reviewing, **headers) == {403}
    assert reviewing.ask("/api/train", "POST", Setsight_Viewer=None).status == 403


def test_everything_needs_the_token_on_loopback_too(reviewing):
    assert reviewing.link.startswith("http://127.0.0.1:")
    assert statuses(reviewing, Authorization=None) == {401}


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


@pytest.mark.slow
def test_whatever_word_is_accepted_can_be_read_back(reviewing):
    crop = reviewing.crops()[0]
    for word in ("...", "-", "2", "two", "red", "s", "a.b", "x_y", "+", "not", "\u0130", "\U0001f600", '"'):
        assert reviewing.name(crop, color=word, shape=word).status == 200
        assert load_manifest(reviewing.folder).labels.popitem()[1].shape == word.lower()
    assert reviewing.saved()[crop].shape == '"'


def test_a_rename_merges_two_values_only_when_told_to(reviewing):
    for shape in ("heart", "moon"):
        reviewing.name(reviewing.crops(shape=shape)[0])
    renaming = {"attribute": "shape", "old": "moon", "new": "hearts"}
    assert reviewing.post("rename", **renaming).status == 409
    assert reviewing.post("rename", **renaming, merge=True).json["named_words"]["shape"] == ["heart"]


def test_a_second_run_cannot_overwrite_the_labels_of_the_first(reviewing):
    second = lesson_in(reviewing.folder)
    reviewing.name(crop := reviewing.crops()[0])
    with pytest.raises(DatasetError, match="another program has changed it"):
        second.name({second.proposals[-1].crops[0]: None})
    assert list(reviewing.saved()) == [crop]


def test_bad_requests_about_pictures_and_the_model_change_nothing(start_teaching):
    teaching = start_teaching()
    assert teaching.ask("/pictures/unknown").status == 404
    assert teaching.ask("/api/pictures/unknown/dropped", "PUT").status == 422
    assert teaching.post("pictures/unknown/cards", x=0.5, y=0.5).status == 422
    assert teaching.post("pictures/unknown/cards", x=2, y=0.5).status == 400
    assert teaching.ask("/api/pictures", "POST", b"", Content_Length=str(10**9)).status == 413
    assert teaching.ask("/api/pictures", "POST", b"?", Origin="http://other.test").status == 403
    assert "train one first" in teaching.ask("/api/photos", "POST", screenshot()["buffer"]).text
    assert teaching.ask("/api/pictures").json["pictures"] == []


@pytest.mark.slow
def test_once_a_screenshot_is_dropped_the_dataset_takes_photos_and_not_it(start_teaching):
    teaching = start_teaching()
    first = teaching.add(screenshot()).json["added"]
    assert teaching.add(file_of("1.jpg")).text == "this is a photo, and mine is taught from screenshots"
    teaching.ask(f"/api/pictures/{first}/dropped", "PUT")
    assert teaching.add(file_of("1.jpg")).status == 200
    assert "this is a screenshot" in teaching.ask(f"/api/pictures/{first}/dropped", "DELETE").text
    assert (load_manifest(teaching.folder).screens, len(teaching.ask("/api/lesson").json["cards"])) == (False, 9)
