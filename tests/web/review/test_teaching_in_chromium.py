"""The whole page at a phone's size: once with the real command and training, and then through each refusal."""

import json
import os
import re
import threading

import numpy as np
import pytest
from playwright.sync_api import expect

from setsight.teach import collection
from setsight.web.review.session import crop_id
from tests.helpers import setsight, setsight_process
from tests.web.chromium import PHONE, started
from tests.web.review.photos import (
    HANDS,
    choose_files,
    file_of,
    name_until_enough,
    scene,
    screenshot,
    shown,
    true_labels,
)
from tests.web.review.reviewing import WORDS
from tests.web.served import PATIENCE

TRAINING_MS = 600_000


def step(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).tap()


def picture(page, name):
    return page.locator("#pictures > li", has_text=name)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_from_no_photos_to_a_model_in_use(visit, tmp_path):
    home = {"env": os.environ | {"XDG_DATA_HOME": str(tmp_path)}, "cwd": tmp_path}
    with started("teach", "hearts", "--steps", 220, **home) as (process, link):
        page = visit(link, **PHONE)
        choose_files(page, "Take a photo", file_of("1.jpg"))
        expect(picture(page, "1.jpg").locator("text")).to_have_text(list("123456789"))
        choose_files(page, "Choose pictures", file_of("2.jpg"), file_of("3.jpg"))
        expect(page.locator("#photo-count")).to_have_text("27 cards from 3 pictures")
        assert fits_the_screen(page)

        second = setsight_process("teach", "hearts", **home)
        assert (second.returncode, "another setsight teach is working on hearts" in second.stderr) == (1, True)

        page.get_by_role("link", name="Name cards").tap()
        name_until_enough(page, true_labels(link))
        for control in ("#crop", "#confirm", "#hint", "#train"):
            expect(page.locator(control)).to_be_in_viewport(ratio=1)
        page.tap("#train")
        expect(page.locator("#stage")).to_have_text("Learning your cards", timeout=TRAINING_MS)
        page.close()

        page = visit(link, **PHONE)
        expect(page.locator("#model-title")).to_have_text("The model “hearts” is ready", timeout=TRAINING_MS)
        before, after = map(int, page.get_by_role("row", name="Whole card").locator("td").all_inner_texts())
        assert before < after and fits_the_screen(page)
        page.get_by_role("link", name="Try it on a new photo").tap()
        choose_files(page, "Take a photo", file_of("fresh.jpg"))
        expect(page.locator("#trial-cards li")).to_have_count(9)
        read = page.inner_text("#trial-cards")
        assert fits_the_screen(page)
        page.tap("#finish")
        expect(page.locator("#finished")).to_contain_text("setsight watch --model hearts")
        process.wait(PATIENCE)

    (tmp_path / "fresh.jpg").write_bytes(file_of("fresh.jpg")["buffer"])
    solved = {
        card["label"]
        for card in json.loads(setsight("solve", "fresh.jpg", "--model", "hearts", "--json", **home).stdout)["cards"]
    }
    assert all(label in read for label in solved)
    assert len(solved & {str(WORDS.label(card)) for card in HANDS["fresh.jpg"]}) >= 8


def test_pictures_are_refused_by_name_marked_dropped_and_brought_back(start_teaching, visit, monkeypatch):
    cut_photo = collection.cut_photo
    monkeypatch.setattr(collection, "cut_photo", lambda *given: cut_photo(*given)[1:])  # It misses the first card.
    teaching = start_teaching()
    page = visit(teaching.link, **PHONE)
    step(page, "Labels")
    expect(page.locator("#no-cards")).to_be_visible()
    step(page, "Try it")
    expect(page.locator("#no-model")).to_be_visible()
    step(page, "Photos")
    torn = {"name": "<b>torn.jpg", "mimeType": "image/jpeg", "buffer": b"?"}
    table = file_of("table.jpg", np.full((600, 800, 3), (30, 60, 90), np.uint8))
    choose_files(page, "Choose pictures", file_of("1.jpg"), torn, screenshot(), file_of("1.jpg"), table)
    expect(picture(page, "table.jpg")).to_contain_text("No card was found. Lay the cards apart")
    expect(page.locator("#not-added li")).to_have_text(
        [
            re.compile("^<b>torn.jpg: not a picture"),
            "screenshot.png: this is a screenshot, and mine is taught from photos",
            "1.jpg: this picture is here already",
        ]
    )

    picture(page, "table.jpg").get_by_role("button", name="Mark a missed card").tap()
    picture(page, "table.jpg").locator(".outlined").tap()
    expect(picture(page, "table.jpg").get_by_role("alert")).to_contain_text("no card can be made out there")

    tile, found = picture(page, "1.jpg"), set(true_labels(teaching.link).values())
    (missed,) = [drawn for drawn in scene("1.jpg").cards if WORDS.label(drawn.card) not in found]
    expect(tile.locator("polygon")).to_have_count(8)
    tile.get_by_role("button", name="Mark a missed card").tap()
    tile.locator("polygon").nth(2).tap()
    expect(tile.get_by_role("alert")).to_have_text("that is card 3, which was found already")
    x, y = missed.corners.mean(axis=0) * tile.locator(".outlined").bounding_box()["width"] / 1600
    tile.locator(".outlined").tap(position={"x": float(x), "y": float(y)})
    expect(tile.locator("polygon")).to_have_count(9)
    tile.locator("polygon").first.tap()
    assert true_labels(teaching.link)[shown(page)] == WORDS.label(missed.card)
    page.tap("#confirm")
    expect(page.locator("#given")).to_have_text("1")

    step(page, "Photos")
    tile.get_by_role("button", name="Drop picture").tap()
    expect(page.locator("#grid li")).to_have_count(0)
    page.reload()
    tile.get_by_role("button", name="Bring it back").tap()
    expect(page.locator("#grid li")).to_have_count(9)
    expect(page.locator("#given")).to_have_text("1")


