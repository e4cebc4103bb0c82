"""The Pi's camera as a source: it captures, and carries out what `metering` and `exposure` decide."""

import logging
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from setsight.arrays import Corners, Pixels
from setsight.clock import Clock
from setsight.config.settings import CameraSettings
from setsight.errors import SourceError
from setsight.sources import pi_setup
from setsight.sources.exposure import LONGEST_US, Exposure, Limits, Paper, corrected
from setsight.sources.frame import Frame, FrameLimiter, OpenSource, Outage
from setsight.sources.metering import Step, Tuner

log = logging.getLogger(__name__)

Metadata = dict[str, Any]
Work = Iterator[None]
"""An adjustment in progress. It pauses after each wait, so that `frames` can give a sign of life."""

_CAPTURE_SECONDS, _FIRST_CAPTURE_SECONDS = 2.0, 5.0
_LONGEST_SILENCE = 1.6
_SWEEP_SECONDS, _SWEEP_POLL = 5, 0.25
_METERING_STEPS = 8
# Frames after a change of controls. Older libcameras report some values before they take effect.
_LEAST_DELAY, _AUTO_DELAY, _MOST_DELAY = 5, 12, 45
_SUGGESTED_HEIGHT_MM, _SUGGESTED_WIDE_HEIGHT_MM = 500, 300
# libcamera's enums.
_AF_MANUAL, _AF_METERING_WINDOWS, _FLICKER_MANUAL = 0, 1, 1
_AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0, "AeEnable": True, "AwbEnable": True}


