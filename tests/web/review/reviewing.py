"""A lesson on a drawn deck of hearts, moons and bolts, and its review on a free loopback port."""

import json
import queue
import threading
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from benchmarks.strange_decks import DECKS
from setsight.dataset.store import Store
from setsight.game import DECK
from setsight.sim.faces import draw_face
from setsight.teach.labelling import Labelling
from setsight.vision.classifier import Classifier
from setsight.web.review.serve import review
from setsight.web.review.session import crop_id
from tests.web.served import PATIENCE, ask

SKIN, WORDS = DECKS["hearts"]
# Any three attributes come in all their combinations.
THIRD_OF_A_DECK = [card for card in DECK if sum(card.digits) % 3 == 0]


@cache
def _classifier():
    return Classifier("table")


def lesson_in(folder):
    return Labelling(Store(folder), _classifier())


class Reviewing:
    def __init__(self, folder, cards, until_train):
        """`review` runs on a thread. Unless it is to wait for Train, `close` interrupts it as Ctrl-C would."""
        crops = [draw_face(card, SKIN, (288, 184)) for card in cards]
        store, half = Store(folder), len(crops) // 2
        names = store.add("first", crops[0], crops[:half]) + store.add("second", crops[-1], crops[half:])
        self.folder, self.truth = folder, {crop_id(n): WORDS.label(c) for n, c in zip(names, cards, strict=True)}
        self._until_train, self._links, self._leave = until_train, queue.Queue(), threading.Event()
        self.thread = threading.Thread(target=self._run, args=(lesson_in(folder),), daemon=True)
        self.thread.start()
        self.link = self._links.get(timeout=PATIENCE)
        self.port = urlsplit(self.link).port

    def ask(self, path, method="GET", body=None, **headers):
        return ask(self.port, path, method, body, **headers)

    def post(self, action, **body):
        return self.ask(f"/api/{action}", "POST", json.dumps(body))

    def name(self, crop, **words):
        """With its true label, but for `words`."""
        label = self.truth[crop]
        return self.post("name", id=crop, label=label._asdict() | {"number": str(label.number)} | words)

    def crops(self, **values):
        return [crop for crop, label in self.truth.items() if values.items() <= label._asdict().items()]

    def saved(self):
        """The labels that a new lesson on the same folder finds."""
        lesson = lesson_in(self.folder)
        return {crop_id(p.crops[0]): p.card and lesson.words.label(p.card) for p in lesson.proposals if p.named}

    def close(self):
        self._leave.set()
        self.thread.join(PATIENCE)

    def _run(self, lesson):
        with suppress(KeyboardInterrupt):
            review(lesson, "127.0.0.1", 0, self._announce)

    def _announce(self, link):
        self._links.put(link)
        if not self._until_train:
            self._leave.wait()
            raise KeyboardInterrupt
