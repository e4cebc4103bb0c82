"""A Debian guest under QEMU's emulation, with no network card. Commands reach it through QEMU's guest agent."""

import base64
import json
import secrets
import shlex
import socket
import subprocess
import time
from contextlib import suppress

from harness.programs import program
from tests.appliance.image import CACHE, DEBIAN, DISK, run

SHARE = CACHE / "share"
"""The guest has it at /mnt."""
CONSOLE = CACHE / "console.log"
_AGENT, _CHANGES = CACHE / "agent", CACHE / "changes.qcow2"
_PATIENCE = 3600


class Guest:
    def __init__(self):
        self._qemu = None

    @property
    def running(self):
        with socket.socket(socket.AF_UNIX) as link:
            return link.connect_ex(str(_AGENT)) == 0

    def erase(self):
        self.pull_the_plug()
        _CHANGES.unlink(missing_ok=True)

    def plug_in(self):
        if not _CHANGES.exists():
            run(program("qemu-img"), "create", "-f", "qcow2", "-F", "raw", "-b", DISK, _CHANGES)
        (kernel,), (initrd,) = DEBIAN.glob("boot/vmlinuz-*"), DEBIAN.glob("boot/initrd.img-*")
        options = [
            *("-accel", "tcg", "-cpu", "Nehalem", "-smp", "1", "-m", "1024", "-nodefaults", "-nic", "none"),
            # The guest's clock counts instructions, so a busy host trips none of its watchdogs or time limits.
            *("-icount", "shift=0", "-rtc", "clock=vm", "-display", "none", "-serial", f"file:{CONSOLE}"),
            *("-kernel", kernel, "-initrd", initrd, "-append", "root=/dev/vda rw console=ttyS0 mitigations=off"),
            *("-drive", f"file={_CHANGES},if=virtio,cache=unsafe", "-device", "virtio-rng-pci"),
            *("-virtfs", f"local,path={SHARE},mount_tag=share,security_model=none,readonly=on"),
            *("-chardev", f"socket,id=agent,path={_AGENT},server=on,wait=off", "-device", "virtio-serial"),
            *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
        ]
        self._qemu = subprocess.Popen([program("qemu-system-x86_64"), *options], stdin=subprocess.DEVNULL)
        self.wait_for_boot()

    def wait_for_boot(self, after=None):
        """`after` is the id of an earlier boot."""
        give_up = time.monotonic() + _PATIENCE
        while time.monotonic() < give_up and not (self._qemu and self._qemu.poll()):
            with suppress(OSError):
                self._ask("guest-ping", seconds=5)
                if self.boot_id(seconds=20) != after:
                    return self.sh("systemctl is-system-running --wait", check=False)
            time.sleep(2)
        raise AssertionError(f"the guest did not boot: see {CONSOLE}")

    def boot_id(self, seconds=300):
        return self.sh("cat /proc/sys/kernel/random/boot_id", seconds=seconds)

    def wait_until_off(self):
        give_up = time.monotonic() + _PATIENCE
        while self.running:
            assert time.monotonic() < give_up, "the guest is still on"
            time.sleep(2)

    def pull_the_plug(self):
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()
        elif self.running:  # An earlier run has kept it.
            self.sh("systemd-run --on-active=2 systemctl poweroff --force")
            self.wait_until_off()
        self._qemu = None

    def sh(self, script, *arguments, check=True, seconds=300):
        """Runs bash as root, and gives what it printed. The `arguments` are quoted, and put after the script."""
        script = f"{script} {shlex.join(map(str, arguments))}"
        environment = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "HOME=/root", "LANG=C.UTF-8"]
        start = {"path": "/bin/bash", "arg": ["-euo", "pipefail", "-c", script], "env": environment}
        pid = self._ask("guest-exec", {**start, "capture-output": True}, seconds)["pid"]
        pause, give_up = 0.1, time.monotonic() + _PATIENCE
        while not (done := self._ask("guest-exec-status", {"pid": pid}, seconds))["exited"]:
            assert time.monotonic() < give_up, script
            time.sleep(pause := min(2, 1.3 * pause))
        out, err = (base64.b64decode(done.get(f"{name}-data", "")).decode(errors="replace") for name in ("out", "err"))
        assert not check or done.get("exitcode") == 0, f"{script}\n{out[-3000:]}\n{err[-3000:]}"
        return out.strip()

    def eventually(self, probe, seconds=180):
        """The first true value that it gives, within so many of the guest's seconds."""
        give_up = self._ask("guest-get-time") + seconds * 1e9
        while not (value := probe()):
            if self._ask("guest-get-time") > give_up:
                raise AssertionError("it never happened:\n" + self.sh("journalctl --no-pager -n 60"))
            time.sleep(5)
        return value

    def _ask(self, command, arguments=None, seconds=300):
        """Answers to earlier requests may still come, so each has an id."""
        request = {"execute": command, "arguments": arguments or {}, "id": secrets.token_hex(4)}
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(seconds)
            link.connect(str(_AGENT))
            link.sendall(json.dumps(request).encode() + b"\n")
            with link.makefile("rb") as lines:
                for line in lines:
                    if request["id"].encode() in line:
                        if "error" in (reply := json.loads(line)):
                            raise OSError(reply["error"])
                        return reply["return"]
        raise OSError("the guest is off")
