"""Runs `setsight teach` on decks and an app that no shipped model has seen. Timing needs a quiet machine.

A deck's photos have a tilt of up to 30 degrees and a shadow. The most doubtful card is labelled truthfully until that
is enough. The model then reads 40 fresh scenes, and the real photos of the standard deck, where it must claim nothing.

Arguments: the folder of real pictures, then any of the parts' names to run those alone. `decks` names all eight decks.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from harness.crafted_decks import CRAFTED
from harness.owner import CENTRED, Owner, add_crops, real_pictures
from harness.strange_decks import APP, DECKS, by_the_dozen, nine_by_nine, photographed
from setsight import Reader
from setsight.app.play import screen_reader
from setsight.app.simulated_link import SimulatedLink
from setsight.dataset.evaluation import evaluate
from setsight.dataset.folders import read_dataset
from setsight.dataset.store import Store
from setsight.game.words import STANDARD_WORDS
from setsight.phone.player import Player
from setsight.phone.profile import known_profiles
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter
from setsight.sim.phone.view import Layout, ShownCard, View
from setsight.sim.scene import deal
from setsight.teach.fitting import model_file
from setsight.teach.labelling import Labelling
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import contains, stack
from setsight.vision.load import load_picture
from setsight.vision.medium import PHOTOS
from setsight.vision.model import ModelInfo
from setsight.vision.photo.reader import STANDARD_DECK

LABELS, FRESH_SCENES, GAMES = 12, 40, 10
TABLES = ("pale wood", "white", "wood", "dark", "carpet")
ALL_DECKS = DECKS | CRAFTED
HUE_SHIFT = 120
SCREEN = (1080, 2400)
MEASURED = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MB")
sys.exit(status)
"""


def score(model, pictures, words):
    """Each picture is its pixels, and each card with a point on it. A card is right if it is named in `words`."""
    reader, counts = Reader(model), Counter()
    for pixels, truth in pictures:
        cards = reader.read(pixels).cards
        under = contains(stack([seen.corners for seen in cards]), np.reshape([point for _, point in truth], (-1, 2)))
        right = set()
        for (card, _), holders in zip(truth, under.T, strict=True):
            good = [cards[i] for i in np.flatnonzero(holders) if str(cards[i]) == str(words.label(card))]
            counts.update(right=int(bool(good)), sure=int(any(seen.sure for seen in good)), cards=1)
            right |= set(good)
        counts.update(ghosts=int((~under.any(axis=1)).sum()), wrong=sum(one.sure for one in set(cards) - right))
    return (
        f"{counts['right']} of {counts['cards']} cards right ({counts['right'] / counts['cards']:.1%}), "
        f"{counts['sure']} of them sure; {counts['wrong']} wrong and sure; {counts['ghosts']} ghosts"
    )


def random_labels(pictures, words):
    lines = [
        f"{n}.png {x:.0f} {y:.0f} {words.label(card)}"
        for n, (_, truth) in enumerate(pictures)
        for card, (x, y) in truth
    ]
    return np.random.default_rng(0).choice(lines, LABELS, replace=False)


