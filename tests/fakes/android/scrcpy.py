"""`app_process` running the scrcpy server: its options, its sockets and how it ends."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

from tests.fakes.android.control import Control
from tests.fakes.android.programs import Call
from tests.fakes.android.server_file import version_of
from tests.fakes.android.stream import AdbdStream, in_background
from tests.fakes.android.video import OnFrame, Video

MAIN_CLASS = "com.genymobile.scrcpy.Server"
START_SECONDS = 0.05
SOCKET_ORDER = ("video", "audio", "control")
ON_BY_DEFAULT = (*SOCKET_ORDER, "cleanup", "power_on", "send_dummy_byte", "send_device_meta")
ACCEPTED = (
    *ON_BY_DEFAULT,
    *("scid", "tunnel_forward", "max_size", "max_fps", "video_codec", "video_bit_rate", "video_codec_options"),
    *("log_level", "clipboard_autosync", "downsize_on_error", "stay_awake"),
)
LOG_LEVELS = ("VERBOSE", "DEBUG", "INFO", "WARN", "ERROR")
AUDIO_UNAVAILABLE = bytes(4)
DEVICE_NAME = b"Simulated".ljust(64, b"\0")


class Options:
    """A bad value is a ValueError, and so is one that asks for what is not simulated."""

    def __init__(self, arguments: list[str]) -> None:
        if bad := [argument for argument in arguments if "=" not in argument]:
            raise ValueError(f'Invalid key=value pair: "{bad[0]}"')
        given = dict(argument.split("=", 1) for argument in arguments)
        self.unknown = [key for key in given if key not in ACCEPTED]
        self.on = {key for key in ON_BY_DEFAULT if given.get(key, "true").lower() == "true"}
        self.max_size, self.max_fps = int(given.get("max_size", 0)), int(given.get("max_fps", 0))
        self.log_level = LOG_LEVELS.index(given.get("log_level", "debug").upper())
        scid = int(given.get("scid", "-1"), 16)
        if not -1 <= scid < 1 << 31:
            raise ValueError(f'For input string: "{given["scid"]}" under radix 16')
        self.socket_name = "scrcpy" if scid == -1 else f"scrcpy_{scid:08x}"
        if not given.get("video_bit_rate", "0").isdecimal():
            raise ValueError(f'For input string: "{given["video_bit_rate"]}"')
        if given.get("video_codec", "h264") != "h264":
            raise ValueError(f"Video codec {given['video_codec']} not supported")
        self.listens = given.get("tunnel_forward", "").lower() == "true"


@dataclass
class Listener:
    places: int
    accepted: SimpleQueue[AdbdStream | None] = field(default_factory=SimpleQueue)

    def serve(self, stream: AdbdStream) -> None:
        self.accepted.put(stream)
        stream.closed.wait()


class Scrcpy:
    def __init__(self, on_frame: OnFrame) -> None:
        self._on_frame = on_frame
        self._listeners: dict[str, Listener] = {}

    def connect(self, socket_name: str) -> Callable[[AdbdStream], None] | None:
        listener = self._listeners.get(socket_name)
        if listener is None or not listener.places:
            return None
        listener.places -= 1
        return listener.serve

    def app_process(self, call: Call) -> int:
        path = call.variables.get("CLASSPATH", "")
        version = version_of(call.handset.storage.get(path, b""))
        if version is None or call.arguments[1:2] != [MAIN_CLASS]:
            return call.fail("Aborted", 134)
        call.shell.sleep(START_SECONDS)
        try:
            if (asked := "".join(call.arguments[2:3])) != version:
                mismatch = f"The server version ({version}) does not match the client ({asked})"
                raise ValueError(mismatch if asked else "Missing client version")
            if call.handset.scrcpy_broken:
                raise ValueError("no such method")
            options = Options(call.arguments[3:])
        except ValueError as error:
            return call.fail(f"[server] ERROR: {error}\njava.lang.IllegalArgumentException: {error}")
        log = partial(_log, call, options.log_level)
        for key in options.unknown:
            log("WARN", f"Unknown server option: {key}")
        log("INFO", "Device: [setsight] Simulated (Android 14)")
        if "cleanup" in options.on:
            call.handset.storage.pop(path, None)
        if not options.listens or options.socket_name in self._listeners:
            cause = "Address already in use" if options.listens else "Connection refused"
            return call.fail(f"[server] ERROR: {cause}\njava.io.IOException: {cause}")
        with ExitStack() as opened:
            self._serve(call, int(version.split(".")[0]), options, self._accept(call, options, opened))
        return 0

    def _accept(self, call: Call, options: Options, opened: ExitStack) -> dict[str, AdbdStream]:
        roles = [role for role in SOCKET_ORDER if role in options.on]
        listener = self._listeners[options.socket_name] = Listener(len(roles))
        call.shell.when_closed(lambda: listener.accepted.put(None))
        sockets: dict[str, AdbdStream] = {}
        try:
            for role in roles:
                if (stream := listener.accepted.get()) is None:
                    raise EOFError
                opened.callback(stream.close)
                if not sockets and "send_dummy_byte" in options.on:
                    stream.write(b"\0")
                sockets[role] = stream
        finally:
            del self._listeners[options.socket_name]
        if sockets and "send_device_meta" in options.on:
            sockets[roles[0]].write(DEVICE_NAME)
        return sockets

    def _serve(self, call: Call, major: int, options: Options, sockets: dict[str, AdbdStream]) -> None:
        ended = threading.Event()
        call.shell.when_closed(ended.set)
        video = None
        if "control" in sockets and "power_on" in options.on:
            call.handset.switch_screen(True)
        if "video" in sockets:
            video = Video(call.handset, major, options.max_size, options.max_fps, self._on_frame)
            in_background(partial(video.serve, sockets["video"]), ended.set)
        if "audio" in sockets:
            sockets["audio"].write(AUDIO_UNAVAILABLE)
        if "control" in sockets:
            control = Control(call.handset, major, video, partial(_log, call, options.log_level))
            in_background(partial(control.serve, sockets["control"]), ended.set)
        ended.wait()


def _log(call: Call, least_level: int, level: str, message: str) -> None:
    if LOG_LEVELS.index(level) >= least_level:
        (call.stderr if level in ("WARN", "ERROR") else call.stdout)(f"[server] {level}: {message}\n".encode())
