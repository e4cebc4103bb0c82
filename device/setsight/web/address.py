"""Where the web view listens, and by which names it may be called."""

import errno
import ipaddress
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from setsight.errors import SetsightError, os_cause

# A phone that has left the house never says goodbye. The system drops it, and a viewer that has stopped reading.
_CONNECTION_OPTIONS = {"TCP_NODELAY": 1, "TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 5, "TCP_USER_TIMEOUT": 30_000}
_REMEDIES = {
    errno.EADDRINUSE: "the port is in use: stop the other program, or choose another with --web PORT",
    errno.EACCES: "permission denied: choose a port from 1024 up",
    errno.EADDRNOTAVAIL: "not an address of this computer: use 0.0.0.0 for all of them",
}


@dataclass(frozen=True)
class Address:
    host: str
    """What links call this computer."""
    port: int
    loopback: bool
    scheme: str = "http"

    @classmethod
    def of(cls, bound: tuple[str, int], name: str = "") -> "Address":
        """From a listening socket's own address. `name` replaces the host in a link for other devices."""
        ip = ipaddress.ip_address(bound[0])
        if ip.is_loopback:
            return cls(str(ip), bound[1], True)
        return cls(name.lower() or (local_name() if ip.is_unspecified else str(ip)), bound[1], False)

    @property
    def url(self) -> str:
        return f"{self.scheme}://{_joined(self.host, self.port)}/"

    def link(self, token: str | None) -> str:
        return self.url + (f"?token={token}" if token else "")

    def answers_to(self, name: str, reached_at: str) -> bool:
        """Whether a Host header's name is ours. Any other may be a web site that has pointed its name at us."""
        try:
            ip = ipaddress.ip_address(name)
        except ValueError:
            hostname = socket.gethostname().lower()
            return name.removesuffix(".") in ("localhost", self.host, hostname, local_name())
        own = ipaddress.ip_address(reached_at.partition("%")[0])
        return ip.is_loopback or ip in (own, getattr(own, "ipv4_mapped", None)) or name == self.host


def local_name() -> str:
    """This computer's name in multicast DNS."""
    return socket.gethostname().lower().partition(".")[0] + ".local"


def listen(host: str, port: int) -> socket.socket:
    # A computer often resolves its own name to loopback, which is not what its owner means by it.
    wanted = "0.0.0.0" if host.lower() == local_name() else "127.0.0.1" if host.lower() == "localhost" else host
    try:
        family, *_, where = socket.getaddrinfo(wanted, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(where, family=family, dualstack_ipv6=wanted == "::")
    except (socket.gaierror, UnicodeError) as error:
        raise SetsightError(f"cannot serve on {_joined(host, port)}: no such host") from error
    except (OSError, ValueError) as error:
        cause = _REMEDIES.get(error.errno or 0, os_cause(error)) if isinstance(error, OSError) else error
        raise SetsightError(f"cannot serve on {_joined(host, port)}: {cause}") from error
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _CONNECTION_OPTIONS.items():
        if hasattr(socket, option):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
    return listener


def _joined(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def split_address(address: str) -> tuple[str | None, int | None]:
    """The host, in lower case, and the port of `HOST:PORT`. Both are None for anything else."""
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if re.fullmatch(r"(\[[\w:.%]+\]|[\w.-]*)(:[0-9]+)?", address):  # urlsplit passes over junk.
            return parts.hostname, parts.port
    return None, None