def teach(name, folder, pictures, labels):
    """Times the command, from the pictures and the lines of a label file. Gives the model's path."""
    for number, (pixels, _) in enumerate(pictures):
        cv2.imwrite(str(folder / f"{number}.png"), pixels)
    (folder / "labels.txt").write_text("\n".join(labels))
    command = [sys.executable, "-m", "setsight", "teach", "taught", folder, "--labels", folder / "labels.txt"]
    start, elsewhere = time.monotonic(), os.environ | {"XDG_DATA_HOME": str(folder), "HOME": str(folder)}
    # A child's peak memory starts from its parent's, so a small process starts the command.
    done = subprocess.run(
        [sys.executable, "-c", MEASURED, *command], env=elsewhere, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    took = f"{time.monotonic() - start:.1f} s ({done.stdout.splitlines()[-1]})"
    print(f"{name}: taught from {len(pictures)} pictures and {len(labels)} labels in {took}")
    return next(folder.rglob("taught.onnx"))


def compare(base, model, fresh, words):
    print(f"  before, in the standard words: {score(base, fresh(), STANDARD_WORDS)}")
    print(f"  after: {score(model, fresh(), words)}", flush=True)


def fresh_deals(rng):
    return [deal(12, rng) for _ in range(FRESH_SCENES)]


def deck(name, folder, data):
    (skin, words), table = ALL_DECKS[name], TABLES[list(ALL_DECKS).index(name) % len(TABLES)]
    pictures = list(photographed(by_the_dozen, skin, 1, surfaces=[table], shadow=True))
    with tempfile.TemporaryDirectory() as dataset:
        owner = Owner(Path(dataset), pictures, words, CENTRED)
        owner.answer_until_enough()
        labelled = owner.report()
    labels = [
        "{}.png {:.3f} {:.3f} ".format(*owner.spots[crop]) + str(owner.label_of(crop) or "not a card")
        for crop in owner.answered
    ]
    model = teach(f"{name} on {table}", folder, pictures, labels)
    print(f"  {labelled}")
    fresh = photographed(fresh_deals, skin, 100, surfaces=TABLES, shadow=True)
    print(f"  fresh scenes: {score(model, fresh, words)}", flush=True)
    print(f"  the standard deck: {on_the_standard_deck(model, data, folder)}", flush=True)


def on_the_standard_deck(model, data, folder):
    if not (labels := data / "tables/labels.json").exists():
        return "skipped, since the real photos are not here"
    results = folder / "results.jsonl"
    solve = [sys.executable, "-m", "setsight", "solve", "--json", "--model", model, labels.parent]
    results.write_bytes(subprocess.run(solve, capture_output=True, check=False).stdout)
    scorer = [sys.executable, data.parent / "tools/score.py", labels, "--json", "--results", results]
    counts = json.loads(subprocess.check_output(scorer))["all"]
    readings = [reading for reading in map(json.loads, results.read_text().splitlines()) if reading["cards"]]
    warned = sum(STANDARD_DECK in reading["warnings"] for reading in readings)
    return (
        f"{counts['false_claims']} false claims in {counts['boards']} photos, and {counts['sure_wrong']} cards wrong "
        f"and sure; it names the table model for {warned} of the {len(readings)} in which it finds cards"
    )


def real_crops(folder, data):
    """A real deck, taught from one crop of each card. The embedder has seen the standard symbols, but not this deck."""
    if not (data / "crops-check").exists():
        print("crops: skipped, since the real crops are not here")
        return
    crops = read_dataset(data / "crops-check")
    for seed in range(3):
        order, store = np.random.default_rng(seed).permutation(len(crops)), Store(folder / str(seed))
        shown = list({crops[at].card: crops[at] for at in order}.values())
        pictures = [load_picture(crop.path).pixels for crop in shown]
        names, labelling = add_crops(store, "deck", pictures[0], pictures), Labelling(store, PHOTOS)
        labelling.name({name: STANDARD_WORDS.label(crop.card) for name, crop in zip(names, shown, strict=True)})
        (model := folder / "taught.onnx").write_bytes(model_file(labelling.fit(), ModelInfo({}, {})))
        counts = evaluate(Classifier(model), [crop for crop in crops if crop not in shown]).counts
        print(f"crops-check from {len(shown)} of its crops, choice {seed}: {dict(counts)}", flush=True)


def screens(hands, seed):
    painter, layout = Painter(SCREEN, APP[0]), Layout(SCREEN)
    for cards in hands(np.random.default_rng(seed)):
        view = View("board", tuple(ShownCard(card, layout.place(place)) for place, card in enumerate(cards)))
        yield painter.draw(view), [(shown.card, np.multiply(shown.box.centre, SCREEN)) for shown in view.cards]


def app(folder, data):
    skin, words = APP
    pictures = list(screens(nine_by_nine, 1))
    model = teach("app", folder, pictures, random_labels(pictures, words))
    compare("phone", model, lambda: screens(fresh_deals, 100), words)
    link = SimulatedLink(conditions=Conditions(skin=skin))
    player = Player(link, screen_reader(str(model)), known_profiles())
    for _ in range(GAMES):
        player.play_game()
    games = link.app.results
    finished, wrong = sum(game.finished for game in games), sum(game.wrong_triples for game in games)
    print(f"  {finished} of {GAMES} simulated games finished, with {wrong} wrong triples")


def hue_shifted(labels, chosen):
    for pixels, truth in real_pictures(labels, chosen):
        hsv = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_BGR2HSV)
        hsv[..., 0] = (hsv[..., 0] + HUE_SHIFT) % 360
        yield np.uint8(np.round(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR) * 255)), truth


def shifted(folder, data):
    if not (labels := data / "find-a-set/labels.json").exists():
        print("shifted: skipped, since the real screenshots are not here")
        return
    pictures = list(hue_shifted(labels, slice(10, 45)))
    model = teach("shifted", folder, pictures, random_labels(pictures, STANDARD_WORDS))
    compare("phone", model, lambda: hue_shifted(labels, slice(45, 80)), STANDARD_WORDS)


def main(data="", *wanted):
    parts = {**{name: partial(deck, name) for name in ALL_DECKS}, "crops": real_crops, "app": app, "shifted": shifted}
    for name in [part for word in wanted for part in (ALL_DECKS if word == "decks" else [word])] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
