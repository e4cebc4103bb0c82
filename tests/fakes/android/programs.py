"""The phone's command-line programs."""

import getopt
import re
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from tests.fakes.android.handset import INJECTION_REFUSED, Handset
from tests.fakes.android.stream import AdbdStream

CAPTURES_AFTER = 0.15
LANDS_AFTER = 0.9
"""Shares of the time that `screencap` and `input tap` take."""
RGBA, SRGB = 1, 1
DARK_PANEL, LIT_PANEL = "4630946474867211650", "4630947232161729155"
PROPERTIES = {
    "ro.build.version.release": "14",
    "ro.build.version.sdk": "34",
    "ro.product.device": "simulated",
    "ro.product.manufacturer": "setsight",
    "ro.product.model": "Simulated",
    "ro.product.name": "simulated",
}
Output = Callable[[bytes], None]


@dataclass(frozen=True)
class Call:
    handset: Handset
    shell: AdbdStream
    """The program dies when this closes."""
    arguments: list[str]
    variables: dict[str, str]
    stdin: bytes
    stdout: Output
    stderr: Output

    def say(self, *lines: str) -> int:
        self.stdout("".join(f"{line}\n" for line in lines).encode())
        return 0

    def fail(self, message: str, status: int = 1) -> int:
        self.stderr(f"{message}\n".encode())
        return status


Program = Callable[[Call], int]
"""Returns its exit status."""


def screencap(call: Call) -> int:
    match = re.fullmatch(r"(?:-d (\d+) ?)?(-p)?", " ".join(call.arguments))
    if not match:
        return call.fail("usage: screencap [-hp] [-d display-id] [FILENAME]")
    conditions, panels = call.handset.conditions, _panels(call.handset)
    if match[1] and match[1] not in panels:
        return call.fail(f"Display Id '{match[1]}' is not valid.")
    if len(panels) > 1 and not match[1]:
        call.fail("[Warning] Multiple displays were found, but no display id was specified!")
    done_at = time.monotonic() + conditions.screencap
    call.shell.sleep(CAPTURES_AFTER * conditions.screencap)
    picture = call.handset.picture(call.handset.scene(time.monotonic()), conditions.screen_size)
    if (match[1] or panels[0]) != LIT_PANEL:
        picture[:] = 0
    if match[2]:
        data = cv2.imencode(".png", picture)[1].tobytes()
    else:
        header = struct.pack("<4I", picture.shape[1], picture.shape[0], RGBA, SRGB)[: conditions.screencap_header]
        data = header + cv2.cvtColor(picture, cv2.COLOR_BGR2RGBA).tobytes()
    # The transfer is part of the time, so only the last byte waits.
    call.stdout(data[:-1])
    call.shell.sleep(done_at - time.monotonic())
    call.stdout(data[-1:])
    return 0


def _panels(handset: Handset) -> list[str]:
    return [DARK_PANEL, LIT_PANEL] if handset.conditions.foldable else [LIT_PANEL]


def input_tap(call: Call) -> int:
    """`input`, which also swipes."""
    point = r"(-?\d+\.?\d*) (-?\d+\.?\d*)"
    match = re.fullmatch(rf"(?:touchscreen )?(?:tap {point}|swipe {point} {point} (\d+))", " ".join(call.arguments))
    if not match:
        return call.fail("java.lang.IllegalArgumentException: Invalid arguments for command", 255)
    handset = call.handset
    call.shell.sleep(LANDS_AFTER * handset.conditions.input_tap)
    if handset.taps_blocked:
        return call.fail(f"\nException occurred while executing 'tap':\n{INJECTION_REFUSED}", 255)
    numbers = [float(number) for number in match.groups() if number]
    x, y, *end = (number / side for number, side in zip(numbers, handset.size * 2, strict=False))
    if end:
        call.shell.sleep(numbers[-1] / 1000)
        handset.swipe((x, y), (end[0], end[1]), time.monotonic())
    else:
        handset.tap(x, y, time.monotonic())
    call.shell.sleep((1 - LANDS_AFTER) * handset.conditions.input_tap)
    return 0


def dumpsys(call: Call) -> int:
    handset = call.handset
    window = f"{handset.front}/{handset.front}.MainActivity" if handset.front else "NotificationShade"
    focus = f"  mCurrentFocus=Window{{{handset.conditions.focus_form.format(window)}}}"
    sizes = "init={}x{} 420dpi cur={}x{}".format(*handset.conditions.screen_size, *handset.size)
    displays = ["WINDOW MANAGER DISPLAY CONTENTS", f"    {sizes}", focus, f"    mRotation={handset.rotated:d}"]
    windows = ["WINDOW MANAGER WINDOWS", f"  Window #0 Window{{d4bda8f u0 {window}}}:"]
    match call.arguments:
        case ["window"]:
            return call.say(*displays, *windows)
        case ["window", "displays"]:
            return call.say(*displays)
        case ["window", "windows"]:
            return call.say(*windows, focus)
        case ["SurfaceFlinger", "--display-id"]:
            line = 'Display {1} (HWC display {0}): port={0} pnpId=QCM displayName=""'
            return call.say(*(line.format(*numbered) for numbered in enumerate(_panels(handset))))
        case ["power"]:
            wakefulness, held = ("Awake", "true") if handset.lit else ("Asleep", "false")
            return call.say("POWER MANAGER", f"  mWakefulness={wakefulness}", f"  mHoldingDisplaySuspendBlocker={held}")
    return call.fail(f"Can't find service: {' '.join(call.arguments)}", 0)


def getprop(call: Call) -> int:
    if call.arguments:
        return call.say(PROPERTIES.get(call.arguments[0], ""))
    return call.say(*(f"[{name}]: [{value}]" for name, value in PROPERTIES.items()))


def wm(call: Call) -> int:
    if call.arguments != ["size"]:
        return call.fail(f"Unknown command: {' '.join(call.arguments)}", 255)
    return call.say("Physical size: {}x{}".format(*call.handset.conditions.screen_size))


def rm(call: Call) -> int:
    status = 0
    for path in call.arguments:
        if call.handset.storage.pop(path, None) is None and "-f" not in call.arguments:
            status = call.fail(f"rm: {path}: No such file or directory")
    return status


def grep(call: Call) -> int:
    try:
        pairs, (pattern,) = getopt.gnu_getopt(call.arguments, "Em:")
        options = dict(pairs)
        if "-E" not in options:
            # In a basic expression these are plain characters, and a backslash makes them special.
            pattern = re.sub(r"(\\?)([|+?(){}])", lambda match: match[2] if match[1] else f"\\{match[2]}", pattern)
        lines = [line for line in call.stdin.decode(errors="replace").splitlines() if re.search(pattern, line)]
        limit = int(options.get("-m", len(lines)))
    except (getopt.GetoptError, ValueError, re.error) as error:
        return call.fail(f"grep: {error}", 2)
    return call.say(*lines[:limit]) if lines else 1


PROGRAMS: dict[str, Program] = {
    "dumpsys": dumpsys,
    "echo": lambda call: call.say(" ".join(call.arguments)),
    "getprop": getprop,
    "grep": grep,
    "input": input_tap,
    "rm": rm,
    "screencap": screencap,
    "wm": wm,
}
