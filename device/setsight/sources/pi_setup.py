"""Finds, opens and configures the Pi's camera through picamera2, and words its failures."""

import importlib
import logging
import math
import os
import threading
from contextlib import suppress
from typing import Any

from setsight.errors import SourceError

RIBBON = "switch the Pi off and reseat the ribbon cable at both ends"
_MODULES = {"imx219": "Camera Module 2", "imx708_wide": "Camera Module 3 Wide", "imx708": "Camera Module 3"}
# Below this many pixels the whole sensor is read; above, its binned mode.
_WORTH_BINNING = 4_000_000
_LARGEST_FRAME = 4_200_000
_FULL_FIELD = 0.95
CLOSE_SECONDS = 3


class NoPiCameraError(SourceError):
    """There is none, as opposed to one that is busy or broken."""


def open_camera() -> Any:
    """The first camera on a ribbon, not yet configured."""
    library = _library()
    try:
        # libcamera lists USB webcams too, after the others.
        if any("/usb" not in camera["Id"] for camera in library.Picamera2.global_camera_info()):
            return _construct(library.Picamera2)
    except IndexError:  # The camera has just gone, before picamera2 0.3.38.
        pass
    except (RuntimeError, OSError) as error:
        cause = _root_cause(error)
        if "acquire" in str(cause):
            raise SourceError(
                "the Pi camera is busy: close the program that uses it (`sudo systemctl stop setsight` stops the "
                "service)"
            ) from error
        if "No camera number" not in str(error):
            raise SourceError(
                f"the Pi camera cannot be opened ({cause}): check that this user is in the group video, and "
                "that `rpicam-hello --list-cameras` works"
            ) from error
    raise NoPiCameraError(f"no Pi camera found: {RIBBON}, and check that this user is in the group video")


def configure_full_field(camera: Any) -> None:
    """Left to choose, picamera2 takes a mode that shows only the middle of the table."""
    width, height = camera.sensor_resolution
    if width * height > _WORTH_BINNING:
        _configure(camera, (width // 2, height // 2))
        *_, seen_width, seen_height = camera.camera_properties["ScalerCropMaximum"]
        if min(seen_width / width, seen_height / height) >= _FULL_FIELD:
            return
    _configure(camera, (width, height))


def describe(camera: Any, metadata: dict[str, Any]) -> str:
    sensor = camera.camera_properties["Model"]
    model = next((name for prefix, name in _MODULES.items() if sensor.startswith(prefix)), "Pi camera")
    width, height = camera.camera_config["main"]["size"]
    across, down = (
        seen / whole for seen, whole in zip(metadata["ScalerCrop"][2:], camera.sensor_resolution, strict=True)
    )
    field = "full field" if min(across, down) >= _FULL_FIELD else f"cropped to {across:.0%} x {down:.0%} of the sensor"
    return f"{model} ({sensor}), {width}x{height}, {field}"


def close_camera(camera: Any) -> None:
    """Returns even if the driver is stuck."""

    def close() -> None:
        with suppress(RuntimeError, OSError):
            camera.cancel_all_and_flush()  # Stopping would queue behind a capture that never ends.
            camera.close()

    closing = threading.Thread(target=close, name="setsight-camera-close", daemon=True)
    closing.start()
    closing.join(CLOSE_SECONDS)


def _construct(kind: Any) -> Any:
    """A Picamera2 that fails part way keeps a pipe open, and perhaps the camera. `watch` tries again without end."""
    camera = kind.__new__(kind)
    try:
        camera.__init__(0)
    except Exception:
        with suppress(AttributeError, OSError, RuntimeError):  # It may fail before it has all that these need.
            if camera.is_open:
                camera.close()
            else:
                os.close(camera.notifyme_w)
        raise
    return camera


def _root_cause(error: BaseException) -> BaseException:
    """picamera2 wraps libcamera's error in its own, and before 0.3.35 does not name it as the cause."""
    while isinstance(inner := error.__cause__ or error.__context__, RuntimeError | OSError):
        error = inner
    return error


def _configure(camera: Any, mode: tuple[int, int]) -> None:
    shrink = math.ceil(math.sqrt(math.prod(mode) / _LARGEST_FRAME))
    size = tuple(side // shrink // 2 * 2 for side in mode)
    camera.configure(
        camera.create_preview_configuration(
            main={"size": size, "format": "RGB888"},  # In memory this is blue, green, red.
            sensor={"output_size": mode, "bit_depth": 10},
            buffer_count=3,
            queue=False,
        )
    )


def _library() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        library = importlib.import_module("picamera2")
    except Exception as error:  # It imports a dozen compiled packages, which fail in as many ways.
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            cause = (
                "picamera2 is not installed: on a Pi, run `sudo apt install --no-install-recommends "
                "python3-picamera2`, and make the venv with --system-site-packages"
            )
        elif "numpy" in str(error):
            cause = "picamera2 needs the numpy that apt installed: run `pip uninstall numpy` in the venv"
        else:
            cause = f"picamera2 cannot be loaded ({error}): use apt's python3-picamera2, not pip's"
        raise NoPiCameraError(cause) from error
    # It has no version number of its own. This method came in 0.3.20, with the time-outs that every capture needs.
    if not hasattr(library.Picamera2, "cancel_all_and_flush"):
        raise NoPiCameraError(
            "picamera2 is older than 0.3.20: run `sudo apt update && sudo apt install python3-picamera2`"
        )
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # It logs each error that it raises.
    return library
