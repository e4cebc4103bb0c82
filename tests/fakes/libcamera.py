"""As much of libcamera's Python bindings as picamera2 uses, with the camera of a `Rig` behind them.

What the bindings refuse raises an error here too. What libcamera would silently ignore or clamp raises AssertionError.
"""

import os
import sys
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from types import SimpleNamespace

_libcamera = sys.modules[__name__]
StreamRole = Enum("StreamRole", "StillCapture Raw VideoRecording Viewfinder")
ControlType = Enum("ControlType", "Bool Integer Float Rectangle Size String")
Orientation = Enum("Orientation", [f"Rotate{turn}{mirror}" for turn in (0, 90, 180, 270) for mirror in ("", "Mirror")])
FrameMetadata = SimpleNamespace(Status=Enum("Status", "Success Error"))
PixelFormat = str
SensorConfiguration = SimpleNamespace


@dataclass(frozen=True)
class Size:
    width: int
    height: int


@dataclass(frozen=True)
class Rectangle:
    x: int
    y: int
    width: int
    height: int

    def __post_init__(self):
        if {type(side) for side in vars(self).values()} != {int}:
            raise TypeError(f"a Rectangle takes four ints, not {vars(self)}")


class _Printable:
    def __str__(self):
        """picamera2 makes this the class's `__repr__` too."""
        return str(vars(self))


class Transform(_Printable):
    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        vars(self).update(vars(other) if other else {"hflip": hflip, "vflip": vflip, "transpose": transpose})


class ColorSpace(_Printable):
    YcbcrEncoding, Range = Enum("YcbcrEncoding", "Null Rec601"), Enum("Range", "Full Limited")

    def __init__(self, other):
        self.primaries = self.transferFunction = getattr(other, "primaries", other)
        self.ycbcrEncoding, self.range = self.YcbcrEncoding.Rec601, self.Range.Full


for _name in ("Raw", "Sycc", "Smpte170m", "Rec709"):
    setattr(ColorSpace, _name, staticmethod(lambda name=_name: ColorSpace(name)))


@dataclass(frozen=True)
class ControlId:
    name: str
    type: ControlType


controls = SimpleNamespace(
    AfModeEnum=IntEnum("AfModeEnum", "Manual Auto Continuous", start=0),
    AfTriggerEnum=IntEnum("AfTriggerEnum", "Start Cancel", start=0),
    AfStateEnum=IntEnum("AfStateEnum", "Idle Scanning Focused Failed", start=0),
    draft=SimpleNamespace(NoiseReductionModeEnum=IntEnum("NoiseReduction", "Off Fast HighQuality Minimal", start=0)),
    **{
        name: ControlId(name, ControlType[kind])
        for kind, names in {
            "Bool": "AeEnable AwbEnable",
            "Integer": "ExposureTime ExposureTimeMode AnalogueGainMode AeFlickerMode AeFlickerPeriod AfMode AfTrigger "
            "AfMetering AfState FrameDurationLimits NoiseReductionMode SensorTimestamp ColorFilterArrangement",
            "Float": "AnalogueGain ColourGains LensPosition",
            "Rectangle": "AfWindows ScalerCrop ScalerCropMaximum",
            "String": "Model",
        }.items()
        for name in names.split()
    },
)
_PYTHON_TYPES = {ControlType.Bool: bool, ControlType.Integer: int, ControlType.Float: int | float}
_PAIRS = ("ColourGains", "FrameDurationLimits")


def _by_id(values):
    return {getattr(controls, name): value for name, value in values.items()}


class FrameBuffer:
    Plane = SimpleNamespace

    def __init__(self, planes):
        self.planes, self.metadata = planes, SimpleNamespace(status=FrameMetadata.Status.Success)


@dataclass(eq=False)
class Request:
    Status = Enum("Status", "Pending Complete")
    cookie: int
    buffers: dict = field(default_factory=dict)

    def __post_init__(self):
        self.reuse()

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def reuse(self):
        self.status, self.controls, self.metadata = self.Status.Pending, {}, {}

    def set_control(self, control, value):
        self.controls[control] = value


