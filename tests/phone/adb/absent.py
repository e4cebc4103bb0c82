"""A computer with no adb server running."""

import socket
from contextlib import contextmanager


@contextmanager
def no_server(monkeypatch):
    """Makes adb's port one of our own that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
        yield port


def stand_in_for_adb(folder, monkeypatch, script="true"):
    """Returns the file in which its arguments appear if it is run."""
    program, calls = folder / "adb", folder / "calls"
    program.write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\n{script}\n')
    program.chmod(0o755)
    monkeypatch.setenv("ADBUTILS_ADB_PATH", str(program))
    return calls
