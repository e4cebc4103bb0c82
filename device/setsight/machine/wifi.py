"""Keeps the Pi within a phone's reach: on a known network if there is one, and otherwise on its own hotspot."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypedDict

from setsight.errors import SetsightError
from setsight.machine import HOTSPOT_ADDRESS, network_manager
from setsight.machine.network_manager import HOTSPOT, Links, Mode, Profile
from setsight.machine.programs import run
from setsight.machine.scan import scan

log = logging.getLogger(__name__)

# NetworkManager has this long to find a network by itself. The hotspot looks for a known one as often.
WAIT_SECONDS = 45
# Each try at a known network closes the hotspot, so the wait doubles after each that fails.
_LONGEST_WAIT_SECONDS = 15 * 60
# By what nmcli says.
_CAUSES = {
    "Secrets were required": "the password is wrong",
    "could not be found": "it is not in reach",
    "IP configuration could not be reserved": "its router gave the Pi no address",
    "Timeout expired": "it did not let the Pi in, so check the password",
}


class WifiStatus(TypedDict):
    mode: Mode
    wired: bool
    network: str
    hotspot: dict[str, str] | None
    joining: str | None
    failure: dict[str, str] | None


class WifiNetwork(TypedDict):
    name: str
    signal: float
    security: str
    known: bool


class Wifi:
    """`step` does the slow work, on one thread. The other methods answer the page, on others."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._links, self._network = Links(), ""
        self._hotspot: dict[str, str] | None = None
        self._wanted: tuple[str, str] | None = None
        self._failure: dict[str, str] | None = None
        self._wait, self._due = WAIT_SECONDS, 0.0

    def status(self) -> WifiStatus:
        wanted = self._wanted
        return {
            "mode": self._links.mode,
            "wired": self._links.wired,
            "network": self._network,
            "hotspot": self._hotspot,
            "joining": wanted[0] if wanted else None,
            "failure": self._failure,
        }

    def networks(self) -> list[WifiNetwork]:
        radio, known = self._radio(), network_manager.known_networks()
        names = {profile.name for profile in known}
        return [
            {"name": one.name, "signal": one.signal, "security": one.security, "known": one.name in names}
            for one in scan(radio, _hidden(known))
        ]

    def join(self, name: str, password: str) -> None:
        """With no password, it is an open network or a known one. The next step joins it."""
        self._radio()
        if not re.fullmatch(r"[^\0\ud800-\udfff]+", name) or len(name.encode()) > 32:
            raise SetsightError("a network's name has from 1 to 32 characters")
        fits = password.isprintable() and 8 <= len(password.encode()) <= 63
        if password and not (fits or re.fullmatch(r"[0-9a-fA-F]{64}", password)):
            raise SetsightError("a Wi-Fi password has from 8 to 63 characters")
        if self._wanted:
            raise SetsightError("the Pi is still joining another network")
        self._failure, self._wanted = None, (name, password)

    def step(self) -> None:
        links = self._look()
        if self._wanted:
            try:
                self._join(*self._wanted, links)
                self._look()
            finally:
                self._wanted = None
        elif links.mode == Mode.JOINED:
            self._wait = WAIT_SECONDS
        elif self._clock() >= self._due:
            self._due = self._clock() + self._wait
            if links.mode == Mode.SEARCHING and not links.wired:
                self._join_known_or_open_hotspot(links)
            elif links.mode == Mode.HOTSPOT and not _is_hotspot_in_use():
                self._leave_hotspot(links)

    def _look(self) -> Links:
        links = network_manager.links()
        if links.mode != Mode.ABSENT and (self._hotspot is None or links != self._links):
            self._hotspot = network_manager.hotspot()
        if links != self._links:
            known = network_manager.known_networks() if links.mode == Mode.JOINED else []
            self._network = next((profile.name for profile in known if profile.uuid == links.profile), "")
            self._links = links
            self._due = self._clock() + (self._wait if links.mode == Mode.HOTSPOT else WAIT_SECONDS)
            log.info("Wi-Fi: %s%s", links.mode, f" {self._network!r}" * bool(self._network))
        return links

    def _radio(self) -> str:
        if self._links.mode in (Mode.ABSENT, Mode.OFF):
            raise SetsightError(f"Wi-Fi is {self._links.mode}")
        return self._links.radio

    def _join(self, name: str, password: str, links: Links) -> None:
        try:
            _join_network(name, password, links.radio)
        except SetsightError as error:
            cause = next((words for said, words in _CAUSES.items() if said in str(error)), str(error))
            log.warning("could not join %r: %s", name, cause)
            self._failure = {"name": name, "cause": cause}
            # Whoever asked is waiting where the Pi was.
            if links.profile and network_manager.links().profile != links.profile:
                network_manager.connect(links.profile, links.radio)

    def _leave_hotspot(self, links: Links) -> None:
        if links.wired:
            network_manager.disconnect(HOTSPOT)
        else:
            self._join_known_or_open_hotspot(links)

    def _join_known_or_open_hotspot(self, links: Links) -> None:
        candidates = _known_in_reach(links.radio)
        for profile in candidates:
            try:
                return network_manager.connect(profile.uuid, links.radio)
            except SetsightError as error:
                log.warning("could not join %r: %s", profile.name, error)
        if candidates:
            self._wait = min(2 * self._wait, _LONGEST_WAIT_SECONDS)
        if candidates or links.mode != Mode.HOTSPOT:
            network_manager.connect(HOTSPOT, links.radio)
            self._due = self._clock() + self._wait
        return None


def _join_network(name: str, password: str, radio: str) -> None:
    """A profile that fails is deleted. One that works replaces those that the page made for this name before."""
    earlier = [profile for profile in network_manager.known_networks() if profile.name == name]
    if earlier and not password:
        network_manager.connect(earlier[0].uuid, radio)
        return
    security = None  # One that is not seen is taken for a hidden one.
    with suppress(SetsightError):
        security = next((network.security for network in scan(radio) if network.name == name), None)
    if security not in (None, "open") and not password:
        raise SetsightError("it needs a password")
    added = network_manager.add_network(name, password, hidden=security is None, wpa3_only=security == "wpa3")
    try:
        network_manager.connect(added, radio)
    except SetsightError:
        network_manager.forget(added)
        raise
    for profile in earlier:
        if profile.ours:
            network_manager.forget(profile.uuid)


def _known_in_reach(radio: str) -> list[Profile]:
    if not (known := network_manager.known_networks()):
        return []
    try:
        names = {network.name for network in scan(radio, _hidden(known))}
    except SetsightError as error:
        log.warning("could not scan, so each known network is tried: %s", error)
        return known
    return [profile for profile in known if profile.name in names]


def _hidden(known: list[Profile]) -> list[str]:
    return [profile.name for profile in known if profile.hidden]


def _is_hotspot_in_use() -> bool:
    """By an open page or SSH. A phone that has only joined does not count, since phones do that by themselves."""
    return bool(run("ss", "--no-header", "--tcp", "--numeric", "state", "established", "src", HOTSPOT_ADDRESS).strip())