def test_each_refusal_to_train_is_shown_and_the_page_stays_up(start_teaching, visit):
    from setsight_training.teaching import WorseError  # Here, since it loads PyTorch.

    teaching = start_teaching()
    page = visit(teaching.link, **PHONE)
    cause, force = page.locator("#cause"), page.get_by_role("button", name="Train anyway")
    step(page, "Model")
    page.tap("#start")
    expect(cause).to_contain_text("There are no cards yet")

    too_few = teaching.add(file_of("1.jpg")).json["added"]
    page.reload()
    page.tap("#start")
    expect(cause).to_contain_text("Training needs 18 different cards")
    expect(force).to_be_hidden()

    teaching.ask(f"/api/pictures/{too_few}/dropped", "PUT")
    teaching.add(file_of("crowded.jpg"))
    teaching.truth = labels = true_labels(teaching.link)
    teaching.workflow.labelling.name({name: labels[crop_id(name)] for name in teaching.workflow.labelling.store.paths})
    page.reload()
    page.tap("#start")
    expect(cause).to_have_text("training needs a second picture, to check the result on: add one")

    def worse(forced, watch):
        before = dict.fromkeys(("card", "number", "color", "fill", "shape"), 9)
        mistakes = [{"file": misread, "read": "3 red open oval"}]
        raise WorseError({"cards": 9, "before": before, "after": before | {"card": 8}, "mistakes": mistakes})

    misread, teaching.train = next(iter(teaching.workflow.labelling.store.paths)), worse
    force.tap()
    expect(cause).to_contain_text("the new model reads fewer cards right")
    expect(page.get_by_role("row", name="Whole card").locator("td")).to_have_text(["9", "8"])
    page.locator(".mistakes button", has_text=f"Labelled {labels[crop_id(misread)]}").tap()
    expect(page.locator("#crop")).to_be_in_viewport()
    assert shown(page) == crop_id(misread)

    def endless(forced, watch):
        while not threading.Event().wait(0.02):
            watch("Training", 30, 100)

    teaching.train = endless
    step(page, "Model")
    force.tap()
    expect(page.locator("#done")).to_have_attribute("value", "30")
    step(page, "Labels")
    page.tap("#reject")
    expect(page.locator("#error")).to_contain_text("the model is being trained")
    step(page, "Model")
    page.tap("#stop")
    page.tap("#start")

    def crash(forced, watch):
        raise MemoryError

    teaching.train = crash
    force.tap()
    expect(cause).to_have_text("the training failed: MemoryError()")
    assert teaching.name(crop_id(misread)).status == 200


@pytest.mark.parametrize("fault", ["no extra", "labels"])
def test_the_commands_own_refusals_reach_the_page(start_teaching, visit, monkeypatch, fault):
    monkeypatch.setattr("setsight.teach.workflow.can_train", lambda: False)
    teaching = start_teaching(drawn=True)
    labels = {name: teaching.truth[crop_id(name)] for name in teaching.workflow.labelling.store.paths}
    for name in list(labels)[::3] if fault == "labels" else ():
        labels[name] = labels[name]._replace(number=labels[name].number % 3 + 1)
    teaching.workflow.labelling.name(labels)
    page = visit(teaching.link, **PHONE)
    page.tap("#train")
    expect(page.locator("#cause")).to_contain_text("do not fit their cards" if fault == "labels" else "needs PyTorch")
    assert teaching.ask("/api/lesson").status == 200
