"""Reads a few boards of each seed, scores them against the page, and saves them with their labels."""

import asyncio
import json
import random
from collections import Counter
from itertools import groupby

import numpy as np

from benchmarks.web_game.site import FOLDER, SCREENS, address, screen_of, truth_of
from setsight import Card, Reader
from setsight.game import is_set
from setsight.vision.geometry import contains, stack

# How many sets have been taken, and how many cards are selected.
BOARDS = ((0, 0), (2, 1), (6, 2))
_TAGGED = ("drawing", "family", "inks", "shading", "card", "theme", "backdrop", "tilt", "fit", "panel", "selection")


def _whole(card):
    return bool(np.all(np.abs(np.subtract(card["corners"], 0.5)) <= 0.5))


def _middle(card):
    return np.clip(card["corners"], 0, 1).mean(axis=0).round(4).tolist()


def labels_of(name, truth):
    """Cards that the edge cuts, and those in the panel of found sets, may be reported or not."""
    whole = [card for card in truth["cards"] if _whole(card)]
    others = [
        card | {"in_play": kind == "cards"}
        for kind in ("cards", "shown")
        for card in truth[kind]
        if card not in whole and np.ptp(np.clip(card["corners"], 0, 1), axis=0).all()
    ]
    return {
        "file": name,
        "tags": [f"{trait}:{truth['traits'][trait]}" for trait in _TAGGED],
        "cards": [[*_middle(card), card["name"]] for card in whole],
        "corners": [np.round(card["corners"], 4).tolist() for card in whole],
        "selected": [place for place, card in enumerate(whole) if card["selected"]],
        "ignore": [_middle(card) for card in others],
        "ignored": others,
        "renamed": True,
        "traits": truth["traits"],
    }


def judge(reading, labels):
    """Solved means that every whole card in play is sure, and right under some one-to-one naming."""
    count = len(labels["cards"])
    truth = [
        Card.parse(name) for name in [card[2] for card in labels["cards"]] + [c["name"] for c in labels["ignored"]]
    ]
    points = np.array([card[:2] for card in labels["cards"]] + labels["ignore"]) * (reading.width, reading.height)
    under = contains(stack([seen.corners for seen in reading.cards]), points)
    places = [int(row.argmax()) if row.sum() == 1 else None for row in under]
    in_play = {place: seen for place, seen in zip(places, reading.cards, strict=True) if place in range(count)}
    found = None not in places and len(in_play) == count
    pairs = [(seen.card.digits, truth[place].digits) for place, seen in in_play.items()]
    namings = [{(read[attribute], true[attribute]) for read, true in pairs} for attribute in range(4)]
    one_to_one = all(len(naming) == len(dict(naming)) == len({true for _, true in naming}) for naming in namings)
    claimed = [[places[position] for position in triple] for triple in reading.sets]
    return {
        "boards": True,
        "found": found,
        "solved": found and one_to_one and all(seen.sure for seen in in_play.values()),
        "with a false set": any(None in triple or not is_set(*(truth[p] for p in triple)) for triple in claimed),
    }


async def take_screen(phone, seed, taken, selected, options):
    site = phone.page.url.partition("index.html")[0]
    await phone.page.goto(site + address(seed, options.traits, f"taken:{taken}", "motion:none"))
    (width, height), density = SCREENS[screen_of(seed, options)]
    whole = [card for card in (await truth_of(phone))["cards"] if _whole(card)]
    for card in random.Random(seed + taken).sample(whole, selected):
        await phone.tap(*np.multiply(_middle(card), (width * density, height * density)).tolist())
        await asyncio.sleep(0.15)
    path = options.out / f"{seed}-{taken}.png"
    path.write_bytes(await phone.png())
    return labels_of(path.name, await truth_of(phone))


async def read_all(browser_phone, options):
    reader, labels, totals = Reader(options.model), [], Counter()
    by_screen = sorted((screen_of(seed, options), seed) for seed in options.seeds)
    for screen, seeds in groupby(by_screen, key=lambda pair: pair[0]):
        async with browser_phone(FOLDER, address(1), *SCREENS[screen]) as phone:
            for _, seed in seeds:
                counts = Counter()
                for taken, selected in BOARDS:
                    labels.append(await take_screen(phone, seed, taken, selected, options))
                    scores = judge(reader.read(options.out / labels[-1]["file"]), labels[-1])
                    counts.update({name: int(score) for name, score in scores.items()})
                totals.update(counts)
                print(f"seed {seed:<4} {screen:<7} {_in_words(counts)} | {' '.join(labels[-1]['tags'])}", flush=True)
    (options.out / "labels.json").write_text("[\n" + ",\n".join(map(json.dumps, labels)) + "\n]\n")
    print(_in_words(totals))


def _in_words(counts):
    return ", ".join(f"{count} {name}" for name, count in counts.items())
