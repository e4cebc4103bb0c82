from contextlib import ExitStack

import pytest

from harness.programs import program
from tests.fakes.android.bench import AdbServer, SimulatedPhone


@pytest.fixture(scope="session")
def adb_server():
    program("adb")
    with AdbServer() as server:
        yield server


@pytest.fixture
def phone(adb_server):
    """Plugs in a phone at each call, with the arguments of SimulatedPhone, and unplugs them after the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(SimulatedPhone(adb_server, *arguments, **options))
