from itertools import islice
from types import SimpleNamespace

from setsight.app.cameras import CameraOrBrowser
from setsight.config.settings import CameraSettings
from setsight.sources.browser import BrowserCamera
from setsight.sources.frame import Frame, Outage


def test_new_settings_reopen_the_camera_and_time_goes_on():
    settings, calls = [CameraSettings()], []

    def open_camera(given):
        calls.append(given.mains_hz)
        frames = (Frame(None, number, 100 + number) for number in range(9))
        return SimpleNamespace(description="", frames=lambda: frames, close=lambda: calls.append("closed"))

    items = CameraOrBrowser(lambda: settings[-1], open_camera, BrowserCamera(10), print, 0).frames()
    before = list(islice(items, 2))
    settings.append(CameraSettings(mains_hz=60))
    outage, *after = islice(items, 3)
    assert isinstance(outage, Outage) and calls == [50, "closed", 60]
    assert [(frame.number, frame.time) for frame in before + after] == [(0, 100), (1, 101), (2, 102), (3, 103)]
