"""The routes of the Decks page. As for the Pi service, all that is written lies in the state folder."""

import shutil
import threading
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest

from harness.hearts import WORDS, file_of, scene, screenshot
from harness.web.chromium import running, started
from harness.web.served import ask, eventually
from harness.web.teaching import true_labels
from setsight.config.page_settings import settings_path
from setsight.dataset.manifest import MANIFEST, load_manifest
from setsight.errors import SetsightError
from setsight.files import state_folder
from setsight.teach.decks import LARGEST_UPLOAD, dataset_folder
from setsight.teach.workflow import sole_workflow
from setsight.vision.model import find_model, taught_model_path
from setsight.vision.reader import Reader
from tests.helpers import scene_of

pytestmark = pytest.mark.slow

TABLE = find_model("table").read_bytes()


def upload(home, name, content=TABLE, **headers):
    return home.ask(f"/api/decks?name={name}", "POST", content, **headers)


def choose(home, name):
    return home.ask("/api/deck-in-use", "PUT", {"name": name})


def in_use(home):
    return [name for name, deck in home.decks.items() if deck["in_use"]]


def test_a_deck_is_uploaded_chosen_remembered_downloaded_and_removed(open_home):
    home = open_home()
    assert upload(home, "Our%20Hearts.ONNX").json["name"] == "our-hearts"
    assert (state_folder() / "models/our-hearts.onnx").read_bytes() == TABLE
    assert choose(home, "our-hearts").status == 204
    home.close()
    home = open_home()
    assert (list(home.decks), in_use(home)) == (["table", "our-hearts"], ["our-hearts"])
    download = home.ask("/decks/our-hearts/model")
    assert (download.body, 'filename="our-hearts.onnx"' in download.headers["Content-Disposition"]) == (TABLE, True)
    assert home.ask("/api/decks/our-hearts", "DELETE").status == 204
    assert (list(home.decks), in_use(home)) == (["table"], ["table"])
    assert home.ask("/api/decks/our-hearts", "DELETE").status == 404
    assert "comes with setsight" in home.ask("/api/decks/table", "DELETE").text


def test_an_upload_gets_a_safe_name_and_replaces_nothing(home):
    files = ["a.onnx", "A.onnx", "table.onnx", "..%2F..%2Fup.onnx", "%3F.onnx", "x" * 300]
    names = ["a", "a-2", "table-2", "up", "deck", "x" * 50]
    assert [upload(home, file).json["name"] for file in files] == names
    assert {path.stem for path in state_folder().parent.rglob("*.onnx")} == set(names)


def test_a_bad_upload_is_refused_with_its_cause(home):
    damaged = upload(home, "a.onnx", TABLE[:5000])
    assert (damaged.status, "damaged" in damaged.text) == (422, True)
    large = upload(home, "a.onnx", b"", Content_Length=str(LARGEST_UPLOAD + 1))
    assert (large.status, large.text) == (413, "too large: the limit for an upload is 8 MB")
    assert list(home.decks) == ["table"]


def test_a_model_copied_to_the_services_folder_is_offered(open_home):
    state_folder().mkdir()
    copied = shutil.copy(find_model("table"), state_folder() / "hearts.onnx")
    (state_folder() / "torn.onnx").write_bytes(b"?")
    home = open_home(model=str(copied))
    assert (in_use(home), home.ask("/api/settings").json["models"]) == (["hearts"], ["hearts", "table"])
    assert "damaged" in home.decks["torn"]["error"] and choose(home, "torn").status == 422
    assert [choose(home, name).status for name in ("table", "hearts")] == [204, 204]


def test_the_command_for_a_copied_model_keeps_its_name_as_one_word(home):
    shutil.copy(find_model("phone"), state_folder() / "my app (1).onnx")
    assert home.decks["my app (1)"]["command"] == "setsight play --model 'my app (1)'"


def test_a_choice_that_cannot_be_saved_is_said_to_be_so(home):
    upload(home, "a.onnx")
    settings_path().mkdir()
    choose(home, "a")
    assert (in_use(home), "cannot write" in home.ask("/api/decks").json["unsaved"]) == (["a"], True)


def test_all_of_it_needs_the_token_and_is_closed_to_other_sites(home):
    reads = ["/api/decks", "/api/decks/hearts", "/decks/table/model", "/decks/hearts/crops/a", "/decks/a/pictures/b"]
    writes = [("POST", "/api/decks"), ("DELETE", "/api/decks/a"), ("PUT", "/api/deck-in-use")]
    asked = [*(("GET", path) for path in reads), *writes, ("POST", "/api/decks/hearts/table")]
    assert {home.ask(path, method, Authorization=None).status for method, path in asked} == {401}
    assert {home.ask(path, method, Sec_Fetch_Site="cross-site").status for method, path in asked} == {403}


