"""Opens the ports: one for plain HTTP, and for other devices the next one for HTTPS."""

import errno
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from setsight.errors import SetsightError, os_cause
from setsight.web.address import Address, is_loopback, join_address, local_name

# A phone that has left the house never says goodbye. The system drops it, and a viewer that has stopped reading.
_CONNECTION_OPTIONS = {"TCP_NODELAY": 1, "TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 5, "TCP_USER_TIMEOUT": 30_000}
_REMEDIES = {
    errno.EADDRINUSE: "the port is in use: stop the other program, or choose another with --web PORT",
    errno.EACCES: "permission denied: choose a port from 1024 up",
    errno.EADDRNOTAVAIL: "not an address of this computer: use 0.0.0.0 for all of them",
}


@dataclass(frozen=True)
class Ports:
    address: Address
    plain: socket.socket
    secure: socket.socket | None


@contextmanager
def open_ports(host: str, port: int, name: str = "") -> Iterator[Ports]:
    with ExitStack() as opened:
        plain = opened.enter_context(listen(host, port))
        ip, plain_port = plain.getsockname()[:2]
        secure = None if is_loopback(ip) else opened.enter_context(listen(host, https_port(port), "serve HTTPS"))
        yield Ports(Address(ip, plain_port, secure.getsockname()[1] if secure else None, name), plain, secure)


def https_port(port: int) -> int:
    """0 is any free one."""
    return port and (port + 1) % 65536


def listen(host: str, port: int, purpose: str = "serve") -> socket.socket:
    # A computer often resolves its own name to loopback, which is not what its owner means by it.
    wanted = "0.0.0.0" if host.lower() == local_name() else "127.0.0.1" if host.lower() == "localhost" else host
    try:
        family, *_, where = socket.getaddrinfo(wanted, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(where, family=family, dualstack_ipv6=wanted == "::")
    except (socket.gaierror, UnicodeError) as error:
        raise SetsightError(f"cannot {purpose} on {join_address(host, port)}: no such host") from error
    except (OSError, ValueError) as error:
        cause = _REMEDIES.get(error.errno or 0, os_cause(error)) if isinstance(error, OSError) else error
        raise SetsightError(f"cannot {purpose} on {join_address(host, port)}: {cause}") from error
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _CONNECTION_OPTIONS.items():
        if hasattr(socket, option):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
    return listener
