import os
import socket
import subprocess
import time
from contextlib import ExitStack

PATIENCE = 30


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


class Host(ExitStack):
    """Reaches a phone with the real adb, or with bare sockets through its server."""

    def __init__(self, server, phone):
        super().__init__()
        self.server, self.phone = server, phone

    def adb(self, *arguments, stdin=b""):
        command = ["adb", "-P", str(self.server.port), "-s", self.phone.serial, *arguments]
        environment = os.environ | self.server.environment
        return subprocess.run(command, env=environment, input=stdin, capture_output=True, timeout=PATIENCE)

    def shell(self, line):
        done = self.adb("shell", line)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def open(self, service):
        """A socket, or None if the phone refuses."""
        link = self.enter_context(socket.create_connection(("127.0.0.1", self.server.port), PATIENCE))
        for request in (f"host:transport:{self.phone.serial}", service):
            link.sendall(f"{len(request):04x}{request}".encode())
            if read(link, 4) != b"OKAY":
                link.close()
                return None
        return link


def read(link, count=1 << 20):
    """That many bytes, or fewer if the stream ends."""
    data = b""
    while len(data) < count and (part := link.recv(count - len(data))):
        data += part
    return data
