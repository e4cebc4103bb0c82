from contextlib import ExitStack, closing

import pytest

from tests.web.review.reviewing import THIRD_OF_A_DECK, Reviewing, Teaching


@pytest.fixture
def start_review(tmp_path):
    def start(cards=THIRD_OF_A_DECK, until_train=False):
        return opened.enter_context(closing(Reviewing(tmp_path / "deck", cards, until_train)))

    with ExitStack() as opened:
        yield start


@pytest.fixture
def reviewing(start_review):
    return start_review()


@pytest.fixture
def start_teaching(tmp_path):
    def start(drawn=False):
        return opened.enter_context(closing(Teaching(tmp_path / "deck", THIRD_OF_A_DECK if drawn else [])))

    with ExitStack() as opened:
        yield start
