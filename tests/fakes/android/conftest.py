from dataclasses import replace

import pytest

from tests.fakes.android.bench import Conditions, SimulatedPhone
from tests.fakes.android.host import Host
from tests.phone.conftest import adb_server as adb_server

QUICK = Conditions(latency=0, min_tap_gap=0, screencap=0, input_tap=0)


@pytest.fixture
def host(adb_server):
    """The host's end of an older phone of the test's own."""
    older = replace(QUICK, screencap_header=12)
    with SimulatedPhone(adb_server, conditions=older) as phone, Host(adb_server, phone) as host:
        yield host


@pytest.fixture(scope="session")
def shared_host(adb_server):
    """The host's end of one phone for all tests that leave the app as it was."""
    with SimulatedPhone(adb_server, conditions=QUICK) as phone, Host(adb_server, phone) as host:
        yield host
