"""A real adb server that sees only the phones it is told of."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from setsight.errors import PhoneError

PATIENCE = 30.0
NO_SCANNING = {"ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0", "ADB_LOCAL_TRANSPORT_MAX_PORT": "0"}
WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 15)"
"""Ends the server if we are killed before we can."""


class AdbServer:
    """Runs on a private loopback port, from construction until `close`."""

    def __init__(self) -> None:
        adb = shutil.which("adb")
        if adb is None:
            raise PhoneError("a test of the links needs adb on the PATH")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        with ExitStack() as stack:
            home = stack.enter_context(tempfile.TemporaryDirectory(prefix="setsight-adb-"))
            self.environment = NO_SCANNING | {"HOME": home, "ANDROID_ADB_SERVER_PORT": str(self.port)}
            """To be added to the environment of a child process that is to use this server."""
            inherited = {key: value for key, value in os.environ.items() if not key.startswith(("ADB_", "ANDROID_"))}
            # adb cannot choose a port itself. It writes OK once it holds this one, which is then no other program's.
            reading, writing = os.pipe()
            reply = stack.enter_context(os.fdopen(reading, "rb"))
            with os.fdopen(writing, "wb"):
                command = [adb, "-P", str(self.port), "fork-server", "server", "--reply-fd", str(writing)]
                self._process = _start(stack, command, inherited | self.environment | {"TMPDIR": home}, writing)
            _start(stack, [sys.executable, "-IS", "-c", WATCHDOG, str(self._process.pid)], inherited)
            if reply.readline() != b"OK\n":
                raise PhoneError("adb's server did not start")
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def ask(self, request: str) -> str:
        """The text of the answer to a request such as `host:devices`, be it a success or a failure."""
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as link, link.makefile("rb") as answer:
            link.sendall(f"{len(request):04x}{request}".encode())
            return answer.read(int(answer.read(8)[4:] or b"0", 16)).decode()

    def wait_for_state(self, serial: str, state: str | None) -> None:
        """None waits until the phone is no longer listed."""

        def reached() -> bool:
            return dict(line.split("\t") for line in self.ask("host:devices").splitlines()).get(serial) == state

        self._wait_until(reached, f"adb did not list the simulated phone as {state or 'gone'}")

    def _wait_until(self, reached: Callable[[], bool], failure: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not reached():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise PhoneError(failure)
            time.sleep(0.01)


def _start(stack: ExitStack, command: list[str], environment: dict[str, str], *passed: int) -> subprocess.Popen[bytes]:
    """A session of its own keeps the terminal's Ctrl-C away from it."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        pass_fds=passed,
        start_new_session=True,
    )
    stack.enter_context(process)
    stack.callback(process.kill)
    return process
