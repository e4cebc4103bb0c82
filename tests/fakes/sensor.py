"""A camera module's optics, and the exposure, white balance and focus algorithms that libcamera runs for it.

The world's picture is the table itself, and fills the sensor. What comes out depends on the sensor mode, the light, the
exposure, the gains and the lens.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

_SWEEP_FRAMES = 18
_LINE_US = 13.3
_SHORTEST_FRAME_US = 17_849
_IDLE, _SCANNING, _FOCUSED, _FAILED = range(4)
_NEUTRAL = (2.0, 1.7)


@dataclass(frozen=True)
class Model:
    modes: tuple
    """Size, bit depth and the size of the part of the sensor that it shows. The last is the largest."""
    gains: tuple = (1.0, 16.0)
    motorised: bool = False
    autofocus: bool = False
    """Whether its tuning file has the algorithm, without which libcamera never moves the motor."""
    colour: bool = True


def _full(size, *factors, bits=10):
    return tuple(((size[0] // factor, size[1] // factor), bits, size) for factor in factors)


_MODULE_3 = Model((((1536, 864), 10, (3072, 1728)), *_full((4608, 2592), 2, 1)), (1.1228, 16.0), True, True)
MODELS = {
    "imx219": Model(
        (((640, 480), 10, (1280, 960)), ((1920, 1080), 10, (1920, 1080)), *_full((3280, 2464), 2, 1)), (1.0, 10.667)
    ),
    "imx708": _MODULE_3,
    "imx708_wide": _MODULE_3,
    "imx477": Model((((1332, 990), 10, (2664, 1980)), *_full((4056, 3040), 2, 1, bits=12)), (1.0, 22.26)),
    "imx296": Model(_full((1456, 1088), 1)),
    "imx519": Model(_full((4656, 3496), 2, 1), motorised=True),
    # These two are made up.
    "unbinned": Model((((1920, 1080), 10, (1920, 1080)), *_full((3840, 2160), 1))),
    "mono": Model(_full((1280, 800), 1), colour=False),
}


@dataclass(frozen=True)
class Shutter:
    """The settings with which one frame was taken."""

    time_us: int = 20_000
    gain: float = 2.0
    colour: tuple = _NEUTRAL
    lens: float = 1.0
    af_state: int = _IDLE


class Sensor:
    def __init__(self, name, world):
        self.name, self.model, self.world = name, MODELS[name], world
        self.field = self.crop = (0, 0, 0, 0)
        """The part of the sensor that the mode reads, and the part of that which is in the picture."""
        self.shutter = Shutter()
        self._resolution = self.model.modes[-1][0]
        self._in_force, self._frame, self._sweep_left = {}, 0, 0
        self.offered = {
            "ExposureTime": (26, 220_417_486),
            "AnalogueGain": self.model.gains,
            "AeEnable": (False, True),
            "AeFlickerPeriod": (100, 1_000_000),
            "FrameDurationLimits": (_SHORTEST_FRAME_US, 220_535_845),
            "NoiseReductionMode": (0, 4),
            **dict.fromkeys(("ExposureTimeMode", "AnalogueGainMode", "AeFlickerMode"), (0, 1)),
        }
        """The least and the most of each control."""
        if self.model.colour:
            self.offered |= {"AwbEnable": (False, True), "ColourGains": (0.0, 32.0)}
        if self.model.motorised:
            self.offered |= {"AfMode": (0, 2), "AfTrigger": (0, 1), "AfMetering": (0, 1), "LensPosition": (0.0, 15.0)}
            self.offered["AfWindows"] = (None, None)

    def choose_mode(self, mode_size, bits, picture_size):
        (field,) = (field for size, depth, field in self.model.modes if (size, depth) == (mode_size, bits))
        scale = min(np.divide(field, picture_size))
        self.field, self.crop = self._centred(field), self._centred([round(side * scale) for side in picture_size])
        self._size = picture_size

    def apply(self, controls):
        if "AeEnable" in controls:
            self._in_force |= dict.fromkeys(("ExposureTimeMode", "AnalogueGainMode"), int(not controls["AeEnable"]))
        self._in_force |= controls
        if controls.get("AwbEnable"):
            self._in_force.pop("ColourGains", None)
        for name in controls.keys() & {"ExposureTime", "AnalogueGain"}:
            assert self._manual(name), f"{name} is ignored unless its mode is manual"
        mode = self._in_force.get("AfMode", 0)
        assert "LensPosition" not in controls or mode == 0, "LensPosition is ignored unless AfMode is manual"
        if controls.get("AfTrigger") == 0 and mode == 1:
            self._sweep_left = _SWEEP_FRAMES

    def take_frame(self):
        """Lets a frame's time pass, and gives its metadata. Its exposure began just before the call."""
        self._frame += 1
        lens = self._lens() if self.model.autofocus else {}
        self.shutter = shutter = replace(self.shutter, **self._exposure(), **self._white_balance(), **lens)
        metadata = {"ExposureTime": shutter.time_us, "AnalogueGain": shutter.gain}
        metadata["SensorTimestamp"] = self.world.clock.monotonic_ns() + 1000 * (shutter.time_us - 1)
        self.world.clock.sleep(max(shutter.time_us, self._in_force["FrameDurationLimits"][0], _SHORTEST_FRAME_US) / 1e6)
        if self.model.colour:
            metadata["ColourGains"] = shutter.colour
        if self.model.autofocus:
            metadata |= {"LensPosition": shutter.lens, "AfState": shutter.af_state}
        return metadata

    def picture(self, shutter):
        """In blue, green and red."""
        world = self.world
        picture = world.view(tuple(np.divide(self.crop[2:], self._resolution)), self._size)
        if self.model.autofocus and (blur := round(4.4 * abs(shutter.lens - 1000 / world.distance_mm))) > 1:
            picture = cv2.blur(picture, (blur, blur))
        if world.mains_hz and (depth := 0.3 * abs(np.sinc(2e-6 * world.mains_hz * shutter.time_us))) > 0.002:
            bands = 1 + depth * np.sin(np.linspace(0, 12, len(picture)) + self._frame)
            picture = np.minimum(picture * bands.astype(np.float32)[:, None, None], 255).astype(np.uint8)

        red, blue = np.divide(shutter.colour, _NEUTRAL)
        gains = np.multiply(world.tint, (blue, 1, red)) * self._signal(shutter.time_us * shutter.gain)
        linear = np.minimum(np.linspace(0, 1, 256)[:, None] ** 2.2 * gains, 1) ** 0.85
        # A tone curve with a shoulder, not a plain gamma.
        return cv2.LUT(picture, (255 * 1.45 * linear / (linear + 0.45)).round().astype(np.uint8)[:, None])

    def _centred(self, size):
        return (*((whole - part) // 2 for whole, part in zip(self._resolution, size, strict=True)), *size)

    def _signal(self, total_exposure):
        return self.world.light * total_exposure / 55_000

    def _manual(self, name):
        return self._in_force.get(f"{name}Mode") == 1 and self._in_force[name]

    def _exposure(self):
        """Automatic exposure makes the whole picture mid-grey, so it burns out a few cards on a dark table."""
        controls, (least, most) = self._in_force, self.model.gains
        total = self.shutter.time_us * self.shutter.gain
        level = self.world.mean @ np.multiply(self.world.tint, (0.11, 0.59, 0.3)) * self._signal(total)
        total *= np.clip(0.16 / max(level, 1e-6), 0.02, 50) ** 0.6
        time_us = min(total / least, 66_666)
        if controls.get("AeFlickerMode") == 1 and time_us >= controls["AeFlickerPeriod"]:
            time_us -= time_us % controls["AeFlickerPeriod"]
        time_us = np.clip(self._manual("ExposureTime") or time_us, 27, controls["FrameDurationLimits"][1])
        gain = np.clip(self._manual("AnalogueGain") or total / time_us, least, most)
        return {"time_us": int(time_us // _LINE_US * _LINE_US), "gain": 1024 / int(1024 / gain)}

    def _white_balance(self):
        """Automatic white balance is half fooled by a coloured table."""
        if all(self._in_force.get("ColourGains", (0, 0))):
            return {"colour": tuple(self._in_force["ColourGains"])}
        blue, green, red = np.multiply(self.world.tint, (self.world.mean + 1e-3) ** 0.25)
        goal = np.multiply(_NEUTRAL, (green / red, green / blue))
        return {"colour": tuple(np.sqrt(goal * self.shutter.colour).tolist())}

    def _lens(self):
        controls, lens = self._in_force, self.shutter.lens
        if controls.get("AfMode", 0) == 0:
            self._sweep_left = 0
            return {"lens": lens + float(np.clip(controls.get("LensPosition", lens) - lens, -2, 2)), "af_state": _IDLE}
        if not self._sweep_left:
            return {}
        self._sweep_left -= self.world.sweep != "never ends"
        if self._sweep_left:
            return {"lens": self._frame % 12.0, "af_state": _SCANNING}
        if self.world.sweep == "fails" or not self._sees_detail():
            return {"lens": 11.0, "af_state": _FAILED}
        return {"lens": 1000 / self.world.distance_mm, "af_state": _FOCUSED}

    def _sees_detail(self):
        """In the window, which unless set is the middle of the picture."""
        width, height = self.field[2:]
        x, y, across, down = (width / 4, height / 3, width / 2, height / 3)
        if self._in_force.get("AfMetering") == 1:
            x, y, across, down = self._in_force["AfWindows"][0].to_tuple()
            assert min(x, y) >= 0 and x + across <= width and y + down <= height, "the window is off the sensor"
        small = cv2.resize(self.world.picture, (width // 16, height // 16))
        return small[int(y / 16) : int((y + down) / 16) + 1, int(x / 16) : int((x + across) / 16) + 1, 1].std() > 15