def test_the_demo_has_decks_of_its_own_and_keeps_none(home):
    upload(home, "mine.onnx")
    with started("demo", "--web", 0, "--no-browser") as (process, link):
        assert ask(link, "/api/decks?name=other.onnx", "POST", TABLE).status == 200
        assert "onnx_cpp2py" not in Path(f"/proc/{process.pid}/maps").read_text()  # It would stay in memory.
        assert [deck["name"] for deck in ask(link, "/api/decks").json["decks"]] == ["table", "other"]
        assert ask(link, "/api/deck-in-use", "PUT", '{"name": "other"}').status == 204
        eventually(lambda: ask(link, "/api/state").json["board"]["things"])
        assert ask(link, "/api/decks/drawn/table", "POST").json["cards"]
    assert list(home.decks) == ["table", "mine"]


def test_a_new_deck_does_not_take_the_name_of_another(home):
    def new(name):
        return home.ask("/api/new-deck", "POST", {"name": name})

    upload(home, "a.onnx")
    assert new(" Our Hearts! ").json == {"name": "our-hearts", "known": False}
    assert new("दिल ❤️").json["name"] == "दिल" == home.ask(f"/api/decks/{quote('दिल')}").json["name"]
    assert [new(name).status for name in ("A", "table", "phone", "?!")] == [409, 409, 409, 422]
    home.add(file_of("1.jpg"))
    assert new("Hearts").json == {"name": "hearts", "known": True}


def test_bad_requests_change_nothing(home):
    assert home.post("table").text == "there is no picture from the camera"
    assert "not a picture" in home.add({"name": "torn.jpg", "buffer": b"?"}).text
    assert list(home.decks) == ["table"]
    before = home.add(file_of("1.jpg")).json
    (crop, label), picture = true_labels(home.link).popitem(), before["pictures"][0]["id"]
    assert home.add(file_of("1.jpg")).text == "this picture is here already"
    assert home.label(crop, label._replace(number=4)).status == 400
    assert {home.label(crop, label._replace(shape=word)).status for word in ("", " , ", "x" * 25, "bell\a")} == {422}
    assert home.label("unknown", label).status == 422
    assert home.post("rename", attribute="shape", old="star", new="moon").status == 422
    assert home.ask("/api/decks/hearts/pictures/unknown/dropped", "PUT").status == 422
    assert home.post(f"pictures/{picture}/cards", points=[[2, 0.5]]).status == 400
    for points in ([[0.5, 0.5]] * 4, [[0.1, 0.1], [0.2, 0.2], [0.3, 0.3], [0.1, 0.3]]):
        assert home.post(f"pictures/{picture}/cards", points=points).text == "those are not the four corners of a card"
    assert {home.ask(f"/api/decks/{name}").status for name in ("table", "%2E%2E", "a%20b")} == {422}
    assert home.deck | {"version": None} == before | {"version": None}


def test_a_label_that_cannot_be_saved_is_not_shown(home):
    home.add(file_of("1.jpg"))
    (manifest := dataset_folder("hearts") / MANIFEST).unlink(missing_ok=True)
    manifest.mkdir()
    refusal = home.label(*true_labels(home.link).popitem())
    assert (refusal.status, "cannot write" in refusal.text) == (422, True)
    assert not any(card["named"] for card in home.deck["cards"])


def test_whatever_word_is_accepted_can_be_read_back(home):
    home.add(file_of("1.jpg"))
    crop, label = true_labels(home.link).popitem()
    for word in ("...", "-", "2", "two", "red", "s", "a.b", "x_y", "+", "not", "\u0130", "\U0001f600", '"'):
        assert home.label(crop, label._replace(color=word, shape=word)).status == 200
        assert load_manifest(dataset_folder("hearts")).labels.popitem()[1].shape == word.lower()


def test_once_a_screenshot_is_dropped_the_deck_takes_photos_and_not_it(home):
    deck = home.add(screenshot()).json
    dropped = f"/api/decks/hearts/pictures/{deck['pictures'][0]['id']}/dropped"
    assert deck["command"] == "setsight play --model hearts"
    assert home.add(file_of("1.jpg")).text == "this is a photo, and hearts is taught from screenshots"
    home.ask(dropped, "PUT")
    assert len(home.add(file_of("1.jpg")).json["cards"]) == 9
    assert "this is a screenshot" in home.ask(dropped, "DELETE").text


def test_corners_replace_the_outline_of_a_card_on_a_screen(home):
    picture = home.add(screenshot()).json["pictures"][0]
    old = picture["cards"][3]
    cards = home.post(f"pictures/{picture['id']}/cards", points=old["corners"][::-1]).json["pictures"][0]["cards"]
    assert (len(cards), cards[3]["id"] != old["id"]) == (12, True)
    assert np.allclose(cards[3]["corners"], old["corners"], atol=0.003)


def test_a_dozen_right_labels_are_enough_and_none_is_queried(home):
    assert home.teach() == []
    assert sum(card["named"] for card in home.deck["cards"]) <= 12


