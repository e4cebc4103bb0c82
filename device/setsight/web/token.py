"""The secret that opens a page. It is kept in a file, so that links outlive a restart."""

import json
import logging
import os
import re
import secrets
from pathlib import Path
from typing import Any

from setsight.errors import SetsightError, os_cause
from setsight.files import load_versioned, state_folder, write_atomically

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


def token_path() -> Path:
    return state_folder() / "web-token.json"


def new_token() -> str:
    return secrets.token_urlsafe(16)


def token_to_serve() -> str:
    """A full or read-only disk does not stop a game."""
    try:
        return load_token(token_path())
    except SetsightError as error:
        if os.access(token_path(), os.F_OK):  # Path.exists raises for a folder that may not be read.
            raise
        log.warning("%s; this link works only until setsight stops", error)
        return new_token()


def load_token(path: Path) -> str:
    """The stored token, or a new one."""
    try:
        if not path.exists():
            write_atomically(path, json.dumps({"format": FORMAT_VERSION, "token": new_token()}).encode(), 0o600)
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except (OSError, SetsightError) as error:
        cause = os_cause(error) if isinstance(error, OSError) else error.cause.removeprefix("cannot write: ")
        raise SetsightError(f"cannot keep the web view's token: {cause}", path) from error
    return load_versioned(path, "token", FORMAT_VERSION, _token_in, "delete the file, and setsight makes a new token")


def _token_in(stored: dict[str, Any]) -> str:
    if not re.fullmatch(r"[\w-]{16,64}", stored["token"], re.ASCII):
        raise ValueError("too easy to guess, or not fit for a link")
    return stored["token"]
