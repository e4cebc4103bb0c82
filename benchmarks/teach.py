"""Runs `setsight teach` on decks and an app that no shipped model has seen. Timing needs a quiet machine.

Arguments: the folder of real pictures, then any of the parts' names to run those alone.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.strange_decks import APP, DECKS, nine_by_nine, photo_of
from setsight import Card, Reader
from setsight.app.play import screen_reader
from setsight.game.words import STANDARD_WORDS
from setsight.phone.adb.connect import connect
from setsight.phone.player import Player
from setsight.phone.profile import known_profiles
from setsight.sim.phone.bench import AdbServer, Conditions, SimulatedPhone
from setsight.sim.phone.draw import Painter
from setsight.sim.phone.view import Layout, ShownCard, View
from setsight.sim.scene import deal
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import contains, stack

LABELS, FRESH_SCENES, GAMES = 12, 100, 10
HUE_SHIFT = 120
SCREEN = (1080, 2400)


def score(model, pictures, words):
    """Each picture is its pixels, and each card with a point on it. A card is right if it is named in `words`."""
    reader, right, sure, total, ghosts = Reader(model), 0, 0, 0, 0
    for pixels, truth in pictures:
        cards = reader.read(pixels).cards
        under = contains(stack([seen.corners for seen in cards]), np.reshape([point for _, point in truth], (-1, 2)))
        for (card, _), holders in zip(truth, under.T, strict=True):
            good = [cards[i] for i in np.flatnonzero(holders) if str(cards[i]) == str(words.label(card))]
            right, sure, total = right + bool(good), sure + any(seen.sure for seen in good), total + 1
        ghosts += int((~under.any(axis=1)).sum())
    return f"{right} of {total} cards right ({right / total:.1%}), {sure} of them sure; {ghosts} ghosts"


def teach(name, folder, pictures, words):
    """Names cards chosen at random, as a script would. Gives the model's path."""
    lines = []
    for number, (pixels, truth) in enumerate(pictures):
        cv2.imwrite(str(folder / f"{number}.png"), pixels)
        lines += [f"{number}.png {x:.0f} {y:.0f} {words.label(card)}\n" for card, (x, y) in truth]
    (folder / "labels.txt").write_text("".join(np.random.default_rng(0).choice(lines, LABELS, replace=False)))
    command = [sys.executable, "-m", "setsight", "teach", "taught", folder, "--labels", folder / "labels.txt"]
    start = time.monotonic()
    elsewhere = os.environ | {"XDG_DATA_HOME": str(folder), "HOME": str(folder)}
    done = subprocess.run(command, env=elsewhere, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    print(f"{name}: taught from {len(pictures)} pictures in {time.monotonic() - start:.0f} s")
    print(f"  {done.stdout.splitlines()[0]}")
    return next(folder.rglob("taught.onnx"))


def compare(base, model, fresh, words):
    print(f"  before, in the standard words: {score(base, fresh(), STANDARD_WORDS)}")
    print(f"  after: {score(model, fresh(), words)}", flush=True)


def photographed(hands, skin, seed, **options):
    rng = np.random.default_rng(seed)
    for cards in hands(rng):
        scene = photo_of(cards, skin, rng, **options)
        yield scene.picture, [(drawn.card, drawn.corners.mean(axis=0)) for drawn in scene.cards]


def fresh_deals(rng):
    return [deal(12, rng) for _ in range(FRESH_SCENES)]


def deck(name, folder, data):
    skin, words = DECKS[name]
    model = teach(name, folder, list(photographed(nine_by_nine, skin, 1, surfaces=["dark"])), words)
    compare("table", model, lambda: photographed(fresh_deals, skin, 100), words)
    print(f"  on white tables: {score(model, photographed(fresh_deals, skin, 101, surfaces=['white']), words)}")
    if (photos := data / "tables/labels.json").exists():
        kept = score(model, real_pictures(photos), Classifier(model).info.words)
        print(f"  the standard deck, on the real photos: {kept}")


def screens(hands, seed):
    painter, layout = Painter(SCREEN, APP[0]), Layout(SCREEN)
    for cards in hands(np.random.default_rng(seed)):
        view = View("board", tuple(ShownCard(card, layout.place(place)) for place, card in enumerate(cards)))
        yield painter.draw(view), [(shown.card, np.multiply(shown.box.centre, SCREEN)) for shown in view.cards]


def app(folder, data):
    skin, words = APP
    model = teach("app", folder, list(screens(nine_by_nine, 1)), words)
    compare("phone", model, lambda: screens(fresh_deals, 100), words)
    with AdbServer() as server, SimulatedPhone(server, conditions=Conditions(skin=skin)) as phone:
        with closing(connect(phone.serial, port=server.port, server_file=phone.server_file, notice=sys.exit)) as link:
            player = Player(link, screen_reader(str(model)), known_profiles())
            for _ in range(GAMES):
                player.play_game()
        games = phone.results()
    finished, wrong = sum(game.finished for game in games), sum(game.wrong_triples for game in games)
    print(f"  {finished} of {GAMES} simulated games finished, with {wrong} wrong triples")


def real_pictures(labels, chosen=slice(None), hue_shift=0):
    for entry in json.loads(labels.read_text())[chosen]:
        pixels = cv2.imread(str(labels.parent / entry["file"]))
        if hue_shift:
            hsv = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_BGR2HSV)
            hsv[..., 0] = (hsv[..., 0] + hue_shift) % 360
            pixels = np.uint8(np.round(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR) * 255))
        yield pixels, [(Card.parse(text), np.multiply((x, y), pixels.shape[1::-1])) for x, y, text in entry["cards"]]


def shifted(folder, data):
    if not (labels := data / "find-a-set/labels.json").exists():
        print("shifted: skipped, since the real screenshots are not here")
        return
    model = teach("shifted", folder, list(real_pictures(labels, slice(10, 45), HUE_SHIFT)), STANDARD_WORDS)
    compare("phone", model, lambda: real_pictures(labels, slice(45, 80), HUE_SHIFT), STANDARD_WORDS)


def main(data="", *wanted):
    parts = {**{name: partial(deck, name) for name in DECKS}, "app": app, "shifted": shifted}
    for name in wanted or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
