"""The `sync:` service, as far as a push needs it."""

import stat
import struct

from tests.fakes.android.stream import AdbdStream

WRITABLE = ("/data/local/tmp", "/sdcard")
MAX_CHUNK = 64 * 1024


def serve_sync(storage: dict[str, bytes], stream: AdbdStream) -> None:
    while True:
        request, length = _header(stream)
        argument = stream.read(length).decode(errors="replace")
        if request == b"QUIT":
            return
        if request == b"STAT":
            mode = stat.S_IFREG | 0o644 if argument in storage else 0
            mode = stat.S_IFDIR | 0o771 if argument.rstrip("/") in WRITABLE else mode
            stream.write(b"STAT" + struct.pack("<III", mode, len(storage.get(argument, b"")), 0))
        elif failure := _store(storage, stream, argument) if request == b"SEND" else b"unknown command":
            stream.write(b"FAIL" + struct.pack("<I", len(failure)) + failure)
            return
        else:
            stream.write(b"OKAY" + bytes(4))


def _store(storage: dict[str, bytes], stream: AdbdStream, path_and_mode: str) -> bytes | None:
    """Why the file was refused, if it was."""
    path, comma, _ = path_and_mode.rpartition(",")
    if not comma:
        return b"missing , in ID_SEND_V1"
    chunks = []
    while (header := _header(stream))[0] != b"DONE":
        if header[0] != b"DATA" or header[1] > MAX_CHUNK:
            return b"invalid data message"
        chunks.append(stream.read(header[1]))
    if not path.startswith(tuple(f"{folder}/" for folder in WRITABLE)):
        return b"couldn't create file: Read-only file system"
    storage[path] = b"".join(chunks)
    return None


def _header(stream: AdbdStream) -> tuple[bytes, int]:
    return struct.unpack("<4sI", stream.read(8))