class PiCamera(OpenSource):
    live = True

    def __init__(self, settings: CameraSettings, clock: Clock = time) -> None:
        self._settings, self._clock = settings, clock
        self._steps: list[Step] = []
        self._number = self._adjusted_at = 0
        self._camera = pi_setup.open_camera()
        try:
            with _failures():
                self._start()
        except BaseException:
            self.close()
            raise

    @property
    def adjusting(self) -> bool:
        """Whether `tune` has asked for a change that is not made yet."""
        return bool(self._steps)

    def frames(self) -> Iterator[Frame | Outage]:
        limiter = FrameLimiter(self._settings.fps, self._clock)
        with _failures():
            while True:
                # One step between frames keeps each gap short.
                if self._steps:
                    yield from self._adjust(self._steps.pop(0))
                    self._adjusted_at = self._number
                while not limiter.wait():
                    self._metadata()  # At a low rate, a dead camera would otherwise go unnoticed.
                pixels, _ = self._capture()
                self._number += 1
                yield Frame(pixels, self._number - 1, self._clock.monotonic())

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        if not self._steps and frame.number >= self._adjusted_at:
            self._steps = self._tuner.review(frame.pixels, cards)

    def close(self) -> None:
        pi_setup.close_camera(self._camera)

    def _start(self) -> None:
        pi_setup.configure_full_field(self._camera)
        offered = self._camera.camera_controls
        if "ColourGains" not in offered:
            raise SourceError("the Pi camera is monochrome, so the cards' colour cannot be read")
        flicker_us = round(500_000 / self._settings.mains_hz) if self._settings.mains_hz else 0
        least_gain, most_gain, _ = offered["AnalogueGain"]
        self._limits = Limits(offered["ExposureTime"][0], least_gain, most_gain, flicker_us)

        # picamera2 handles every frame that the sensor makes, and a flushed capture takes about three.
        controls: Metadata = {"FrameDurationLimits": (round(1e6 / max(30, 3 * self._settings.fps)), LONGEST_US + 3000)}
        if flicker_us and "AeFlickerMode" in offered:
            controls |= {"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": flicker_us}
        if "AfMode" in offered:
            wide = "wide" in self._camera.camera_properties["Model"]
            distance = self._settings.focus_mm or (_SUGGESTED_WIDE_HEIGHT_MM if wide else _SUGGESTED_HEIGHT_MM)
            self._lens = min(1000 / distance, offered["LensPosition"][1])
            controls |= {"AfMode": _AF_MANUAL, "LensPosition": self._lens}
        self._camera.set_controls(controls)
        self._camera.start()
        self.description = pi_setup.describe(self._camera, self._metadata(_FIRST_CAPTURE_SECONDS))
        for _ in self._await_automatic():
            pass
        # libcamera offers AfMode for any lens motor, but moves it only if the sensor's tuning has autofocus.
        lens_moves = "AfMode" in offered and "AfState" in self._metadata()
        if "AfMode" in offered and not lens_moves:
            log.warning("libcamera cannot focus this camera: install its maker's tuning file, or the cards may blur")
        self._tuner = Tuner(can_focus=lens_moves and not self._settings.focus_mm)

    def _adjust(self, step: Step) -> Iterator[Outage]:
        work = {Step.METER: self._meter, Step.FOCUS: self._focus, Step.UNLOCK: self._unlock}[step]
        heard = self._clock.monotonic()
        for _ in work():
            if self._clock.monotonic() - heard >= _LONGEST_SILENCE:
                yield Outage("the camera is focusing" if step == Step.FOCUS else "the camera is adjusting to the light")
                heard = self._clock.monotonic()

    def _meter(self) -> Work:
        paper, better = self._measure()
        for _ in range(_METERING_STEPS):
            # Even a good exposure is set once, since that is what locks it.
            yield from self._expose(tried := better)
            paper, better = self._measure()
            if paper.on_target or better.matches(tried, line_us=0):  # Or the sensor can get no closer.
                break
        self._tuner.metered(paper)

    def _measure(self) -> tuple[Paper, Exposure]:
        """The paper as it looks now, and the exposure that should bring it to the target."""
        pixels, metadata = self._capture()
        paper = Paper.measure(pixels, self._tuner.cards)
        return paper, corrected(_exposure(metadata), paper, self._limits)

    def _expose(self, exposure: Exposure) -> Work:
        colour = (exposure.red_gain, exposure.blue_gain)
        self._camera.set_controls(
            {"ExposureTime": exposure.time_us, "AnalogueGain": exposure.gain, "ColourGains": colour}
        )
        yield from self._await(lambda _, now: _exposure(now).matches(exposure))

    def _unlock(self) -> Work:
        """The lens stays where it is: over a bare table, continuous focus would hunt."""
        self._camera.set_controls(_AUTOMATIC)
        yield from self._await_automatic()

    def _focus(self) -> Work:
        if "AfWindows" in self._camera.camera_controls:
            self._camera.set_controls({"AfMetering": _AF_METERING_WINDOWS, "AfWindows": [self._window_on_cards()]})
        succeeded = yield from self._sweep()
        if succeeded:
            self._lens = self._metadata()["LensPosition"]
        self._camera.set_controls({"AfMode": _AF_MANUAL, "LensPosition": self._lens})
        yield from self._await(lambda _, now: abs(now["LensPosition"] - self._lens) < 0.02)
        self._tuner.focused(succeeded)

    def _sweep(self) -> Generator[None, None, bool]:
        job = self._camera.autofocus_cycle(wait=False)
        for _ in range(round(_SWEEP_SECONDS / _SWEEP_POLL)):
            try:
                return bool(self._camera.wait(job, timeout=_SWEEP_POLL))
            except TimeoutError:
                yield
        self._camera.cancel_all_and_flush()  # Every capture would queue behind it.
        return False

    def _window_on_cards(self) -> tuple[int, ...]:
        """Left, top, width and height, in the sensor's own pixels."""
        size = np.array(self._camera.camera_config["main"]["size"])
        corners = np.clip(np.reshape(self._tuner.cards, (-1, 2)) / size, 0, 1)
        corners *= self._camera.camera_properties["ScalerCropMaximum"][2:]
        return tuple(int(value) for value in (*corners.min(axis=0), *np.ptp(corners, axis=0)))

    def _await_automatic(self) -> Work:
        return self._await(lambda before, now: _exposure(now).matches(_exposure(before)), _AUTO_DELAY)

    def _await(self, settled: Callable[[Metadata, Metadata], bool], least: int = _LEAST_DELAY) -> Work:
        """Drop frames until `settled` holds for the last two, or it seems that it never will."""
        before = self._metadata()
        for dropped in range(2, _MOST_DELAY):
            yield
            now = self._metadata()
            if dropped >= least and settled(before, now):
                return
            before = now

    def _capture(self) -> tuple[Pixels, Metadata]:
        with self._camera.captured_request(wait=_CAPTURE_SECONDS, flush=True) as request:
            return request.make_array("main"), request.get_metadata()

    def _metadata(self, seconds: float = _CAPTURE_SECONDS) -> Metadata:
        """Of the next frame, whose picture is not copied."""
        with self._camera.captured_request(wait=seconds) as request:
            return request.get_metadata()


def _exposure(metadata: Metadata) -> Exposure:
    return Exposure(metadata["ExposureTime"], metadata["AnalogueGain"], *metadata["ColourGains"])


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise SourceError(f"the Pi camera has stopped sending frames: {pi_setup.RIBBON}") from error
    except (RuntimeError, OSError) as error:
        raise SourceError(f"the Pi camera failed: {error}") from error
