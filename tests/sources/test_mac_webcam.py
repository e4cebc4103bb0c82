"""The webcam on a Mac whose owner has not yet been asked, as OpenCV's cap_avfoundation_mac.mm treats it."""

import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from setsight.app import appliance
from setsight.app.doctor import checkup
from setsight.app.signals import Stopped
from setsight.sources import webcam
from setsight.sources.feed import Feed
from tests.cli.conftest import run as run
from tests.fakes.clock import FakeClock


class Mac:
    """Until its owner has answered, every request fails at once. Only the main thread's shows them the question."""

    def __init__(self):
        self.clock, self.answers_after, self.asked_at, self.refused = FakeClock(), 3, None, []

    def open(self, number, backend):
        assert (number, backend) == (0, cv2.CAP_ANY)
        if self.asked_at is not None and self.clock.now >= self.asked_at + self.answers_after:
            return Capture(opened=True)
        self.refused.append(thread := threading.current_thread())
        if thread is threading.main_thread() and self.asked_at is None:
            self.asked_at = self.clock.now
        return Capture(opened=False)


class Capture:
    def __init__(self, opened):
        self.opened = opened

    def isOpened(self):
        return self.opened

    def set(self, key, value):
        return self.opened

    def grab(self):
        time.sleep(0.001)
        return self.opened

    def retrieve(self):
        return True, np.full((480, 640, 3), (40, 90, 200), np.uint8)

    def release(self):
        self.opened = False


@pytest.fixture
def mac(monkeypatch):
    mac = Mac()
    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(webcam, "time", mac.clock)
    monkeypatch.setattr(cv2, "VideoCapture", mac.open)
    monkeypatch.setattr(checkup, "check_model", lambda *_: [])
    webcam.answer_deadline.cache_clear()
    yield mac
    webcam.answer_deadline.cache_clear()
    assert set(mac.refused) == {threading.main_thread()}


@pytest.fixture
def watched(monkeypatch):
    """Ends `watch` as Ctrl-C does, at the webcam's first frame. The list then holds that frame."""
    frames, seen = Feed.frames, []

    def first_frame(feed):
        seen.append(next(frames(feed)))
        yield seen[0]
        raise Stopped

    monkeypatch.setattr(Feed, "frames", first_frame)
    return seen


def test_record_waits_for_the_owners_answer(mac, run):
    assert run("record out --source 0 --frames 1").stdout.startswith("Saved 1 frame")


@pytest.mark.slow
def test_doctor_waits_for_the_owners_answer(mac, run):
    assert "webcam 0, 640x480" in run("doctor --source 0 --panel none").stdout


def test_watch_waits_for_the_owners_answer(mac, run, watched):
    assert run("watch --source auto --panel none --no-keep").status == 0
    assert watched[0].size == (640, 480)


def test_a_refusal_names_the_setting(mac, run):
    mac.answers_after = float("inf")
    result = run("record out --source 0")
    assert result.status == 1 and "Privacy & Security" in result.stderr


@pytest.mark.slow
def test_the_page_is_held_up_once_and_takes_the_camera_when_it_is_allowed_later(mac, run, watched, monkeypatch):
    open_source, waits = appliance.open_source, []

    def opening(settings):
        mac.answers_after, began = 0 if len(waits) == 2 else float("inf"), mac.clock.now
        try:
            return open_source(settings)
        finally:
            waits.append(mac.clock.now - began)

    monkeypatch.setattr(appliance, "open_source", opening)
    monkeypatch.setattr("setsight.sources.browser.BrowserCamera.standing_in", lambda *_: iter(()))
    assert run("watch --source 0 --panel none --no-keep --web 127.0.0.1:0").status == 0
    assert (waits, watched[0].size) == ([webcam.ANSWER_SECONDS, 0, 0], (640, 480))