class CameraConfiguration(list):
    Status = Enum("Status", "Valid Adjusted Invalid")
    at = list.__getitem__
    sensor_config = None

    def validate(self):
        for stream in self:
            depth = {"RGB888": 3, "BGR888": 3, "XBGR8888": 4}.get(stream.pixel_format, 2)
            stream.stride = -(-stream.size.width * depth // 64) * 64  # Rows are padded.
            stream.frame_size = stream.stride * stream.size.height
        return self.Status.Valid


class Camera:
    id = "/base/soc/i2c0mux/i2c@1/sensor@1a"

    def __init__(self, sensor):
        self.sensor, self.acquired, self.running = sensor, False, False
        self.changes = []
        """Each set of controls that came with the start or a request."""
        self._queued = deque()

    @property
    def controls(self):
        offered = self.sensor.offered.items()
        return _by_id({name: SimpleNamespace(min=least, max=most, default=None) for name, (least, most) in offered})

    @property
    def properties(self):
        crop = Rectangle(*self.sensor.field)
        return _by_id({"Model": self.sensor.name, "ColorFilterArrangement": 0, "ScalerCropMaximum": crop})

    def acquire(self):
        if self.acquired or self.sensor.world.busy:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.acquired = True

    def release(self):
        assert not self.running
        self.acquired = False

    def generate_configuration(self, roles):
        sizes = {}
        for size, bits, _ in self.sensor.model.modes:
            sizes.setdefault(f"{'SRGGB' if self.sensor.model.colour else 'R'}{bits}_CSI2P", []).append(Size(*size))
        formats = SimpleNamespace(pixel_formats=list(sizes), sizes=sizes.__getitem__)
        return CameraConfiguration(SimpleNamespace(formats=formats, stream=object()) for _ in roles)

    def configure(self, configuration):
        assert self.acquired and not self.running
        self.main, mode = configuration.at(0), configuration.sensor_config
        self.sensor.choose_mode(mode.output_size.to_tuple(), mode.bit_depth, self.main.size.to_tuple())

    def create_request(self, cookie):
        return Request(cookie)

    def start(self, start_controls):
        self.running = True
        self.sensor.apply(self._checked(start_controls))

    def queue_request(self, request):
        if not self.running:
            raise RuntimeError("Failed to queue request: Permission denied")
        self._queued.append((request, self._checked(request.controls)))

    def stop(self):
        self.running = False
        self._queued.clear()

    def complete_request(self):
        """Not part of the bindings: takes one frame into the oldest request. None if there is none to fill."""
        if not self._queued:
            return None
        request, changes = self._queued.popleft()
        self.sensor.apply(changes)
        request.metadata = _by_id({**self.sensor.take_frame(), "ScalerCrop": Rectangle(*self.sensor.crop)})
        request.status = Request.Status.Complete
        return request

    def _checked(self, given):
        for control, value in given.items():
            least, most = self.sensor.offered[control.name]
            if control.type == ControlType.Rectangle:
                assert all(isinstance(window, Rectangle) for window in value)
                continue
            values = value if control.name in _PAIRS else [value]
            assert values is not value or len(value) == 2, f"{control.name} takes a pair"
            if not all(isinstance(item, _PYTHON_TYPES[control.type]) for item in values):
                raise RuntimeError(f"Unable to cast {value!r} to the type of {control.name}")
            if control.name != "FrameDurationLimits":
                assert all(least <= item <= most for item in values), f"{control.name} = {value} is out of range"
        named = {control.name: value for control, value in given.items()}
        self.changes += [named] * bool(named)
        return named


class Webcam:
    """It is listed, but has no sensor modes or raw controls, so it must never be opened."""

    id = "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0"
    properties = _by_id({"Model": "Webcam"})


class CameraManager:
    current = None

    def __init__(self, list_cameras):
        self._list_cameras, self._ready = list_cameras, deque()
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_SEMAPHORE)

    @classmethod
    def singleton(cls):
        return cls.current

    @property
    def cameras(self):
        return self._list_cameras()

    def announce(self, request):
        """Not part of the bindings."""
        self._ready.append(request)
        os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        try:
            os.eventfd_read(self.event_fd)
        except BlockingIOError:
            return []
        return [self._ready.popleft()]
