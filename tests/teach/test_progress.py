import pytest

from harness.owner import add_crops
from harness.strange_decks import DECKS
from setsight.dataset.store import Store
from setsight.game import DECK
from setsight.sim.faces import draw_face
from setsight.teach.labelling import Labelling
from setsight.teach.progress import still_to_do
from setsight.vision.medium import PHOTOS

SKIN, WORDS = DECKS["hearts"]


@pytest.mark.parametrize(
    ("cards", "named", "to_do"),
    [
        (DECK[::7], 12, None),
        (DECK[::7], 0, "Still to do: name 3 colours, 3 fills and 3 shapes."),
        (DECK[::11], 8, "Teaching needs 9 different cards, and has 8. Add pictures of more cards."),
        (
            [card for card in DECK[::4] if card.shape != "oval"],
            14,
            "Teaching needs a card with another shape. Add pictures of more cards.",
        ),
        (DECK[:54:4], 14, "Teaching needs a card with the number 3. Add pictures of more cards."),
    ],
)
def test_one_table_is_enough_if_it_shows_every_value_and_each_is_named(tmp_path, cards, named, to_do):
    store, crops = Store(tmp_path), [draw_face(card, SKIN, (288, 184)) for card in cards]
    names, lesson = add_crops(store, "photo", crops[0], crops), Labelling(store, PHOTOS)
    lesson.name(dict(zip(names[:named], map(WORDS.label, cards), strict=False)))
    assert still_to_do(lesson) == to_do
