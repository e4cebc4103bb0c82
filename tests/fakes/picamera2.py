"""A strict stand-in for picamera2 0.3.36 and 0.3.38, and the camera behind it.

    rig = Rig(scene.picture, model="imx708")
    rig.install(monkeypatch)  # Now `import picamera2` gives the fake.
    source = PiCamera(CameraSettings(), rig.clock)
    rig.show(other_picture)
    rig.light = 3
    rig.ribbon_loose = True

The picture given is the table itself, and fills the sensor. What comes out depends on the sensor mode, the format, the
light, the exposure, the gains and the lens, and a control takes effect some frames after it is set. Time passes only on
`rig.clock`. What the library refuses raises the same error here. What it would wait on for ever, or what libcamera
would silently ignore, raises AssertionError. Methods that the product has no use for do not exist.
"""

import sys
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import ModuleType

import cv2
import numpy as np

DELAY = 4
"""Frames from `set_controls` to the picture."""
_SWEEP_FRAMES = 18
_LINE_US = 13.3
_IDLE, _SCANNING, _FOCUSED, _FAILED = range(4)
_NEUTRAL = (2.0, 1.7)
_CHANNELS = {"RGB888": None, "BGR888": cv2.COLOR_BGR2RGB, "XBGR8888": cv2.COLOR_BGR2RGBA}


@dataclass(frozen=True)
class Sensor:
    modes: tuple
    """Size, bit depth and the size of the part of the sensor that it shows. The last is the largest."""
    gains: tuple = (1.0, 16.0)
    motorised: bool = False
    colour: bool = True


