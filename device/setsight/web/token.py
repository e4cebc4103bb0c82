"""The secret that lets another device in. It is kept in a file, so that links outlive a restart."""

import json
import re
import secrets
from pathlib import Path

from setsight.errors import SetsightError, os_cause
from setsight.files import state_folder, write_atomically
from setsight.web.address import Address

_FORMAT = 1
_NAME = "web-token.json"


def token_path() -> Path:
    return state_folder() / _NAME


def token_for(address: Address) -> str | None:
    """None where only this computer can connect."""
    return None if address.loopback else load_token(token_path())


def load_token(path: Path) -> str:
    """The stored token, or a new one."""
    try:
        if not path.exists():
            write_atomically(path, json.dumps({"format": _FORMAT, "token": secrets.token_urlsafe(16)}).encode(), 0o600)
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
        stored = json.loads(path.read_bytes())
        if stored["format"] == _FORMAT and re.fullmatch(r"[\w-]{16,64}", stored["token"], re.ASCII):
            return stored["token"]
    except (OSError, SetsightError) as error:
        cause = os_cause(error) if isinstance(error, OSError) else error.cause.removeprefix("cannot write: ")
        raise SetsightError(f"cannot keep the web view's token: {cause}", path) from error
    except (ValueError, LookupError, TypeError):
        pass
    raise SetsightError("not a token that this setsight can use: delete the file, and it makes a new one", path)
