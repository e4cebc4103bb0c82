"""The small part of sh that the phone understands. Anything more is a ValueError."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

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
