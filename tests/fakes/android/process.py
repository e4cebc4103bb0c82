"""The phone's own process. It takes pickled requests on stdin, and ends when that closes, as it does with the parent.

It writes pickled pairs to stdout: ("reply", value) for each request, and ("frame", (time, view)) for each video frame.
"""

import os
import pickle
import sys
import threading
from contextlib import suppress
from functools import partial

import cv2

from tests.fakes.android.adbd import Adbd, Service
from tests.fakes.android.handset import Handset
from tests.fakes.android.programs import PROGRAMS
from tests.fakes.android.scrcpy import Scrcpy
from tests.fakes.android.shell import Shell
from tests.fakes.android.sync import serve_sync

SWITCH_INTERVAL = 0.0002
"""adb holds the next tap back until the last is acknowledged, so the receiving thread must not wait for its turn."""


def find_service(handset: Handset, scrcpy: Scrcpy, name: str) -> Service | None:
    head, _, argument = name.partition(":")
    kind, *flags = head.split(",")
    if kind in ("shell", "exec") and argument:
        programs = PROGRAMS | {"app_process": scrcpy.app_process}
        return lambda stream: Shell(handset, programs, stream, "v2" in flags).serve(argument)
    if kind == "sync":
        return partial(serve_sync, handset.storage)
    return scrcpy.connect(argument) if kind == "localabstract" else None


def main() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)
    cv2.setNumThreads(1)
    telling = threading.Lock()

    def tell(kind: str, value: object) -> None:
        with telling, suppress(BrokenPipeError):
            sys.stdout.buffer.write(pickle.dumps((kind, value)))
            sys.stdout.buffer.flush()

    seed, conditions, position, authorized = pickle.load(sys.stdin.buffer)
    handset = Handset(seed, conditions, position)
    scrcpy = Scrcpy(lambda captured_at, view: tell("frame", (captured_at, view)))
    adbd = Adbd(partial(find_service, handset, scrcpy), authorized)
    tell("reply", adbd.port)
    while True:
        method, *arguments = pickle.load(sys.stdin.buffer)
        tell("reply", getattr(adbd if method == "disconnect" else handset, method)(*arguments))


if __name__ == "__main__":
    with suppress(EOFError):
        main()
    os._exit(0)  # An orderly exit can crash under a thread that is still encoding.
