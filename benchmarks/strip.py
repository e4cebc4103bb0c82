"""The LED string on simulated tables: is the right card lit, and does its light change any ruling?

The camera lags by up to 0.7 seconds and has automatic exposure, and the glow varies fiftyfold between tables. They are
tilted by up to 35 degrees, 6% of the LEDs are dead, and on every fifth a hand passes during the flashing. In the games,
the players keep their hands off for 8 seconds at first, for 10 after a bump, and for 2 before any other turn.

Usage: python -m benchmarks.strip tables [COUNT [FIRST_SEED]]
       python -m benchmarks.strip games [COUNT [FIRST_SEED]]
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations, count, islice

import cv2
import numpy as np

from setsight import Reader, find_sets
from setsight.arrays import Array
from setsight.config.settings import Setup, StripSettings, TableSettings
from setsight.game import Card
from setsight.match.host import Host
from setsight.match.loop import Loop, Question, Taken
from setsight.panel.strip.lighting import Strip
from setsight.sim.deck import CARD_ASPECT, STANDARD
from setsight.sim.game import FPS
from setsight.sim.hand import Arm
from setsight.sim.scene import deal
from setsight.sim.strip import BESIDE, SPACING, GameWithStrip, Optics, SimulatedStrip, along, in_rows
from setsight.sim.surfaces import SURFACES
from setsight.sim.tabletop import Tabletop
from setsight.sources.frame import Frame, Source
from setsight.table.rulings import Ruling
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reader import Read

ARRANGEMENTS = ("rows", "zigzag", "loose")
SETTINGS, SETUP = StripSettings(kind="apa102"), Setup(players=("Ann@bottom", "Ben@top"))
SIZE, VIEW, MOST_TILT = (1280, 720), 4 + 2.4j, 35
DEAD, HAND_EVERY, MOST_FRAMES = 0.06, 5, 300
# In card lengths. An LED that is further than this from a card, 35 mm, is not near it.
NEAR = 0.4
# In seconds: how long the table lies empty before a game, and how long the players look for a set, as a rule
# and after they have bumped the camera.
SETTING_UP, THINKING, AFTER_A_BUMP = 8, 2, 10


def random_optics(rng: np.random.Generator) -> Optics:
    return Optics(int(rng.integers(0, 7)), rng.uniform(0, 0.3), float(np.exp(rng.uniform(-1, 3))), rng.random())


class Table(Source):
    """Cards that lie still among a string. On every fifth table, a hand passes while the LEDs first flash."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.arrangement, self._has_hand = ARRANGEMENTS[seed % 3], seed % HAND_EVERY == 0
        self.top = Tabletop(rng, SIZE, str(rng.choice(list(SURFACES))), STANDARD, VIEW, MOST_TILT)
        upright, columns = rng.random() < 0.65, int(rng.choice([4, 4, 5, 6]))
        width, depth = (1 / CARD_ASPECT, 1) if upright else (1, 1 / CARD_ASPECT)
        gap = rng.uniform(0.22, 0.4)
        pitch = complex(width + rng.uniform(0.08, 0.22), depth + gap)
        self.cards: dict[Card, tuple[complex, float]] = {}
        for at, card in enumerate(deal(3 * columns, rng)):
            centre = complex((at // 3 - (columns - 1) / 2) * pitch.real, (at % 3 - 1) * pitch.imag)
            self.cards[card] = (centre + complex(*rng.normal(0, 0.02, 2)), np.pi / 2 * upright + rng.normal(0, 0.03))
            self.top.put(card, card, *self.cards[card])
        places = self._string(columns * pitch.real / 2 + 0.2, pitch.imag, depth)[: SETTINGS.length]
        self.string = SimulatedStrip(places, random_optics(rng), rng, np.flatnonzero(rng.random(len(places)) < DEAD))
        self._numbers = count()
        self._arm, self._is_webcam = Arm.random(rng), rng.random() < 0.5

    def _string(self, half_width: float, pitch: float, depth: float) -> Array:
        rng, spacing = self.rng, SPACING / self.rng.choice([1, 2], p=[0.7, 0.3])
        if self.arrangement == "rows":
            runs = [row * pitch + depth / 2 + BESIDE + rng.normal(0, 0.015) for row in (-1, 0, 1)]
            return in_rows(-half_width, half_width, runs, spacing)
        half_depth = 1.5 * pitch + 0.1
        if self.arrangement == "zigzag":
            xs = np.linspace(-half_width, half_width, rng.integers(6, 10))
            return along(xs + 1j * half_depth * (-1) ** np.arange(len(xs)), spacing)
        path, heading, turning = [complex(-half_width, rng.uniform(-1, 1))], 0.0, 0.0
        for _ in range(300):
            here, turning = path[-1], 0.85 * turning + rng.normal(0, 0.06)
            is_out = abs(here.real) > half_width or abs(here.imag) > half_depth - 0.3
            heading += np.clip(np.angle(-here / np.exp(1j * heading)), -0.3, 0.3) if is_out else turning
            path.append(here + 0.1 * np.exp(1j * heading))
        return along(path, spacing)

    def frames(self) -> Iterator[Frame]:
        for number in self._numbers:
            passing = self._has_hand and 20 <= number < 30
            reach = (self._arm, 6j, complex(0.7 * (number - 25), 0)) if passing else None
            picture = self.string.drawn_over(self.top.shoot(number, reach), self.top, reach)
            if self._is_webcam:
                picture = cv2.imdecode(
                    cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR
                )
            yield Frame(picture, number, number / FPS)


def distances(places: Array, cards: Iterable[tuple[complex, float]]) -> Array:
    """From each card's edge (rows) to each place. A card is given by its centre and its angle."""
    own = np.array([(places - centre) / np.exp(1j * angle) for centre, angle in cards])
    return np.hypot(np.maximum(abs(own.real) - 0.5, 0), np.maximum(abs(own.imag) - 0.5 / CARD_ASPECT, 0))


def light_table(seed: int, read: Read) -> Counter[str]:
    """Runs the whole loop until the set on show is lit, and then asks for the LEDs of every card."""
    table, session, counts = Table(seed), Session(), Counter[str](tables=1)
    strip = Strip(session, lambda: SETTINGS, connect=lambda _: table.string)

    class Watched(Source):
        def frames(self) -> Iterator[Frame]:
            ready = 0
            for frame in strip.over(table).frames():
                counts["frames_finding"] += strip.phase == "finding"
                ready = ready + 1 if strip.phase == "ready" else 0
                yield frame
                if ready == 15 or frame.number > MOST_FRAMES:
                    return

    list(Loop(Watched(), read, TableSettings(), session).run())
    state, apart, rows = session.state, distances(table.string.places, table.cards.values()), list(table.cards)
    shows = table.string.uncovered(table.top) & table.string.works
    found = list(strip.map.places) if strip.map else []
    counts.update(
        mapped=bool(found), leds_showing=int(shows.sum()), leds_found=int(np.isin(found, shows.nonzero()).sum())
    )
    counts["leds_invented"] = len(found) - counts["leds_found"]
    meant = set()
    for position, (seen, leds) in enumerate(zip(state.board.cards, strip.beside(state), strict=False)):
        if seen.card not in rows:
            counts["cards_misread"] += 1
            continue
        row = rows.index(seen.card)
        right = [led for led in leds if led < len(shows) and shows[led] and apart[:, led].argmin() == row]
        has_none = not (shows & (apart[row] < NEAR)).any()
        counts.update(cards=1, cards_with_leds=bool(leds), leds_lit=len(leds), leds_right=len(right))
        counts.update(cards_with_none_near=has_none, of_those_reported=has_none and not leds and bool(state.strip_note))
        meant |= set(leds) if position in state.lit else set()
    counts["sets_on_the_wire"] = meant == set(np.flatnonzero(table.string.colors.any(axis=1)))
    if found:
        counts.update(read_under_rulings(table, strip, session, read))
    return counts


def read_under_rulings(table: Table, strip: Strip, session: Session, read: Read) -> Counter[str]:
    """How many cards are read wrongly or unsurely while the whole string is lit, with its light and without."""
    counts, cards = Counter[str](), session.state.board.cards
    wrong = next(three for three in combinations(cards, 3) if not find_sets(three))
    for name, ruling in (("dark", None), ("green", Ruling(cards[:1] * 3)), ("red", Ruling(wrong))):
        session.update(lambda state, ruling=ruling: replace(state, ruling=ruling, mode=Mode.HINT))
        frames = list(islice(strip.over(table).frames(), 14))[-5:]
        frame = max(frames, key=lambda one: cv2.norm(one.pixels, one.shown, cv2.NORM_L1))
        for kind, pixels in (("patched", frame.pixels), ("filmed", frame.shown))[: 1 + bool(ruling)]:
            sure = {seen.card for seen in read(replace(frame, pixels=pixels).picture).cards if seen.sure}
            counts[f"unsure_{name}_{kind}"] += len(table.cards.keys() - sure)
            counts[f"wrong_{name}_{kind}"] += len(sure - table.cards.keys())
    return counts


class Game(Source):
    """The players take the same time over each turn, whatever the string does."""

    def __init__(self, seed: int) -> None:
        optics = random_optics(np.random.default_rng(seed))
        self.game = GameWithStrip(seed, linger=self._lingers, optics=optics)
        self.counts, self._bumps = Counter[str](), 0

    def _lingers(self, seconds: float) -> bool:
        bumps = self.game.happenings["camera bumped"]
        if not (lingers := seconds < (AFTER_A_BUMP if bumps > self._bumps else THINKING)):
            self._bumps = bumps
        return lingers

    def score_light(self, meant: list[Card]) -> None:
        """Counts the lit LEDs of this frame, and those that lie nearest a card that is meant."""
        lit, centres = self.game.strip.places[self.game.strip.colors.any(axis=1)], self.game.centres
        if centres and not self._hands:
            nearest = distances(lit, centres.values()).argmin(axis=0)
            self.counts.update(leds_lit=len(lit), leds_right=sum(list(centres)[at] in meant for at in nearest))

    def frames(self) -> Iterator[Frame]:
        for number, shot in enumerate(chain(self.game.empty_table(SETTING_UP), self.game.shots())):
            self._hands = shot.hands
            self.counts.update(frames=1, frames_lit=bool(self.game.strip.colors.any()))
            yield Frame(shot.picture, number, number / FPS)


def play(seed: int, read: Read, settings: StripSettings) -> tuple[list[tuple], Counter[str]]:
    """The rulings with their players, and the questions, in order."""
    game, session, said = Game(seed), Session(), []
    strip = Strip(session, lambda: settings, connect=lambda _: game.game.strip)

    class Watched(Source):
        def frames(self) -> Iterator[Frame]:
            phase = strip.phase
            for frame in strip.over(game).frames():
                game.counts["searches"] += phase != strip.phase == "finding"
                phase = strip.phase
                game.counts["frames_finding"] += phase == "finding"
                if phase == "ready" and (state := session.state).settled and not state.announced:
                    game.score_light([state.board.cards[position].card for position in state.lit])
                yield frame

    for event in Loop(Watched(), read, TableSettings(), session, Host(session, SETUP)).run():
        if isinstance(event, Taken):
            said.append((event.ruling.names, event.ruling.valid, event.player))
        elif isinstance(event, Question):
            said.append((frozenset(event.claim.cards), None))
    game.counts.update(claims=len(game.game.claims), bumps=game.game.happenings["camera bumped"])
    return said, game.counts


def in_words(counts: Counter[str]) -> str:
    return ", ".join(f"{int(count)} {name.replace('_', ' ')}" for name, count in counts.items())


def tables(number: int = 100, first_seed: int = 1000) -> None:
    reader, totals = Reader(), {name: Counter[str]() for name in (*ARRANGEMENTS, "all")}
    for seed in range(first_seed, first_seed + number):
        counts = light_table(seed, reader.read)
        print(f"table {seed}: {in_words(counts)}", flush=True)
        for name in (ARRANGEMENTS[seed % 3], "all"):
            totals[name].update(counts)
    for name, total in totals.items():
        print(f"{name}: {total['leds_right'] / max(1, total['leds_lit']):.2%} of the LEDs right: {in_words(total)}")


def games(number: int = 5, first_seed: int = 1000) -> None:
    reader, total = Reader(), Counter[str]()
    for seed in range(first_seed, first_seed + number):
        (dark, _), (lit, counts) = play(seed, reader.read, StripSettings()), play(seed, reader.read, SETTINGS)
        counts.update(games=1, rulings_dark=len(dark), rulings_lit=len(lit), games_the_same=dark == lit)
        print(f"game {seed}: {in_words(counts)}", flush=True)
        total.update(counts)
    print(in_words(total))


if __name__ == "__main__":
    {"tables": tables, "games": games}[sys.argv[1]](*map(int, sys.argv[2:]))
