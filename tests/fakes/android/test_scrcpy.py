import select
import struct
import time

import av
import pytest

from tests.fakes.android.host import eventually, read
from tests.fakes.android.server_file import stand_in
from tests.fakes.android.video import video_size

JAR = "/data/local/tmp/server.jar"
SERVER = f"CLASSPATH={JAR} app_process / com.genymobile.scrcpy.Server"
OPTIONS = "scid=2a tunnel_forward=true audio=false max_size=400"
SOCKET = "localabstract:scrcpy_0000002a"
SIZE = (184, 400)
FIND_ALL = (92, 227)


def push(host, content):
    host.phone.server_file.write_bytes(content)
    assert host.adb("push", host.phone.server_file, JAR).returncode == 0


def launch(host, version="3.3.4"):
    """The shell and the video socket, whose dummy byte has been read."""
    eventually(lambda: not host.phone.running())
    push(host, stand_in(version))
    assert host.open(SOCKET) is None
    shell = host.open(f"shell:{SERVER} {version} {OPTIONS}")
    video = eventually(lambda: host.open(SOCKET))
    assert read(video, 1) == b"\0"
    return shell, video


def connect(host):
    shell, video = launch(host)
    control = host.open(SOCKET)
    read(video, 64 + 12)
    return shell, video, control


def packet(video):
    """Its top three bits, and its payload."""
    flags, size = struct.unpack(">QI", read(video, 12))
    return flags >> 61, read(video, size)


def decoded_size(video):
    (frame,) = av.CodecContext.create("h264", "r").decode(av.Packet(packet(video)[1] + packet(video)[1]))
    return frame.width, frame.height


def touch(action, point, size=SIZE, finger=-2):
    return struct.pack(">BBqiiHHHII", 2, action, finger, *point, *size, 0xFFFF * (1 - action), 0, 0)


def tap(point, size=SIZE):
    return touch(0, point, size) + touch(1, point, size)


@pytest.mark.parametrize(
    ("major", "max_size", "size"), [(2, 1200, (544, 1200)), (3, 0, (1080, 2400)), (4, 1200, (540, 1200))]
)
def test_video_size(major, max_size, size):
    assert video_size((1080, 2400), max_size, major) == size


def test_launches_that_fail(shared_host):
    push(shared_host, b"PK some other jar")
    assert shared_host.shell(f"{SERVER} 3.3.4 {OPTIONS}") == (134, "", "Aborted\n")
    push(shared_host, stand_in("3.3.4"))
    status, _, errors = shared_host.shell(f"{SERVER} 0")
    assert status == 1 and "The server version (3.3.4) does not match the client (0)" in errors
    assert shared_host.shell(f"{SERVER} 3.3.4 scid=80000000 tunnel_forward=true")[0] == 1


@pytest.mark.parametrize(
    ("version", "header", "config", "key"),
    [
        ("2.4", "68323634 000000b8 00000190", 0b100, 0b010),
        ("3.3.4", "68323634 000000b8 00000190", 0b100, 0b010),
        ("4.1", "68323634 80000000 000000b4 00000190", 0b010, 0b001),
    ],
)
def test_handshake_and_framing(shared_host, version, header, config, key):
    shell, video = launch(shared_host, version)
    assert JAR not in shared_host.phone.files() and select.select([video], [], [], 0.05)[0] == []
    shared_host.open(SOCKET)
    assert read(video, 64) == b"Simulated" + bytes(55)
    assert read(video, len(bytes.fromhex(header))) == bytes.fromhex(header)
    packets = [packet(video) for _ in range(3)]
    assert [flags for flags, _ in packets] == [config, key, 0] and packets[0][1].startswith(b"\0\0\0\1\x67")
    shell.close()
    eventually(lambda: not shared_host.phone.running())


def test_a_still_screen_is_repeated_ten_times_and_a_rotation_shows_after_a_stall(host):
    _, video, _ = connect(host)
    assert decoded_size(video) == SIZE
    assert [packet(video)[0] for _ in range(10)] == [0] * 10
    assert select.select([video], [], [], 0.2)[0] == []
    host.phone.stall_video(600)
    host.phone.rotate()
    assert select.select([video], [], [], 0.1)[0] == []
    host.phone.stall_video(0)
    assert decoded_size(video) == SIZE[::-1]


def test_only_a_proper_tap_counts(host):
    shell, _, control = connect(host)
    wrong_size = tap(FIND_ALL, (180, 400))
    swipe = touch(0, FIND_ALL) + touch(1, (92, 100))
    two_fingers = touch(0, FIND_ALL, finger=1) + tap(FIND_ALL) + touch(1, FIND_ALL, finger=1)
    control.sendall(wrong_size + swipe + two_fingers + touch(1, FIND_ALL) + tap(FIND_ALL))
    eventually(lambda: host.phone.view_at(time.monotonic()).screen == "board")
    host.phone.block_taps()
    control.sendall(tap(FIND_ALL) + b"\xee")
    log = read(shell)
    assert b"INJECT_EVENTS" in log and b"Unknown event type: 238" in log
    assert len(host.phone.taps()) == 1 and host.phone.running() == []


def test_the_server_ends_with_its_control_socket(shared_host):
    shell, video, control = connect(shared_host)
    control.close()
    read(video)
    assert read(shell).startswith(b"[server] INFO: ") and shared_host.phone.running() == []
