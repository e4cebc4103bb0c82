import pytest

from setsight.dataset.store import Store
from setsight.sim.faces import draw_face
from setsight.teach.progress import still_to_do
from tests.web.review.reviewing import SKIN, THIRD_OF_A_DECK, WORDS, lesson_in


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pictures", "to_do"),
    [(1, "Still to do: add a second picture, to check the result on."), (2, None)],
)
def test_one_picture_is_not_called_enough_since_training_refuses_it(tmp_path, pictures, to_do):
    store, labels = Store(tmp_path), {}
    for picture in range(pictures):
        cards = THIRD_OF_A_DECK[picture::pictures]
        crops = [draw_face(card, SKIN, (288, 184)) for card in cards]
        labels |= zip(store.add("photo", crops[0], crops), map(WORDS.label, cards), strict=True)
    lesson = lesson_in(tmp_path)
    lesson.name(labels)
    assert still_to_do(lesson) == to_do
