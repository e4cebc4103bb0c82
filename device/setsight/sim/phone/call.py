"""What a program on the phone is given."""

from collections.abc import Callable
from dataclasses import dataclass

from setsight.sim.phone.handset import Handset
from setsight.sim.phone.stream import AdbdStream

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
