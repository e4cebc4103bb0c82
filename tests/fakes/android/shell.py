"""The `shell` and `exec` services. They understand a small part of sh, and anything more is a ValueError."""

import re
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from tests.fakes.android.handset import Handset
from tests.fakes.android.programs import Call, Output, Program
from tests.fakes.android.stream import AdbdStream

STDOUT, STDERR, EXIT = 1, 2, 3
FRAME = struct.Struct("<BI")
MAX_FRAME = 256 * 1024
PIECE = r"""'[^']*'|"[^"]*"|\\.|[^\s;|&<>()`'"\\]+"""
TOKEN = re.compile(rf"2>&1|[12]?> ?/dev/null|&&|\|\||[;|\n]|(?P<word>(?:{PIECE})+)|(?P<unknown>\S)")


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    """Still quoted."""
    redirections: list[str] = field(default_factory=list)


def parse(line: str) -> list[tuple[str, list[Command]]]:
    """Each pipeline, with the operator that comes before it."""
    pipelines = [(";", [Command()])]
    for match in TOKEN.finditer(line):
        token, pipeline = match[0], pipelines[-1][1]
        if match["word"]:
            pipeline[-1].words.append(token)
        elif match["unknown"] or (token in (";", "|", "&&", "||") and not pipeline[-1].words):
            raise ValueError(f"syntax error: unexpected '{token}'")
        elif ">" in token:
            pipeline[-1].redirections.append(token)
        elif token == "|":
            pipeline.append(Command())
        else:
            pipelines.append((token, [Command()]))
    return [(operator, pipeline) for operator, pipeline in pipelines if pipeline[0].words]


def expand(word: str, status: int) -> str:
    """Remove the quotes, and fill in `$?`."""

    def pieces() -> Iterator[str]:
        for piece in re.findall(PIECE, word):
            if piece[0] == "'":
                yield piece[1:-1]
            elif piece[0] == "\\":
                yield piece[1]
            else:
                yield piece.strip('"').replace("$?", str(status))

    return "".join(pieces())


class Shell:
    """Only shell v2 is `framed`; the others merge stderr into stdout and lose the exit status."""

    def __init__(self, handset: Handset, programs: Mapping[str, Program], stream: AdbdStream, framed: bool) -> None:
        self._handset = handset
        self._programs = programs
        self._stream = stream
        self._framed = framed
        self._status = 0
        self._ended = False

    def serve(self, line: str) -> None:
        with self._handset.process(line):
            self._run_line(line)
        if self._framed:
            self._write(EXIT, bytes([self._status % 256]))

    def _run_line(self, line: str) -> None:
        try:
            pipelines = parse(line)
        except ValueError as error:
            self._write(STDERR, f"/system/bin/sh: {error}\n".encode())
            self._status, self._ended = 1, True
            return
        for operator, pipeline in pipelines:
            if self._ended or (operator == "&&" and self._status) or (operator == "||" and not self._status):
                continue
            piped = b""
            for command in pipeline[:-1]:
                pipe = bytearray()
                self._run(command, piped, pipe.extend)
                piped = bytes(pipe)
            self._status = self._run(pipeline[-1], piped, partial(self._write, STDOUT))

    def _run(self, command: Command, stdin: bytes, stdout: Output) -> int:
        stderr: Output = partial(self._write, STDERR)
        for redirection in command.redirections:
            if redirection == "2>&1":
                stderr = stdout
            elif redirection.startswith("2"):
                stderr = _discard
            else:
                stdout = _discard
        words = [expand(word, self._status) for word in command.words]
        variables = {}
        while words and re.match(r"\w+=|exec$", words[0]):
            name, assigned, value = words.pop(0).partition("=")
            if assigned:
                variables[name] = value
            elif words:
                self._ended = True
        if not words:
            return 0
        name, *arguments = words
        if name == "exit":
            self._ended = True
            return int(arguments[0]) if arguments and arguments[0].isdecimal() else self._status
        call = Call(self._handset, self._stream, arguments, variables, stdin, stdout, stderr)
        program = self._programs.get(name.removeprefix("/system/bin/"))
        return program(call) if program else call.fail(f"/system/bin/sh: {name}: inaccessible or not found", 127)

    def _write(self, channel: int, data: bytes) -> None:
        for start in range(0, len(data), MAX_FRAME):
            part = data[start : start + MAX_FRAME]
            self._stream.write(FRAME.pack(channel, len(part)) + part if self._framed else part)


def _discard(data: bytes) -> None:
    """/dev/null."""
