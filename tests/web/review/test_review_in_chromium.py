from playwright.sync_api import expect

from tests.web.chromium import PHONE
from tests.web.review.photos import enter
from tests.web.review.reviewing import THIRD_OF_A_DECK
from tests.web.served import PATIENCE

MARKUP = "<img/src=x><b>&amp;"


def tile(page, crop):
    return page.locator(f'#grid [data-id="{crop}"]')


def shown(page):
    return page.locator('#grid [aria-current="true"]').get_attribute("data-id")


def answer(page, key, labels_given):
    page.keyboard.press(key)
    expect(page.locator("#given")).to_have_text(str(labels_given))


def type_label(page, label):
    page.keyboard.press(str(label.number))
    for key, word in zip("rfv", label[1:], strict=True):
        page.keyboard.type(key + word)
        page.keyboard.press("Escape")


def test_a_deck_is_named_by_keyboard_alone_until_it_is_enough_and_train_ends_the_review(start_review, visit):
    reviewing = start_review(until_train=True)
    page = visit(reviewing.link)
    expect(page.locator("#hint")).to_contain_text("name 3 colours, 3 fills and 3 shapes")
    given = 0
    while given < 12 and "enough" not in page.inner_text("#hint"):
        type_label(page, reviewing.truth[shown(page)])
        answer(page, "Enter", given := given + 1)
    labels = {crop: tile(page, crop).locator(".label").text_content() for crop in reviewing.truth}
    hint, seen, unseen = page.inner_text("#hint"), page.inner_text("#seen"), page.locator("#unseen li").count()
    page.keyboard.press("Shift+T")
    expect(page.get_by_role("heading", name="Now look at the terminal")).to_be_visible()
    reviewing.thread.join(PATIENCE)
    assert not reviewing.thread.is_alive()
    assert labels == {crop: str(label) for crop, label in reviewing.truth.items()}
    assert ("That is enough" in hint, seen, unseen, len(reviewing.saved())) == (True, "27", 54, given)


def test_on_a_phone_a_new_word_spreads_to_like_cards_and_a_tap_fixes_a_label(reviewing, visit):
    page = visit(reviewing.link, **PHONE)
    first, *hearts = reviewing.crops(shape="heart")
    tile(page, first).tap()
    expect(page.locator("#crop")).to_be_in_viewport()
    expect(page.locator("#confirm")).to_be_in_viewport(ratio=1)
    field = page.get_by_label("New word for the shape")
    field.fill("butterfly")
    assert field.evaluate("field => field.scrollWidth <= field.clientWidth")
    field.fill("Heart")
    page.keyboard.press("Enter")
    expect(page.locator("#grid .label", has_text="heart")).to_have_count(9)
    assert all(tile(page, crop).inner_text().endswith("heart") for crop in hearts)

    tile(page, first).tap()
    enter(page, reviewing.truth[first])
    page.tap("#confirm")
    expect(tile(page, first).locator(".label")).to_have_text(str(reviewing.truth[first]))
    assert reviewing.saved() == {first: reviewing.truth[first]}
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_keys_fix_skip_reject_and_undo(reviewing, visit):
    page = visit(reviewing.link)
    doubtful = reviewing.ask("/api/lesson").json["cards"]
    assert shown(page) == doubtful[0]["id"]
    page.keyboard.press("k")
    crop = shown(page)
    assert crop == doubtful[1]["id"]
    number = reviewing.truth[crop].number
    page.keyboard.type(f"{number}edx")
    answer(page, "Enter", 1)
    assert {crop: str(label) for crop, label in reviewing.saved().items()} == {crop: f"{number} purple open oval"}

    rejected = shown(page)
    answer(page, "n", 2)
    expect(tile(page, rejected)).to_contain_text("not a card")
    assert reviewing.saved()[rejected] is None
    tile(page, rejected).click()
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_have_text("Choose its number first.")

    answer(page, "u", 1)
    assert (shown(page), list(reviewing.saved())) == (rejected, [crop])
    page.reload()
    expect(tile(page, crop)).to_contain_text(f"{number} purple open oval")


