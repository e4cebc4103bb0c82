"""What the page offers for cards of another deck: to switch to an installed deck that reads them, or to teach it."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from setsight.errors import SetsightError
from setsight.teach.decks import all_decks
from setsight.vision.load import Picture
from setsight.vision.reader import Reader
from setsight.vision.reading import Doubt, Reading
from setsight.vision.wording import main_doubts
from setsight.web.live import Live
from setsight.web.malloc import return_free_memory
from setsight.web.messages import Offer

# A deck reads a picture if it is sure of this share of the cards. A hand or a glint may spoil one.
_SURE_SHARE = 0.8
SECONDS_FOR_NEW_CARDS, _SECONDS_FOR_THE_SAME = 5, 60


def offer_for(picture: Picture, reading: Reading) -> Offer | None:
    """None unless most cards are of another deck. It loads the installed decks, one at a time."""
    if not is_of_another_deck(reading):
        return None
    shares: dict[str, float] = {}
    for name in (name for name, deck in all_decks().items() if deck.reads_photos):
        with suppress(SetsightError):  # It may have been removed meanwhile.
            cards = Reader(name).read(picture).cards
            shares[name] = sum(seen.sure for seen in cards) / max(len(cards), len(reading.cards))
            if shares[name] == 1:
                break
    best = max(shares, key=shares.__getitem__, default=None)
    return {"switch_to": best if best and shares[best] >= _SURE_SHARE else None}


def is_of_another_deck(reading: Reading) -> bool:
    doubts = main_doubts(reading)
    return bool(reading.cards) and doubts[Doubt.UNKNOWN_DECK] + doubts[Doubt.STANDARD_DECK] > len(reading.cards) / 2


class TableOffers:
    """The offer for the live table. It is worked out on a thread of its own, and only while a page shows it."""

    def __init__(self, live: Live, decks: Callable[[], str], clock: Callable[[], float] = time.monotonic) -> None:
        """`decks` gives another value whenever a deck has changed, or another is in use."""
        self._live, self._decks, self._clock = live, decks, clock
        self._worker = ThreadPoolExecutor(1, "web offers")
        self._trial: Future[Offer | None] | None = None
        self._offer: Offer | None = None
        self._tried, self._ended_at = ("", frozenset[int]()), -math.inf

    def current(self) -> Offer | None:
        """It never waits."""
        state, frame = self._live.state, self._live.frame
        if self._trial and self._trial.done():
            trial, self._trial, self._ended_at = self._trial, None, self._clock()
            self._offer = trial.result()
        if frame is None or not is_of_another_deck(state.board.reading):
            return None
        now = decks, tracks = self._decks(), frozenset(state.board.tracks)
        if decks != self._tried[0] or (tracks and tracks.isdisjoint(self._tried[1])):
            self._offer = None
        rest = _SECONDS_FOR_THE_SAME if now == self._tried and self._offer else SECONDS_FOR_NEW_CARDS
        if state.settled and not self._trial and self._clock() >= self._ended_at + rest:
            self._tried, self._trial = now, self._worker.submit(offer_for, frame.picture, state.board.reading)
            self._worker.submit(return_free_memory)
        return self._offer

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
