"""Writes the files in `stored/COMMIT/` with that commit's own code. `stored/README.md` gives the command.

Beside them goes `opened.json`, with what that commit made of them. Every picture is drawn.
"""

import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

import setsight
from harness.strange_decks import DECKS
from setsight.game import DECK
from setsight.sim.faces import draw_face
from setsight.sim.scene import Setting, draw_scene

STEPS = 40


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "setsight", *map(str, arguments)], check=True, stdout=subprocess.PIPE)


def teach_hearts(out, home, classifier):
    """Teaches from two photos of nine cards. One crop is called "not a card", and two have no label."""
    (skin, words), rng, lines = DECKS["hearts"], np.random.default_rng(1), []
    setting = Setting((560, 420), surface="dark", tilt=5, harshness=0)
    for name, cards in zip(("kitchen.jpg", "hall.jpg"), rng.permutation(len(DECK))[:18].reshape(2, 9), strict=True):
        scene = draw_scene([DECK[at] for at in cards], setting, rng, lambda card: draw_face(card, skin, (356, 228)))
        cv2.imwrite(str(home / name), scene.picture)
        lines += [(name, *drawn.corners.mean(axis=0).round(), words.label(drawn.card)) for drawn in scene.cards]
    lines[-3:] = [(*lines[-1][:3], "not a card")]
    (labels := home / "labels.txt").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    run("teach", "hearts", home / "kitchen.jpg", home / "hall.jpg", "--labels", labels, "--steps", STEPS, "--force")
    model, photo = (shutil.copy(home / name, out) for name in ("setsight/models/hearts.onnx", "kitchen.jpg"))
    shutil.copytree(home / "setsight/datasets/hearts", out / "dataset", ignore=shutil.ignore_patterns(".lock"))

    from setsight.dataset.folders import read_dataset
    from setsight.dataset.manifest import load_manifest

    crops, words = read_dataset(out / "dataset"), load_manifest(out / "dataset").words
    chances = classifier(model).classify(np.stack([crop.load() for crop in crops])).attributes.round(4).reshape(-1, 12)
    return {
        "crops": {crop.path.name: str(words.label(crop.card)) for crop in crops},
        "chances": {crop.path.name: row for crop, row in zip(crops, chances.tolist(), strict=True)},
        "photo": [
            card["label"] for card in json.loads(run("solve", photo, "--model", model, "--json").stdout)["cards"]
        ],
    }


def write_7afd358(out, home):
    from setsight.table.recording import Recorder
    from setsight.table.sources.frame import Frame
    from setsight.vision.classify import Classifier

    from setsight.config.load import load_settings
    from setsight.phone.profile import load_profile
    from setsight.web.token import load_token

    recorder = Recorder(out / "recording")
    for number, (time, blue) in enumerate(((7, 40), (7.25, 100), (8.5, 160))):
        recorder.add(Frame(np.full((36, 64, 3), (blue, 90, 30), np.uint8), number, time), "a drawn camera")
    recorder.close()
    return {
        "config": load_settings(out.parent / "config.toml").model_dump(mode="json"),
        "profile": load_profile(out.parent / "profile.toml").model_dump(mode="json"),
        "token": load_token(out / "web-token.json"),
        **teach_hearts(out, home, Classifier),
    }


def write_34fcdbe(out, home):
    from setsight.config.page_settings import PageSettings
    from setsight.config.settings import Settings
    from setsight.vision.classifier import Classifier
    from setsight.web.address import Address
    from setsight.web.certificate import certificate_path, load_certificate

    with mock.patch("socket.gethostname", return_value="setsight"):
        load_certificate(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Address("setsight.local", 8181, False))
    shutil.copy(certificate_path(), out)
    settings = PageSettings(Settings(), lambda: ["hearts"], out / "page-settings.json")
    chosen = {"table.area": [0.1, 0.2, 0.8, 0.9], "table.players": "left", "panel.mode": "referee"}
    chosen |= {"panel.sound": False, "game.rules": "junior", "model": "hearts", "camera.mains_hz": 60}
    for key, value in chosen.items():
        settings.change(key, value)
    return {
        "settings": chosen,
        "profile": save_a_profile(out),
        **play_two_games(out),
        **teach_hearts(out, home, Classifier),
    }


