"""The source's lines and tuned numbers, by package, at each of the given git revisions.

Usage: python -m benchmarks.size [REVISION...]

A named number is a name in capitals that is given a value with a number in it, and with no call or dict.
An inline number is a float in a function, other than 0, 0.5, 1 and 2. Only Python's numbers are counted.
"""

import ast
import io
import subprocess
import sys
import tarfile
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

COLUMNS = ("lines", "named", "inline")
# Their numbers decide what is read and played. Elsewhere most are sizes, limits and parts of protocols.
TUNED = ("vision/photo", "vision/screen", "table", "phone", "teach")
PAGE = (".js", ".html", ".css")


def _numbers(tree):
    return {node for node in ast.walk(tree) if isinstance(node, ast.Constant) and type(node.value) in (int, float)}


def count_numbers(source):
    named, inline = 0, set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            inline |= {one for one in _numbers(node) if type(one.value) is float and one.value not in (0, 0.5, 1, 2)}
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value and _numbers(node.value):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if not any(isinstance(part, ast.Call | ast.Dict) for part in ast.walk(node.value)):
                named += sum(isinstance(n, ast.Name) and n.id.isupper() for one in targets for n in ast.walk(one))
    return Counter(named=named, inline=len(inline))


def package_of(path):
    folders = path.parts[2:-1]
    if path.parts[0] == "training":
        return "training"
    return "/".join(folders[:2]) if "/".join(folders[:2]) in TUNED else next(iter(folders), "top level")


def measure(revision):
    archive = subprocess.check_output(["git", "archive", revision, "device", "training"], cwd=Path(__file__).parents[1])
    rows = defaultdict(Counter)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            path, source = PurePosixPath(member.name), files.extractfile(member).read()
            counts, names = Counter(lines=source.count(b"\n")), []
            if path.suffix == ".py":
                counts += count_numbers(source)
                names = [package_of(path), "= Python", *["= the five marked *"] * (package_of(path) in TUNED)]
            elif path.suffix in PAGE:
                names = [f"~ page {path.suffix}", "= the page"]
            for name in names:
                rows[name].update(counts)
    return rows


def main(revisions):
    tables = [measure(revision) for revision in revisions]
    print(f"{'':20}" + "".join(f"{revision:>27}" for revision in revisions))
    print(f"{'':20}" + "".join(f"{column:>9}" for column in COLUMNS) * len(revisions))
    for name in sorted(set().union(*tables), key=lambda name: (name.startswith("="), name)):
        cells = "".join(f"{rows[name][column] or '':9}" for rows in tables for column in COLUMNS)
        print(f"{name.lstrip('~ ') + ' *' * (name in TUNED):20}{cells}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["HEAD"])
