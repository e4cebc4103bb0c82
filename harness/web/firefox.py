"""The system's Firefox, kept off the network, and driven through its own Marionette protocol."""

import json
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from harness.programs import program
from harness.web.served import PATIENCE, eventually

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_PREFERENCES = {
    "marionette.port": 0,
    # Everything but loopback goes to a proxy that refuses it, and no name is looked up.
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "media.peerconnection.enabled": False,
    # A camera that films a plain colour, and needs no permission.
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    # Spare processes only cost time.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
}


class Firefox:
    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), 2 * PATIENCE)
        self._answers = self._socket.makefile("rb")
        self._receive()
        self.send("NewSession", unhandledPromptBehavior="accept", timeouts={"implicit": 1000 * PATIENCE})

    def close(self):
        self._answers.close()
        self._socket.close()

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._socket.sendall(b"%d:%b" % (len(message), message))
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result

    def _receive(self):
        length = b""
        while (digit := self._answers.read(1)).isdigit():
            length += digit
        return json.loads(self._answers.read(int(length)))

    def visit(self, url):
        self.send("Navigate", url=url)

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)["value"]

    def find(self, selector):
        return self.send("FindElement", using="css selector", value=selector)["value"][_ELEMENT]

    def shown(self, selector):
        """The words of each element that fits and is visible."""
        script = "return [...document.querySelectorAll(arguments[0])].filter((one) => one.checkVisibility())"
        return self.run(script + ".map((one) => one.textContent)", selector)

    def click(self, selector):
        eventually(lambda: self.shown(f'{selector}:not([aria-disabled="true"])'))
        self.send("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        """For a file input, the text is a path."""
        self.send("ElementSendKeys", id=self.find(selector), text=str(text))


@contextmanager
def firefox():
    with ExitStack() as opened:
        profile = Path(opened.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (proxy := opened.enter_context(socket.socket())).bind(("127.0.0.1", 0))  # It never listens.
        ports = dict.fromkeys(("network.proxy.http_port", "network.proxy.ssl_port"), proxy.getsockname()[1])
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in (_PREFERENCES | ports).items())
        (profile / "user.js").write_text("".join(lines))
        command = [program("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
        environment = os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = opened.enter_context(subprocess.Popen(command, env=environment, **quiet))
        opened.callback(process.terminate)
        reported = profile / "MarionetteActivePort"
        port = eventually(lambda: reported.exists() and reported.read_text())
        yield opened.enter_context(closing(Firefox(int(port))))
