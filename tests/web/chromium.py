"""The system's Chromium, kept off the network."""

import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.systemd.programs import program

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Any name under .local or .test leads to this computer, and no other is looked up.
NAMES = "--host-resolver-rules=MAP *.local 127.0.0.1, MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


@contextmanager
def chromium():
    path = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*FLAGS, NAMES], timeout=120_000)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def running(*arguments, **options):
    """A `setsight` command that serves, and the link that it printed. It must end quietly on SIGTERM."""
    command = [sys.executable, "-m", "setsight", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options) as process:
        try:
            first = process.stdout.readline()
            links = [word for word in first.split() if word.startswith("http://")]
            assert links, first
            yield links[0]
        finally:
            process.terminate()
            rest = process.communicate(timeout=60)[0]
    assert (process.returncode, "Traceback" in rest) == (0, False), rest
