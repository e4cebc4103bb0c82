"""The link through scrcpy's server: H.264 video in, touches out."""

import threading
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from setsight.errors import PhoneError
from setsight.phone.adb.base import CLOSING_SECONDS, BaseLink, pixel_at
from setsight.phone.adb.device import AdbDevice
from setsight.phone.adb.faults import ScrcpyError
from setsight.phone.adb.scrcpy.protocol import read_packets, tap_messages
from setsight.phone.adb.scrcpy.server import START_SECONDS, ScrcpyServer
from setsight.phone.adb.scrcpy.video import decode
from setsight.phone.link import Screen


class FastLink(BaseLink):
    streams = True

    def __init__(self, device: AdbDevice, server_file: Path) -> None:
        super().__init__(device)
        self._server = ScrcpyServer(device, server_file, self._faults)
        self._receiver = threading.Thread(target=self._receive, name="phone video", daemon=True)
        self._converter = VideoReformatter()
        self._newest: tuple[av.VideoFrame, float] | None = None
        self._size = (0, 0)

    @property
    def description(self) -> str:
        width, height = self._size
        return f"fast link to {self._device.serial} (scrcpy {self._server.version}), {width}x{height}"

    def open(self) -> None:
        super().open()
        self._server.start()
        self._receiver.start()
        with self._faults.changed:
            if not self._await_frame(START_SECONDS):
                raise ScrcpyError(f"scrcpy-server {self._server.version} sends no video")

    def next_screen(self, timeout: float) -> Screen | None:
        with self._faults.changed:
            newest, self._newest = self._await_frame(timeout), None
        if newest is None:
            return None
        frame, time = newest
        return Screen(self._converter.reformat(frame, format="bgr24").to_ndarray(), time)

    def tap(self, x: float, y: float) -> None:
        self._faults.check()
        width, height = self._size
        try:
            self._server.control.send(tap_messages(pixel_at(x, width), pixel_at(y, height), width, height))
        except PhoneError:
            self._report(self._server.why_it_ended())
            self._faults.check()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._server.stop()
        if self._receiver.is_alive():
            self._receiver.join(CLOSING_SECONDS)

    def _await_frame(self, timeout: float) -> tuple[av.VideoFrame, float] | None:
        timeout = min(timeout, threading.TIMEOUT_MAX)
        self._faults.changed.wait_for(lambda: self._newest or self._faults.first, timeout)
        self._faults.check()
        return self._newest

    def _receive(self) -> None:
        try:
            for frame, time in decode(read_packets(self._read_video, self._server.major_version)):
                self._check_orientation(frame.width, frame.height)
                with self._faults.changed:
                    self._newest, self._size = (frame, time), (frame.width, frame.height)
                    self._faults.changed.notify_all()
        except PhoneError as error:
            self._report(error)

    def _report(self, error: PhoneError) -> None:
        if isinstance(error, ScrcpyError) and any(self._size):  # Once the video has begun there is no falling back.
            error = PhoneError(f"{error}: run this again, and if it recurs install a newer scrcpy")
        self._faults.report(error)

    def _read_video(self, count: int) -> bytes:
        try:
            return self._server.video.read(count)
        except PhoneError as error:
            raise self._faults.first or self._server.why_it_ended() from error
