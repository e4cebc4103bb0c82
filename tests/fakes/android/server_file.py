"""What the fake phone takes for scrcpy-server."""

import re

MARK = "setsight stand-in for scrcpy-server "


def stand_in(version: str) -> bytes:
    """The file that takes the place of scrcpy-server. It holds only the version."""
    return f"{MARK}{version}\n".encode()


def version_of(content: bytes) -> str | None:
    match = re.fullmatch(rf"{MARK}(\d+\.\d\S*)\n", content.decode(errors="replace"))
    return match[1] if match else None
