"""Runs the real picamera2, threads and all, over the stub of libcamera.

    rig = Rig(scene.picture, model="imx708")
    rig.install(monkeypatch)  # Now `import picamera2` works.
    source = PiCamera(CameraSettings(), rig.clock)
    rig.show(other_picture)
    rig.light = 3
    rig.ribbon_loose = True

Two things in picamera2 are replaced. Its DMA heap is ordinary memory. Its time is `rig.clock`, so the camera takes
frames only while something waits for one, and a time-out costs no real time.
"""

import functools
import importlib
import os
import selectors
import sys
import threading
from collections import Counter
from concurrent.futures import Future
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import NonCallableMock

import cv2
import numpy as np
import pytest

from harness.programs import missing
from tests.fakes import libcamera
from tests.fakes.clock import FakeClock
from tests.fakes.sensor import Sensor

VERSIONS = ("0.3.31", "newest")
TOO_OLD = "0.3.18"
_INSTALLED = Path(sys.prefix, "picamera2")
# picamera2 imports these for files, encoders and previews. Many need a compiler, and setsight uses none.
_UNUSED = {
    **dict.fromkeys(("Imath", "OpenEXR", "av", "piexif", "pidng", "prctl", "simplejpeg"), ()),
    "pidng.camdefs": ("Picamera2Camera",),
    "pidng.core": ("PICAM2DNG",),
    "pykms": ("PixelFormat",),
}
_CHANNELS = {"BGR888": cv2.COLOR_BGR2RGB, "XBGR8888": cv2.COLOR_BGR2RGBA}
_REAL_SECONDS = 20


@functools.cache
def _load(version):
    """Each version is imported once, and leaves nothing in `sys.modules`."""
    if not (_INSTALLED / version).is_dir():
        missing(f"picamera2 {version} is not in {_INSTALLED}: the Makefile installs it")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(_INSTALLED / version)
        patch.setitem(sys.modules, "libcamera", libcamera)
        patch.delitem(sys.modules, "picamera2", raising=False)
        for name, members in _UNUSED.items():
            patch.setitem(sys.modules, name, ModuleType(name))
            vars(sys.modules[name]).update(dict.fromkeys(members, NonCallableMock()))
        # It would ask each of this machine's video devices whether it is a Pi 5's.
        patch.setattr(os.path, "exists", lambda path, real=os.path.exists: "/dev/video" not in str(path) and real(path))
        try:
            return importlib.import_module("picamera2")
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "picamera2"]:
                del sys.modules[name]


