"""Lights the string as the game stands, and gives the loop the camera's frames without that light."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from setsight.arrays import Array, Corners
from setsight.config.settings import StripSettings
from setsight.errors import PanelError, SetsightError
from setsight.panel.spots import lit_cards
from setsight.panel.strip.finding import Flashing, MovedError, find_leds
from setsight.panel.strip.led_map import LedMap
from setsight.panel.strip.light import GREEN, HAND, RED, Difference
from setsight.panel.strip.patches import Patches
from setsight.panel.strip.sender import Sender, Wire
from setsight.panel.workers import BEAT_SECONDS
from setsight.sources.frame import Frame, Outage, Skipped, Source
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.session import Session
from setsight.table.state import TableState
from setsight.vision.wording import counted

log = logging.getLogger(__name__)

Phase = Literal["off", "waiting", "finding", "ready"]
_STILL_SECONDS = 1
"""How long the table must lie still before a search. It doubles with each try, until a map has proved right."""
_QUIET_TRIES = 3
"""A hand may stop this many searches before the players are told."""
_MOST_TRIES, _DESERTED_SECONDS = 9, 60
"""The search stops after so many tries. It begins again when something moves after so long a rest."""
_MOST_NAMED = 3


class Strip(Source):
    """The loop's thread takes its frames. Any thread may call `find`, and read the rest."""

    def __init__(
        self,
        session: Session,
        settings: Callable[[], StripSettings],
        path: Path | None = None,
        connect: Callable[[StripSettings], Wire] = Sender,
    ) -> None:
        """It follows the `settings` as they change. The map is kept at `path`."""
        self._session, self._current, self._path, self._connect = session, settings, path, connect
        self._source: Source | None = None
        self._wire: Wire | None = None
        self._settings = StripSettings()
        self.map: LedMap | None = None
        self._patches: Patches | None = None
        self._flashing: Flashing | None = None
        self._dark: Frame | None = None
        self._still: tuple[Thumbnail, float] | None = None
        self._size: tuple[int, int] | None = None
        self._failure: str | None = None
        self._tries, self._is_asked = 0, False
        if path and os.path.lexists(path) and settings().kind != "none":
            try:
                self._use(LedMap.load(path))
            except SetsightError as error:
                log.warning("%s", error)

    def over(self, source: Source) -> Source:
        self._source = source
        return self

    def find(self) -> None:
        """Looks for the LEDs as soon as the table is still."""
        self._is_asked, self._tries, self._failure = True, 0, None

    @property
    def phase(self) -> Phase:
        if self._current().kind == "none":
            return "off"
        return "finding" if self._flashing else "ready" if self.map and not self._is_asked else "waiting"

    @property
    def trouble(self) -> str | None:
        wire = self._wire
        return f"The LED string cannot be driven: {wire.trouble}." if wire and wire.trouble else self._failure

    def beside(self, state: TableState) -> list[list[int]]:
        """The LEDs of each of `state.board.quads`."""
        return self._beside(state.board.quads, state.in_view) if self.map else [[] for _ in state.board.quads]

    def frames(self) -> Iterator[Frame | Outage | Skipped]:
        assert self._source
        for item in self._source.frames():
            self._follow_settings()
            colors = np.zeros((self._settings.length, 3), np.uint8)
            if self._wire and isinstance(item, Frame):
                item, colors = self._see(item)
            else:
                # The string's current may be what stops the camera, so this must not go on for ever.
                self._tries += bool(self._flashing)
                self._flashing = self._dark = self._still = None
            if self._wire:
                self._wire.show(colors)
            self._report()
            yield item

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        """The camera meters on its own frames, so it must not do so while the whole string is lit."""
        if self._source and not (self._flashing or (self._wire and self._session.state.announced)):
            self._source.tune(frame, cards)

    def close(self) -> None:
        wire, self._wire = self._wire, None
        if wire:
            wire.close()

    def _follow_settings(self) -> None:
        if (settings := self._current()) != self._settings:
            if self._wire:
                self.find()
            self.close()
            self._settings, self._flashing, self._dark = settings, None, None
            self._wire = self._connect(settings) if settings.kind != "none" else None

    def _see(self, frame: Frame) -> tuple[Frame, Array]:
        if self._size not in (None, frame.size):
            self.map = self._patches = self._flashing = self._dark = self._still = None
        self._size = frame.size
        if self._flashing and self._dark and (colors := self._flash(self._flashing, frame)) is not None:
            return replace(frame, pixels=self._dark.pixels, filmed=frame.pixels), colors
        if self.map and (self._is_asked or not self.map.suits(frame.size, self._settings)):
            self.map = None
        colors = np.zeros((self._settings.length, 3), np.uint8)
        if patches := self._patches:
            wanted, color = self._wanted(frame.time)
            frame, lit = patches.see(frame, wanted, steady=color is GREEN)
            colors[lit] = color * (self.map.level if self.map else 0)
            if patches.is_astray and self.map:
                log.info("the LEDs are not where they were found, and will be looked for again")
                self.map = None
            elif patches.is_proven and self.map:
                self._tries = 0
            self._patches = None if patches.is_dark and not self.map else patches
        elif self._wire and not self._wire.trouble and self._has_been_still(frame):
            self._flashing, self._dark = find_leds(frame, self._settings), frame
            self._is_asked, self._still = False, None
            colors = next(self._flashing)
        return frame, colors

    def _wanted(self, time: float) -> tuple[list[int], Array]:
        """A wrong claim blinks, so that the rulings can be told apart without their hue."""
        state = self._session.state
        if not self.map or self.trouble:  # LEDs that cannot light would seem to have moved.
            return [], GREEN
        if ruling := state.announced:
            return list(self.map.places), GREEN if ruling.valid else RED * (int(time / BEAT_SECONDS) % 2 == 0)
        return [led for position in lit_cards(state) for led in self.beside(state)[position]], GREEN

    def _has_been_still(self, frame: Frame) -> bool:
        now = Thumbnail.of(frame)
        before, since = self._still or (now, frame.time)
        has_given_up = self._tries >= _MOST_TRIES
        if Difference.between(before, now).changed.mean() > HAND:
            if has_given_up and frame.time >= since + _DESERTED_SECONDS:
                self._tries = 0
            before, since = now, frame.time
        # The slow change of daylight must not pass for people.
        self._still = (now if has_given_up else before, since)
        return not has_given_up and frame.time >= since + _STILL_SECONDS * 2**self._tries

    def _flash(self, flashing: Flashing, frame: Frame) -> Array | None:
        """None once it is over."""
        try:
            return flashing.send(frame)
        except StopIteration as end:
            self._tries, self._failure = self._tries + 1, None
            self._use(end.value)
            log.info("found %s", counted(len(end.value.places), "LED"))
            self._save(end.value)
        except PanelError as error:
            self._tries += 1
            if self._tries > _QUIET_TRIES or not isinstance(error, MovedError):
                self._failure = f"The LEDs were not found: {error}. To try again now, press Find the LEDs under System."
                log.warning("%s", self._failure)
            if self._wire and not isinstance(error, MovedError):
                self._wire.reconnect()
        self._flashing = self._dark = None
        return None

    def _use(self, led_map: LedMap) -> None:
        self.map, self._patches = led_map, Patches(led_map)
        self._beside = lru_cache(1)(led_map.beside)

    def _save(self, led_map: LedMap) -> None:
        try:
            if self._path:
                led_map.save(self._path)
        except SetsightError as error:
            log.warning("%s. The LEDs will be looked for again at the next start", error)

    def _report(self) -> None:
        if (note := self._note(self._session.state)) != self._session.state.strip_note:
            self._session.update(lambda state: replace(state, strip_note=note))

    def _note(self, state: TableState) -> str | None:
        """It covers every card in play, or it would tell which are in a set."""
        if self._flashing:
            return "Finding the LEDs. Keep hands off the table for a few seconds."
        if not self._wire or state.fault:
            return None
        if self.trouble or not self.map:
            return self.trouble
        unlit = [seen for seen, leds in zip(state.board.cards, self.beside(state), strict=False) if not leds]
        if not unlit:
            return None
        is_named = len(unlit) <= _MOST_NAMED and all(seen.sure for seen in unlit)
        cards = " or ".join(f"the {seen}" for seen in unlit) if is_named else counted(len(unlit), "card")
        return f"No LED lies beside {cards}. Lay each card close to the string, on one side of it."