def save_a_profile(out):
    from setsight.phone.buttons import button_at
    from setsight.phone.profile import AppButton, Profile, load_profile, save_profile

    screen, buttons = np.full((800, 360, 3), 240, np.uint8), {}
    for name, y in (("confirm", 200), ("continue", 400), ("deal", 600)):
        cv2.putText(screen, name, (150, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (30, 30, 30))
        buttons[name] = button_at(screen, (0.45, (y - 5) / 800))
    buttons["start"] = AppButton(box=(0.2, 0.5, 0.8, 0.6), color="#272727", first_of=3)
    profile = Profile(package="org.example.set", tap_gap_ms=60, replaced_in_place_at=15, clear_table=True, **buttons)
    path = Path(shutil.copy(save_profile(profile), out / "profile.toml"))
    return load_profile(path).model_dump(mode="json", by_alias=True)


def play_two_games(out):
    """A whole Junior game, and an unfinished one with a wrong claim and the deck's own words."""
    from harness.evening import Evening
    from setsight.config.settings import Setup
    from setsight.match.store import GameStore

    store, players = GameStore(Path(os.environ["STATE_DIRECTORY"], "games.db")), ["Ann@left", "Zo\xeb@right"]
    whole, begun = Evening(Setup(players=players, rules="junior")), Evening(Setup(players=players, penalty=True))
    whole.play_out(lambda turn: "right" if turn % 3 == 2 else "left")
    begun.turn("right")
    table = begun.table
    begun.take(begun.no_set, "left")
    begun.lay(table)
    store.save(whole.host.record)
    store.save(replace(begun.host.record, words=DECKS["hearts"][1]))
    shutil.copy(store.path, out)
    return {
        "games": [json.loads(line) for line in run("games", "--json").stdout.splitlines()],
        "recaps": [json.loads(run("games", number, "--json").stdout) for number in (1, 2)],
    }


def play_awkward_games(out):
    """Games that were stopped, left, edited, played against the opponent and joined late."""
    from harness.evening import Evening
    from setsight.config.settings import Setup
    from setsight.match.store import GameStore

    store = GameStore(Path(os.environ["STATE_DIRECTORY"], "games.db"))
    store.path.unlink(missing_ok=True)
    family = Setup(players=["Ann@left", "Ben@right", "Cy"], rules="junior", penalty=True)
    stopped, left, uncredited = (Evening(family, seed=seed) for seed in (1, 2, 3))
    for evening in (stopped, left):
        evening.turn("left")
        table = evening.table
        evening.take(evening.no_set, "right")
        evening.lay(table)
        evening.deal()
        evening.turn("top")
    stopped.host.credit(3, "Cy")
    stopped.host.set_up(family.model_copy(update={"players": family.players[1:]}))
    stopped.host.end_game()
    left.host.undo(3)
    uncredited.play_out(lambda turn: "top" if turn else "left")
    opposed = Evening(Setup(opponent="hard", rules="junior"))
    opposed.turn()
    opposed.wait(30)
    opposed.take(opposed.state.scoreboard.called)
    nameless = Evening(Setup(), table=Evening().table)
    nameless.take(nameless.sets[0])
    for evening in (stopped, left, uncredited, opposed, nameless):
        store.save(replace(evening.host.record, closed=True) if evening is left else evening.host.record)
    shutil.copy(store.path, out / "awkward-games.db")
    printed = [run("games", *number, "--json").stdout for number in ([], [1], [2], [3], [4], [5])]
    (out / "awkward-games.jsonl").write_bytes(b"".join(printed))


def main(commit, stored):
    assert Path(setsight.__file__).is_relative_to(Path.cwd()), "this is not the exported commit's setsight"
    (out := stored / commit).mkdir()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "STATE_DIRECTORY"), home))
        opened = {"7afd358": write_7afd358, "34fcdbe": write_34fcdbe}[commit](out, Path(home))
        if commit == "34fcdbe":
            play_awkward_games(out)
    (out / "opened.json").write_text(json.dumps(opened) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(__file__).with_name("stored"))
