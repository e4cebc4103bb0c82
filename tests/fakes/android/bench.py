"""A simulated phone on a real adb server: `with AdbServer() as server, SimulatedPhone(server) as phone`."""

import pickle
import subprocess
import sys
import tempfile
import threading
from collections import deque
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Literal, Self

from setsight.errors import PhoneError
from setsight.sim.phone.app import PACKAGE, GameResult, Position
from setsight.sim.phone.conditions import DEFAULTS, Conditions
from setsight.sim.phone.view import View
from tests.fakes.android.adb_server import AdbServer
from tests.fakes.android.handset import Tap
from tests.fakes.android.server_file import stand_in

__all__ = ["PACKAGE", "AdbServer", "Conditions", "GameResult", "Position", "SimulatedPhone", "Tap", "View"]

ROOT = Path(__file__).parents[3]
FRAMES_REMEMBERED = 600
SLACK = 0.004


class SimulatedPhone:
    """Plugged in from construction until `close`. It has its own process, so it never holds the player's GIL."""

    def __init__(
        self,
        server: AdbServer,
        seed: int = 0,
        conditions: Conditions = DEFAULTS,
        scrcpy_version: str = "3.3.4",
        state: Literal["device", "unauthorized", "offline"] = "device",
        position: Position | None = None,
        emulator: bool = False,
    ) -> None:
        self.conditions = conditions
        self._server = server
        self._asking = threading.Lock()
        self._replies: SimpleQueue[Any] = SimpleQueue()
        self._frames: deque[tuple[float, View]] = deque(maxlen=FRAMES_REMEMBERED)
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="setsight-phone-"))
            self.server_file = Path(folder, "scrcpy-server")
            self.server_file.write_bytes(stand_in(scrcpy_version))
            self._requests = self._start_process(stack)
            port = self._ask(seed, conditions, position, state != "unauthorized")
            self.serial = "emulator-5554" if emulator else f"127.0.0.1:{port}"
            if emulator:
                # 5554 only names it. adb cannot be told to forget an emulator, so it needs a server of its own.
                server.ask(f"host:connect:emu:5554,{port}")
            else:
                stack.callback(self._forget)
                server.ask(f"host:connect:{self.serial}")
            if state == "offline":
                self._ask("disconnect")
            server.wait_for_state(self.serial, state)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def results(self) -> list[GameResult]:
        """One for each game started, as the app counted it."""
        return self._ask("results")

    def running(self) -> list[str]:
        """The command lines of the shells and servers that are alive."""
        return self._ask("running")

    def files(self) -> list[str]:
        return self._ask("files")

    def taps(self) -> list[Tap]:
        """Every tap that reached the screen, even if the app then lost it."""
        return self._ask("taps")

    def view_at(self, monotonic_time: float) -> View:
        """What the newest frame shows that could have reached the host by then; before any frame, the screen."""
        captured_by = monotonic_time - self.conditions.latency_range[0] + SLACK
        for captured_at, view in reversed(self._frames.copy()):
            if captured_at <= captured_by:
                return view
        return self._ask("view", captured_by)

    def start_game(self) -> None:
        """The owner starts a game by hand."""
        self._ask("start_game")

    def unplug(self) -> None:
        self._ask("disconnect")
        self._forget()

    def rotate(self) -> None:
        """Turn the phone on its side, or back."""
        self._ask("rotate")

    def switch_screen(self, on: bool) -> None:
        self._ask("switch_screen", on)

    def block_taps(self) -> None:
        self._ask("block_taps")

    def break_scrcpy(self) -> None:
        """Its server crashes at the next touch, or as it starts."""
        self._ask("break_scrcpy")

    def bring_to_front(self, package: str | None) -> None:
        """Another app, or with None the shade, shows a picture of the last screen. PACKAGE brings the game back."""
        self._ask("bring_to_front", package)

    def stall_video(self, seconds: float) -> None:
        """Frames are held back for this long, and then all arrive at once."""
        self._ask("stall_video", seconds)

    def _start_process(self, stack: ExitStack) -> IO[bytes]:
        command = [sys.executable, "-m", "tests.fakes.android.process"]
        process = subprocess.Popen(
            command, cwd=ROOT, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        stack.enter_context(process)
        assert process.stdin and process.stdout
        listener = threading.Thread(target=self._listen, args=[process.stdout.fileno()], daemon=True)
        listener.start()
        stack.callback(listener.join)
        stack.callback(process.kill)
        return process.stdin

    def _listen(self, descriptor: int) -> None:
        with open(descriptor, "rb", closefd=False) as messages, suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, value = pickle.load(messages)
                (self._frames.append if kind == "frame" else self._replies.put)(value)
        self._replies.put(EOFError)

    def _ask(self, *request: object) -> Any:
        with self._asking:
            with suppress(OSError, ValueError):
                self._requests.write(pickle.dumps(request))
            reply = self._replies.get()
            if reply is EOFError:
                self._replies.put(reply)
                raise PhoneError("the simulated phone has stopped")
            return reply

    def _forget(self) -> None:
        with suppress(OSError):
            self._server.ask(f"host:disconnect:{self.serial}")
            self._server.wait_for_state(self.serial, None)