def test_markup_stays_text_a_fourth_word_is_refused_and_a_word_can_be_renamed(reviewing, visit):
    for shape, typed in {"heart": MARKUP, "moon": "moon", "bolt": "bolt"}.items():
        reviewing.name(reviewing.crops(shape=shape)[0], shape=typed)
    page = visit(reviewing.link)
    expect(page.locator("#grid .label", has_text=MARKUP)).to_have_count(9)
    tile(page, reviewing.crops(shape="heart")[1]).click()
    page.keyboard.type("vstar\n")
    expect(page.locator("#query-text")).to_contain_text("A deck has three shapes, and “star” would be a fourth")
    expect(page.locator("#query-text")).to_contain_text(MARKUP)
    assert (page.locator("b, [src=x]").count(), len(reviewing.saved())) == (0, 3)

    page.keyboard.press("Enter")  # It cancels.
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.keyboard.press("Escape")
    page.keyboard.press("m")
    page.select_option("#old-word", MARKUP)
    page.fill("#new-word", "love heart")
    page.keyboard.press("Enter")
    expect(page.locator("#grid .label", has_text="love-heart")).to_have_count(9)
    expect(page.locator("#renaming")).to_be_hidden()
    assert {label.shape for label in reviewing.saved().values()} == {"love-heart", "moon", "bolt"}

    page.keyboard.press("m")
    page.select_option("#old-word", "moon")
    page.fill("#new-word", "Bolts")
    page.keyboard.press("Enter")
    expect(page.locator("#query-text")).to_contain_text("“moon” and “bolt” would become one")
    assert {label.shape for label in reviewing.saved().values()} == {"love-heart", "moon", "bolt"}
    page.get_by_role("button", name="Yes, make them one").click()
    expect(page.locator("#renaming")).to_be_hidden()
    assert {label.shape for label in reviewing.saved().values()} == {"love-heart", "bolt"}


def test_a_new_word_for_a_named_value_offers_to_rename_it(reviewing, visit):
    first, second, *others = reviewing.crops(color="cyan")
    reviewing.name(first, color="purple")
    page = visit(reviewing.link, **PHONE)
    tile(page, second).tap()
    enter(page, reviewing.truth[second]._replace(color="blue"))
    page.tap("#confirm")
    page.get_by_role("button", name="Rename “purple” to “blue” on every card").tap()
    expect(page.locator("#given")).to_have_text("2")
    blue = page.locator("#grid button", has_text="blue").evaluate_all("tiles => tiles.map((tile) => tile.dataset.id)")
    assert set(blue) == {first, second, *others}


def test_a_label_that_does_not_fit_is_queried_before_it_is_saved(reviewing, visit):
    mended, kept, unasked, *others = reviewing.crops(number=1)
    for crop in others:
        reviewing.name(crop)
    page = visit(reviewing.link, **PHONE)
    for crop, choice in {mended: "It has 1", kept: "“3” is right"}.items():
        tile(page, crop).tap()
        enter(page, reviewing.truth[crop]._replace(number=3))
        page.tap("#confirm")
        expect(page.locator("#query-text")).to_contain_text("It looks like 1, not 3")
        assert crop not in reviewing.saved()
        page.get_by_role("button", name=choice).tap()
        expect(tile(page, crop)).to_have_class("named")
    assert [reviewing.saved()[crop].number for crop in (mended, kept)] == [1, 3]

    reviewing.name(unasked, number="3")
    page.reload()
    expect(page.locator("#hint")).to_contain_text("check 1 label that may be wrong")
    expect(page.locator("#question")).to_contain_text("This label does not fit")
    assert shown(page) == unasked


def test_a_double_click_names_one_card_and_a_small_phone_shows_every_control(reviewing, visit):
    page = visit(reviewing.link, **PHONE | {"viewport": {"width": 360, "height": 640}})
    for control in ("#crop", "#confirm", "#undo", "#hint", "#train"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    undo, bar = page.locator("#undo").bounding_box(), page.locator("#progress").bounding_box()
    assert undo["y"] + undo["height"] <= bar["y"]
    page.clock.install(time=0)
    page.clock.pause_at(10**6)  # Or a busy machine would make two clicks of it.
    box = page.locator("#confirm").bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    assert len(reviewing.saved()) == 1
    page.clock.resume()
    page.tap("#confirm")
    expect(page.locator("#given")).to_have_text("2")


def test_train_says_what_is_missing_and_the_page_says_when_setsight_has_gone(start_review, visit):
    reviewing = start_review(THIRD_OF_A_DECK[::3])
    page = visit(reviewing.link)
    page.click("#train")
    expect(page.locator("#train-error")).to_contain_text("Training needs 18 different cards")
    answer(page, "n", 1)
    reviewing.close()
    page.keyboard.press("n")
    expect(page.locator("#error")).to_contain_text("setsight does not answer")