class Rig:
    """The world: the table, the light and the hardware. Change its attributes at any time."""

    def __init__(self, picture, model="imx708", version="newest"):
        self.model, self.version = model, version
        """A key of `sensor.MODELS`; None for no camera."""
        self.clock = FakeClock()
        self.light = 1.0
        """At 1, cards are well exposed by about 35 ms at unit gain."""
        self.tint = (1.0, 1.0, 1.0)
        """Of the light: blue, green, red."""
        self.mains_hz = 0
        """Lamps flicker at twice this."""
        self.distance_mm = 420
        self.busy = self.ribbon_loose = self.usb_webcam = self.heap_forbidden = False
        self.sweep = "focuses"
        """Or "fails", or "never ends"."""
        self.camera = None
        """The Picamera2 last opened."""
        self.device = None
        """libcamera's camera, once it has been listed."""
        self.copied = []
        """A Shutter for each picture that was copied out."""
        self._shutters, self._locks = {}, Counter()
        self._sent, self._handled, self._crash, self._progress = 0, 0, None, threading.Condition()
        self.show(picture)

    @property
    def shutter(self):
        return self.device.sensor.shutter

    @property
    def changes(self):
        return self.device.changes

    def show(self, picture):
        self.picture, self._views = picture, {}
        self.mean = ((picture[::16, ::16] / 255) ** 2.2).mean(axis=(0, 1))

    def view(self, share, size):
        if (share, size) not in self._views:
            height, width = self.picture.shape[:2]
            left, top = round(width * (1 - share[0]) / 2), round(height * (1 - share[1]) / 2)
            self._views[share, size] = cv2.resize(self.picture[top : height - top, left : width - left], size)
        return self._views[share, size]

    def install(self, monkeypatch):
        library = _load(self.version)
        self._manager, listener = libcamera.CameraManager(self._cameras), library.picamera2.CameraManager()
        monkeypatch.setitem(sys.modules, "picamera2", library)
        monkeypatch.setattr(libcamera.CameraManager, "current", self._manager)
        monkeypatch.setattr(library.Picamera2, "_cm", listener)
        # Undoing this ends the listener's thread, which 0.3.31 leaves running when a camera fails to open.
        monkeypatch.setattr(listener, "running", False)
        monkeypatch.setattr(selectors, "DefaultSelector", _BriskSelector)
        monkeypatch.setattr(library, "Picamera2", self._watched(library.Picamera2))
        monkeypatch.setattr(library.picamera2, "time", self.clock)
        monkeypatch.setattr(library.job, "Future", self._future())
        allocator = library.allocators.dmaallocator
        monkeypatch.setattr(allocator, "DmaHeap", lambda: self._heap(library.dma_heap.UniqueFD))
        monkeypatch.setattr(allocator, "fcntl", SimpleNamespace(ioctl=self._lock_or_unlock))
        return self

    def _cameras(self):
        if self.model and self.device is None:
            self.device = libcamera.Camera(Sensor(self.model, self))
        return [libcamera.Webcam] * self.usb_webcam + [self.device] * bool(self.model)

    def _watched(rig, real):
        class Picamera2(real):
            def __init__(self, *arguments):
                super().__init__(*arguments)
                rig.camera, rig._sent, rig._handled = self, 0, 0

            def process_requests(self, display):
                try:
                    super().process_requests(display)
                except Exception as error:  # On a Pi this would end picamera2's thread, and every capture time out.
                    rig._crash = error
                with rig._progress:
                    rig._handled = self.frames
                    rig._progress.notify_all()

        return Picamera2

    def _future(rig):
        class FutureOnRigTime(Future):
            def result(self, timeout=None):
                if timeout is None:  # Only `stop` may wait without a limit, and it needs no frame.
                    rig._await(self.done, "this would block for ever")
                deadline = rig.clock.now + (timeout or 0)
                while not self.done() and rig.clock.now < deadline:
                    if not rig._send_frame():
                        rig.clock.now = deadline
                return super().result(0)

        return FutureOnRigTime

    def _send_frame(self):
        if self.ribbon_loose or (request := self.device.complete_request()) is None:
            return False
        self._shutters[request.buffers[self.device.main.stream].planes[0].fd] = self.shutter
        self._sent += 1
        self._manager.announce(request)
        self._await(lambda: self._handled == self._sent, "picamera2 never took the frame")
        return True

    def _await(self, condition, failure):
        with self._progress:
            assert self._progress.wait_for(lambda: self._crash or condition(), _REAL_SECONDS), failure
        if self._crash:
            crash, self._crash = self._crash, None
            raise AssertionError("picamera2's thread failed") from crash

    def _heap(self, wrap):
        def allocate(name, size):
            os.ftruncate(descriptor := os.memfd_create(name), size)
            return wrap(descriptor)

        if self.heap_forbidden:
            raise PermissionError(13, "Permission denied", "/dev/dma_heap/linux,cma")
        return SimpleNamespace(alloc=allocate, close=lambda: None)

    def _lock_or_unlock(self, descriptor, _, sync):
        """picamera2 locks each buffer that arrives, and again to copy it. To save time, it is drawn only then."""
        ending = sync.flags & 4
        self._locks[descriptor] += -1 if ending else 1
        if self._locks[descriptor] == 2 and not ending:
            main, shutter = self.device.main, self._shutters[descriptor]
            self.copied.append(shutter)
            picture = self.device.sensor.picture(shutter)
            if main.pixel_format != "RGB888":
                picture = cv2.cvtColor(picture, _CHANNELS[main.pixel_format])
            rows = picture.reshape(len(picture), -1)
            padding = main.stride - rows.shape[1]
            os.pwrite(descriptor, np.pad(rows, ((0, 0), (0, padding))) if padding else rows, 0)
        return 0


class _BriskSelector(selectors.DefaultSelector):
    """picamera2's two threads see only every 0.2 s that they should end, which would be most of each test's time."""

    def select(self, timeout=None):
        return super().select(0.01 if timeout == 0.2 else timeout)
