"""A backup, and ways to spoil it."""

import io
import json
import zipfile

from setsight.backup import home
from setsight.backup.contents import MANIFEST
from setsight.backup.pack import write_backup


def backup_of(source=None):
    write_backup(file := io.BytesIO(), source or home.in_use())
    return file.getvalue()


def files_in(backup):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def forged(files, method=zipfile.ZIP_STORED, **manifest):
    """With a manifest that fits, as a forger would write."""
    files = {name: content for name, content in files.items() if name != MANIFEST}
    manifest = {"format": 1, "files": len(files), "unusable": []} | manifest
    return zipped(files | {MANIFEST: json.dumps(manifest)}, method)


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