def _full(size, *factors, bits=10):
    return tuple(((size[0] // factor, size[1] // factor), bits, size) for factor in factors)


_MODULE_3 = Sensor((((1536, 864), 10, (3072, 1728)), *_full((4608, 2592), 2, 1)), (1.1228, 16.0), motorised=True)
SENSORS = {
    "imx219": Sensor(
        (((640, 480), 10, (1280, 960)), ((1920, 1080), 10, (1920, 1080)), *_full((3280, 2464), 2, 1)), (1.0, 10.667)
    ),
    "imx708": _MODULE_3,
    "imx708_wide": _MODULE_3,
    "imx477": Sensor((((1332, 990), 10, (2664, 1980)), *_full((4056, 3040), 2, 1, bits=12)), (1.0, 22.26)),
    "imx296": Sensor(_full((1456, 1088), 1)),
    # These two are made up.
    "unbinned": Sensor((((1920, 1080), 10, (1920, 1080)), *_full((3840, 2160), 1))),
    "mono": Sensor(_full((1280, 800), 1), colour=False),
}


class FakeClock:
    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        assert seconds >= 0
        self.now += seconds


@dataclass(frozen=True)
class Shutter:
    """The settings with which one frame was taken."""

    time_us: int = 20_000
    gain: float = 2.0
    colour: tuple = _NEUTRAL
    lens: float = 1.0
    af_state: int = _IDLE


class Rig:
    """The world: the table, the light and the hardware. Change its attributes at any time."""

    def __init__(self, picture, model="imx708", version="0.3.38"):
        self.model, self.version = model, version
        """A key of SENSORS; None for no camera."""
        self.clock = FakeClock()
        self.light = 1.0
        """At 1, cards are well exposed by about 35 ms at unit gain."""
        self.tint = (1.0, 1.0, 1.0)
        """Of the light: blue, green, red."""
        self.mains_hz = 0
        """Lamps flicker at twice this."""
        self.distance_mm = 420
        self.busy = self.ribbon_loose = self.usb_webcam = False
        self.sweep = "focuses"
        """Or "fails", or "never ends"."""
        self.camera = None
        """The Picamera2 last opened."""
        self.copied = []
        """A Shutter for each picture that was copied out."""
        self.changes = []
        """Each argument of `set_controls`."""
        self.show(picture)

    def show(self, picture):
        self.picture, self._views = picture, {}
        self.mean = ((picture[::16, ::16] / 255) ** 2.2).mean(axis=(0, 1))

    def install(self, monkeypatch):
        module = ModuleType("picamera2")
        module.Picamera2 = type("Picamera2", (Picamera2,), {"_rig": self})
        monkeypatch.setitem(sys.modules, "picamera2", module)
        return self

    def view(self, share, size):
        if (share, size) not in self._views:
            height, width = self.picture.shape[:2]
            left, top = round(width * (1 - share[0]) / 2), round(height * (1 - share[1]) / 2)
            self._views[share, size] = cv2.resize(self.picture[top : height - top, left : width - left], size)
        return self._views[share, size]


class Picamera2:
    _rig: Rig

    @classmethod
    def global_camera_info(cls):
        ribbon = [{"Model": cls._rig.model, "Id": "/base/soc/i2c0mux/i2c@1/sensor@1a"}] * bool(cls._rig.model)
        usb = [{"Model": "Webcam", "Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0"}] * cls._rig.usb_webcam
        return [{**camera, "Num": number} for number, camera in enumerate(ribbon + usb)]

    def __init__(self, camera_num=0):
        rig = self._rig
        if camera_num >= len(self.global_camera_info()):
            if rig.version == "0.3.36":
                raise IndexError("list index out of range")
            raise RuntimeError(f"No camera number {camera_num} found")
        assert "/usb" not in self.global_camera_info()[camera_num]["Id"], "a webcam has no sensor modes or raw controls"
        if rig.busy or (rig.camera and rig.camera.is_open):
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        rig.camera, self._sensor = self, SENSORS[rig.model]
        self.sensor_resolution = self._sensor.modes[-1][0]
        self.camera_properties = {"Model": rig.model, "ScalerCropMaximum": (0, 0, 0, 0)}
        self.camera_config, self.is_open, self.started = {}, True, False
        self.controls_in_force, self.shutter = {}, Shutter()
        self._pending, self._jobs, self._held, self._frame, self._sweep_left = [], [], 0, 0, 0

    @property
    def camera_controls(self):
        offered = {
            "ExposureTime": (26, 220_417_486, 20_000),
            "AnalogueGain": (*self._sensor.gains, 1.0),
            "ExposureValue": (-8.0, 8.0, 0.0),
            "AeEnable": (False, True, True),
            "AeFlickerMode": (0, 1, 0),
            "AeFlickerPeriod": (100, 1_000_000, None),
            "FrameDurationLimits": (17_849, 220_535_845, 33_333),
        }
        if self._sensor.colour:
            offered |= {"AwbEnable": (False, True, None), "ColourGains": (0.0, 32.0, None)}
        if self._sensor.motorised:
            offered |= {
                "AfMode": (0, 2, 0),
                "AfTrigger": (0, 1, 0),
                "AfMetering": (0, 1, 0),
                "AfWindows": ((0, 0, 0, 0), (65535, 65535, 65535, 65535), [(0, 0, 0, 0)]),
                "LensPosition": (0.0, 15.0, 1.0),
            }
        return offered if self.is_open else {}

    def create_preview_configuration(self, main=None, buffer_count=4, controls=None, queue=True, sensor=None):
        if not self.is_open:
            raise RuntimeError("Camera not opened")
        if unknown := set(main or {}) - {"format", "size", "stride", "preserve_ar"}:
            raise ValueError(f"Bad key {unknown.pop()!r}")
        main = {"format": "XBGR8888", "size": (640, 480), **(main or {})}
        main["size"] = tuple(side - side % 2 for side in main["size"])
        controls = {"FrameDurationLimits": (100, 83333), **(controls or {})}
        return {
            "main": main,
            "buffer_count": buffer_count,
            "controls": controls,
            "queue": queue,
            "sensor": sensor or {},
        }

    def configure(self, config):
        if self.started:
            raise RuntimeError("Camera must be stopped before configuring")
        size = config["main"]["size"]
        if unknown := set(config["sensor"]) - {"bit_depth", "output_size"}:
            raise RuntimeError(f"Unexpected keys {unknown} in sensor configuration")
        if config["main"]["format"] not in _CHANNELS:
            raise RuntimeError(f"Bad format {config['main']['format']} in stream main")
        if type(size) is not tuple or len(size) != 2:
            raise RuntimeError("size in main stream should be (width, height)")
        if size[0] % 2 or size[1] % 2:
            raise RuntimeError("width and height should be even")
        wanted = config["sensor"].get("output_size", size)
        bits = config["sensor"].get("bit_depth", self._sensor.modes[-1][1])
        *_, field = min(self._sensor.modes, key=lambda mode: _misfit(mode, wanted, bits))
        self.camera_properties["ScalerCropMaximum"] = self._centred(field)
        scale = min(field[0] / size[0], field[1] / size[1])
        self._crop = self._centred((round(size[0] * scale), round(size[1] * scale)))
        self.camera_config, self._pending = config, []
        self.set_controls(config["controls"])

    def set_controls(self, controls):
        if not isinstance(controls, dict):
            raise RuntimeError(f"Cannot update controls with {type(controls)} type")
        for name, value in controls.items():
            if name not in self.camera_controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            _check_value(name, value, *self.camera_controls[name][:2])
        self._rig.changes.append(dict(controls))
        self._pending.append((self._frame + DELAY * self.started, dict(controls)))

    def start(self):
        assert self.camera_config, "picamera2 would pick a cropped 640x480 mode"
        self.started = True

    @contextmanager
    def captured_request(self, wait=None, flush=None):
        self.wait(self._dispatch(lambda: True), None if wait is True else wait)
        if flush:  # The frame under way began too early.
            self._advance()
        request = Request(self, self.shutter)
        self._held += 1
        try:
            yield request
        finally:
            self._held, request.released = self._held - 1, True

    def autofocus_cycle(self, wait=None):
        self.set_controls({"AfMode": 1, "AfTrigger": 0})
        states = []

        def finished():
            states.append(self.shutter.af_state)
            return states[-1] == _FOCUSED if _SCANNING in states and states[-1] != _SCANNING else None

        job = self._dispatch(finished)
        return job if wait is False else self.wait(job, None if wait is True else wait)

    def wait(self, job, timeout=None):
        """A job that times out stays in the queue, ahead of all later ones."""
        deadline = self._rig.clock.now + (60 if timeout is None else timeout)
        while job in self._jobs:
            if self._rig.ribbon_loose or not self.started or self._held >= self.camera_config["buffer_count"]:
                self._rig.clock.now = deadline
            if self._rig.clock.now >= deadline:
                assert timeout is not None, "this would block for ever"
                raise TimeoutError
            self._advance()
            self._jobs[0].result = self._jobs[0].step()
            if self._jobs[0].result is not None:
                self._jobs.pop(0)
        assert job.result is not None, "the job was cancelled"
        return job.result

    def cancel_all_and_flush(self):
        self._jobs = []

    def stop(self):
        assert not (self.started and self._jobs), "stop() would hang behind a job that never ends"
        self.started = False

    def close(self):
        self.stop()
        self.is_open, self.camera_config = False, {}

    def _dispatch(self, step):
        self._jobs.append(_Job(step))
        return self._jobs[-1]

    def _centred(self, size):
        return (*((whole - part) // 2 for whole, part in zip(self.sensor_resolution, size, strict=True)), *size)

    def _advance(self):
        self._frame += 1
        while self._pending and self._pending[0][0] <= self._frame:
            self._apply(self._pending.pop(0)[1])
        self.shutter = replace(self.shutter, **self._exposure(), **self._white_balance(), **self._lens())
        shortest_frame = max(self.controls_in_force["FrameDurationLimits"][0], 17_849)
        self._rig.clock.sleep(max(self.shutter.time_us, shortest_frame) / 1e6)

    def _apply(self, controls):
        self.controls_in_force |= controls
        if controls.get("AwbEnable"):
            self.controls_in_force.pop("ColourGains", None)
        mode = self.controls_in_force.get("AfMode", 0)
        assert "LensPosition" not in controls or mode == 0, "LensPosition is ignored unless AfMode is manual"
        if controls.get("AfTrigger") == 0 and mode == 1:
            self._sweep_left = _SWEEP_FRAMES

    def _exposure(self):
        """Automatic exposure makes the whole picture mid-grey, so it burns out a few cards on a dark table."""
        controls, shutter, (least, most) = self.controls_in_force, self.shutter, self._sensor.gains
        total = shutter.time_us * shutter.gain
        level = self._rig.mean @ np.multiply(self._rig.tint, (0.11, 0.59, 0.3)) * _signal(self._rig, total)
        total *= np.clip(0.16 * 2 ** controls.get("ExposureValue", 0) / max(level, 1e-6), 0.02, 50) ** 0.6
        time_us = min(total / least, 66_666)
        if controls.get("AeFlickerMode") == 1 and time_us >= controls["AeFlickerPeriod"]:
            time_us -= time_us % controls["AeFlickerPeriod"]
        time_us = np.clip(controls.get("ExposureTime") or time_us, 27, controls["FrameDurationLimits"][1])
        gain = np.clip(controls.get("AnalogueGain") or total / time_us, least, most)
        return {"time_us": int(time_us // _LINE_US * _LINE_US), "gain": 1024 / int(1024 / gain)}

    def _white_balance(self):
        """Automatic white balance is half fooled by a coloured table."""
        if all(self.controls_in_force.get("ColourGains", (0, 0))):
            return {"colour": tuple(self.controls_in_force["ColourGains"])}
        blue, green, red = np.multiply(self._rig.tint, (self._rig.mean + 1e-3) ** 0.25)
        goal = np.multiply(_NEUTRAL, (green / red, green / blue))
        return {"colour": tuple(np.sqrt(goal * self.shutter.colour).tolist())}

    def _lens(self):
        controls, lens = self.controls_in_force, self.shutter.lens
        if controls.get("AfMode", 0) == 0:
            self._sweep_left = 0
            return {"lens": lens + float(np.clip(controls.get("LensPosition", lens) - lens, -2, 2)), "af_state": _IDLE}
        if not self._sweep_left:
            return {}
        self._sweep_left -= self._rig.sweep != "never ends"
        if self._sweep_left:
            return {"lens": self._frame % 12.0, "af_state": _SCANNING}
        if self._rig.sweep == "fails" or not self._sees_detail():
            return {"lens": 11.0, "af_state": _FAILED}
        return {"lens": 1000 / self._rig.distance_mm, "af_state": _FOCUSED}

    def _sees_detail(self):
        """In the window, which unless set is the middle of the picture."""
        width, height = self.camera_properties["ScalerCropMaximum"][2:]
        x, y, across, down = (width / 4, height / 3, width / 2, height / 3)
        if self.controls_in_force.get("AfMetering") == 1:
            x, y, across, down = self.controls_in_force["AfWindows"][0]
            assert min(x, y) >= 0 and x + across <= width and y + down <= height, "the window is off the sensor"
        small = cv2.resize(self._rig.picture, (width // 16, height // 16))
        return small[int(y / 16) : int((y + down) / 16) + 1, int(x / 16) : int((x + across) / 16) + 1, 1].std() > 15


@dataclass(eq=False)
class _Job:
    step: object
    result: object = None


class Request:
    def __init__(self, camera, shutter):
        self._camera, self._shutter, self.released = camera, shutter, False

    def get_metadata(self):
        assert not self.released
        shutter, sensor = self._shutter, self._camera._sensor
        metadata = {"ExposureTime": shutter.time_us, "AnalogueGain": shutter.gain, "ScalerCrop": self._camera._crop}
        if sensor.colour:
            metadata["ColourGains"] = shutter.colour
        if sensor.motorised:
            metadata |= {"LensPosition": shutter.lens, "AfState": shutter.af_state}
        return metadata

    def make_array(self, name):
        if self.released or name != "main":
            raise RuntimeError(f"Stream {name!r} is not defined")
        camera, rig, shutter = self._camera, self._camera._rig, self._shutter
        rig.copied.append(shutter)
        main = camera.camera_config["main"]
        share = tuple(part / whole for part, whole in zip(camera._crop[2:], camera.sensor_resolution, strict=True))
        picture = rig.view(share, main["size"])
        if camera._sensor.motorised and (blur := round(4.4 * abs(shutter.lens - 1000 / rig.distance_mm))) > 1:
            picture = cv2.blur(picture, (blur, blur))
        if rig.mains_hz and (depth := 0.3 * abs(np.sinc(2e-6 * rig.mains_hz * shutter.time_us))) > 0.002:
            bands = 1 + depth * np.sin(np.linspace(0, 12, len(picture)) + camera._frame)
            picture = np.minimum(picture * bands.astype(np.float32)[:, None, None], 255).astype(np.uint8)

        red, blue = np.divide(shutter.colour, _NEUTRAL)
        gains = np.multiply(rig.tint, (blue, 1, red)) * _signal(rig, shutter.time_us * shutter.gain)
        linear = np.minimum(np.linspace(0, 1, 256)[:, None] ** 2.2 * gains, 1) ** 0.85
        # A tone curve with a shoulder, not a plain gamma.
        picture = cv2.LUT(picture, (255 * 1.45 * linear / (linear + 0.45)).round().astype(np.uint8)[:, None])
        order = _CHANNELS[main["format"]]
        return picture if order is None else cv2.cvtColor(picture, order)


def _signal(rig, total_exposure):
    return rig.light * total_exposure / 55_000


def _misfit(mode, size, bits):
    """How picamera2 ranks modes: too small counts eight times as much as too large."""
    (width, height), mode_bits, _ = mode
    shortfalls = np.array([size[0] - width, size[1] - height, 1500 * (size[0] / size[1] - width / height)])
    return np.maximum(2 * shortfalls, -shortfalls / 4).sum() + 500 * abs(bits - mode_bits)


def _check_value(name, value, least, most):
    """libcamera's bindings take only plain values of the control's own type, and fail on picamera2's thread."""
    if name == "AfWindows":
        assert all(len(window) == 4 and {type(side) for side in window} == {int} for window in value), value
        return
    values = value if name in ("ColourGains", "FrameDurationLimits") else [value]
    assert values is not value or len(value) == 2, f"{name} takes a pair"
    kinds = (int, float) if type(least) is float else (type(least),)
    assert all(type(item) in kinds for item in values), f"{name} cannot be {value!r}"
    if name != "FrameDurationLimits" and not (name in ("ExposureTime", "AnalogueGain") and value == 0):
        assert all(least <= item <= most for item in values), f"{name} = {value} is out of range"
