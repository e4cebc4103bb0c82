"""A lesson on a drawn deck of hearts, moons and bolts, and its review on a free loopback port."""

import json
import queue
import threading
from contextlib import suppress
from functools import cache, partial

from benchmarks.strange_decks import DECKS
from setsight.cli.teach import _train
from setsight.dataset.store import Store
from setsight.game import DECK
from setsight.sim.faces import draw_face
from setsight.teach.labelling import Labelling
from setsight.teach.workflow import Workflow
from setsight.vision.classifier import Classifier
from setsight.web.review.serve import review
from setsight.web.review.session import crop_id
from setsight.web.review.training import Training
from tests.web.served import PATIENCE, ask, eventually

SKIN, WORDS = DECKS["hearts"]
# Any three attributes come in all their combinations.
THIRD_OF_A_DECK = [card for card in DECK if sum(card.digits) % 3 == 0]


@cache
def _classifier():
    return Classifier("table")


def lesson_in(folder):
    return Labelling(Store(folder), _classifier())


def draw_dataset(folder, cards):
    """Crops as from two pictures. Gives each one's true label, by its id."""
    crops = [draw_face(card, SKIN, (288, 184)) for card in cards]
    store, half = Store(folder), len(crops) // 2
    names = store.add("first", crops[0], crops[:half]) + store.add("second", crops[-1], crops[half:]) if cards else []
    return {crop_id(name): WORDS.label(card) for name, card in zip(names, cards, strict=True)}


class Reviewing:
    def __init__(self, folder, cards, until_train):
        """`review` runs on a thread. Unless it is to wait for Train, `close` interrupts it as Ctrl-C would."""
        self.folder, self.truth = folder, draw_dataset(folder, cards)
        self._until_train, self._links, self._leave = until_train, queue.Queue(), threading.Event()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()
        self.link = self._links.get(timeout=PATIENCE)

    def ask(self, path, method="GET", body=None, **headers):
        return ask(self.link, path, method, body, **headers)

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

    def _run(self):
        with suppress(KeyboardInterrupt):
            review(lesson_in(self.folder), "127.0.0.1", 0, self._announce)

    def _announce(self, server):
        self._links.put(server.link)
        if not self._until_train:
            self._leave.wait()
            raise KeyboardInterrupt


class Teaching(Reviewing):
    """The whole page, as the command serves it. A test may put another function in the place of `train`."""

    def __init__(self, folder, cards):
        super().__init__(folder, cards, until_train=True)

    def add(self, file):
        return self.ask(f"/api/pictures?name={file['name']}", "POST", file["buffer"])

    def close(self):
        if self.thread.is_alive():
            self.ask("/api/training", "DELETE")
            eventually(lambda: self.post("finish").status == 200)
        super().close()

    def _run(self):
        self.workflow = Workflow("mine", self.folder, None)
        self.workflow.gather([], None, None, None, None)
        self.train = partial(_train, self.workflow, None)
        training = Training(self.workflow, lambda *given: self.train(*given), force=False)
        review(self.workflow.labelling, "127.0.0.1", 0, self._announce, training)