def test_a_rename_reaches_the_model_in_use_at_once(home):
    home.teach()
    choose(home, "hearts")
    home.film(scene("fresh.jpg").picture)
    game = home.session.state.game
    renaming = {"attribute": "shape", "old": "moon", "new": "hearts"}
    assert home.post("rename", **renaming).status == 409
    assert home.post("rename", **renaming | {"new": "Banana"}).json["to_do"] is None
    home.film(scene("fresh.jpg").picture)
    read = {thing["label"] for thing in home.ask("/api/state").json["board"]["things"]}
    assert read == {str(WORDS.label(drawn.card)).replace("moon", "banana") for drawn in scene("fresh.jpg").cards}
    assert (home.session.state.game.key, home.session.state.game.claims) == (game.key, game.claims)
    home.post("undo")
    assert "moon" in Reader("hearts").words.shape


def test_a_deck_that_is_opened_again_is_ready_and_unchanged_and_is_removed_whole(open_home):
    (home := open_home()).teach()
    home.close()
    written, home = taught_model_path("hearts").stat(), open_home()
    assert (home.deck["ready"], home.deck["to_do"]) == (True, None)
    assert taught_model_path("hearts").stat().st_mtime_ns == written.st_mtime_ns
    home.ask("/api/decks/hearts", "DELETE")
    assert not dataset_folder("hearts").exists() and list(home.decks) == ["table"]


def test_a_browser_at_another_deck_takes_away_no_undo(home):
    home.add(file_of("1.jpg"))
    home.label(*true_labels(home.link).popitem())
    home.ask("/api/decks/moons")
    assert home.deck["can_undo"]
    for name in "abcd":
        home.ask(f"/api/decks/{name}")
    assert _is_free("hearts") and not _is_free("a")


def test_the_earlier_model_is_not_replaced_while_it_is_in_use(open_home):
    (home := open_home()).teach()
    first = taught_model_path("hearts").read_bytes()
    for old, new in (("moon", "banana"), ("bolt", "flash")):
        home.close()
        (home := open_home()).post("rename", attribute="shape", old=old, new=new)
        choose(home, "hearts-previous")
    assert taught_model_path("hearts-previous").read_bytes() == first
    assert {"banana", "bolt"} < set(Reader("hearts-previous-2").words.shape)


def test_a_dataset_that_was_changed_by_hand_reaches_the_model_in_use_when_it_is_opened(open_home):
    (home := open_home()).teach()
    home.close()
    manifest = dataset_folder("hearts") / MANIFEST
    manifest.write_text(manifest.read_text().replace("moon", "banana"))
    home = open_home(model="hearts")
    assert home.deck["in_use"] and "banana" in home.session.state.game.words.shape


def test_the_command_lists_its_deck_though_the_config_names_it_and_its_cards_are_elsewhere(tmp_path):
    (config := tmp_path / "config.toml").write_text('model = "hearts"')
    with running("teach", "hearts", "--config", config, "--dataset", tmp_path / "cards", said=(said := [])) as link:
        decks = ask(link, "/api/decks").json["decks"]
    assert [(deck["name"], deck["has_cards"]) for deck in decks] == [("table", False), ("hearts", True)]
    assert "film" not in "".join(said)


def test_the_page_and_the_command_take_turns_at_a_deck(open_home, monkeypatch):
    monkeypatch.setattr("setsight.web.decks.IDLE_SECONDS", 0.3)
    (home := open_home()).add(file_of("1.jpg"))
    eventually(lambda: _is_free("hearts"))
    with sole_workflow("hearts", None, None):
        for method in ("GET", "DELETE"):
            assert "another setsight teach" in home.ask("/api/decks/hearts", method).text
    assert len(home.deck["cards"]) == 9


def _is_free(name):
    try:
        with sole_workflow(name, None, None):
            return True
    except SetsightError:
        return False


def test_the_table_is_offered_the_deck_that_reads_it(home, monkeypatch):
    def offer_for(picture):
        home.film(np.full_like(picture, 40))
        home.film(picture)
        return eventually(lambda: home.ask("/api/offer").json)

    monkeypatch.setattr("setsight.web.offers.SECONDS_FOR_NEW_CARDS", 0)
    assert offer_for(scene("fresh.jpg").picture) == {"switch_to": None}
    home.teach()
    assert offer_for(scene("fresh.jpg").picture) == {"switch_to": "hearts"}
    choose(home, "hearts")
    home.film(scene("fresh.jpg").picture)
    assert home.ask("/api/offer").json is None
    assert offer_for(scene_of().picture) == {"switch_to": "table"}


def test_decks_are_tried_once_for_the_same_cards_and_not_on_the_cameras_thread(home, monkeypatch):
    threads = []
    monkeypatch.setattr(
        "setsight.web.offers.Reader", lambda name: threads.append(threading.current_thread().name) or Reader(name)
    )
    home.film(scene("fresh.jpg").picture)
    assert threads == []
    eventually(lambda: home.ask("/api/offer").json)
    for _ in range(10):
        home.film(scene("fresh.jpg").picture, 1)
        assert home.ask("/api/offer").json
    assert threads == ["web offers_0"]
