import threading
import time

import pytest

from setsight.errors import PhoneError
from setsight.sim.phone.conditions import Conditions

SMALL = Conditions(screencap=0, input_tap=0, min_tap_gap=0, screen_size=(360, 800))
PATIENCE = 30
both_links = pytest.mark.parametrize("fast", [True, False], ids=["fast", "plain"])


def eventually(probe):
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def fault_of(link):
    """The fault that waiting for screens runs into, which every other call must then raise too."""
    with pytest.raises(PhoneError) as caught:
        eventually(lambda: link.next_screen(0.1) and False)
    for call in (link.screenshot, lambda: link.tap(0, 0), lambda: link.app_in_front(0), lambda: link.next_screen(0)):
        with pytest.raises(PhoneError) as again:
            call()
        assert str(again.value) == str(caught.value)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def assert_left_clean(handset):
    assert handset.files() == []
    eventually(lambda: not handset.running())
    eventually(lambda: not any(thread.name.startswith(("phone ", "scrcpy ")) for thread in threading.enumerate()))
